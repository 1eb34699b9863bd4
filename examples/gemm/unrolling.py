"""Numba has no `#pragma unroll`, and its compiler leaves a loop with a long body as it is."""

from numba import cuda


def unrolled(body, count):
    """Return a device function of `(k, ...)` that calls `body` for k, k + 1, ..., with no loop."""
    if count == 1:
        return body
    half = count // 2
    first = unrolled(body, half)
    second = unrolled(body, count - half) if count % 2 else first

    @cuda.jit(device=True)
    def in_turn(k, *arguments):
        first(k, *arguments)
        second(k + half, *arguments)

    return in_turn
