"""Checks and times the kernels of one language and item type against CUB's."""

import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np
from baseline import BaselineKernel, run_tool
from cuda.core import ObjectCode
from numba import cuda
from numba_kernel import NumbaCudaKernel, NumbaMlirKernel
from steps import ITEMS, STEPS, THREADS, TOP, blocks_for

sys.path.append(str(Path(__file__).parents[2] / "examples"))
from measuring import milliseconds

LENGTH, CHECKED_LENGTH = 2**26 - 77, 2**14 - 77
LAUNCHES = 4
# Sums of a tile of such whole floats are exact, in any order.
WHOLE_FLOATS = range(-4000, 4000)

LANGUAGES = {
    "numba-cuda": lambda step: NumbaCudaKernel(cuda, step),
    "MLIR": lambda step: NumbaMlirKernel(import_module("numba_cuda_mlir.cuda"), step),
    "CUTLASS": lambda step: import_module("cutlass_kernel").CutlassKernel(step),
}


class Contest:
    def __init__(self, language, dtype):
        self.dtype, self.stream = np.dtype(dtype), cuda.stream()
        steps = [step for step in STEPS if self.dtype.kind == "i" or not step.integers]
        self.kernels = {step: LANGUAGES[language](step) for step in steps}
        self.results = {step: self._result(self.kernels[step], step) for step in steps}
        for step, kernel in self.kernels.items():
            _require_inlined(step, kernel.cubin())

    def check(self, cubins):
        """Take the baselines, and fail unless each gives the results that cuda.coop gave."""
        codes = [ObjectCode.from_cubin(cubin) for cubin in cubins]
        self.baselines = {s: [BaselineKernel(code, s) for code in codes] for s in self.kernels}
        for step, baselines in self.baselines.items():
            for baseline in baselines:
                expected = self._result(baseline, step)
                assert expected.any(), step.name
                np.testing.assert_array_equal(self.results[step], expected, step.name)

    def microseconds(self):
        """Return, by step, the time of the faster baseline and that of cuda.coop."""
        # All write to one array, as its place in memory affects the time.
        result, times = cuda.device_array(LENGTH, self.dtype), {}
        source = cuda.device_array_like(result)
        for step, kernel in self.kernels.items():
            self._fill(source, step)
            kernels = [kernel, *self.baselines[step]]
            launchers = {each: each.launcher(source, result, self.stream) for each in kernels}
            ours, *theirs = milliseconds(launchers, self.stream, LAUNCHES).values()
            times[step.name] = 1000 * min(theirs), 1000 * ours
        return times

    def _result(self, kernel, step):
        source = cuda.device_array(CHECKED_LENGTH, self.dtype)
        self._fill(source, step)
        # With room past the end, where nothing may be written.
        room = np.zeros(blocks_for(CHECKED_LENGTH) * THREADS * ITEMS, self.dtype)
        result = cuda.to_device(room)
        kernel.launcher(source, result, self.stream)()
        self.stream.synchronize()
        items = result.copy_to_host()
        return np.sort(items.reshape(-1, TOP)) if step.name == "topk" else items

    def _fill(self, source, step):
        values = step.integers or (WHOLE_FLOATS if self.dtype.kind == "f" else range(0))
        scramble.forall(len(source))(source, values.start, len(values))
        cuda.synchronize()


@cuda.jit
def scramble(array, first, count):
    """Fill with one of ``count`` numbers from ``first`` on, or with any bits if that is 0."""
    i = cuda.grid(1)
    if i < len(array):
        bits = np.uint64(i + 1) * np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
        number = np.int64(bits ^ (bits >> np.uint64(29)))
        array[i] = first + number % count if count else number


def _require_inlined(step, cubin):
    with tempfile.NamedTemporaryFile(suffix=".cubin") as file:
        Path(file.name).write_bytes(cubin)
        sass = run_tool("nvdisasm", "--print-code", file.name)
    # ptxas may choose to spill a register, as it does for nvcc.
    found = set(re.findall(r"\b(CALL|LDL|STL)\b(?!.*Spill)", sass))
    assert not found, f"{step.name} has a call or a payload in local memory: {sorted(found)}"
