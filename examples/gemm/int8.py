"""A product of float32 matrices by way of int8, and what the quantisation costs in accuracy."""

from functools import partial
from math import ceil

import numpy as np
from numba import cuda, float32

import cublas
import tensor_cores
from checking import distance, poisoned, product, random, sample, verify
from comparing import can_time, compare, milliseconds, report, text
from cuda import coop
from tiled import inside, read

THREADS = 256


# example-begin int8
@cuda.jit
def quantise_rows(matrix, integers, scales):
    """One block scales one row so that its largest magnitude is 127, and rounds it."""
    block, row = coop.this_block(), cuda.blockIdx.x
    largest = float32(0)
    for k in range(block.rank(), matrix.shape[1], block.count()):
        largest = max(largest, abs(read(matrix, row, k)))
    largest = coop.reduce(block, largest, binary_op="max")
    if block.rank() == 0:
        scales[row] = largest / float32(127) if largest > 0 else float32(1)
    block.sync()
    scale = scales[row]
    for k in range(block.rank(), integers.shape[1], block.count()):
        integers[row, k] = round(read(matrix, row, k) / scale)


@cuda.jit
def dequantise(sums, a_scales, b_scales, c):
    column, row = cuda.grid(2)
    if inside(c, row, column):
        c[row, column] = float32(sums[row, column]) * a_scales[row] * b_scales[column]
    # example-end int8


class Quantised:
    """A matrix on the GPU, its int8 form with rows padded to 16 bytes, and each row's scale."""

    def __init__(self, matrix):
        rows, k = matrix.shape
        self.matrix = cuda.to_device(matrix)
        self.integers = cuda.to_device(np.full((rows, k + -k % 16), -128, np.int8))
        self.scales = poisoned(rows)

    def quantise(self):
        quantise_rows[len(self.scales), THREADS](self.matrix, self.integers, self.scales)


def gemm(a, b_transposed, sums, c):
    m, n = c.shape
    a.quantise()
    b_transposed.quantise()
    tensor_cores.gemm(a.integers, b_transposed.integers, sums)
    dequantise[(ceil(n / THREADS), m), (THREADS, 1)](sums, a.scales, b_transposed.scales, c)


def restored(quantised, matrix):
    """Check that each element went to its nearest step, and return what the steps stand for."""
    scales = quantised.scales.copy_to_host().astype(np.float64)[:, None]
    largest = np.abs(matrix).max(axis=1, keepdims=True)
    np.testing.assert_allclose(scales, np.where(largest > 0, largest / 127, 1), rtol=1e-6)
    values = quantised.integers.copy_to_host()[:, : matrix.shape[1]] * scales
    np.testing.assert_array_less((np.abs(values - matrix) / scales).max(), 0.5001)
    return values


def checked(a, b_transposed):
    """Return the arguments of `gemm`, and the error that comes of quantising the operands."""
    m, n = len(a), len(b_transposed)
    left, right, c = Quantised(a), Quantised(b_transposed), poisoned(m, n)
    arguments = left, right, cuda.to_device(np.zeros((m, n), np.int32)), c
    gemm(*arguments)
    result = sample(c.copy_to_host())
    verify(result, product(sample(restored(left, a)), restored(right, b_transposed).T), 1e-6)
    return arguments, distance(result, product(sample(a), b_transposed.T))


def measure(m, n, k):
    conditions = {"shape": text((m, n, k)), "dtype": "int8"}
    accuracy = conditions | {"aggregation": "relative RMS error", "timed": False}
    a, b_transposed = random((m, k), (n, k))
    (left, right, sums, c), loss = checked(a, b_transposed)
    report("error", loss, "%", **accuracy)

    their_sums = cuda.device_array_like(sums)
    launchers = {
        "INT8": partial(tensor_cores.gemm, left.integers, right.integers, sums),
        "cuBLAS": partial(cublas.gemm_ex, left.integers, right.integers, their_sums),
    }
    compare(launchers, (m, n, k), "int8", "TOP/s")
    np.testing.assert_equal(np.array_equal(sums.copy_to_host(), their_sums.copy_to_host()), True)
    times = milliseconds({"all": partial(gemm, left, right, sums, c)})
    report("with conversions", times["all"], "ms", **conditions)

    # The exact product stays as it was, but one column now sets the scale of A's rows.
    a[:, 0] *= 64
    b_transposed[:, 0] /= 64
    report("error with outliers", checked(a, b_transposed)[1], "%", **accuracy)


if __name__ == "__main__":
    a, b_transposed = random((131, 299), (133, 299))
    a[5] = 0
    checked(a, b_transposed)
    if can_time():
        measure(4096, 4096, 4096)
