"""A coalesced load, turned into a blocked arrangement."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin exchange
@cuda.jit
def last_of_each_thread(source, result, items_per_thread):
    block = coop.this_block()
    striped = coop.ThreadData(items_per_thread)
    coop.load(block, source, striped, algorithm="striped")
    blocked = coop.exchange(block, striped, mode="striped_to_blocked")
    result[block.rank()] = blocked[items_per_thread - 1]
    # example-end exchange


values = np.arange(256, dtype=np.int32)
result = cuda.device_array(64, np.int32)
last_of_each_thread[1, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(result.copy_to_host(), values[3::4])
