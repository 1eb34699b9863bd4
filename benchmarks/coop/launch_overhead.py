"""Times the host's side of a launch, with cuda.coop and without."""

import statistics
import sys
import time
from pathlib import Path
from typing import Any

import steps
from numba import cuda
from numba_kernel import NumbaCudaKernel

sys.path.append(str(Path(__file__).parents[2] / "examples"))
from measuring import can_time, report

THREADS, ITEMS = steps.THREADS, steps.ITEMS
ROUNDS, LAUNCHES = (21, 200) if can_time() else (1, 1)


@cuda.jit
def plain(source, result, items_per_thread):
    result[cuda.grid(1)] = source[cuda.grid(1)]


def microseconds(kernel: Any, blocks: int, source: Any, result: Any) -> float:
    cuda.synchronize()
    start = time.perf_counter()
    for _ in range(LAUNCHES):
        kernel[blocks, THREADS](source, result, ITEMS)
    return 1e6 * (time.perf_counter() - start) / LAUNCHES


def main() -> None:
    scan = NumbaCudaKernel(cuda, steps.Step(steps.scan)).kernel
    conditions = {
        "shape": f"tiles of {THREADS} x {ITEMS}",
        "dtype": "int32, int64",
        "aggregation": f"median of {ROUNDS} alternating rounds of {LAUNCHES} launches",
    }
    for dtype in ("int32", "int64"):
        for blocks in (128, 1024) if can_time() else [2]:
            arrays = [cuda.device_array(blocks * THREADS * ITEMS, dtype) for _ in range(2)]
            rounds = [
                [microseconds(kernel, blocks, *arrays) for kernel in (plain, scan)]
                for _ in range(1 + ROUNDS)
            ]
            without, coop = map(statistics.median, zip(*rounds[1:], strict=True))
            figures = {"Plain": without, "cuda.coop": coop, "Difference": coop - without}
            for column, value in figures.items():
                report(f"{blocks} blocks of {dtype}/{column}", value, "µs", **conditions)
    cuda.synchronize()


if __name__ == "__main__":
    main()
