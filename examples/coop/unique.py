"""The distinct items of a sorted tile, from head flags and a scan."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin unique
@cuda.jit
def unique(source, result, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items)
    heads = coop.discontinuity(block, items)
    positions = coop.exclusive_sum(block, heads)
    for i in range(items_per_thread):
        if heads[i]:
            result[positions[i]] = items[i]
    # example-end unique


values = np.sort(np.random.default_rng(0).integers(0, 100, 256, dtype=np.int32))
expected = np.unique(values)
result = cuda.device_array_like(expected)
unique[1, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(result.copy_to_host(), expected)
