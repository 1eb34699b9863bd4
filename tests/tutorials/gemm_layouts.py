"""Runs the vectorised GEMM on aligned, unaligned and strided operands, on a GPU or simulated."""

import sys
from pathlib import Path

import numpy as np
from numba import config, cuda

sys.path.append(str(Path(__file__).parents[2] / "examples" / "gemm"))


def without(keyword, function):
    def call(*arguments, **options):
        options.pop(keyword, None)
        return function(*arguments, **options)

    return call


def vector(matrix, row, column):
    """Return four elements, and refuse what would fault on a GPU."""
    assert 0 <= row < matrix.shape[0] and 0 <= column <= matrix.shape[1] - 4, "out of bounds"
    items = matrix[row, column : column + 4]
    assert items.ctypes.data % 16 == 0 and items.strides == (4,), "misaligned"
    return items


def store4(matrix, row, column, items):
    vector(matrix, row, column)[:] = items


def complete_the_simulator():
    import vectors
    from numba.cuda.simulator.kernelapi import FakeCUDALocal, FakeCUDAShared

    def shared_array(shared, shape, dtype, alignment):
        line = sys._getframe(1).f_lineno
        return shared._allocations.setdefault(line, np.full(shape, np.nan, str(dtype)))

    cuda.jit = without("launch_bounds", cuda.jit)
    FakeCUDALocal.array = without("alignment", FakeCUDALocal.array)
    FakeCUDAShared.array = shared_array
    vectors.load4 = lambda *place: tuple(vector(*place)[i] for i in range(4))
    vectors.store4 = store4


if config.ENABLE_CUDASIM:
    complete_the_simulator()

from checking import poisoned, product, random, verify  # noqa: E402
from vectorised import LARGE, SMALL, layer  # noqa: E402

# Which columns of each allocation, of width 4 * n + 4, make up a matrix of width n.
LAYOUTS = {
    "aligned": lambda n: np.s_[:, :n],
    "shifted": lambda n: np.s_[:, 1 : n + 1],
    "strided": lambda n: np.s_[:, : 4 * n : 4],
}


def check(tile, layout, m, n, k):
    a, b, bias = random((m, 4 * k + 4), (k, 4 * n + 4), n)
    of_a, of_b = LAYOUTS[layout](k), LAYOUTS[layout](n)
    c = poisoned(m, 4 * n + 4)
    operands = cuda.to_device(a)[of_a], cuda.to_device(b)[of_b], cuda.to_device(bias)
    stream = cuda.stream()
    layer(*operands, c[of_b], relu=False, stream=stream, tile=tile)
    stream.synchronize()
    whole = c.copy_to_host()
    verify(whole[of_b], product(a[of_a], b[of_b]) + bias)
    assert np.count_nonzero(~np.isnan(whole)) == m * n, "wrote beside C"


for layout in LAYOUTS:
    check(SMALL, layout, m=33, n=36, k=20)
check(SMALL, "aligned", m=33, n=35, k=17)
check(SMALL, "aligned", m=1, n=1, k=1)
check(LARGE, "aligned", m=127, n=124, k=12)
