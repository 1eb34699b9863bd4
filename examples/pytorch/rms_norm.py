"""RMS norm of the rows of a bfloat16 tensor, summed in float32."""

import math

import numpy as np
import torch
from numba import cuda

from cuda import coop
from racing import can_time, race
from sharing import share


# example-begin rms-norm
@cuda.jit
def rms_norm_kernel(x, weight, y, epsilon, items_per_thread):
    block, row, width = coop.this_block(), cuda.blockIdx.x, x.shape[1]
    items, weights = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
    items[:] = weights[:] = np.float32(0)  # The loads widen to this type.
    coop.load(block, x[row], items, valid_items=width, oob_default=0)
    coop.load(block, weight, weights, valid_items=width, oob_default=0)

    squares = np.float32(0)
    for i in range(items_per_thread):
        squares += items[i] * items[i]
    mean = share(coop.sum(block, squares)) / np.float32(width)
    scale = np.float32(1) / math.sqrt(mean + epsilon)

    for i in range(items_per_thread):
        items[i] *= scale * weights[i]
    coop.store(block, y[row], items, valid_items=width)  # It rounds to bfloat16.


def rms_norm(x, weight, epsilon=1e-6):
    y, (rows, width) = torch.empty_like(x), x.shape
    threads = 32 * math.ceil(width / (32 * 16))
    rms_norm_kernel[rows, threads](x, weight, y, np.float32(epsilon), 16)
    return y
    # example-end rms-norm


# example-begin eager
def eager(x, weight, epsilon=1e-6):
    wide = x.float()
    scale = torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + epsilon)
    return weight * (wide * scale).to(x.dtype)
    # example-end eager


torch.manual_seed(0)
for shape in [(7, 1001), (16384 if can_time() else 7, 4096)]:
    x = torch.randn(shape, dtype=torch.bfloat16, device="cuda")
    weight = torch.randn(shape[1], dtype=torch.bfloat16, device="cuda")
    exact = torch.rms_norm(x.double(), shape[1:], weight.double(), 1e-6)
    torch.testing.assert_close(rms_norm(x, weight), exact.to(x.dtype))
    torch.testing.assert_close(eager(x, weight), exact.to(x.dtype))

others = {
    "Eager PyTorch": lambda: eager(x, weight),
    "PyTorch's fused rms_norm": lambda: torch.rms_norm(x, shape[1:], weight, 1e-6),
}
race(lambda: rms_norm(x, weight), others, shape)
