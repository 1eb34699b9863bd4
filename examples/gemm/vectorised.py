"""Step 7: every access to memory moves four floats."""

from functools import cache
from math import ceil
from typing import NamedTuple

from numba import cuda, float32, uint32

from checking import check_layer
from fused import activate, require_shapes
from unrolling import unrolled
from vectors import aligned, load4, place, read_aligned, read_unaligned, store4, write4


class Tile(NamedTuple):
    """The part of C that a block computes, the part of K in one step, and each thread's share."""

    rows: int
    columns: int
    depth: int
    each_rows: int
    each_columns: int

    def require_even_shares(self):
        """Threads must divide the tiles of A, B and C among them in whole vectors."""
        rows, columns, depth, each_rows, each_columns = self
        if not (
            all(size >= 4 and size.bit_count() == 1 for size in self)
            and each_rows <= rows
            and each_columns <= columns
            and max(depth, columns) <= 4 * self.threads <= depth * min(rows, columns)
        ):
            raise ValueError(f"the threads cannot share {self} evenly")

    @property
    def threads(self):
        return self.rows // self.each_rows * (self.columns // self.each_columns)

    def grid(self, m, n):
        return ceil(n / self.columns), ceil(m / self.rows)


LARGE = Tile(rows=128, columns=128, depth=8, each_rows=16, each_columns=8)
SMALL = Tile(rows=32, columns=32, depth=16, each_rows=4, each_columns=4)


def block_layer(tile):
    """Return the device function with which a block computes its tile. `bias` may be None."""
    tile.require_even_shares()
    rows, columns, depth, each_rows, each_columns = tile
    down, across, threads = rows // each_rows, columns // each_columns, tile.threads
    a_vectors, b_vectors = rows * depth // 4 // threads, depth * columns // 4 // threads
    padded = rows + 4  # Spreads the transposing stores over the banks.

    # example-begin outer-product
    @cuda.jit(device=True)
    def outer_product(k, a_tile, b_tile, x, y, sums):
        a = cuda.local.array((1, each_rows), float32, alignment=16)
        b = cuda.local.array((1, each_columns), float32, alignment=16)
        for i in range(0, each_rows, 4):
            store4(a, 0, i, load4(a_tile, k, i * down + y * 4))
        for j in range(0, each_columns, 4):
            store4(b, 0, j, load4(b_tile, k, j * across + x * 4))
        for i in range(each_rows):
            for j in range(each_columns):
                sums[i, j] += a[0, i] * b[0, j]
        # example-end outer-product

    multiply_tiles = unrolled(outer_product, depth)

    # example-begin vectorised
    @cuda.jit(device=True)
    def accumulate(a, b, top, left, x, y, sums):
        a_tiles = cuda.shared.array((2, depth, padded), float32, alignment=16)  # Transposed.
        b_tiles = cuda.shared.array((2, depth, columns), float32, alignment=16)
        a_next = cuda.local.array((a_vectors, 4), float32, alignment=16)
        b_next = cuda.local.array((b_vectors, 4), float32, alignment=16)

        def fetch_with(read4, start):
            for i in range(a_vectors):
                row, k = place(i, depth, threads)
                store4(a_next, i, 0, read4(a, top + row, start + k))
            for i in range(b_vectors):
                k, column = place(i, columns, threads)
                store4(b_next, i, 0, read4(b, start + k, left + column))

        def fetch(start):
            if aligned(a) and aligned(b):
                fetch_with(read_aligned, start)
            else:
                fetch_with(read_unaligned, start)

        sums[:] = 0
        fetch(0)
        for step in range(uint32((a.shape[1] + depth - 1) // depth)):
            a_tile, b_tile = a_tiles[step % 2], b_tiles[step % 2]
            for i in range(a_vectors):
                row, k = place(i, depth, threads)
                for j in range(4):
                    a_tile[k + j, row] = a_next[i, j]
            for i in range(b_vectors):
                k, column = place(i, columns, threads)
                store4(b_tile, k, column, load4(b_next, i, 0))
            cuda.syncthreads()
            fetch((step + 1) * depth)
            multiply_tiles(0, a_tile, b_tile, x, y, sums)
        # example-end vectorised

    @cuda.jit(device=True)
    def write_row(i, c, top, left, sums):
        for j in range(0, each_columns, 4):
            write4(c, top + i // 4 * 4 * down + i % 4, left + j * across, load4(sums, i, j))

    write_rows = unrolled(write_row, each_rows)

    @cuda.jit(device=True)
    def compute(a, b, bias, c, relu):
        top, left = uint32(cuda.blockIdx.y) * rows, uint32(cuda.blockIdx.x) * columns
        y, x = divmod(uint32(cuda.threadIdx.x), across)
        sums = cuda.local.array((each_rows, each_columns), float32, alignment=16)
        accumulate(a, b, top, left, x, y, sums)
        for j in range(each_columns):
            column = left + j // 4 * 4 * across + x * 4 + j % 4
            shift = bias[column] if bias is not None and column < len(bias) else float32(0)
            for i in range(each_rows):
                sums[i, j] = activate(sums[i, j] + shift, relu)
        write_rows(0, c, top + y * 4, left + x * 4, sums)

    return compute


@cache
def kernel_for(tile):
    compute = block_layer(tile)

    @cuda.jit(launch_bounds=(tile.threads, 2))
    def kernel(a, b, bias, c, relu):
        compute(a, b, bias, c, relu)

    return kernel


def layer(a, b, bias, c, relu=True, stream=0, tile=LARGE):
    """Queue ``c = relu(a @ b + bias)``, for float32 device arrays."""
    require_shapes(a, b, bias, c)
    kernel_for(tile)[tile.grid(*c.shape), tile.threads, stream](a, b, bias, c, relu)


if __name__ == "__main__":
    check_layer(layer, m=131, n=132, k=20)
    check_layer(layer, m=131, n=133, k=19)
    check_layer(layer, m=5, n=10, k=12, relu=False)
