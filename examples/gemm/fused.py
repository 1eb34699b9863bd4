"""Step 6: the bias and the ReLU are applied while the sums are still in registers."""

from math import ceil

from numba import cuda, float32, uint32

from checking import check_layer
from register_blocked import EACH, SIDE, TILE, accumulate
from tiled import write


# example-begin fused
@cuda.jit(device=True)
def activate(value, relu):
    return float32(0) if relu and value < 0 else value


@cuda.jit
def kernel(a, b, bias, c, relu):
    sums = cuda.local.array((EACH, EACH), float32)
    top, left = accumulate(a, b, sums)
    for j in range(EACH):
        column = uint32(left + j * SIDE)
        shift = bias[column] if column < len(bias) else float32(0)
        for i in range(EACH):
            write(c, top + i * SIDE, column, activate(sums[i, j] + shift, relu))
    # example-end fused


def require_shapes(a, b, bias, c):
    (m, k), (n,) = a.shape, bias.shape
    if (b.shape, c.shape) != ((k, n), (m, n)):
        raise ValueError(f"{a.shape} @ {b.shape} + {bias.shape} does not give {c.shape}")


def layer(a, b, bias, c, relu=True, stream=0):
    """Queue ``c = relu(a @ b + bias)``, for float32 device arrays."""
    require_shapes(a, b, bias, c)
    m, n = c.shape
    kernel[(ceil(n / TILE), ceil(m / TILE)), (SIDE, SIDE), stream](a, b, bias, c, relu)


if __name__ == "__main__":
    check_layer(layer, m=131, n=133, k=19)
    check_layer(layer, m=5, n=10, k=3, relu=False)
