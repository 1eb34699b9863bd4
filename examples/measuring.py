"""Times GPU work, and reports figures in the form that the docs build records."""

import json
import os
import statistics

from numba import cuda

ROUNDS, LAUNCHES = 9, 10
TIMING = f"median of {ROUNDS} alternating rounds of {LAUNCHES} launches, by CUDA events"


def can_time():
    """Whether times mean anything here. A sanitizer or the simulator would take hours."""
    return not (os.environ.get("DOXPROOF_SANITIZER") or os.environ.get("NUMBA_ENABLE_CUDASIM"))


def report(name, value, unit, *, shape, dtype, aggregation=TIMING):
    conditions = {"shape": shape, "dtype": str(dtype), "aggregation": aggregation}
    print("measured:", json.dumps({"name": name, "value": float(value), "unit": unit} | conditions))


def milliseconds(launchers, stream=0):
    """Return the time of each named launcher. They take turns, so a drifting clock hits all."""
    times = {name: [] for name in launchers}
    start, end = cuda.event(), cuda.event()
    for _ in range(1 + ROUNDS):
        for name, launch in launchers.items():
            launch()  # Keeps the GPU busy while the host queues what is timed.
            start.record(stream)
            for _ in range(LAUNCHES):
                launch()
            end.record(stream)
            end.synchronize()
            times[name].append(start.elapsed_time(end) / LAUNCHES)
    # The first round only warms up.
    return {name: statistics.median(rounds[1:]) for name, rounds in times.items()}
