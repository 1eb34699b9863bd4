"""An array whose length is not a multiple of the tile."""

import cutlass
import numpy as np
from cuda import coop
from cutlass import cute
from device_tensors import DeviceArray


# example-begin partial-tiles
@cute.kernel
def double(source, result, items_per_thread: cutlass.Constexpr):
    block = coop.this_block()
    offset = cute.arch.block_idx()[0] * block.count() * items_per_thread
    remaining = cute.size(source) - offset

    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items, offset=offset, valid_items=remaining, oob_default=0)
    for i in cutlass.range_constexpr(items_per_thread):
        items[i] *= 2
    coop.store(block, result, items, offset=offset, valid_items=remaining)
    # example-end partial-tiles


@cute.jit
def launch(source, result, items_per_thread: cutlass.Constexpr):
    double(source, result, items_per_thread).launch(grid=3, block=64)


values = np.arange(600, dtype=np.int32)
source, result = DeviceArray(values), DeviceArray(np.full(768, -1, np.int32))
launch(source.tensor, result.tensor, 4)
np.testing.assert_array_equal(result.to_host(), np.concatenate([2 * values, np.full(168, -1)]))
