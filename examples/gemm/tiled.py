"""Step 2: a block copies tiles of A and B to shared memory, and multiplies those."""

from math import ceil

from numba import cuda, float32, uint32

from checking import check

TILE = 16


# example-begin tiled
@cuda.jit(device=True)
def inside(matrix, row, column):
    return uint32(row) < uint32(matrix.shape[0]) and uint32(column) < uint32(matrix.shape[1])


@cuda.jit(device=True)
def read(matrix, row, column):
    """Beyond its edges a matrix is zero, which adds nothing to a product."""
    zero = matrix.dtype.type(0)
    return matrix[uint32(row), uint32(column)] if inside(matrix, row, column) else zero


@cuda.jit(device=True)
def write(matrix, row, column, value):
    if inside(matrix, row, column):
        matrix[uint32(row), uint32(column)] = value


@cuda.jit
def kernel(a, b, c):
    a_tile = cuda.shared.array((TILE, TILE), float32)
    b_tile = cuda.shared.array((TILE, TILE), float32)
    i, j = cuda.threadIdx.x, cuda.threadIdx.y
    row, column = cuda.grid(2)

    total = float32(0)
    for start in range(0, a.shape[1], TILE):
        a_tile[i, j] = read(a, row, start + j)
        b_tile[i, j] = read(b, start + i, column)
        cuda.syncthreads()  # The tiles are written.
        for k in range(TILE):
            total += a_tile[i, k] * b_tile[k, j]
        cuda.syncthreads()  # The tiles may be overwritten.

    write(c, row, column, total)
    # example-end tiled


def gemm(a, b, c):
    m, n = c.shape
    kernel[(ceil(m / TILE), ceil(n / TILE)), (TILE, TILE)](a, b, c)


if __name__ == "__main__":
    check(gemm, m=19, n=35, k=37)
