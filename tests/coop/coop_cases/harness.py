"""Declares cases, and gives them groups, data and device functions for loading and storing."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from cuda import coop
from numba import cuda

BLOCKS_PER_LAUNCH = 2
INTEGERS = "i4 u1 i8 u2 i1 u8 i2 u4".split()  # noqa: SIM905
NUMBERS = ["f4", *INTEGERS[:4], "f8", *INTEGERS[4:]]


@dataclass(frozen=True)
class Shape:
    """A block, and the width of its warps if they are the groups."""

    block: tuple
    width: int = 0

    def __str__(self):
        return "x".join(map(str, self.block)) + (f"/{self.width}" if self.width else "")

    @property
    def size(self):
        return self.width or math.prod(self.block)

    @property
    def tiles(self):
        return BLOCKS_PER_LAUNCH * math.prod(self.block) // self.size

    @property
    def group(self):
        """A device function that returns the group."""
        width = self.width
        if not width:
            return cuda.jit(lambda: coop.this_block(), device=True)
        if width == 32:
            return cuda.jit(lambda: coop.this_warp(), device=True)
        return cuda.jit(lambda: coop.this_block().group_by(width), device=True)

    def data(self, dtype, count, low=None, high=None, seed=0):
        """Return one row for each tile. Floats are whole, so that any order of sums is exact."""
        dtype, random = np.dtype(dtype), np.random.default_rng(seed)
        shape = (self.tiles, self.size * count)
        if low is None and dtype.kind != "f":
            limits = np.iinfo(dtype)
            return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        return random.integers(*((-999, 999) if low is None else (low, high)), shape).astype(dtype)

    def valid(self, count, partial_tile):
        """Return each tile's valid items: all, one, and counts that end within a thread."""
        tile = self.size * count
        if not partial_tile:
            return np.full(self.tiles, tile)
        return np.resize([max(tile * 2 // 3 - 1, 1), 1, tile, max(tile - 1, 1)], self.tiles)

    def positions(self, arrangement, count):
        """Return the tile position of each item, thread by thread."""
        tile = np.arange(self.size * count)
        width = {"blocked": 1, "warp_striped": 32, "striped": self.size}[arrangement]
        return tile.reshape(-1, count, width).transpose(0, 2, 1).ravel()


WHOLE_WARPS = [Shape((64,)), Shape((16, 4)), Shape((8, 4, 4))]
BLOCKS = [*WHOLE_WARPS, Shape((50,)), Shape((7, 3))]
WARPS = [Shape((64,), 32), Shape((8, 4, 2), 8), Shape((16, 4), 32), Shape((12,), 2)]
GROUPS = [BLOCKS[0], WARPS[0], WARPS[1], *BLOCKS[1:], *WARPS[2:]]


@dataclass(frozen=True)
class Case:
    name: str
    index: int
    run: Callable
    simulated: bool = True


CASES = []


def cases(count, *, simulated=True, **choices):
    """Register a function for ``count`` mixes of its parameters, each with 1 and 4 items.

    Every value of every parameter occurs. After one round a parameter's values come shuffled, so
    that lists of equal length do not stay in step.
    """
    assert all(len(values) <= count for values in choices.values())

    def register(function):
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
                labels = [getattr(value, "__name__", str(value)) for value in chosen.values()]
                name = "-".join([function.__name__, str(row), *labels, f"n{n}"])
                CASES.append(
                    Case(name, 2 * row + (n == 1), partial(function, n=n, **chosen), simulated)
                )
        return function

    return register


def launch_on_stream(kernel, block, *args, shared=0):
    """Launch on a stream of its own. Arrays are updated in place."""
    stream = cuda.stream()
    moved = [cuda.to_device(a, stream) if isinstance(a, np.ndarray) else a for a in args]
    kernel[BLOCKS_PER_LAUNCH, block, stream, shared](*moved)
    for host, device in zip(args, moved, strict=True):
        if isinstance(host, np.ndarray):
            device.copy_to_host(host, stream)
    stream.synchronize()


@cuda.jit(device=True)
def tile_of(group):
    return coop.this_grid().rank() // group.count()


@cuda.jit(device=True)
def take(group, rows, items_per_thread):
    """Read a blocked tile without the primitive that does so."""
    items = coop.ThreadData(items_per_thread)
    for i in range(items_per_thread):
        items[i] = rows[tile_of(group), group.rank() * items_per_thread + i]
    return items


@cuda.jit(device=True)
def give(group, rows, items):
    for i in range(len(items)):
        rows[tile_of(group), group.rank() * len(items) + i] = items[i]


def valid_reader(partial_tile):
    """Return a device function that gives a tile's valid_items, or None for full tiles."""
    if partial_tile:
        return cuda.jit(lambda group, valid: valid[tile_of(group)], device=True)
    return cuda.jit(lambda group, valid: None, device=True)


def assert_rows(actual, expected, valid):
    """Compare each row's valid items."""
    for got, wanted, count in zip(actual, expected, valid, strict=True):
        np.testing.assert_array_equal(got[:count], wanted[:count])
