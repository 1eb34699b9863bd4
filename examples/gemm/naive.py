"""Step 1: one thread for each element of C = A @ B."""

from math import ceil

from numba import cuda, float32

from checking import check

# example-begin naive
TILE = 16


@cuda.jit
def kernel(a, b, c):
    row, column = cuda.grid(2)
    if row < c.shape[0] and column < c.shape[1]:
        total = float32(0)  # A bare 0.0 would make every addition a float64 one.
        for k in range(a.shape[1]):
            total += a[row, k] * b[k, column]
        c[row, column] = total


def gemm(a, b, c):
    m, n = c.shape
    kernel[(ceil(m / TILE), ceil(n / TILE)), (TILE, TILE)](a, b, c)
    # example-end naive


if __name__ == "__main__":
    check(gemm, m=19, n=35, k=37)
