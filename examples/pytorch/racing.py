"""Times a kernel beside PyTorch, on the default stream that both use."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from measuring import can_time, milliseconds, report

__all__ = ["can_time", "race"]


def race(ours, others, shape):
    """Report each one's time, and its ratio to that of cuda.coop's kernel."""
    if not can_time():
        return
    times = milliseconds({"cuda.coop": ours, **others})
    conditions = {"shape": list(shape), "dtype": "bfloat16"}
    for name, time in times.items():
        report(f"{name}/Time", 1000 * time, "µs", **conditions)
        report(f"{name}/Ratio", time / times["cuda.coop"], "x", **conditions)
