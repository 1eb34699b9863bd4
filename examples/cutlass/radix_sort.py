"""Radix sorts: of floats, and of pairs by a range of bits."""

import cutlass
import numpy as np
from cuda import coop
from cutlass import cute
from device_tensors import DeviceArray


# example-begin radix-sort-keys
@cute.kernel
def sort_descending(source, result, items_per_thread: cutlass.Constexpr):
    block = coop.this_block()
    keys = coop.ThreadData(items_per_thread)
    coop.load(block, source, keys)
    ordered = coop.radix_sort_keys(block, keys, descending=True, blocked_to_striped=True)
    coop.store(block, result, ordered, algorithm="striped")
    # example-end radix-sort-keys


# example-begin radix-sort-pairs
@cute.kernel
def group_by_label(labels, weights, result, items_per_thread: cutlass.Constexpr):
    block = coop.this_block()
    keys = coop.ThreadData(items_per_thread)
    values = coop.ThreadData(items_per_thread)
    coop.load(block, labels, keys)
    coop.load(block, weights, values)
    # The labels are below 16, so one pass over four bits sorts them.
    _, grouped = coop.radix_sort_pairs(block, keys, values, end_bit=4)
    coop.store(block, result, grouped)
    # example-end radix-sort-pairs


@cute.jit
def launch(labels, weights, ordered, grouped, items_per_thread: cutlass.Constexpr):
    sort_descending(weights, ordered, items_per_thread).launch(grid=1, block=64)
    group_by_label(labels, weights, grouped, items_per_thread).launch(grid=1, block=64)


random = np.random.default_rng(0)
weights = random.standard_normal(256, dtype=np.float32)
labels = random.integers(0, 16, 256, dtype=np.uint32)
inputs = [DeviceArray(labels), DeviceArray(weights)]
ordered, grouped = DeviceArray(np.zeros_like(weights)), DeviceArray(np.zeros_like(weights))

launch(*(array.tensor for array in [*inputs, ordered, grouped]), 4)
np.testing.assert_array_equal(ordered.to_host(), np.sort(weights)[::-1])
np.testing.assert_array_equal(grouped.to_host(), weights[np.argsort(labels, kind="stable")])
