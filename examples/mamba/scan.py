"""The forward pass of Mamba's selective scan (Gu and Dao, 2023) as a scan of pairs."""

import math

import numpy as np
from numba import cuda

from cuda import coop
from reference import Inputs, check, random_inputs, reference

THREADS, MAX_STATES = 64, 256
# Beside a bare 0 or 1, Numba would compute in float64.
ZERO, ONE, TWENTY = np.float32([0, 1, 20])


@cuda.jit(device=True, fastmath=True)
def softplus(x):
    # Above 20 it equals x in float32, and further up exp overflows.
    return x if x > TWENTY else math.log1p(math.exp(x))


@cuda.jit(device=True, fastmath=True)
def silu(x):
    return x / (ONE + math.exp(-x))


# example-begin operator
@cuda.jit(device=True)
def compose(earlier, later):
    return later[0] * earlier[0], later[0] * earlier[1] + later[1]
    # example-end operator


# example-begin advance
@cuda.jit(device=True)
def advance(state, rate, dt, u, b, items_per_thread):
    """Take one state through a chunk. Return its pairs, and its value after the last step."""
    steps = coop.ThreadData(items_per_thread)
    for i in range(items_per_thread):
        steps[i] = (np.float32(math.exp(dt[i] * rate)), dt[i] * u[i] * b[i])
    prefix = coop.ThreadData(items_per_thread=1)
    prefix[0] = (ONE, state)
    pairs = coop.inclusive_scan(
        coop.this_block(), steps, scan_op=compose, running_prefix=prefix, algorithm="warp_scans"
    )
    return pairs, prefix[0][1]
    # example-end advance


# example-begin load
@cuda.jit(device=True)
def load(row, start, length, items_per_thread):
    block, items = coop.this_block(), coop.ThreadData(items_per_thread)
    if length - start >= THREADS * items_per_thread:
        coop.load(block, row, items, offset=start, algorithm="vectorize")
    else:
        coop.load(block, row, items, offset=start, valid_items=length - start, oob_default=0)
    return items


@cuda.jit(device=True)
def step_sizes(delta, bias, start, length, items_per_thread):
    dt = load(delta, start, length, items_per_thread)
    first = start + coop.this_block().rank() * items_per_thread
    for i in range(items_per_thread):
        dt[i] = softplus(dt[i] + bias) if first + i < length else ZERO
    return dt
    # example-end load


# example-begin chunk
@cuda.jit(device=True)
def scan_chunk(u, dt, rates, B, C, before, after, start, length, items_per_thread):
    """Return the sum of C * h over the states, and take them from `before` to `after`."""
    y = coop.ThreadData(items_per_thread)
    for i in range(items_per_thread):
        y[i] = ZERO
    for n in range(len(rates)):
        b = load(B[n], start, length, items_per_thread)
        c = load(C[n], start, length, items_per_thread)
        pairs, state = advance(before[n], rates[n], dt, u, b, items_per_thread)
        for i in range(items_per_thread):
            y[i] += c[i] * pairs[i][1]
        if coop.this_block().rank() == 0:
            after[n] = state
    return y
    # example-end chunk


# example-begin kernel
@cuda.jit(fastmath=True)
def scan_kernel(u, delta, z, B, C, A, D, bias, initial, lengths, out, final, items_per_thread):
    block = coop.this_block()
    d, b = cuda.blockIdx.x, cuda.blockIdx.y
    length = min(lengths[b], u.shape[2])
    # A chunk reads one row and writes the other, so one barrier a chunk is enough.
    states, turn = cuda.shared.array((2, MAX_STATES), np.float32), 0
    for n in range(block.rank(), A.shape[1], THREADS):
        states[turn, n] = initial[b, d, n]
    block.sync()

    for start in range(0, length, THREADS * items_per_thread):
        x = load(u[b, d], start, length, items_per_thread)
        dt = step_sizes(delta[b, d], bias[d], start, length, items_per_thread)
        before, after = states[turn], states[1 - turn]
        y = scan_chunk(x, dt, A[d], B[b], C[b], before, after, start, length, items_per_thread)
        gate = load(z[b, d], start, length, items_per_thread)
        for i in range(items_per_thread):
            y[i] = (y[i] + D[d] * x[i]) * silu(gate[i])
        left = length - start
        coop.store(block, out[b, d], y, offset=start, valid_items=left, algorithm="warp_transpose")
        turn = 1 - turn
        block.sync()

    for n in range(block.rank(), A.shape[1], THREADS):
        final[b, d, n] = states[turn, n]
    # example-end kernel


def launch(inputs, out, final, items_per_thread):
    """Queue the scan of device arrays. `out` is left alone past each sequence's end."""
    (batch, channels, steps), states = inputs.u.shape, inputs.A.shape[1]
    if states > MAX_STATES:
        raise ValueError(f"A has {states} states a channel, and the limit is {MAX_STATES}")
    signal, mixer, state = inputs.u.shape, (batch, states, steps), (batch, channels, states)
    shapes = {"delta": signal, "z": signal, "out": signal, "B": mixer, "C": mixer}
    shapes |= {"A": (channels, states), "D": (channels,), "bias": (channels,)}
    shapes |= {"initial": state, "final": state, "lengths": (batch,)}
    arrays = inputs._asdict() | {"out": out, "final": final}
    for name, shape in shapes.items():
        if arrays[name].shape != shape:
            raise ValueError(f"{name} has the shape {arrays[name].shape}, and must have {shape}")
    scan_kernel[(channels, batch), THREADS](*inputs, out, final, items_per_thread)


def selective_scan(inputs, items_per_thread):
    """Scan host arrays. Return the output, NaN past each sequence's end, and the final state."""
    out, final = (cuda.to_device(np.full_like(x, np.nan)) for x in (inputs.u, inputs.initial))
    launch(Inputs(*map(cuda.to_device, inputs)), out, final, items_per_thread)
    return out.copy_to_host(), final.copy_to_host()


if __name__ == "__main__":
    # example-begin use
    inputs = random_inputs(lengths=[700, 0, 301], channels=2, states=3)
    out, final = selective_scan(inputs, items_per_thread=4)
    check((out, final), reference(inputs))
    # example-end use
