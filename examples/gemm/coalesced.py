"""Step 3: neighbouring threads take neighbouring columns, and so neighbouring addresses."""

from math import ceil

from numba import cuda, float32

from checking import check
from tiled import TILE, read, write


@cuda.jit
def kernel(a, b, c):
    a_tile = cuda.shared.array((TILE, TILE), float32)
    b_tile = cuda.shared.array((TILE, TILE), float32)
    # example-begin coalesced
    j, i = cuda.threadIdx.x, cuda.threadIdx.y
    column, row = cuda.grid(2)
    # example-end coalesced

    total = float32(0)
    for start in range(0, a.shape[1], TILE):
        a_tile[i, j] = read(a, row, start + j)
        b_tile[i, j] = read(b, start + i, column)
        cuda.syncthreads()
        for k in range(TILE):
            total += a_tile[i, k] * b_tile[k, j]
        cuda.syncthreads()

    write(c, row, column, total)


def gemm(a, b, c):
    m, n = c.shape
    kernel[(ceil(n / TILE), ceil(m / TILE)), (TILE, TILE)](a, b, c)


if __name__ == "__main__":
    check(gemm, m=19, n=35, k=37)
