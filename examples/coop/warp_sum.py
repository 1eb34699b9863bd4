"""Each warp adds up one row."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin warp-sum
@cuda.jit
def row_sums(matrix, sums, items_per_thread):
    warp = coop.this_warp()
    row = coop.this_grid().rank() // warp.count()
    items = coop.ThreadData(items_per_thread)
    coop.load(warp, matrix[row], items)
    total = coop.sum(warp, items)
    if warp.rank() == 0:
        sums[row] = total
    # example-end warp-sum


matrix = np.random.default_rng(0).random((4, 128), dtype=np.float32)
sums = cuda.device_array(4, np.float32)
row_sums[2, 64](cuda.to_device(matrix), sums, 4)
np.testing.assert_allclose(sums.copy_to_host(), matrix.sum(axis=1, dtype=np.float64), rtol=1e-6)
