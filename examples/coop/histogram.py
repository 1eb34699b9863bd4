"""The histogram of an array of bytes, one tile in each block."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin histogram
@cuda.jit
def byte_histogram(data, totals, items_per_thread):
    block = coop.this_block()
    offset = cuda.blockIdx.x * block.count() * items_per_thread
    remaining = len(data) - offset

    samples = coop.ThreadData(items_per_thread)
    coop.load(block, data, samples, offset=offset, valid_items=remaining)
    counts = coop.histogram(block, samples, bins=256, valid_items=remaining)
    for i in range(len(counts)):
        cuda.atomic.add(totals, block.rank() * len(counts) + i, counts[i])
    # example-end histogram


data = np.random.default_rng(0).integers(0, 256, 700, dtype=np.uint8)
totals = cuda.to_device(np.zeros(256, np.int32))
byte_histogram[3, 64](cuda.to_device(data), totals, 4)
np.testing.assert_array_equal(totals.copy_to_host(), np.bincount(data, minlength=256))
