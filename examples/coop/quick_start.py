"""A whole program: the exclusive prefix sum of one tile."""

# example-begin quick-start
import numpy as np
from numba import cuda

from cuda import coop


@cuda.jit
def prefix_sum(source, result, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items)
    coop.store(block, result, coop.exclusive_sum(block, items))


values = np.arange(512, dtype=np.int32)
source = cuda.to_device(values)
result = cuda.device_array_like(source)
prefix_sum[1, 128](source, result, 4)

np.testing.assert_array_equal(result.copy_to_host(), np.cumsum(values) - values)
# example-end quick-start
