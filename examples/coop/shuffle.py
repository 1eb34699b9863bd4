"""A three-point stencil from two shifts of a tile."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin shuffle
@cuda.jit
def sum_with_neighbours(source, result, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items)
    before = coop.shuffle(block, items, mode="up")
    after = coop.shuffle(block, items, mode="down")
    for i in range(items_per_thread):
        items[i] += before[i] + after[i]
    coop.store(block, result, items)
    # example-end shuffle


values = np.random.default_rng(0).integers(0, 100, 256, dtype=np.int32)
result = cuda.device_array_like(values)
sum_with_neighbours[1, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(
    result.copy_to_host(), np.convolve(np.pad(values, 1, "edge"), [1, 1, 1], "valid")
)
