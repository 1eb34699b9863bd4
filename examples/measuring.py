"""Times GPU work, and reports figures in the form that the docs build records."""

import json
import os
import statistics

from numba import cuda

ROUNDS, LAUNCHES = 9, 10


def timing(launches=LAUNCHES):
    return f"median of {ROUNDS} alternating rounds of {launches} launches, by CUDA events"


TIMING = timing()


def can_time():
    """Whether times mean anything here. A sanitizer or the simulator would take hours."""
    return not (os.environ.get("DOXPROOF_SANITIZER") or os.environ.get("NUMBA_ENABLE_CUDASIM"))


def report(name, value, unit, *, shape, dtype, aggregation=TIMING, timed=True):
    """Print a figure. One that is not ``timed``, such as an error, needs no GPU to itself."""
    conditions = {"shape": shape, "dtype": str(dtype), "aggregation": aggregation, "timed": timed}
    print("measured:", json.dumps({"name": name, "value": float(value), "unit": unit} | conditions))


@cuda.jit
def hold(pauses):
    for _ in range(pauses):
        cuda.nanosleep(100_000)


def one_round(launch, stream, launches):
    """Time launches that queue up behind a sleeping kernel, which hides the host's speed."""
    start, end = cuda.event(), cuda.event()
    for pauses in (20, 200, 2000):
        hold[128, 1, stream](pauses)
        start.record(stream)
        for _ in range(launches):
            launch()
        end.record(stream)
        queued_in_time = not start.query()
        end.synchronize()
        if queued_in_time:
            return start.elapsed_time(end) / launches
    raise RuntimeError("the launches wait for the GPU, so their time would include the host's")


def milliseconds(launchers, stream=0, launches=LAUNCHES):
    """Return the time of each named launcher. They take turns, so a drifting clock hits all."""
    for launch in launchers.values():
        launch()
    turns = launchers.values()
    rounds = [[one_round(one, stream, launches) for one in turns] for _ in range(1 + ROUNDS)]
    # The first round only warms up.
    return dict(zip(launchers, map(statistics.median, zip(*rounds[1:], strict=True)), strict=True))
