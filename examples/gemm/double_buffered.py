"""Step 4: the next tiles are on their way while the current ones are multiplied."""

from math import ceil

from numba import cuda, float32

from checking import check
from tiled import TILE, read, write


# example-begin double-buffered
@cuda.jit
def kernel(a, b, c):
    a_tiles = cuda.shared.array((2, TILE, TILE), float32)
    b_tiles = cuda.shared.array((2, TILE, TILE), float32)
    j, i = cuda.threadIdx.x, cuda.threadIdx.y
    column, row = cuda.grid(2)

    total = float32(0)
    a_next, b_next = read(a, row, j), read(b, i, column)
    for step in range((a.shape[1] + TILE - 1) // TILE):
        a_tile, b_tile = a_tiles[step % 2], b_tiles[step % 2]
        a_tile[i, j], b_tile[i, j] = a_next, b_next
        cuda.syncthreads()
        # Nothing waits for these two loads until the next step.
        start = (step + 1) * TILE
        a_next, b_next = read(a, row, start + j), read(b, start + i, column)
        for k in range(TILE):
            total += a_tile[i, k] * b_tile[k, j]

    write(c, row, column, total)
    # example-end double-buffered


def gemm(a, b, c):
    m, n = c.shape
    kernel[(ceil(n / TILE), ceil(m / TILE)), (TILE, TILE)](a, b, c)


if __name__ == "__main__":
    check(gemm, m=19, n=35, k=37)
