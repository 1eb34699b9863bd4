"""Each block computes the exclusive prefix sum of one row."""

import cutlass
import numpy as np
from cuda import coop
from cutlass import cute
from device_tensors import DeviceArray


# example-begin prefix-sum
@cute.kernel
def row_offsets(counts, offsets, items_per_thread: cutlass.Constexpr):
    block = coop.this_block()
    row, _, _ = cute.arch.block_idx()
    items = coop.ThreadData(items_per_thread)
    coop.load(block, counts[row, None], items)
    coop.store(block, offsets[row, None], coop.exclusive_sum(block, items))
    # example-end prefix-sum


# example-begin launcher
@cute.jit
def launch(counts, offsets, items_per_thread: cutlass.Constexpr):
    row_offsets(counts, offsets, items_per_thread).launch(grid=counts.shape[0], block=64)
    # example-end launcher


for items_per_thread in (1, 4):
    counts = np.random.default_rng(0).integers(0, 100, (2, 64 * items_per_thread), dtype=np.int32)
    source, offsets = DeviceArray(counts), DeviceArray(np.zeros_like(counts))
    launch(source.tensor, offsets.tensor, items_per_thread)
    np.testing.assert_array_equal(offsets.to_host(), np.cumsum(counts, axis=1) - counts)
