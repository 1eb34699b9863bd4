"""Random operands, and the comparison with float64 that every program here ends with."""

import numpy as np
from numba import cuda

# Rounding to float32 stays well below this. TF32 or float16 operands are well above it.
TOLERANCE = 1e-5


def random(*shapes):
    generator = np.random.default_rng(0)
    return [generator.standard_normal(shape, np.float32) for shape in shapes]


def poisoned(*shape):
    """Return a device array of NaN, so that an element which is never written fails the check."""
    return cuda.to_device(np.full(shape, np.nan, np.float32))


def product(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def sample(matrix):
    """Return all rows of a small matrix, and few enough of a large one to check it quickly."""
    return matrix[:: 1 + len(matrix) // 256]


def error(result, expected):
    """Return the largest error of any element, relative to the largest element."""
    return np.abs(result - expected).max() / np.abs(expected).max()


def distance(result, expected):
    """Return the root mean square of the errors, in percent of that of the elements."""
    return 100 * np.linalg.norm(result - expected) / np.linalg.norm(expected)


def verify(result, expected, tolerance=TOLERANCE):
    found = error(result, expected)
    np.testing.assert_array_less(found, tolerance)
    return found


def check(gemm, m, n, k):
    a, b = random((m, k), (k, n))
    c = poisoned(m, n)
    gemm(cuda.to_device(a), cuda.to_device(b), c)
    verify(c.copy_to_host(), product(a, b))


def check_layer(layer, m, n, k, relu=True):
    a, b, bias = random((m, k), (k, n), n)
    c = poisoned(m, n)
    layer(*map(cuda.to_device, (a, b, bias)), c, relu=relu)
    expected = product(a, b) + bias
    verify(c.copy_to_host(), np.maximum(expected, 0) if relu else expected)
