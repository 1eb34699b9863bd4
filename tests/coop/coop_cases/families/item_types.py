"""16-bit floats, booleans and complex numbers, and conversions between any two types."""

import ml_dtypes
import numpy as np
from coop_cases.shapes import BLOCKS, GROUPS, WARPS, WHOLE_WARPS, assert_rows
from cuda import coop
from cuda.coop._core.support import Feature
from numpy.testing import assert_array_equal

from . import dsl
from .order import ordered_bits, stable_order
from .registry import cases
from .tiles import give, group_of, take, tile_of, valid_reader

BF16, HALVES = "bfloat16", ["bfloat16", "float16"]
EITHER = [False, True]
numbers = getattr(dsl, "numbers", np)  # What converts a value in a kernel.


def if_complex(*choices):
    return [] if Feature.COMPLEX in dsl.LANGUAGE.lacks else list(choices)


def rounded(values, dtype):
    """Convert exact values. A 16-bit float is looked up among all, and a tie takes the even one."""
    if dtype not in HALVES:
        return values.astype(dtype)
    largest = int(np.array(ml_dtypes.finfo(dtype).max).view("u2"))
    ladder = np.arange(largest + 1, dtype="u2").view(dtype).astype("f8").astype(np.longdouble)
    ladder = np.append(ladder, 2 * ladder[-1] - ladder[-2])  # Where infinity stands.
    exact = (values.astype("f8") if values.dtype.name in HALVES else values).astype(np.longdouble)
    middles = (ladder[:-1] + ladder[1:]) / 2
    low, high = (np.searchsorted(middles, abs(exact), side) for side in ("left", "right"))
    bits = np.where(np.isnan(exact), 0x7FFF, np.where(low % 2, high, low))
    return (bits + 0x8000 * np.signbit(exact)).astype("u2").view(dtype)


def wide(values):
    """Return the same values in a type that NumPy compares and computes with exactly."""
    return values.astype("f8") if values.dtype.name in HALVES else values


def data(shape, dtype, n):
    """Return small whole numbers, whose sums are exact in float32."""
    if dtype == "bool":
        return shape.data("u1", n, 0, 8) > 0
    rows = shape.data("i2", n, -99, 200)
    return (rows + 1j * rows[:, ::-1] if "complex" in dtype else rows).astype(dtype)


def hard_to_round(shape, source, target, n):
    """Return ties of 16-bit floats, their nearest neighbours, and what lies outside the range."""
    if source == "bool" or "complex" in source:
        return data(shape, source, n)
    if np.dtype(target).kind in "iu":
        return (shape.data("i2", n, -400, 400) / 4).astype(source)
    powers = 2.0 ** np.arange(-26, 63, 4)
    ties = np.outer(powers, [1 + 2**-8, 1 + 3 * 2**-8, 1 + 2**-11, 1 + 3 * 2**-11]).ravel()
    if np.dtype(source).kind in "iu":
        exact = ties[(ties > 1) & (ties < np.iinfo(source).max)].astype(source)
        pool = np.concatenate([exact, exact + 1, exact - 1, -exact])
    else:
        with np.errstate(over="ignore"):
            exact = np.append(ties, [0, np.inf, np.nan, 65519, 65520, 3.4e38, 1e-39]).astype(source)
        bits = exact[np.isfinite(exact) & (exact != 0)].view(f"u{exact.itemsize}")
        pool = np.concatenate([exact, -exact, (bits + 1).view(source), (bits - 1).view(source)])
    return np.random.default_rng(0).choice(pool, (shape.tiles, shape.size * n))


CONVERSIONS = [
    *[(other, half) for half in HALVES for other in ("float32", "float64", "int64", "bool")],
    *[(half, other) for half in HALVES for other in ("float32", "float64", "int8", "bool")],
    *[(BF16, "float16"), ("float16", BF16), ("uint32", BF16), ("int16", "float16")],
    *[("bool", "int32"), ("float32", "bool"), ("bool", "bool"), (BF16, BF16)],
    *if_complex((BF16, "complex64"), ("int32", "complex128"), ("complex128", "complex64")),
]


@cases(
    len(CONVERSIONS),
    needs=[Feature.HALVES, Feature.BOOLEANS],
    shape=GROUPS,
    types=CONVERSIONS,
    algorithm=["direct", "transpose", "vectorize", "striped"],
)
def loads_and_stores_convert(launch, n, shape, types, algorithm):
    this, (stored, target) = group_of(shape), types
    stated = np.dtype(target)

    @dsl.kernel
    def kernel(source, loaded, written, valid, items_per_thread):
        group = this()
        tile = tile_of(group)
        same, other = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread, stated)
        coop.load(group, source[tile], same, algorithm=algorithm)
        coop.store(group, written[tile], same, algorithm=algorithm)
        coop.load(
            group, source[tile], other, algorithm=algorithm, valid_items=valid[tile], oob_default=1
        )
        coop.store(group, loaded[tile], other, algorithm=algorithm)

    rows, valid = hard_to_round(shape, stored, target, n), shape.valid(n, True)
    loaded, written = np.zeros((2, *rows.shape), target)
    launch(kernel, shape.block, rows, loaded, written, valid, n)
    expected = wide(rounded(wide(rows), target))
    assert_array_equal(wide(written), expected)
    assert_array_equal(
        np.signbit(wide(written).real[expected == 0]), np.signbit(expected.real[expected == 0])
    )
    expected[np.arange(rows.shape[1]) >= valid[:, None]] = 1
    assert_array_equal(wide(loaded), expected)


@cases(5, shape=GROUPS[:3], dtype=[*HALVES, "bool", "int8", "float64"])
def an_assignment_widens_a_load(launch, n, shape, dtype):
    this = group_of(shape)
    number = numbers.float32 if "float" in dtype else numbers.int32

    @dsl.kernel
    def kernel(source, result, narrow, turns, items_per_thread):
        group = this()
        tile = tile_of(group)
        items, late = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
        items[:] = number(0)
        for _ in range(turns):
            coop.load(group, source[tile], items)
            coop.load(group, source[tile], late)
            late[0] = numbers.float64(1 + 2**-40)  # This comes too late to have a say.
        give(group, result, coop.inclusive_sum(group, items))
        give(group, narrow, late)

    rows = data(shape, dtype, n)
    result, narrow = np.zeros((2, *rows.shape))
    launch(kernel, shape.block, rows, result, narrow, 2, n)
    assert_array_equal(result, rows.astype("f8").cumsum(axis=1))
    assert_array_equal(narrow[:, ::n], 1 + 2**-40 if dtype == "float64" else 1)


def larger(left, right):
    return right if right > left else left


def plus(left, right):
    return left + right


def differ(left, right):
    return left != right


UFUNCS = {
    "sum": np.add,
    plus: np.add,
    "min": np.minimum,
    "max": np.maximum,
    larger: np.maximum,
    "multiplies": np.multiply,
    "bit_and": np.logical_and,
    "bit_or": np.logical_or,
    "bit_xor": np.logical_xor,
    differ: np.logical_xor,
}
FOLDS = [
    *[(half, op) for op in ("sum", "min", "max", "multiplies", larger, plus) for half in HALVES],
    *[("bool", op) for op in ("bit_and", "bit_or", "bit_xor", "min", "max", differ)],
    *if_complex(*[(f"complex{b}", op) for b in (64, 128) for op in ("sum", "multiplies", plus)]),
]


def foldable(shape, dtype, op, n):
    """A named operator rounds once, at the end. A Python function does at each step."""
    signs = shape.data("i2", n, 0, 2) * 2 - 1
    if op == "multiplies":
        return (1j ** shape.data("i2", n, 0, 4) if "complex" in dtype else signs).astype(dtype)
    if op is plus and dtype in HALVES:
        return signs.astype(dtype)
    rows = data(shape, dtype, n)
    return ~rows if dtype == "bool" and op in ("bit_or", "max") else rows


@cases(len(FOLDS), shape=GROUPS, form=FOLDS, partial=[True, False])
def folds(launch, n, shape, form, partial):
    this, valid_of, (dtype, op) = group_of(shape), valid_reader(partial), form
    first = int(op not in ("bit_or", "max"))

    @dsl.kernel
    def kernel(source, result, totals, prefixes, valid, items_per_thread):
        group = this()
        items, prefix = take(group, source, items_per_thread), coop.ThreadData(1)
        count = valid_of(group, valid)
        total = coop.reduce(group, items, binary_op=op, valid_items=count)
        if group.rank() == 0:
            totals[tile_of(group)] = total
        before = coop.exclusive_scan(
            group, items, scan_op=op, initial_value=first, valid_items=count
        )
        give(group, result[0], before)
        prefix[0] = first
        after = coop.inclusive_scan(
            group, items, scan_op=op, running_prefix=prefix, valid_items=count
        )
        give(group, result[1], after)
        give(group, prefixes, prefix)

    rows, valid = foldable(shape, dtype, op, n), shape.valid(n, partial)
    result, totals = np.zeros((2, *rows.shape), dtype), np.zeros(shape.tiles, dtype)
    prefixes = np.zeros((shape.tiles, shape.size), dtype)
    launch(kernel, shape.block, rows, result, totals, prefixes, valid, n)
    alone, seeded = (
        wide(rounded(UFUNCS[op].accumulate(wide(items), axis=1), dtype))
        for items in (rows, np.insert(rows, 0, first, axis=1))
    )
    tiles = np.arange(shape.tiles)
    assert_array_equal(wide(totals), alone[tiles, valid - 1])
    assert_rows(wide(result[0]), seeded, valid)
    assert_rows(wide(result[1]), seeded[:, 1:], valid)
    assert_array_equal(wide(prefixes.T), [seeded[tiles, valid]] * shape.size)


def keys_of(shape, dtype, n):
    """Return keys, and unsigned numbers that order as they must. Floats are any bits at all."""
    if dtype == "bool":
        rows = shape.data("u1", n, 0, 2)
        return rows.astype(bool), rows
    bits = shape.data("u2", n)
    infinity = np.array(np.inf, dtype).view("u2")
    special = np.array([0, 1, infinity, infinity + 1, 0x7FFF], "u2")
    bits[:, ::3] = np.random.default_rng(0).choice(
        [*special, *special + 0x8000], bits[:, ::3].shape
    )
    magnitudes = (bits & 0x7FFF).astype("i4")
    places = np.where(bits >= 0x8000, -magnitudes - (magnitudes > 0), magnitudes)
    return bits.view(dtype), ordered_bits(places.astype("i2"))


def ordering(name, descending):
    """Return a device function that gives keys and values in order, or the first 9 in any."""
    if name == "topk":
        select = coop.topk_max_pairs if descending else coop.topk_min_pairs
        return dsl.device(
            lambda g, keys, values, count: select(g, keys, values, 9, valid_items=count)
        )
    sort = coop.merge_sort_pairs if name == "merge" else coop.radix_sort_pairs
    return dsl.device(
        lambda g, keys, values, count: sort(
            g, keys, values, descending=descending, valid_items=count
        )
    )


ORDERS = [(name, dtype) for dtype in (*HALVES, "bool") for name in ("topk", "merge", "radix")]


@cases(2 * len(ORDERS), form=ORDERS, descending=[True, False], partial=[True, False, True])
def keys_keep_their_bits(launch, n, form, descending, partial):
    shape, valid_of, (name, dtype) = BLOCKS[0], valid_reader(partial), form
    order = ordering(name, descending)

    @dsl.kernel
    def kernel(source, indices, keys_out, values_out, valid, items_per_thread):
        block = coop.this_block()
        keys, values = take(block, source, items_per_thread), take(block, indices, items_per_thread)
        keys, values = order(block, keys, values, valid_of(block, valid))
        give(block, keys_out, keys)
        give(block, values_out, values)

    (rows, places), valid = keys_of(shape, dtype, n), shape.valid(n, partial)
    indices = np.tile(np.arange(rows.shape[1], dtype="i2"), (shape.tiles, 1))
    keys, values, bits = np.zeros_like(rows), np.zeros_like(indices), f"u{rows.itemsize}"
    launch(kernel, shape.block, rows, indices, keys, values, valid, n)
    for tile, count in enumerate(valid):
        expected = stable_order(places[tile, :count], descending)[: 9 if name == "topk" else None]
        chosen = values[tile, : len(expected)]
        assert_array_equal(keys.view(bits)[tile, : len(chosen)], rows.view(bits)[tile, chosen])
        if name == "topk":
            assert len(set(chosen)) == len(chosen) and chosen.max() < count
            assert_array_equal(np.sort(places[tile, chosen]), np.sort(places[tile, expected]))
        else:
            assert_array_equal(chosen, expected)


ANY_TYPE = [*HALVES, "bool", *if_complex("complex64", "complex128")]


@cases(2 * len(ANY_TYPE), shape=WHOLE_WARPS, dtype=ANY_TYPE)
def items_move_and_compare(launch, n, shape, dtype):
    op = "bit_xor" if dtype == "bool" else "minus"

    @dsl.kernel
    def kernel(source, result, flags, items_per_thread):
        block = coop.this_block()
        items = take(block, source, items_per_thread)
        give(block, result[0], coop.exchange(block, items, mode="blocked_to_striped"))
        give(block, result[1], coop.shuffle(block, items, mode="down"))
        steps = coop.adjacent_difference(block, items, difference_op=op, tile_predecessor_item=1)
        give(block, result[2], steps)
        give(block, flags, coop.discontinuity(block, items, tile_predecessor_item=items[0]))

    rows = data(shape, dtype, n)
    rows[:, 1::4] = rows[:, ::4]
    if dtype != "bool":
        rows[:, 8:12] = [0.0, -0.0, np.nan, np.nan]
    result, flags = np.zeros((3, *rows.shape), dtype), np.zeros(rows.shape, "i4")
    launch(kernel, shape.block, rows, result, flags, n)
    exact = wide(rows)
    assert_array_equal(wide(result[0]), exact[:, shape.positions("striped", n)])
    assert_array_equal(wide(result[1][:, :-1]), exact[:, 1:])
    steps = np.diff(exact, prepend=np.ones_like(exact[:, :1]))
    assert_array_equal(wide(result[2]), wide(rounded(steps, dtype)))
    assert_array_equal(flags, np.diff(exact, prepend=exact[:, :1]) != 0)


@cases(len(ANY_TYPE), linked=False, shape=WARPS[:3], dtype=ANY_TYPE)
def batches_and_runs(launch, n, shape, dtype):
    this, op = group_of(shape), "bit_xor" if dtype == "bool" else "sum"

    @dsl.kernel
    def kernel(source, totals, decoded, items_per_thread):
        group, block = this(), coop.this_block()
        items = take(group, source, items_per_thread)
        batches = coop.reduce_batched(group, items, binary_op=op)
        coop.store(group, totals[tile_of(group)], batches, valid_items=items_per_thread)
        coop.run_length_decode_into(
            block, items[0], 2, decoded[dsl.block_index()], decoded_items_per_thread=2
        )

    rows = data(shape, dtype, n)
    totals = np.zeros((shape.tiles, n), dtype)
    decoded = np.zeros((2, shape.tiles * shape.size), "c16" if "complex" in dtype else "f4")
    launch(kernel, shape.block, rows, totals, decoded, n)
    exact = wide(rows).reshape(shape.tiles, -1, n)
    assert_array_equal(wide(totals), wide(rounded(UFUNCS[op].reduce(exact, axis=1), dtype)))
    assert_array_equal(decoded.ravel(), exact[..., 0].repeat(2))


@cases(6, linked=False, shape=BLOCKS, dtype=[*HALVES, "bool"], descending=EITHER)
def ranks_and_values(launch, n, shape, dtype, descending):
    begin = 0 if dtype == "bool" else 10

    @dsl.kernel
    def kernel(source, ranks, moved, items_per_thread):
        block = coop.this_block()
        keys = take(block, source, items_per_thread)
        found = coop.radix_rank_keys(
            block, keys, descending=descending, begin_bit=begin, end_bit=begin + 6
        )
        give(block, ranks, found)
        give(block, moved, coop.radix_sort_pairs(block, found, keys)[1])

    rows, places = keys_of(shape, dtype, n)
    ranks, moved, bits = np.zeros(rows.shape, "i4"), np.zeros_like(rows), f"u{rows.itemsize}"
    launch(kernel, shape.block, rows, ranks, moved, n)
    orders = np.array([stable_order(row >> begin, descending) for row in places])
    assert_array_equal(ranks, np.argsort(orders))
    assert_array_equal(moved.view(bits), np.take_along_axis(rows.view(bits), orders, 1))


@cases(len(ANY_TYPE), linked=False, shape=GROUPS[:3], dtype=ANY_TYPE)
def assignments_convert(launch, n, shape, dtype):
    this = group_of(shape)

    @dsl.kernel
    def kernel(source, small, reals, result, items_per_thread):
        group = this()
        tile, rank = tile_of(group), group.rank()
        items = coop.ThreadData(4 + items_per_thread)
        coop.load(group, source[tile], items)
        items[0], items[1] = 3, 0.1
        items[2], items[3] = small[tile, rank], reals[tile, rank]
        give(group, result, items)

    rows, small = data(shape, dtype, 4 + n), shape.data("i1", 1)
    reals, result = shape.data("f4", 1) / 7, np.zeros_like(rows)
    launch(kernel, shape.block, rows, small, reals, result, n)
    expected = rows.reshape(shape.tiles, shape.size, -1)
    for index, values in [(0, 3), (1, 0.1), (2, small), (3, reals)]:
        expected[..., index] = rounded(np.asarray(values), dtype)
    assert_array_equal(wide(result), wide(rows))


def segmented(left, right):
    return left[0] or right[0], right[1] if right[0] else left[1]


@cases(len(ANY_TYPE), linked=False, shape=GROUPS[:3], dtype=ANY_TYPE)
def members_of_tuples(launch, n, shape, dtype):
    this = group_of(shape)

    @dsl.kernel
    def kernel(starts, source, result, items_per_thread):
        group = this()
        heads, items = take(group, starts, items_per_thread), take(group, source, items_per_thread)
        pairs = coop.ThreadData(items_per_thread)
        for i in range(items_per_thread):
            pairs[i] = (heads[i], items[i])
        filled = coop.inclusive_scan(group, pairs, scan_op=segmented, initial_value=(True, True))
        for i in range(items_per_thread):
            items[i] = filled[i][1]
        give(group, result, items)

    starts, rows = shape.data("u1", n, 0, 5, seed=1) == 0, data(shape, dtype, n)
    result = np.zeros_like(rows)
    launch(kernel, shape.block, starts, rows, result, n)
    latest = np.maximum.accumulate(np.where(starts, np.arange(1, rows.shape[1] + 1), 0), axis=1)
    expected = np.take_along_axis(np.insert(wide(rows), 0, 1, axis=1), latest, 1)
    assert_array_equal(wide(result), expected)


@cases(2, needs=[Feature.COMPLEX], aligned=[True, False])
def members_of_records(launch, n, aligned):
    shape, lacks = BLOCKS[0], Feature.COMPLEX in dsl.LANGUAGE.lacks
    fields = [("phase", "c8"), ("key", "f4"), ("weight", "f2"), ("seen", "?"), ("tag", "u1")]
    entry = np.dtype(fields, align=aligned)
    # A language without such arrays can only be asked for the type by name.
    stated = np.complex64 if lacks else None

    @dsl.kernel
    def kernel(source, result, items_per_thread):
        block = coop.this_block()
        entries = coop.ThreadData(items_per_thread, stated)
        coop.load(block, source[tile_of(block)], entries)
        entries = coop.merge_sort_keys(block, entries, compare_op=lambda a, b: a.key < b.key)
        coop.store(block, result[tile_of(block)], entries)

    rows, result = np.zeros((2, shape.tiles, shape.size * n), entry)
    for name, dtype in [("phase", "complex64"), ("key", "f4"), ("weight", "f2"), ("seen", "bool")]:
        rows[name] = data(shape, dtype, n)
    launch(kernel, shape.block, rows, result, n)
    expected = np.take_along_axis(rows, np.argsort(rows["key"], kind="stable"), 1)
    assert result.tobytes() == expected.tobytes()
