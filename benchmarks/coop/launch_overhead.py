"""Times the host's side of a launch, with cuda.coop and without, and prints a table."""

import statistics
import time
from typing import Any

from kernels import scan
from numba import cuda

THREADS, ITEMS = 256, 8
ROUNDS, LAUNCHES = 21, 200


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
    print("| Type | Blocks | Plain (us) | cuda.coop (us) | Difference (us) |")
    print("|---|---|---|---|---|")
    for dtype in ("int32", "int64"):
        for blocks in (128, 1024):
            arrays = [cuda.device_array(blocks * THREADS * ITEMS, dtype) for _ in range(2)]
            rounds = [
                [microseconds(k, blocks, *arrays) for k in (plain, scan)] for _ in range(ROUNDS + 1)
            ]
            without, coop = map(statistics.median, zip(*rounds[1:], strict=True))
            print(f"| {dtype} | {blocks} | {without:.1f} | {coop:.1f} | {coop - without:.1f} |")


if __name__ == "__main__":
    main()
