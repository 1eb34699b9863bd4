"""A product of float16 operands with float32 sums, on tensor cores."""

from functools import partial

import numpy as np
from numba import cuda

import cublas
import tensor_cores
from checking import distance, poisoned, product, random, sample, verify
from comparing import can_time, compare, report, text

# A tensor core adds less exactly than a float32 unit. Sums in float16 would be far above this.
TOLERANCE = 5e-5


# example-begin fp16
def to_half(matrix):
    """Round to float16, and pad each row with zeros to a multiple of 16 bytes."""
    return np.pad(matrix.astype(np.float16), [(0, 0), (0, -matrix.shape[1] % 8)])


def checked(gemm, a, b_transposed):
    """Return a launcher of the product, and the error that comes of rounding the operands."""
    a_half, b_half = to_half(a), to_half(b_transposed)
    c = poisoned(len(a), len(b_transposed))
    launch = partial(gemm, cuda.to_device(a_half), cuda.to_device(b_half), c)
    launch()
    result = sample(c.copy_to_host())
    verify(result, product(sample(a_half), b_half.T), TOLERANCE)
    return launch, distance(result, product(sample(a), b_transposed.T))
    # example-end fp16


if __name__ == "__main__":
    checked(tensor_cores.gemm, *random((131, 75), (133, 75)))
    if can_time():
        shape = m, n, k = 4096, 4096, 4096
        operands = random((m, k), (n, k))
        ours, loss = checked(tensor_cores.gemm, *operands)
        theirs, _ = checked(cublas.gemm_ex, *operands)
        compare({"FP16": ours, "cuBLAS": theirs}, shape, "float16")
        conditions = {"shape": text(shape), "dtype": "float16", "timed": False}
        report("error", loss, "%", aggregation="relative RMS error", **conditions)
