"""The selective scan one step at a time, in float64, and inputs to try it on."""

from typing import NamedTuple

import numpy as np

TOLERANCE = {"rtol": 3e-4, "atol": 3e-5}


# example-begin inputs
class Inputs(NamedTuple):
    u: np.ndarray  # (batch, channels, steps)
    delta: np.ndarray  # (batch, channels, steps)
    z: np.ndarray  # (batch, channels, steps)
    B: np.ndarray  # (batch, states, steps)
    C: np.ndarray  # (batch, states, steps)
    A: np.ndarray  # (channels, states), negative
    D: np.ndarray  # (channels,)
    bias: np.ndarray  # (channels,), added to delta
    initial: np.ndarray  # (batch, channels, states)
    lengths: np.ndarray  # (batch,), the steps that each sequence really has
    # example-end inputs

    def between(self, start, stop):
        """Return the same sequences from one step to another."""
        cut = {name: getattr(self, name)[..., start:stop].copy() for name in self._fields[:5]}
        return self._replace(**cut, lengths=self.lengths.clip(start, stop) - np.int32(start))


# example-begin reference
def reference(inputs):
    """Return the output, which is NaN past each sequence's end, and the final state."""
    u, delta, z, B, C, A, D, bias, h = (array.astype(np.float64) for array in inputs[:-1])
    out = np.full(u.shape, np.nan)
    for b, length in enumerate(inputs.lengths):
        for t in range(length):
            dt = np.logaddexp(0, delta[b, :, t] + bias)
            h[b] = np.exp(dt[:, None] * A) * h[b] + np.outer(dt * u[b, :, t], B[b, :, t])
            y = h[b] @ C[b, :, t] + D * u[b, :, t]
            out[b, :, t] = y * z[b, :, t] / (1 + np.exp(-z[b, :, t]))
    return out, h
    # example-end reference


def random_inputs(lengths, channels, states, seed=0):
    """Make float32 inputs whose slowest states remember hundreds of steps."""
    random = np.random.default_rng(seed)

    def normal(*shape):
        return random.standard_normal(shape, np.float32)

    batch, steps = len(lengths), max(1, *lengths)
    u, delta, z = normal(3, batch, channels, steps)
    B, C = normal(2, batch, states, steps)
    # What follows a sequence's end must not reach a result.
    for array in (u, delta, z, B, C):
        for rows, length in zip(array, lengths, strict=True):
            rows[:, length:] = np.nan
    A = -np.arange(1, states + 1) * random.uniform(0.5, 1.5, (channels, states))
    bias = np.log(np.expm1(np.geomspace(1e-3, 1e-1, channels)))
    initial = normal(batch, channels, states) / 4
    parameters = np.float32(A), normal(channels), np.float32(bias)
    return Inputs(u, delta, z, B, C, *parameters, initial, np.int32(lengths))


def check(results, expected):
    """Raise unless the outputs and states agree. Return the worst error over its tolerance."""
    for result, wanted in zip(results, expected, strict=True):
        np.testing.assert_allclose(result, wanted, **TOLERANCE)
    return worst_error(results, expected)


def worst_error(results, expected):
    errors = (
        abs(result - wanted) / (TOLERANCE["atol"] + TOLERANCE["rtol"] * abs(wanted))
        for result, wanted in zip(results, expected, strict=True)
    )
    return max(np.nanmax(error, initial=0) for error in errors)


if __name__ == "__main__":
    # With inputs that stay the same, the state is a geometric series.
    first = random_inputs([1], channels=3, states=4)
    constant = Inputs(*(x.repeat(50, axis=2) for x in first[:5]), *first[5:-1], np.int32([50]))
    u, delta, z, B, C, A, D, bias, initial, _ = (np.float64(x) for x in first)
    dt = np.log1p(np.exp(delta + bias[:, None]))
    ratio = np.exp(dt * A)
    state = ratio**50 * initial + dt * u * B.mT * (1 - ratio**50) / (1 - ratio)
    last = (state @ C + D[:, None] * u) * z * (1 + np.tanh(z / 2)) / 2

    out, final = reference(constant)
    np.testing.assert_allclose(final, state, rtol=1e-10)
    np.testing.assert_allclose(out[..., -1:], last, rtol=1e-10)
