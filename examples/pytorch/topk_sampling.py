"""Draws each row's next token from its k most likely, as a language model does."""

import math

import numpy as np
import torch
from numba import cuda

from cuda import coop
from racing import can_time, race
from sharing import share

# example-begin sampling
THREADS = 256
LOWEST = np.float32(-math.inf)


@cuda.jit(device=True)
def best_chunks(logits, k, starts, items_per_thread):
    """Find the k chunks with the largest maxima, which hold the k largest logits."""
    block, chunk = coop.this_block(), coop.ThreadData(items_per_thread)
    maxima, firsts = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
    chunk[:] = LOWEST
    for tile in range(items_per_thread):
        offset = tile * THREADS * items_per_thread
        left = len(logits) - offset
        coop.load(block, logits, chunk, offset=offset, valid_items=left, oob_default=LOWEST)
        maxima[tile] = coop.reduce(block.group_by(1), chunk, binary_op="max")
        firsts[tile] = np.int32(offset + block.rank() * items_per_thread)
    _, chosen = coop.topk_max_pairs(block, maxima, firsts, k=k)
    coop.store(block, starts, chosen, valid_items=k)
    block.sync()


@cuda.jit
def sample_kernel(logits, uniform, result, k, temperature, items_per_thread):
    block, row = coop.this_block(), cuda.blockIdx.x
    shared = cuda.shared.array(THREADS, np.int32)
    best_chunks(logits[row], k, shared, items_per_thread)

    # Each of the first k threads reads one chunk again, and the block sorts them.
    keys, tokens = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
    start = shared[block.rank()] if block.rank() < k else logits.shape[1]
    keys[:], left = LOWEST, logits.shape[1] - start
    coop.load(
        block.group_by(1), logits[row], keys, offset=start, valid_items=left, oob_default=LOWEST
    )
    for i in range(items_per_thread):
        tokens[i] = np.int32(start + i)
    # A widened bfloat16 has only zeros in its low 16 bits.
    keys, tokens = coop.radix_sort_pairs(block, keys, tokens, descending=True, begin_bit=16)
    coop.store(block, shared, tokens, valid_items=k)

    largest, total = share(keys[0]), coop.ThreadData(items_per_thread=1)
    for i in range(items_per_thread):
        keys[i] = math.exp((keys[i] - largest) / temperature)
    sums = coop.inclusive_sum(block, keys, aggregate_output=total, valid_items=k)
    passed = coop.ThreadData(items_per_thread)
    for i in range(items_per_thread):
        passed[i] = np.int32(sums[i] < uniform[row] * total[0])
    position = coop.sum(block, passed, valid_items=k)
    if block.rank() == 0:
        result[row] = shared[min(position, k - 1)]


def sample(logits, uniform, k, temperature):
    rows, vocabulary = logits.shape
    items_per_thread = 8 * math.ceil(math.sqrt(vocabulary / THREADS) / 8)
    assert 0 < k <= THREADS
    result = torch.empty(rows, dtype=torch.int64, device=logits.device)
    arguments = (logits, uniform, result, k, np.float32(temperature), items_per_thread)
    sample_kernel[rows, THREADS](*arguments)
    return result
    # example-end sampling


# example-begin eager
def eager(logits, uniform, k, temperature):
    best, tokens = torch.topk(logits, k)
    sums = torch.softmax(best.float() / temperature, dim=-1).cumsum(dim=-1)
    positions = torch.searchsorted(sums, uniform[:, None]).clamp(max=k - 1)
    return tokens.gather(1, positions)[:, 0]
    # example-end eager


def logit_of(tokens):
    return logits.gather(1, tokens[:, None])


torch.manual_seed(0)
for shape in [(8, 50257), (256 if can_time() else 8, 50304)]:
    logits = 3 * torch.randn(shape, dtype=torch.bfloat16, device="cuda")
    uniform = torch.rand(shape[0], device="cuda")
    # Equal logits may come in any order, and rounding may move the end of a token's interval.
    drawn = logit_of(sample(logits, uniform, 50, 0.8))
    assert (drawn <= logit_of(eager(logits, uniform - 1e-5, 50, 0.8))).all()
    assert (drawn >= logit_of(eager(logits, uniform + 1e-5, 50, 0.8))).all()

others = {"Eager PyTorch": lambda: eager(logits, uniform, 50, 0.8)}
race(lambda: sample(logits, uniform, 50, 0.8), others, shape)
