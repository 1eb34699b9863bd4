"""Scaled and masked softmax of the rows of a bfloat16 tensor, as attention uses it."""

import math

import numpy as np
import torch
from numba import cuda

from cuda import coop
from racing import can_time, race
from sharing import share


# example-begin softmax
@cuda.jit
def softmax_kernel(scores, hidden, result, scale, items_per_thread):
    block, row, width = coop.this_block(), cuda.blockIdx.x, scores.shape[1]
    items, is_hidden = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
    items[:] = np.float32(0)  # The load widens to this type.
    coop.load(block, scores[row], items, valid_items=width)
    coop.load(block, hidden[row], is_hidden, valid_items=width, oob_default=True)

    for i in range(items_per_thread):
        items[i] = np.float32(-math.inf) if is_hidden[i] else items[i] * scale
    largest = share(coop.reduce(block, items, binary_op="max"))
    for i in range(items_per_thread):
        items[i] = math.exp(items[i] - largest)
    factor = np.float32(1) / share(coop.sum(block, items))

    for i in range(items_per_thread):
        items[i] *= factor
    coop.store(block, result[row], items, valid_items=width)


def softmax(scores, hidden, scale):
    result, (rows, width) = torch.empty_like(scores), scores.shape
    threads = 32 * math.ceil(width / (32 * 16))
    softmax_kernel[rows, threads](scores, hidden, result, np.float32(scale), 16)
    return result
    # example-end softmax


# example-begin eager
def eager(scores, hidden, scale):
    return torch.softmax((scores * scale).masked_fill(hidden, -math.inf), dim=-1)
    # example-end eager


torch.manual_seed(0)
for shape in [(7, 1001), (16384 if can_time() else 7, 4096)]:
    scores = 20 * torch.randn(shape, dtype=torch.bfloat16, device="cuda")
    hidden = torch.rand(shape, device="cuda") < 0.25
    exact = eager(scores.double(), hidden, 0.125).to(scores.dtype)
    torch.testing.assert_close(softmax(scores, hidden, 0.125), exact, rtol=0.01, atol=1e-12)

prepared = (scores * 0.125).masked_fill(hidden, -math.inf)
others = {
    "Eager PyTorch": lambda: eager(scores, hidden, 0.125),
    "PyTorch's last kernel alone": lambda: torch.softmax(prepared, dim=-1),
}
race(lambda: softmax(scores, hidden, 0.125), others, shape)
