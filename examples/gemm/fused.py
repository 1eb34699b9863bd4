"""Step 6: the bias and the ReLU are applied while the sums are still in registers."""

from math import ceil

from numba import cuda, float32

from checking import check_layer
from register_blocked import EACH, SIDE, TILE, accumulate


# example-begin fused
@cuda.jit(device=True)
def activate(value, relu):
    return float32(0) if relu and value < 0 else value


@cuda.jit
def kernel(a, b, bias, c, relu):
    sums = cuda.local.array((EACH, EACH), float32)
    top, left = accumulate(a, b, sums)
    for i in range(EACH):
        for j in range(EACH):
            row, column = top + i * SIDE, left + j * SIDE
            if row < c.shape[0] and column < c.shape[1]:
                c[row, column] = activate(sums[i, j] + bias[column], relu)
    # example-end fused


def layer(a, b, bias, c, relu=True, stream=0):
    """Queue ``c = relu(a @ b + bias)``, for float32 device arrays."""
    m, n = c.shape
    kernel[(ceil(n / TILE), ceil(m / TILE)), (SIDE, SIDE), stream](a, b, bias, c, relu)


if __name__ == "__main__":
    check_layer(layer, m=131, n=133, k=19)
    check_layer(layer, m=5, n=10, k=3, relu=False)
