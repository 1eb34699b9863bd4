"""Times the selective scan beside a kernel that takes one step after another."""

import math
import sys
from functools import partial
from pathlib import Path

import numpy as np
from numba import cuda

sys.path.append(str(Path(__file__).parents[1]))
from measuring import can_time, milliseconds, report
from reference import Inputs, check, random_inputs, reference
from scan import ZERO, launch, silu, softplus

STATES = 16


# example-begin sequential
@cuda.jit(fastmath=True)
def sequential_kernel(u, delta, z, B, C, A, D, bias, initial, lengths, out, final):
    d, b = cuda.grid(2)
    if d >= u.shape[1]:
        return
    h, rates = cuda.local.array(STATES, np.float32), cuda.local.array(STATES, np.float32)
    for n in range(STATES):
        h[n], rates[n] = initial[b, d, n], A[d, n]
    for t in range(lengths[b]):
        x, dt, y = u[b, d, t], softplus(delta[b, d, t] + bias[d]), ZERO
        for n in range(STATES):
            h[n] = math.exp(dt * rates[n]) * h[n] + dt * x * B[b, n, t]
            y += C[b, n, t] * h[n]
        out[b, d, t] = (y + D[d] * x) * silu(z[b, d, t])
    for n in range(STATES):
        final[b, d, n] = h[n]
    # example-end sequential


def sequential(inputs, out, final):
    batch, channels, _ = inputs.u.shape
    sequential_kernel[(math.ceil(channels / 32), batch), 32](*inputs, out, final)


def some_channels(inputs, picked):
    """Channels are independent, and the reference would take long over all of them."""
    signals = {n: getattr(inputs, n)[:, picked] for n in ("u", "delta", "z", "initial")}
    parameters = {name: getattr(inputs, name)[picked] for name in ("A", "D", "bias")}
    return inputs._replace(**signals, **parameters)


def compare(workload, batch, channels, steps, items=(1, 4, 8, 16)):
    inputs = random_inputs([steps] * batch, channels, STATES)
    picked = np.linspace(0, channels - 1, 8, dtype=int)
    expected = reference(some_channels(inputs, picked))
    on_device = Inputs(*map(cuda.to_device, inputs))
    blank = [np.full_like(x, np.nan) for x in (inputs.u, inputs.initial)]

    kernels = {"sequential": sequential}
    kernels |= {f"scan of {n}": partial(launch, items_per_thread=n) for n in items}
    launchers = {}
    for name, kernel in kernels.items():
        results = [cuda.to_device(x) for x in blank]
        launchers[name] = partial(kernel, on_device, *results)
        launchers[name]()
        check([result.copy_to_host()[:, picked] for result in results], expected)
    if not can_time():
        return

    times = milliseconds(launchers)
    moved = sum(x.nbytes for x in (*inputs, *blank))
    shape = f"batch {batch}, {channels} channels, {steps} steps, {STATES} states"
    figure = partial(report, shape=shape, dtype="float32")
    for name, time in times.items():
        figure(f"{name}/{workload} time", time, "ms")
        figure(f"{name}/{workload} bandwidth", moved / time / 1e6, "GB/s")
        figure(f"{name}/{workload} speed-up", times["sequential"] / time, "x")


if can_time():
    compare("batch", batch=8, channels=1536, steps=2048)
    compare("prompt", batch=1, channels=1536, steps=16384)
else:
    compare("small", batch=1, channels=1, steps=70, items=[4])
