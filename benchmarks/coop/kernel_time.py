"""Times cuda.coop's kernels against the same CUB kernels built by nvcc, and prints a table.

Needs a GPU, and nvcc and nvdisasm on PATH.
"""

import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
from cuda.core import LaunchConfig, ObjectCode, Stream, launch
from kernels import KERNELS
from numba import cuda

THREADS, ITEMS = 256, 8
TYPES = {"int32": "int", "int64": "long long"}
LOG_SIZES = (24, 28)
ROUNDS, LAUNCHES = 9, 10


def build_baseline(item: str) -> bytes:
    cccl = distribution("nvidia-cuda-cccl").locate_file("nvidia/cu13/include/cccl")
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder, "baseline.cubin")
        defines = [f"-DITEM_TYPE={item}", f"-DTHREADS={THREADS}", f"-DITEMS={ITEMS}"]
        source = Path(__file__).with_name("baseline.cu")
        command = ["nvcc", "-std=c++17", "-O3", "-arch=native", "-cubin", f"-I{cccl}", *defines]
        subprocess.run([*command, source, "-o", cubin], check=True)
        return cubin.read_bytes()


@cuda.jit
def scramble(array):
    bits = np.uint64(cuda.grid(1) + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    array[cuda.grid(1)] = bits ^ (bits >> np.uint64(29))


@cuda.jit
def compare_and_clear(first, second, differs):
    i = cuda.grid(1)
    if first[i] != second[i]:
        differs[0] = 1
    first[i], second[i] = 0, 0


@cuda.jit
def hold(nanoseconds):
    for _ in range(nanoseconds // 100_000):
        cuda.nanosleep(100_000)


def microseconds(start_one: Callable[[], None], stream: Any) -> float:
    """Time launches that queue up behind a sleeping kernel, which hides the host's speed."""
    begin, end = cuda.event(), cuda.event()
    hold[128, 1, stream](3_000_000)
    begin.record(stream)
    for _ in range(LAUNCHES):
        start_one()
    end.record(stream)
    end.synchronize()
    return 1000 * float(begin.elapsed_time(end)) / LAUNCHES


def row(kernel: Any, baseline: Any, source: Any, outputs: list[Any]) -> str:
    stream, blocks = cuda.stream(), len(source) // (THREADS * ITEMS)
    theirs, config = baseline.get_kernel(kernel.__name__), LaunchConfig(grid=blocks, block=THREADS)
    core_stream = Stream.from_handle(int(stream.handle))

    def contenders(first: Any, second: Any) -> list[Callable[[], None]]:
        pointers = [array.__cuda_array_interface__["data"][0] for array in (source, first)]
        return [
            lambda: launch(core_stream, config, theirs, *pointers),
            lambda: kernel[blocks, THREADS, stream](source, second, ITEMS),
        ]

    require_same_results(contenders(*outputs), outputs)
    both = contenders(outputs[0], outputs[0])
    rounds = [[microseconds(one, stream) for one in both] for _ in range(ROUNDS + 1)][1:]
    nvcc, coop = map(statistics.median, zip(*rounds, strict=True))
    compiled = kernel.overloads[tuple(map(kernel.typeof_pyval, (source, source, ITEMS)))]
    calls = len(re.findall(r"\bCALL\b", compiled.inspect_sass()))
    return (
        f"{nvcc:.1f} | {coop:.1f} | {coop / nvcc:.3f} | {calls} | {compiled.local_mem_per_thread}"
    )


def require_same_results(contenders: list[Callable[[], None]], outputs: list[Any]) -> None:
    clear = compare_and_clear[len(outputs[0]) // THREADS, THREADS]
    clear(*outputs, cuda.device_array(1, np.int32))
    cuda.synchronize()
    for contender in contenders:
        contender()
    cuda.synchronize()
    differs = cuda.to_device(np.zeros(1, np.int32))
    clear(*outputs, differs)
    if differs.copy_to_host()[0]:
        raise SystemExit("the two kernels give different results")


def main() -> None:
    print("| Kernel | Type | Items | nvcc (us) | cuda.coop (us) | Ratio | Calls | Local bytes |")
    print("|---|---|---|---|---|---|---|---|")
    with ThreadPoolExecutor() as pool:
        cubins = list(pool.map(build_baseline, TYPES.values()))
    for dtype, baseline in zip(TYPES, map(ObjectCode.from_cubin, cubins), strict=True):
        for log_size in LOG_SIZES:
            source, *outputs = (cuda.device_array(2**log_size, dtype) for _ in range(3))
            scramble[len(source) // THREADS, THREADS](source)
            for kernel in KERNELS:
                figures = row(kernel, baseline, source, outputs)
                print(f"| {kernel.__name__} | {dtype} | 2^{log_size} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
