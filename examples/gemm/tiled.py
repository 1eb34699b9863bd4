"""Step 2: a block copies tiles of A and B to shared memory, and multiplies those."""

from math import ceil

from numba import cuda, float32

from checking import check

TILE = 16


# example-begin tiled
@cuda.jit(device=True)
def read(matrix, row, column):
    """Beyond its edges a matrix is zero, which adds nothing to a product."""
    inside = row < matrix.shape[0] and column < matrix.shape[1]
    return matrix[row, column] if inside else float32(0)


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

    if row < c.shape[0] and column < c.shape[1]:
        c[row, column] = total
    # example-end tiled


def gemm(a, b, c):
    m, n = c.shape
    kernel[(ceil(m / TILE), ceil(n / TILE)), (TILE, TILE)](a, b, c)


if __name__ == "__main__":
    check(gemm, m=19, n=35, k=37)
