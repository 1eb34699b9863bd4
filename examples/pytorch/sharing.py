"""A reduction's result is rank 0's. These kernels need it in every thread."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin share
@cuda.jit(device=True)
def share(value):
    """Return the value that the block's first thread passes."""
    block, place = coop.this_block(), cuda.shared.array(1, np.float32)
    block.sync()
    if block.rank() == 0:
        place[0] = value
    block.sync()
    return place[0]
    # example-end share


if __name__ == "__main__":

    @cuda.jit
    def totals(values):
        block = coop.this_block()
        values[block.rank()] = share(coop.sum(block, values[block.rank()]))

    values = cuda.to_device(np.arange(64, dtype=np.float32))
    totals[1, 64](values)
    np.testing.assert_array_equal(values.copy_to_host(), np.full(64, sum(range(64))))
