"""Step 5: each thread keeps 8 x 8 elements of C in registers."""

from math import ceil

from numba import cuda, float32, uint32

from checking import check
from tiled import read, write
from unrolling import unrolled

# example-begin register-blocked
SIDE, EACH = 16, 8  # 16 x 16 threads, with 8 x 8 sums each
TILE = SIDE * EACH


@cuda.jit(device=True)
def outer_product(k, a_tile, b_tile, x, y, sums):
    for i in range(EACH):
        for j in range(EACH):
            sums[i, j] += a_tile[y + i * SIDE, k] * b_tile[k, x + j * SIDE]


multiply_tiles = unrolled(outer_product, SIDE)


@cuda.jit(device=True)
def accumulate(a, b, sums):
    """Fill this thread's sums, which lie SIDE apart in C, and return where the first one lies."""
    a_tiles = cuda.shared.array((2, TILE, SIDE), float32)
    b_tiles = cuda.shared.array((2, SIDE, TILE), float32)
    a_next, b_next = cuda.local.array(EACH, float32), cuda.local.array(EACH, float32)
    x, y = uint32(cuda.threadIdx.x), uint32(cuda.threadIdx.y)
    row, column = cuda.blockIdx.y * TILE + y, cuda.blockIdx.x * TILE + x

    def fetch(start):
        for i in range(EACH):
            a_next[i] = read(a, row + i * SIDE, start + x)
            b_next[i] = read(b, start + y, column + i * SIDE)

    sums[:] = 0
    fetch(0)
    for step in range((a.shape[1] + SIDE - 1) // SIDE):
        a_tile, b_tile = a_tiles[step % 2], b_tiles[step % 2]
        for i in range(EACH):
            a_tile[y + i * SIDE, x], b_tile[y, x + i * SIDE] = a_next[i], b_next[i]
        cuda.syncthreads()
        fetch((step + 1) * SIDE)
        multiply_tiles(0, a_tile, b_tile, x, y, sums)
    return row, column


@cuda.jit
def kernel(a, b, c):
    sums = cuda.local.array((EACH, EACH), float32)
    top, left = accumulate(a, b, sums)
    for i in range(EACH):
        for j in range(EACH):
            write(c, top + i * SIDE, left + j * SIDE, sums[i, j])
    # example-end register-blocked


def gemm(a, b, c):
    m, n = c.shape
    kernel[(ceil(n / TILE), ceil(m / TILE)), (SIDE, SIDE)](a, b, c)


if __name__ == "__main__":
    check(gemm, m=131, n=133, k=37)
