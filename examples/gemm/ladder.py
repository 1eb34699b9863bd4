"""Checks and times all seven steps, and cuBLAS, on the same operands in one run."""

import os
from functools import partial
from itertools import pairwise
from math import ceil

import numpy as np
from numba import cuda, uint32

import coalesced
import cublas
import double_buffered
import fused
import naive
import register_blocked
import tiled
import vectorised
from checking import TOLERANCE, error, poisoned, product, random, sample, verify
from comparing import can_time, compare, milliseconds, report, text, timing

# The first steps are so slow that the usual number of launches would take half a minute.
LAUNCHES = 2
ERROR = {"dtype": "float32", "aggregation": "largest error over largest element", "timed": False}


@cuda.jit
def bias_and_relu(c, bias):
    """A thread takes four rows, so that it has enough loads in flight to keep memory busy."""
    column, top = uint32(cuda.grid(1)), uint32(cuda.blockIdx.y) * 4
    if column < len(bias):
        values = (
            tiled.read(c, top, column),
            tiled.read(c, top + 1, column),
            tiled.read(c, top + 2, column),
            tiled.read(c, top + 3, column),
        )
        shift = bias[column]
        for i in range(4):
            tiled.write(c, top + i, column, fused.activate(values[i] + shift, True))


def unfused(a, b, bias, c):
    m, n = c.shape
    register_blocked.gemm(a, b, c)
    bias_and_relu[(ceil(n / 256), ceil(m / 4)), 256](c, bias)


class Problem:
    """Operands on the GPU, and the float64 results for the rows of C that `rows` picks."""

    def __init__(self, m, n, k, rows=np.asarray):
        a, b, bias = random((m, k), (k, n), n)
        self.shape, self.rows = (m, n, k), rows
        self.a, self.b, self.bias = map(cuda.to_device, (a, b, bias))
        self.product = product(rows(a), b)
        self.activated = np.maximum(self.product + bias, 0)
        self.errors = {}

    def gemm(self, function):
        return self.checked(function, (self.a, self.b), self.product)

    def layer(self, function):
        return self.checked(function, (self.a, self.b, self.bias), self.activated)

    def checked(self, function, operands, expected):
        """Check one launch, and return a launcher that repeats it."""
        c = poisoned(*self.shape[:2])
        function(*operands, c)
        self.errors[function] = verify(self.rows(c.copy_to_host()), expected)
        return partial(function, *operands, c)


def steps(problem):
    return {
        "naive": problem.gemm(naive.gemm),
        "tiled": problem.gemm(tiled.gemm),
        "coalesced": problem.gemm(coalesced.gemm),
        "double-buffered": problem.gemm(double_buffered.gemm),
        "register-blocked": problem.gemm(register_blocked.gemm),
        "fused": problem.layer(fused.layer),
        "vectorised": problem.layer(vectorised.layer),
        "cuBLAS": problem.gemm(cublas.sgemm),
    }


def time_steps(problem):
    times = compare(steps(problem), problem.shape, "float32", launches=LAUNCHES)
    conditions = {"shape": text(problem.shape), "dtype": "float32", "aggregation": timing(LAUNCHES)}
    for before, name in pairwise(list(times)[:-1]):
        report(f"{name}/gain", times[before] / times[name], "x", **conditions)


def report_errors(problem):
    """cuBLAS passed a check that it fails when TF32 is allowed, so TF32 was off."""
    c = poisoned(*problem.shape[:2])
    cublas.sgemm(problem.a, problem.b, c, cublas.TF32_MATH)
    with_tf32 = error(problem.rows(c.copy_to_host()), problem.product)
    if cuda.get_current_device().compute_capability >= (8, 0):
        np.testing.assert_array_less(TOLERANCE, with_tf32)
    for name, value in {
        "vectorised": problem.errors[vectorised.layer],
        "cuBLAS": problem.errors[cublas.sgemm],
        "cuBLAS with TF32": with_tf32,
    }.items():
        report(f"{name}/error", value * 1e6, "ppm", shape=text(problem.shape), **ERROR)


def time_fusion(problem):
    launchers = {"two kernels": problem.layer(unfused), "one kernel": problem.layer(fused.layer)}
    times = milliseconds(launchers)
    row, conditions = f"K = {problem.shape[2]}", {"shape": text(problem.shape), "dtype": "float32"}
    for name, time in times.items():
        report(f"{row}/{name}", time, "ms", **conditions)
    report(f"{row}/speed-up", times["two kernels"] / times["one kernel"], "x", **conditions)


def time_unaligned(problem):
    ours, theirs = problem.layer(vectorised.layer), problem.gemm(cublas.sgemm)
    times = milliseconds({"ours": ours, "cuBLAS": theirs})
    share = 100 * times["cuBLAS"] / times["ours"]
    report("unaligned", share, "%", shape=text(problem.shape), dtype="float32")


if __name__ == "__main__":
    cublas.handle()  # Without cuBLAS, stop before compiling anything.
    if can_time():
        # The docs build repeats a run that has passed, for its times alone.
        rows = sample if os.environ.get("DOXPROOF_TIMED") else np.asarray
        square = Problem(4096, 4096, 4096, rows)
        time_steps(square)
        report_errors(square)
        time_fusion(square)
        time_fusion(Problem(4096, 4096, 64, sample))
        time_unaligned(Problem(4095, 4095, 4095, sample))
    else:
        small = Problem(131, 133, 19)
        steps(small)
        small.layer(unfused)
