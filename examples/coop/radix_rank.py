"""A stable partition: ranks by the lowest bit, then a scatter."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin radix-rank
@cuda.jit
def evens_first(source, result, items_per_thread):
    block = coop.this_block()
    keys = coop.ThreadData(items_per_thread)
    coop.load(block, source, keys)
    ranks = coop.radix_rank_keys(block, keys, begin_bit=0, end_bit=1)
    coop.store(block, result, coop.exchange(block, keys, mode="scatter_to_blocked", ranks=ranks))
    # example-end radix-rank


values = np.random.default_rng(0).integers(0, 1000, 256, dtype=np.uint32)
result = cuda.device_array_like(values)
evens_first[1, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(
    result.copy_to_host(), [*values[values % 2 == 0], *values[values % 2 == 1]]
)
