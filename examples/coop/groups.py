"""Logical warps of eight threads in a two-dimensional block."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin groups
@cuda.jit
def sums_within_eights(source, result):
    block = coop.this_block()
    eight = coop.this_warp().group_by(8)
    result[block.rank()] = coop.inclusive_sum(eight, source[block.rank()])
    # example-end groups


values = np.arange(64, dtype=np.int64)
result = cuda.device_array_like(values)
sums_within_eights[1, (16, 4)](cuda.to_device(values), result)
np.testing.assert_array_equal(result.copy_to_host(), values.reshape(8, 8).cumsum(axis=1).ravel())
