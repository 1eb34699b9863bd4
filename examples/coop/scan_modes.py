"""A scan whose aggregate reaches every thread."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin scan-modes
@cuda.jit
def cumulative_distribution(weights, result, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    total = coop.ThreadData(items_per_thread=1)
    coop.load(block, weights, items)
    sums = coop.scan(block, items, mode="inclusive", aggregate_output=total)
    for i in range(items_per_thread):
        sums[i] /= total[0]
    coop.store(block, result, sums)
    # example-end scan-modes


weights = np.random.default_rng(0).random(256)
result = cuda.device_array_like(weights)
cumulative_distribution[1, 64](cuda.to_device(weights), result, 4)
np.testing.assert_allclose(result.copy_to_host(), np.cumsum(weights) / weights.sum(), rtol=1e-12)
