"""Merge sorts: of a partial tile, and of pairs with a Python comparison."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin merge-sort-keys
@cuda.jit
def sort_short_array(array, items_per_thread):
    warp = coop.this_warp()
    keys = coop.ThreadData(items_per_thread)
    coop.load(warp, array, keys, valid_items=len(array))
    ordered = coop.merge_sort_keys(warp, keys, valid_items=len(array))
    coop.store(warp, array, ordered, valid_items=len(array))
    # example-end merge-sort-keys


# example-begin merge-sort-pairs
@cuda.jit(device=True)
def nearer_zero(left, right):
    return abs(left) < abs(right)


@cuda.jit
def order_by_magnitude(source, order, items_per_thread):
    block = coop.this_block()
    keys = coop.ThreadData(items_per_thread)
    indices = coop.ThreadData(items_per_thread)
    coop.load(block, source, keys)
    for i in range(items_per_thread):
        indices[i] = np.int32(block.rank() * items_per_thread + i)
    _, ordered = coop.merge_sort_pairs(block, keys, indices, compare_op=nearer_zero)
    coop.store(block, order, ordered)
    # example-end merge-sort-pairs


values = np.random.default_rng(0).integers(-50, 50, 256, dtype=np.int32)

array = cuda.to_device(values[:101])
sort_short_array[1, 32](array, 4)
np.testing.assert_array_equal(array.copy_to_host(), np.sort(values[:101]))

order = cuda.device_array_like(values)
order_by_magnitude[1, 64](cuda.to_device(values), order, 4)
np.testing.assert_array_equal(order.copy_to_host(), np.argsort(np.abs(values), kind="stable"))
