"""Run-length decoding: of one window, and of everything."""

import numpy as np
from numba import cuda

from cuda import coop


# example-begin run-length-decode
@cuda.jit
def decode_window(values, lengths, start, window, items_per_thread):
    block = coop.this_block()
    run_values = coop.ThreadData(items_per_thread)
    run_lengths = coop.ThreadData(items_per_thread)
    coop.load(block, values, run_values)
    coop.load(block, lengths, run_lengths)
    decoded = coop.run_length_decode(
        block, run_values, run_lengths, decoded_items_per_thread=2, decoded_window_offset=start
    )
    coop.store(block, window, decoded)
    # example-end run-length-decode


# example-begin run-length-into
@cuda.jit
def decode_all(values, lengths, result, size, items_per_thread):
    block = coop.this_block()
    run_values = coop.ThreadData(items_per_thread)
    run_lengths = coop.ThreadData(items_per_thread)
    coop.load(block, values, run_values)
    coop.load(block, lengths, run_lengths)
    total = coop.run_length_decode_into(
        block, run_values, run_lengths, result, decoded_items_per_thread=4
    )
    if block.rank() == 0:
        size[0] = total
    # example-end run-length-into


random = np.random.default_rng(0)
values = random.random(128, dtype=np.float32)
lengths = random.integers(1, 6, 128, dtype=np.int32)
expected = np.repeat(values, lengths)
runs = cuda.to_device(values), cuda.to_device(lengths)

window = cuda.device_array(64, np.float32)
decode_window[1, 32](*runs, 50, window, 4)
np.testing.assert_array_equal(window.copy_to_host(), expected[50:114])

result, size = cuda.device_array_like(expected), cuda.device_array(1, np.int64)
decode_all[1, 32](*runs, result, size, 4)
np.testing.assert_array_equal(result.copy_to_host(), expected)
np.testing.assert_array_equal(size.copy_to_host(), [len(expected)])
