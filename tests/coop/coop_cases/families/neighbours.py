import numpy as np
from coop_cases.shapes import BLOCKS, NUMBERS
from cuda import coop
from numpy.testing import assert_array_equal

from . import dsl
from .registry import cases
from .tiles import give, take, valid_reader


def weighted(item, neighbour):
    return item - neighbour - neighbour


DIFFERENCES = [
    ("left", False, False),
    ("right", False, False),
    ("left", True, True),
    ("right", True, False),
    ("left", False, True),
    ("right", False, True),
    ("left", True, False),
]


@cases(14, shape=BLOCKS, dtype=NUMBERS, form=DIFFERENCES, op=["minus", weighted])
def adjacent_difference(launch, n, shape, dtype, form, op):
    direction, partial, has_edge = form
    valid_of = valid_reader(partial)
    before, after = (9 if has_edge and direction == side else None for side in ("left", "right"))

    @dsl.kernel
    def kernel(source, result, valid, items_per_thread):
        block = coop.this_block()
        items = take(block, source, items_per_thread)
        differences = coop.adjacent_difference(
            block,
            items,
            direction=direction,
            difference_op=op,
            valid_items=valid_of(block, valid),
            tile_predecessor_item=before,
            tile_successor_item=after,
        )
        give(block, result, differences)

    rows, valid = shape.data(dtype, n), shape.valid(n, partial)
    result, expected = np.zeros_like(rows), rows.copy()
    launch(kernel, shape.block, rows, result, valid, n)
    for row, count in zip(expected, valid, strict=True):
        items = row[:count] if direction == "left" else row[:count][::-1]
        neighbours = np.insert(items[:-1], 0, 9 * has_edge)
        items[:] = op(items, neighbours) if callable(op) else items - neighbours
    assert_array_equal(result, expected)


def rises(left, right):
    return left < right


@cases(10, shape=BLOCKS, dtype=NUMBERS, op=["not_equal", rises], before=[None, 1], after=[1, None])
def discontinuity(launch, n, shape, dtype, op, before, after):
    @dsl.kernel
    def kernel(source, flags, items_per_thread):
        block = coop.this_block()
        items = take(block, source, items_per_thread)
        heads, tails = coop.discontinuity(
            block,
            items,
            mode="heads_and_tails",
            flag_op=op,
            tile_predecessor_item=before,
            tile_successor_item=after,
        )
        give(block, flags[0], heads)
        give(block, flags[1], tails)
        give(
            block,
            flags[2],
            coop.discontinuity(block, items, flag_op=op, tile_predecessor_item=before),
        )
        give(
            block,
            flags[3],
            coop.discontinuity(block, items, mode="tails", flag_op=op, tile_successor_item=after),
        )

    rows = shape.data(dtype, n, 0, 3)
    rows[0, [0, -1]] = 1
    flags = np.zeros((4, *rows.shape), np.int32)
    launch(kernel, shape.block, rows, flags, n)
    padded = np.pad(rows, [(0, 0), (1, 1)], constant_values=1)
    gaps = (op if callable(op) else np.not_equal)(padded[:, :-1], padded[:, 1:])
    gaps[:, 0] |= before is None
    gaps[:, -1] |= after is None
    assert_array_equal(flags, [gaps[:, :-1], gaps[:, 1:]] * 2)
