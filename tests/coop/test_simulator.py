"""The mistakes that the model reports or shows."""

import json
import os
import re
import subprocess
import sys

import pytest

PROGRAM = """\
import json, sys
import numpy as np
from numba import cuda
from cuda import coop

outcomes = {}
for body in sys.argv[1:]:
    exec(compile(f"def kernel(out):\\n block = coop.this_block()\\n {body}", "k.py", "exec"))
    out = np.zeros(4)
    try:
        cuda.jit(kernel)[1, 4](out)
        outcomes[body] = str(out.tolist())
    except Exception as error:
        outcomes[body] = f"{type(error).__name__}: {error}"
print(json.dumps(outcomes))
"""

NEW = "x = coop.ThreadData(2);"
LOAD = "coop.load(block, out, x, valid_items=4, oob_default=0)"
TOTAL = "out[block.rank()] = coop.sum(block, x)"
OUTCOMES = {
    "out[block.rank()] = coop.sum(block, 1.0)": r"\[4.0, nan, nan, nan\]",
    "out[block.rank()] = coop.exclusive_scan(block, np.int8(1), scan_op='max')": r"\[91.0, 1.0",
    "coop.load(block, out, coop.ThreadData(2))": "ValueError.*k.py:3: coop.load.*valid_items",
    "coop.histogram(block, 4, bins=4)": "ValueError.*below 4",
    "coop.run_length_decode_into(block, 1, block.rank(), out, decoded_items_per_thread=1)": (
        "ValueError.*zeros at the end"
    ),
    "if block.rank() < 2: coop.sum(block, 1)": "ValueError.*only 2 of the block's 4 threads",
    "coop.sum(block, 1) if block.rank() else block.sync()": "ValueError.*only 3 of the block's 4",
    "(coop.sum if block.rank() else coop.exclusive_sum)(block, 1)": "ValueError.*different calls",
    "coop.sum(block, coop.ThreadData(1 + block.rank(), 'i4'))": "TypeError.*compile time",
    "coop.sum(block, coop.ThreadData(1))": "TypeError.*cannot infer the dtype",
    "coop.sum(coop.this_grid(), 1)": "NotImplementedError.*k.py:3.*not for a grid",
    "coop.sum(block, 1, algorithm='fast')": "ValueError.*one of 'raking'",
    # As on a GPU, a maximum passes over a NaN, and 16-bit floats are added in float32.
    "out[block.rank()] = coop.reduce(block, block.rank() or np.nan, binary_op='max')": r"\[3.0,",
    "out[block.rank()] = coop.sum(block, np.float16(1 if block.rank() else 2049))": r"\[2052.0,",
    "out[block.rank()] = coop.discontinuity(block, block.rank() % 2, flag_op='less')": (
        r"\[1.0, 1.0, 0.0, 1.0\]"
    ),
    # The item type is the one that a compiler infers.
    f"{NEW} x[0] = np.int32(1); x[1] = np.float32(2.5); out[0] = x[0]; out[1] = x[1]": (
        r"\[1.0, 2.5,"
    ),
    f"{NEW} x[0] = 300; x[1] = np.int8(1); x[1] = np.int16(1); out[0] = x[0]": r"\[300.0,",
    f"{NEW} x[0] = np.int8(100); x[0] += np.int64(100); out[0] = x[0]": r"\[-56.0,",
    f"{NEW} x[0] = (np.int8(1), 1); x[1] = (np.float32(2.5), 1); out[0] = x[1][0]": r"\[2.5,",
    f"{NEW} x[:] = np.float32(0.5) if block.rank() else np.int8(1); {TOTAL}": r"\[5.0,",
    f"{NEW} x[:] = np.int8(0); out[0] = 0.5; block.sync(); {LOAD}; {TOTAL}": r"\[0.5,",
    f"{NEW} x[0] = np.int32(1); x[1] = 2.5; out[0] = x[1]": "TypeError.*both int32 and float64",
    f"{NEW} x[0] = np.int32(1); x[0] += np.float32(2.5)": "TypeError.*both int32 and float64",
}


@pytest.fixture(scope="module")
def outcomes():
    environment = {**os.environ, "NUMBA_ENABLE_CUDASIM": "1"}
    command = [sys.executable, "-c", PROGRAM, *OUTCOMES]
    return json.loads(subprocess.check_output(command, env=environment, timeout=120))


@pytest.mark.parametrize("body", OUTCOMES)
def test_outcome(body, outcomes):
    assert re.match(OUTCOMES[body], outcomes[body]), outcomes[body]


# The last thread is held up for longer than the model waits for one that never comes.
SLOW_MACHINE = """\
import threading, time
import numpy as np
from numba import cuda
from cuda import coop

def late(function, counts):
    calls = []
    def call(own):
        if counts(own):
            calls.append(own)
            time.sleep(1.5 * (len(calls) == 4))
        function(own)
    return call

barriers = set()
threading.Thread.start = late(threading.Thread.start, lambda own: hasattr(own, "threadIdx"))
threading.Event.set = late(threading.Event.set, barriers.__contains__)

@cuda.jit
def kernel(out):
    block = coop.this_block()
    barriers.add(threading.current_thread().syncthreads_event)
    before = coop.inclusive_sum(block, 1)
    block.sync()
    out[block.rank()] = coop.inclusive_sum(block, before)

out = np.zeros(4, int)
kernel[1, 4](out)
print(out)
"""


def test_thread_that_is_started_or_woken_late_is_waited_for():
    environment = {**os.environ, "NUMBA_ENABLE_CUDASIM": "1"}
    command = [sys.executable, "-c", SLOW_MACHINE]
    assert subprocess.check_output(command, env=environment, timeout=120) == b"[ 1  3  6 10]\n"
