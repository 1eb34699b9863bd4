"""Builds and launches the kernels of baseline.cu."""

import subprocess
import tempfile
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from cuda.core import LaunchConfig, ObjectCode, Stream, launch
from cuda.pathfinder import find_nvidia_binary_utility
from steps import ITEMS, THREADS, TOP, blocks_for

TYPES = {
    "int8": "signed char",
    "int16": "short",
    "float32": "float",
    "int64": "long long",
    "float64": "double",
}


def run_tool(name, *arguments):
    program = find_nvidia_binary_utility(name) or name
    return subprocess.check_output([program, *arguments], text=True)


def build(dtype, transposes, architecture):
    """Return the cubin for one item type, and one of the two ways to load and store."""
    cccl = distribution("nvidia-cuda-cccl").locate_file("nvidia/cu13/include/cccl")
    macros = {"ITEM_TYPE": TYPES[dtype], "THREADS": THREADS, "ITEMS": ITEMS, "TOP": TOP}
    macros["TRANSPOSES"] = int(transposes)
    with tempfile.TemporaryDirectory() as folder:
        cubin, source = Path(folder, "baseline.cubin"), Path(__file__).with_suffix(".cu")
        options = ["-std=c++17", "-O3", f"-arch={architecture}", "-cubin", f"-I{cccl}"]
        options += (f"-D{name}={value}" for name, value in macros.items())
        run_tool("nvcc", *options, source, "-o", cubin)
        return cubin.read_bytes()


class BaselineKernel:
    def __init__(self, code: ObjectCode, step):
        self._kernel = code.get_kernel(step.name)

    def launcher(self, source, result, stream):
        config = LaunchConfig(grid=blocks_for(len(source)), block=THREADS)
        pointers = [array.__cuda_array_interface__["data"][0] for array in (source, result)]
        own_stream, length = Stream.from_handle(int(stream.handle)), np.int64(len(source))
        return lambda: launch(own_stream, config, self._kernel, *pointers, length)
