"""C = A @ B on tensor cores, for float16 and for int8. Both are moved as 32-bit words."""

from math import ceil

import numpy as np
from numba import cuda, uint32

from checking import poisoned, product, random, verify
from fragments import load_fragments, mma
from tiled import write
from vectors import load4, place, read_aligned, store4

TILE, WARP_TILE, THREADS = 128, 64, 128
DEPTH = 16  # Words
PADDED = DEPTH + 4  # Puts the 8 rows of a fragment in different banks.
VECTORS = TILE * DEPTH // 4 // THREADS
TYPES = {("float16", "float16", "float32"), ("int8", "int8", "int32")}


# example-begin tensor-cores
@cuda.jit(device=True)
def multiply_tiles(a_tile, b_tile, lane, sums):
    """Add to a warp's 64 x 64 sums, in 4 x 8 pieces of 16 x 8. A lane holds 4 sums of a piece."""
    b = cuda.local.array((8, 4), uint32, alignment=16)
    for j in range(8):
        store4(b, j, 0, load_fragments(b_tile, j * 8 + lane % 8, lane // 8 * 4))
    for i in range(4):
        a_first = load_fragments(a_tile, i * 16 + lane % 16, lane // 16 * 4)
        a_second = load_fragments(a_tile, i * 16 + lane % 16, lane // 16 * 4 + 8)
        for j in range(8):
            piece = mma(a_first, (b[j, 0], b[j, 1]), load4(sums[i], j, 0))
            store4(sums[i], j, 0, mma(a_second, (b[j, 2], b[j, 3]), piece))
    # example-end tensor-cores


@cuda.jit(launch_bounds=(THREADS, 2))
def kernel(a, b_transposed, c):
    a_tiles = cuda.shared.array((2, TILE, PADDED), uint32, alignment=16)
    b_tiles = cuda.shared.array((2, TILE, PADDED), uint32, alignment=16)
    a_next = cuda.local.array((VECTORS, 4), uint32, alignment=16)
    b_next = cuda.local.array((VECTORS, 4), uint32, alignment=16)
    sums = cuda.local.array((4, 8, 4), c.dtype, alignment=16)
    top, left = uint32(cuda.blockIdx.y) * TILE, uint32(cuda.blockIdx.x) * TILE
    warp, lane = divmod(uint32(cuda.threadIdx.x) % THREADS, 32)
    y, x = warp // 2 * WARP_TILE, warp % 2 * WARP_TILE

    def fetch(start):
        for i in range(VECTORS):
            row, k = place(i, DEPTH, THREADS)
            store4(a_next, i, 0, read_aligned(a, top + row, start + k))
            store4(b_next, i, 0, read_aligned(b_transposed, left + row, start + k))

    sums[:] = 0
    fetch(0)
    for step in range(uint32((a.shape[1] + DEPTH - 1) // DEPTH)):
        a_tile, b_tile = a_tiles[step % 2], b_tiles[step % 2]
        for i in range(VECTORS):
            row, k = place(i, DEPTH, THREADS)
            store4(a_tile, row, k, load4(a_next, i, 0))
            store4(b_tile, row, k, load4(b_next, i, 0))
        fetch((step + 1) * DEPTH)
        cuda.syncthreads()
        multiply_tiles(a_tile[y:], b_tile[x:], lane, sums)

    row, column = top + y + lane // 4, left + x + lane % 4 * 2
    for i in range(4):
        for j in range(8):
            for n in range(4):
                write(c, row + i * 16 + n // 2 * 8, column + j * 8 + n % 2, sums[i, j, n])


def gemm(a, b_transposed, c):
    if (a.dtype.name, b_transposed.dtype.name, c.dtype.name) not in TYPES:
        raise TypeError("multiply float16 into float32, or int8 into int32")
    if a.shape[1] != b_transposed.shape[1] or a.shape[1] * a.dtype.itemsize % 16:
        raise ValueError("pad the rows of both operands to the same multiple of 16 bytes")
    m, n = c.shape
    words = a.view(np.uint32), b_transposed.view(np.uint32)
    kernel[(ceil(n / TILE), ceil(m / TILE)), THREADS](*words, c)


if __name__ == "__main__":
    a, b_transposed = (x.astype(np.float16) for x in random((131, 72), (133, 72)))
    c = poisoned(131, 133)
    gemm(cuda.to_device(a), cuda.to_device(b_transposed), c)
    verify(c.copy_to_host(), product(a, b_transposed.T))
