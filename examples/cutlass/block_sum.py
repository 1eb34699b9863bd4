"""The sum of an array: each block adds up a tile, and rank 0 adds that to the total."""

import cutlass
import numpy as np
from cuda import coop
from cutlass import cute
from device_tensors import DeviceArray


# example-begin block-sum
@cute.kernel
def total_of(source, total, items_per_thread: cutlass.Constexpr):
    block = coop.this_block()
    offset = cute.arch.block_idx()[0] * block.count() * items_per_thread
    remaining = cute.size(source) - offset

    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items, offset=offset, valid_items=remaining)
    tile_sum = coop.sum(block, items, valid_items=remaining)
    if block.rank() == 0:
        cute.arch.atomic_add(total.iterator, tile_sum)
    # example-end block-sum


@cute.jit
def launch(source, total, items_per_thread: cutlass.Constexpr):
    total_of(source, total, items_per_thread).launch(grid=3, block=64)


values = np.random.default_rng(0).integers(-1000, 1000, 700, dtype=np.int32)
source, total = DeviceArray(values), DeviceArray(np.zeros(1, np.int32))
compiled = cute.compile(launch, source.tensor, total.tensor, 4)
compiled(source.tensor, total.tensor)
np.testing.assert_array_equal(total.to_host(), [values.sum()])
