"""The recurrence h[t] = a[t] * h[t - 1] + b[t] as a scan of pairs."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin linear-recurrence
@cuda.jit(device=True)
def compose(first, second):
    # Each pair (a, b) is the map h -> a * h + b.
    return first[0] * second[0], second[0] * first[1] + second[1]


@cuda.jit
def recurrence(a, b, states, items_per_thread):
    block = coop.this_block()
    start = block.rank() * items_per_thread
    steps = coop.ThreadData(items_per_thread)
    for i in range(items_per_thread):
        steps[i] = (a[start + i], b[start + i])
    composed = coop.inclusive_scan(block, steps, scan_op=compose)
    for i in range(items_per_thread):
        states[start + i] = composed[i][1]
    # example-end linear-recurrence


a, b = np.random.default_rng(0).random((2, 256), dtype=np.float32)
states = cuda.device_array_like(a)
recurrence[1, 64](cuda.to_device(a), cuda.to_device(b), states, 4)

expected = [0.0]
for decay, drive in zip(a.tolist(), b.tolist(), strict=True):
    expected.append(decay * expected[-1] + drive)
np.testing.assert_allclose(states.copy_to_host(), expected[1:], rtol=1e-5)
