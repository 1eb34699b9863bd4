"""One block scans an array of any length, tile by tile."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin running-prefix
@cuda.jit
def cumulative_sum(source, result, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    prefix = coop.ThreadData(items_per_thread=1)
    prefix[0] = 0

    for offset in range(0, len(source), block.count() * items_per_thread):
        remaining = len(source) - offset
        coop.load(block, source, items, offset=offset, valid_items=remaining, oob_default=0)
        sums = coop.inclusive_sum(block, items, running_prefix=prefix)
        coop.store(block, result, sums, offset=offset, valid_items=remaining)
    # example-end running-prefix


values = np.random.default_rng(0).integers(0, 100, 700, dtype=np.int64)
result = cuda.device_array_like(values)
cumulative_sum[1, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(result.copy_to_host(), np.cumsum(values))
