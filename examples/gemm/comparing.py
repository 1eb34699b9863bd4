"""Reports each product's time, its speed, and that speed as a share of cuBLAS's."""

import sys
from math import prod
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from measuring import LAUNCHES, can_time, milliseconds, report, timing

__all__ = ["can_time", "compare", "milliseconds", "report", "text", "timing"]


def text(shape):
    return " x ".join(map(str, shape))


def compare(launchers, shape, dtype, unit="TFLOP/s", launches=LAUNCHES):
    """Time the launchers in turns. The last one is cuBLAS."""
    times = milliseconds(launchers, launches=launches)
    *_, baseline = times.values()
    conditions = {"shape": text(shape), "dtype": dtype, "aggregation": timing(launches)}
    for name, time in times.items():
        report(f"{name}/time", time, "ms", **conditions)
        report(f"{name}/speed", 2 * prod(shape) / time / 1e9, unit, **conditions)
        report(f"{name}/share", 100 * baseline / time, "%", **conditions)
    return times
