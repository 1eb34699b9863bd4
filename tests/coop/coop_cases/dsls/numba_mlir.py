"""Runs the cases in numba-cuda-mlir."""

from functools import partial

from coop_cases.shapes import BLOCKS_PER_LAUNCH
from coop_cases.transfers import on_stream
from cuda.coop._core.support import NUMBA_MLIR
from mlir_offline import linked_ptx, pretend_gpu
from numba_cuda_mlir import cuda

LANGUAGE = NUMBA_MLIR
kernel = cuda.jit
device = partial(cuda.jit, device=True)


@device
def block_index():
    return cuda.blockIdx.x


@device
def thread_index():
    thread, block = cuda.threadIdx, cuda.blockDim
    return thread.x + block.x * (thread.y + block.y * thread.z)


def launch(kernel, block, *args, shared=0):
    with on_stream(cuda, args) as (stream, moved):
        kernel[BLOCKS_PER_LAUNCH, block, stream, shared](*moved)


def link(kernel, block, *args, shared=0):
    """Compile for an H100 without one. Return the linked code, unless it is not optimised."""
    with pretend_gpu() as launches:
        kernel[BLOCKS_PER_LAUNCH, block, 0, shared](*args)
        return "" if kernel.targetoptions["debug"] else linked_ptx(launches[0])
