"""A reduction of pairs with a Python operator."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin argmax
@cuda.jit(device=True)
def first_largest(left, right):
    return right if right[0] > left[0] else left


@cuda.jit
def argmax(source, result, items_per_thread):
    block = coop.this_block()
    pairs = coop.ThreadData(items_per_thread)
    for i in range(items_per_thread):
        index = block.rank() * items_per_thread + i
        pairs[i] = (source[index], np.int32(index))
    best = coop.reduce(block, pairs, binary_op=first_largest)
    if block.rank() == 0:
        result[0] = best[1]
    # example-end argmax


values = np.random.default_rng(0).integers(0, 50, 256).astype(np.float32)
result = cuda.device_array(1, np.int32)
argmax[1, 64](cuda.to_device(values), result, 4)
np.testing.assert_array_equal(result.copy_to_host(), [values.argmax()])
