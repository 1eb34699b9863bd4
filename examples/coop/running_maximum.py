"""An exclusive scan with a named operator and an initial value."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin running-maximum
@cuda.jit
def best_so_far(scores, result, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    coop.load(block, scores, items)
    coop.store(block, result, coop.exclusive_scan(block, items, scan_op="max", initial_value=-1))
    # example-end running-maximum


scores = np.random.default_rng(0).integers(0, 1000, 256, dtype=np.int16)
result = cuda.device_array_like(scores)
best_so_far[1, 64](cuda.to_device(scores), result, 4)
np.testing.assert_array_equal(result.copy_to_host(), np.maximum.accumulate([-1, *scores[:-1]]))
