"""The blocks, groups and data that the cases choose from."""

import math
from dataclasses import dataclass

import numpy as np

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


def assert_rows(actual, expected, valid):
    """Compare each row's valid items."""
    for got, wanted, count in zip(actual, expected, valid, strict=True):
        np.testing.assert_array_equal(got[:count], wanted[:count])
