"""Delta encoding across several tiles."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin adjacent-difference
@cuda.jit
def delta_encode(source, result, items_per_thread):
    block = coop.this_block()
    offset = cuda.blockIdx.x * block.count() * items_per_thread
    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items, offset=offset)
    before = source[offset - 1] if offset > 0 else 0
    deltas = coop.adjacent_difference(block, items, tile_predecessor_item=before)
    coop.store(block, result, deltas, offset=offset)
    # example-end adjacent-difference


values = np.random.default_rng(0).integers(0, 1000, 512, dtype=np.int32)
result = cuda.device_array_like(values)
delta_encode[2, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(result.copy_to_host(), np.diff(values, prepend=0))
