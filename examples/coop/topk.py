"""The ten lowest and highest scores, and whose they are."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin topk-min-keys
@cuda.jit
def lowest(scores, result, items_per_thread):
    block = coop.this_block()
    keys = coop.ThreadData(items_per_thread)
    coop.load(block, scores, keys)
    selected = coop.topk_min_keys(block, keys, k=len(result))
    coop.store(block, result, selected, valid_items=len(result))
    # example-end topk-min-keys


# example-begin topk-max-keys
@cuda.jit
def highest(scores, result, items_per_thread):
    block = coop.this_block()
    keys = coop.ThreadData(items_per_thread)
    coop.load(block, scores, keys)
    selected = coop.topk_max_keys(block, keys, k=len(result))
    coop.store(block, result, selected, valid_items=len(result))
    # example-end topk-max-keys


# example-begin topk-min-pairs
@cuda.jit
def ids_of_lowest(scores, ids, result, items_per_thread):
    block = coop.this_block()
    keys = coop.ThreadData(items_per_thread)
    values = coop.ThreadData(items_per_thread)
    coop.load(block, scores, keys)
    coop.load(block, ids, values)
    _, selected = coop.topk_min_pairs(block, keys, values, k=len(result))
    coop.store(block, result, selected, valid_items=len(result))
    # example-end topk-min-pairs


# example-begin topk-max-pairs
@cuda.jit
def ids_of_highest(scores, ids, result, items_per_thread):
    block = coop.this_block()
    keys = coop.ThreadData(items_per_thread)
    values = coop.ThreadData(items_per_thread)
    coop.load(block, scores, keys)
    coop.load(block, ids, values)
    _, selected = coop.topk_max_pairs(block, keys, values, k=len(result))
    coop.store(block, result, selected, valid_items=len(result))
    # example-end topk-max-pairs


scores = np.random.default_rng(0).permutation(256).astype(np.float32)
order = np.argsort(scores)
device_scores, ids = cuda.to_device(scores), cuda.to_device(np.arange(256))
best, best_ids = cuda.device_array(10, np.float32), cuda.device_array(10, np.int64)

for of_keys, of_pairs, expected in [
    (lowest, ids_of_lowest, order[:10]),
    (highest, ids_of_highest, order[-10:]),
]:
    of_keys[1, 64](device_scores, best, 4)
    of_pairs[1, 64](device_scores, ids, best_ids, 4)
    np.testing.assert_array_equal(np.sort(best.copy_to_host()), scores[expected])
    np.testing.assert_array_equal(np.sort(best_ids.copy_to_host()), np.sort(expected))
