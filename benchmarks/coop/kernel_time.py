"""Times cuda.coop's kernels in numba-cuda against the same CUB kernels built by nvcc."""

from against_nvcc import compare
from kernels import KERNELS, prepare

compare(KERNELS, {"cuda.coop": prepare})
