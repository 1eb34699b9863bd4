"""An array whose length is not a multiple of the tile."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin partial-tiles
@cuda.jit
def double(source, result, items_per_thread):
    block = coop.this_block()
    offset = cuda.blockIdx.x * block.count() * items_per_thread
    remaining = len(source) - offset

    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items, offset=offset, valid_items=remaining, oob_default=0)
    for i in range(items_per_thread):
        items[i] *= 2
    coop.store(block, result, items, offset=offset, valid_items=remaining)
    # example-end partial-tiles


values = np.arange(600, dtype=np.int32)
result = cuda.to_device(np.full(768, -1, np.int32))
double[3, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(result.copy_to_host(), np.concatenate([2 * values, np.full(168, -1)]))
