"""Nested device functions that serve blocks of any shape."""

import cutlass
import numpy as np
from cuda import coop
from cutlass import cute
from device_tensors import DeviceArray


# example-begin device-functions
@cute.jit
def load_tile(source, items_per_thread: cutlass.Constexpr):
    items = coop.ThreadData(items_per_thread)
    coop.load(coop.this_block(), source, items)
    return items


@cute.jit
def scanned_tile(source, items_per_thread: cutlass.Constexpr):
    return coop.inclusive_sum(coop.this_block(), load_tile(source, items_per_thread))


@cute.kernel
def cumulative_sum(source, result, items_per_thread: cutlass.Constexpr):
    coop.store(coop.this_block(), result, scanned_tile(source, items_per_thread))
    # example-end device-functions


@cute.jit
def launch(source, result, threads: cutlass.Constexpr, items_per_thread: cutlass.Constexpr):
    cumulative_sum(source, result, items_per_thread).launch(grid=1, block=threads)


values = np.arange(128, dtype=np.int32)
for threads, items_per_thread in [(32, 4), ((8, 4, 4), 1)]:
    source, result = DeviceArray(values), DeviceArray(np.zeros_like(values))
    launch(source.tensor, result.tensor, threads, items_per_thread)
    np.testing.assert_array_equal(result.to_host(), np.cumsum(values))
