"""One warp adds up every column of a matrix at once."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin reduce-batched
@cuda.jit
def column_sums(matrix, sums, items_per_thread):
    warp = coop.this_warp()
    row = coop.ThreadData(items_per_thread)
    for column in range(items_per_thread):
        row[column] = matrix[warp.rank(), column]
    coop.store(warp, sums, coop.reduce_batched(warp, row), valid_items=items_per_thread)
    # example-end reduce-batched


matrix = np.random.default_rng(0).integers(0, 100, (32, 4), dtype=np.int32)
sums = cuda.device_array(4, np.int32)
column_sums[1, 32](cuda.to_device(matrix), sums, 4)
np.testing.assert_array_equal(sums.copy_to_host(), matrix.sum(axis=0))
