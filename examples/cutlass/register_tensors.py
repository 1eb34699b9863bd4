"""A running total of squares, with the squares computed on the DSL's own tensors."""

import cuda.coop.cutlass as coop
import cutlass
import numpy as np
from cutlass import cute
from device_tensors import DeviceArray


# example-begin register-tensors
@cute.kernel
def running_energy(signal, energy, items_per_thread: cutlass.Constexpr):
    block = coop.this_block()
    samples = cute.local_tile(signal, (items_per_thread,), (block.rank(),)).load()
    totals = coop.inclusive_sum(block, coop.from_tensor(samples * samples))
    own = cute.local_tile(energy, (items_per_thread,), (block.rank(),))
    cute.autovec_copy(coop.to_tensor(totals), own)
    # example-end register-tensors


@cute.jit
def launch(signal, energy, items_per_thread: cutlass.Constexpr):
    running_energy(signal, energy, items_per_thread).launch(grid=1, block=64)


values = np.random.default_rng(0).standard_normal(256, dtype=np.float32)
signal, energy = DeviceArray(values), DeviceArray(np.zeros_like(values))
launch(signal.tensor, energy.tensor, 4)
np.testing.assert_allclose(energy.to_host(), np.cumsum(values.astype(np.float64) ** 2), rtol=1e-5)
