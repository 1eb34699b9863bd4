"""Scratch memory whose barriers the kernel places itself."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin temp-storage
@cuda.jit
def extremes(source, result, items_per_thread):
    block = coop.this_block()
    scratch = coop.TempStorage(auto_sync=False)
    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items)

    smallest = coop.reduce(block, items, binary_op="min", temp_storage=scratch)
    block.sync()  # The next call uses the same bytes.
    largest = coop.reduce(block, items, binary_op="max", temp_storage=scratch)
    if block.rank() == 0:
        result[0] = smallest
        result[1] = largest
    # example-end temp-storage


values = np.random.default_rng(0).standard_normal(256)
result = cuda.device_array(2, np.float64)
extremes[1, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(result.copy_to_host(), [values.min(), values.max()])
