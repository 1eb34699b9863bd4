"""Declares cases."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from . import dsl


@dataclass(frozen=True)
class Case:
    name: str
    index: int
    run: Callable
    simulated: bool
    linked: bool
    needs: tuple


CASES = []


def label(value):
    """Name a choice alike in every process, so without a function's address."""
    if isinstance(value, tuple):
        return f"({','.join(map(label, value))})"
    return getattr(value, "__name__", str(value))


def cases(count, *, simulated=True, linked=True, needs=(), only=None, **choices):
    """Register a function for ``count`` mixes of its parameters, each with 1 and 4 items.

    Every value of every parameter occurs. After one round a parameter's values come shuffled, so
    that lists of equal length do not stay in step. ``needs`` are the features that the kernel
    uses. ``only`` names the languages whose own constructs, rather than cuda.coop's, it tests.
    ``linked=False`` keeps a function out of the spread that is linked without a GPU.
    """
    assert all(len(values) <= count for values in choices.values())

    def register(function):
        if only and dsl.LANGUAGE not in only:
            return function
        random = np.random.default_rng(0)
        columns = {
            name: [
                *values,
                *(values[i] for _ in range(count) for i in random.permutation(len(values))),
            ]
            for name, values in choices.items()
        }
        for row in range(count):
            chosen = {name: column[row] for name, column in columns.items()}
            for n in (4, 1):
                labels = map(label, chosen.values())
                name = "-".join([function.__name__, str(row), *labels, f"n{n}"])
                run = partial(function, n=n, **chosen)
                CASES.append(Case(name, 2 * row + (n == 1), run, simulated, linked, tuple(needs)))
        return function

    return register
