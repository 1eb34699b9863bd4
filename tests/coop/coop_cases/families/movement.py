import numpy as np
from coop_cases.shapes import BLOCKS, GROUPS, NUMBERS, WHOLE_WARPS
from cuda import coop
from cuda.coop._core.support import Feature
from numpy.testing import assert_array_equal

from . import dsl
from .registry import cases
from .tiles import give, group_of, take, tile_of, valid_reader

ALGORITHMS = ["direct", "striped", "vectorize", "transpose"]
BLOCK_ONLY = ["warp_transpose", "warp_transpose_timesliced"]
TRANSFERS = {"dtype": NUMBERS, "partial": [False, True]}


@cases(6, shape=WHOLE_WARPS, algorithm=BLOCK_ONLY, dtype=["i4", "f8", "u1"], partial=[False, True])
@cases(20, shape=GROUPS, algorithm=ALGORITHMS, **TRANSFERS)
def load(launch, n, shape, algorithm, dtype, partial):
    this, valid_of, default = group_of(shape), valid_reader(partial), 7 if partial else None

    @dsl.kernel
    def kernel(source, result, valid, items_per_thread):
        group = this()
        items = coop.ThreadData(items_per_thread)
        offset = 1 + tile_of(group) * group.count() * items_per_thread
        coop.load(
            group,
            source,
            items,
            algorithm=algorithm,
            offset=offset,
            valid_items=valid_of(group, valid),
            oob_default=default,
        )
        give(group, result, items)

    rows, valid = shape.data(dtype, n), shape.valid(n, partial)
    result = np.zeros_like(rows)
    launch(kernel, shape.block, np.insert(rows.ravel(), 0, 0), result, valid, n)
    rows[np.arange(rows.shape[1]) >= valid[:, None]] = 7
    assert_array_equal(
        result, rows[:, shape.positions("striped" if algorithm == "striped" else "blocked", n)]
    )


@cases(6, shape=WHOLE_WARPS, algorithm=BLOCK_ONLY, dtype=["i4", "f8", "u1"], partial=[False, True])
@cases(20, shape=GROUPS, algorithm=ALGORITHMS, **TRANSFERS)
def store(launch, n, shape, algorithm, dtype, partial):
    this, valid_of = group_of(shape), valid_reader(partial)

    @dsl.kernel
    def kernel(source, result, kept, valid, items_per_thread):
        group = this()
        items = take(group, source, items_per_thread)
        coop.store(
            group,
            result[tile_of(group)],
            items,
            algorithm=algorithm,
            valid_items=valid_of(group, valid),
        )
        give(group, kept, items)

    rows, valid = shape.data(dtype, n), shape.valid(n, partial)
    result, kept, expected = np.zeros((3, *rows.shape), dtype)
    launch(kernel, shape.block, rows, result, kept, valid, n)
    expected[:, shape.positions("striped" if algorithm == "striped" else "blocked", n)] = rows
    expected[np.arange(rows.shape[1]) >= valid[:, None]] = 0
    assert_array_equal(result, expected)
    assert_array_equal(kept, rows)


@cases(8, shape=GROUPS[:4], dtype=["u1", "i2", "f4", "f8"], held=["f8", None], factor=[4, 3, 2])
def aligned_or_not(launch, n, shape, dtype, held, factor):
    """Tiles start at every alignment, and end within a thread or between two."""
    this, held = group_of(shape), held and np.dtype(held).type

    @dsl.kernel
    def kernel(source, result, starts, valid, items_per_thread):
        group = this()
        tile = tile_of(group)
        items = coop.ThreadData(items_per_thread, held)
        coop.load(group, source, items, offset=starts[tile], valid_items=valid[tile], oob_default=7)
        coop.store(group, result, items, offset=starts[tile], valid_items=valid[tile] + 1)

    count = n * factor
    size = shape.size * count
    for shift, missing in ((0, 1), (0, count), (1, 2), (2, 5), (4, count + 1)):
        starts = np.arange(shape.tiles) * (size + 16) + shift
        source = np.resize(shape.data(dtype, count), starts[-1] + size)
        result, expected = np.zeros_like(source), np.zeros_like(source)
        launch(kernel, shape.block, source, result, starts, starts * 0 + size - missing, count)
        for start, end in zip(starts, starts + size - missing, strict=True):
            expected[start:end], expected[end] = source[start:end], 7
        assert_array_equal(result, expected)


@cases(4, needs=[Feature.STRIDES], shape=GROUPS[:2], algorithm=ALGORITHMS)
def strided_and_converted(launch, n, shape, algorithm):
    this = group_of(shape)

    @dsl.kernel
    def kernel(source, result, items_per_thread):
        group = this()
        items = coop.ThreadData(items_per_thread, np.float32)
        coop.load(group, source[:, tile_of(group)], items, algorithm=algorithm)
        coop.store(group, result[tile_of(group), ::-1], items, algorithm=algorithm)

    rows = shape.data("i2", n)
    result = np.zeros(rows.shape, np.float64)
    launch(kernel, shape.block, rows.T.copy(), result, n)
    assert_array_equal(result, rows[:, ::-1])


@cases(2, shape=GROUPS[:2])
def valid_items_is_clamped(launch, n, shape):
    this = group_of(shape)

    @dsl.kernel
    def kernel(source, result, valid, items_per_thread):
        group = this()
        tile = tile_of(group)
        items = coop.ThreadData(items_per_thread)
        coop.load(group, source[tile], items, valid_items=valid[tile], oob_default=1)
        coop.store(group, result[tile], items, algorithm="transpose", valid_items=valid[tile])

    rows, valid = shape.data("i4", n), np.resize([2**32, -(2**32) + 5], shape.tiles)
    result = np.zeros_like(rows)
    launch(kernel, shape.block, rows, result, valid, n)
    assert_array_equal(result, rows * (valid[:, None] > 0))


EXCHANGES = ["striped_to_blocked", "blocked_to_striped", "scatter_to_striped"]
BLOCK_EXCHANGES = ["warp_striped_to_blocked", "blocked_to_warp_striped", "scatter_to_blocked"]


@cases(12, shape=WHOLE_WARPS, mode=BLOCK_EXCHANGES + EXCHANGES, dtype=NUMBERS, sliced=[False, True])
@cases(12, shape=GROUPS, mode=EXCHANGES, dtype=NUMBERS, sliced=[False])
def exchange(launch, n, shape, mode, dtype, sliced):
    this, (before, after) = group_of(shape), mode.split("_to_")
    ranks_of = take if before == "scatter" else dsl.device(lambda group, rows, count: None)

    @dsl.kernel
    def kernel(source, ranks, result, items_per_thread):
        group = this()
        items, where = (
            take(group, source, items_per_thread),
            ranks_of(group, ranks, items_per_thread),
        )
        give(
            group,
            result,
            coop.exchange(group, items, mode=mode, ranks=where, warp_time_slicing=sliced),
        )

    rows = shape.data(dtype, n)
    shuffled = np.random.default_rng(0).permutation(rows.shape[1])
    positions = shuffled if before == "scatter" else shape.positions(before, n)
    result, placed = np.zeros((2, *rows.shape), dtype)
    launch(kernel, shape.block, rows, np.tile(positions, (shape.tiles, 1)), result, n)
    placed[:, positions] = rows
    assert_array_equal(result, placed[:, shape.positions(after, n)])


@cases(10, shape=BLOCKS, mode=["up", "down"], dtype=NUMBERS)
def shuffle_items(launch, n, shape, mode, dtype):
    @dsl.kernel
    def kernel(source, result, items_per_thread):
        block = coop.this_block()
        give(block, result, coop.shuffle(block, take(block, source, items_per_thread), mode=mode))

    rows = shape.data(dtype, n)
    result = np.zeros_like(rows)
    launch(kernel, shape.block, rows, result, n)
    sources = np.arange(rows.shape[1]) + (-1 if mode == "up" else 1)
    assert_array_equal(result, rows.take(sources, axis=1, mode="clip"))


@cases(6, shape=BLOCKS, mode=["offset", "rotate"], distance=[3, -5, 200])
def shuffle_values(launch, n, shape, mode, distance):
    @dsl.kernel
    def kernel(source, result, distance):
        block = coop.this_block()
        own = source[dsl.block_index(), block.rank()]
        result[dsl.block_index(), block.rank()] = coop.shuffle(
            block, own, mode=mode, distance=distance
        )

    rows = shape.data("f8", 1)
    result = np.zeros_like(rows)
    launch(kernel, shape.block, rows, result, distance * n)
    own = np.arange(shape.size)
    sources = own + distance * n
    if mode == "offset":
        sources = np.where((sources >= 0) & (sources < shape.size), sources, own)
    assert_array_equal(result, rows[:, sources % shape.size])
