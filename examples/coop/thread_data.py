"""A payload whose type comes from what is assigned to it."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin thread-data
@cuda.jit
def squares(result, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    for i in range(items_per_thread):
        position = block.rank() * items_per_thread + i
        items[i] = np.float32(position * position)  # This makes the items float32.
    coop.store(block, result, items)
    # example-end thread-data


result = cuda.device_array(128, np.float32)
squares[1, 32](result, 4)
np.testing.assert_array_equal(result.copy_to_host(), np.arange(128) ** 2)
