import numpy as np
from coop_cases.shapes import BLOCKS, GROUPS, INTEGERS, NUMBERS, WARPS, assert_rows
from cuda import coop
from cuda.coop._core.support import Feature
from numpy.testing import assert_array_equal

from . import dsl
from .registry import cases
from .tiles import give, group_of, take, tile_of, valid_reader


def larger(left, right):
    return right if right > left else left


@dsl.device
def later(left, right):
    return right


UFUNCS = {
    "sum": np.add,
    "min": np.minimum,
    "max": np.maximum,
    larger: np.maximum,
    max: np.maximum,
    "multiplies": np.multiply,
    "bit_and": np.bitwise_and,
    "bit_or": np.bitwise_or,
    "bit_xor": np.bitwise_xor,
}
ON_NUMBERS, ON_INTEGERS = list(UFUNCS)[:5], list(UFUNCS)[5:]
REDUCE_ALGORITHMS = ["raking", "raking_commutative_only", "warp_reductions"]
SCAN_ALGORITHMS = ["raking", "raking_memoize", "warp_scans"]
EITHER, MODES = [False, True], ["exclusive", "inclusive"]


def accumulate(op, rows):
    return rows if op is later else UFUNCS[op].accumulate(rows, axis=-1, dtype=rows.dtype)


@cases(8, shape=GROUPS[:8], op=ON_INTEGERS, dtype=INTEGERS, partial=EITHER, algorithm=[None])
@cases(10, shape=BLOCKS, op=ON_NUMBERS, dtype=NUMBERS, partial=EITHER, algorithm=REDUCE_ALGORITHMS)
@cases(
    20,
    needs=[Feature.OPERATORS],
    shape=GROUPS,
    op=[*ON_NUMBERS, later],
    dtype=NUMBERS,
    partial=EITHER,
    algorithm=[None],
)
def reduce(launch, n, shape, op, dtype, partial, algorithm):
    this, valid_of = group_of(shape), valid_reader(partial)

    @dsl.kernel
    def kernel(source, result, valid, items_per_thread):
        group = this()
        items = take(group, source, items_per_thread)
        total = coop.reduce(
            group, items, binary_op=op, valid_items=valid_of(group, valid), algorithm=algorithm
        )
        if group.rank() == 0:
            result[tile_of(group)] = total

    rows, valid = shape.data(dtype, n), shape.valid(n, partial)
    if op == "multiplies":
        rows |= 1  # Or the product would soon be 0.
    result = np.zeros(shape.tiles, dtype)
    launch(kernel, shape.block, rows, result, valid, n)
    assert_array_equal(result, accumulate(op, rows)[np.arange(shape.tiles), valid - 1])


@cases(
    10, shape=WARPS, op=ON_NUMBERS, dtype=NUMBERS, layout=["blocked", "striped"], more=[0, 5, 33]
)
def reduce_batched(launch, n, shape, op, dtype, layout, more):
    this, algorithm = group_of(shape), layout.replace("blocked", "direct")

    @dsl.kernel
    def kernel(source, result, items_per_thread):
        group = this()
        items = take(group, source, items_per_thread)
        totals = coop.reduce_batched(group, items, binary_op=op, output_layout=layout)
        coop.store(
            group, result[tile_of(group)], totals, algorithm=algorithm, valid_items=len(items)
        )

    rows, result = shape.data(dtype, n + more), np.zeros((shape.tiles, n + more), dtype)
    launch(kernel, shape.block, rows, result, n + more)
    assert_array_equal(result, UFUNCS[op].reduce(rows.reshape(shape.tiles, -1, n + more), 1, dtype))


@cases(
    8,
    shape=GROUPS[:8],
    op=ON_INTEGERS,
    dtype=INTEGERS,
    mode=MODES,
    initial=[None, 5],
    algorithm=[None],
)
@cases(
    10,
    shape=BLOCKS,
    op=ON_NUMBERS,
    dtype=NUMBERS,
    mode=MODES,
    initial=[5, None],
    algorithm=SCAN_ALGORITHMS,
)
@cases(
    24,
    shape=GROUPS,
    op=[*ON_NUMBERS, later],
    dtype=NUMBERS,
    mode=MODES,
    initial=[None, 5],
    algorithm=[None],
)
def scan(launch, n, shape, op, dtype, mode, initial, algorithm):
    this = group_of(shape)

    @dsl.kernel
    def kernel(source, plain, result, totals, items_per_thread):
        group = this()
        items, total = take(group, source, items_per_thread), coop.ThreadData(1)
        give(
            group,
            plain,
            coop.scan(
                group, items, mode=mode, scan_op=op, initial_value=initial, algorithm=algorithm
            ),
        )
        scanned = coop.scan(
            group,
            items,
            mode=mode,
            scan_op=op,
            initial_value=initial,
            aggregate_output=total,
            algorithm=algorithm,
        )
        give(group, result, scanned)
        give(group, totals, total)

    rows = shape.data(dtype, n)
    plain, result = np.zeros((2, *rows.shape), dtype)
    totals = np.zeros((shape.tiles, shape.size), dtype)
    launch(kernel, shape.block, rows, plain, result, totals, n)
    expected = accumulate(op, rows if initial is None else np.insert(rows, 0, initial, axis=1))
    if initial is None:
        expected = np.insert(expected, 0, 0, axis=1)
    expected = expected[:, 1:] if mode == "inclusive" else expected[:, :-1]
    first = int(mode == "exclusive" and initial is None and op != "sum")
    assert_array_equal(plain[:, first:], expected[:, first:])
    assert_array_equal(result[:, first:], expected[:, first:])
    assert_array_equal(totals, np.repeat(accumulate(op, rows)[:, -1:], shape.size, axis=1))


@cases(
    14,
    needs=[Feature.OPERATORS],
    shape=GROUPS,
    op=[*ON_NUMBERS, later],
    dtype=NUMBERS,
    mode=MODES,
)
def partial_scan(launch, n, shape, op, dtype, mode):
    this = group_of(shape)

    @dsl.kernel
    def kernel(source, result, totals, prefixes, valid, items_per_thread):
        group = this()
        items = take(group, source, items_per_thread)
        total, prefix = coop.ThreadData(1), coop.ThreadData(1)
        prefix[0] = 5
        left = valid[tile_of(group)]
        coop.scan(group, items, scan_op=op, running_prefix=prefix, valid_items=-left)
        scanned = coop.scan(
            group,
            items,
            mode=mode,
            scan_op=op,
            running_prefix=prefix,
            aggregate_output=total,
            valid_items=left,
        )
        give(group, result, scanned)
        give(group, totals, total)
        give(group, prefixes, prefix)

    rows, valid = shape.data(dtype, n), shape.valid(n, True)
    result = np.zeros_like(rows)
    totals, prefixes = np.zeros((2, shape.tiles, shape.size), dtype)
    launch(kernel, shape.block, rows, result, totals, prefixes, valid, n)
    expected, tiles = accumulate(op, np.insert(rows, 0, 5, axis=1)), np.arange(shape.tiles)
    assert_rows(result, expected[:, 1:] if mode == "inclusive" else expected, valid)
    assert_array_equal(totals.T, [accumulate(op, rows)[tiles, valid - 1]] * shape.size)
    assert_array_equal(prefixes.T, [expected[tiles, valid]] * shape.size)


SCANS = [coop.inclusive_sum, coop.exclusive_sum, coop.inclusive_scan, coop.exclusive_scan]


@cases(10, shape=GROUPS, primitive=SCANS, dtype=NUMBERS)
def running_prefix(launch, n, shape, primitive, dtype):
    this = group_of(shape)

    @dsl.kernel
    def kernel(source, result, items_per_thread):
        group = this()
        row, tile = source[tile_of(group)], group.count() * items_per_thread
        items, prefix = coop.ThreadData(items_per_thread), coop.ThreadData(1)
        prefix[0] = 3
        for offset in range(0, row.shape[0], tile):
            left = row.shape[0] - offset
            coop.load(
                group,
                row,
                items,
                algorithm="transpose",
                offset=offset,
                valid_items=left,
                oob_default=0,
            )
            items = primitive(group, items, running_prefix=prefix)
            coop.store(
                group,
                result[tile_of(group)],
                items,
                algorithm="transpose",
                offset=offset,
                valid_items=left,
            )

    rows = shape.data(dtype, 3 * n)[:, 1:].copy()
    result = np.zeros_like(rows)
    launch(kernel, shape.block, rows, result, n)
    sums = accumulate("sum", np.insert(rows, 0, 3, axis=1))
    assert_array_equal(result, sums[:, 1:] if "inclusive" in primitive.__name__ else sums[:, :-1])


@cases(4, shape=GROUPS[:4], dtype=["f4", "i8"])
def one_value_per_thread(launch, n, shape, dtype):
    this = group_of(shape)

    @dsl.kernel
    def kernel(source, result, totals, valid):
        group = this()
        tile = tile_of(group)
        own = source[tile, group.rank()]
        coop.store(group, result[tile], coop.exclusive_sum(group, own))
        total = coop.sum(group, own, valid_items=valid)
        if group.rank() == 0:
            totals[tile] = total

    rows = shape.data(dtype, 1, -99, 99)
    result, totals = np.zeros_like(rows), np.zeros(shape.tiles, dtype)
    launch(kernel, shape.block, rows, result, totals, n)
    assert_array_equal(result, rows.cumsum(axis=1) - rows)
    assert_array_equal(totals, rows[:, :n].sum(axis=1))


def affine_states(scale, shift, state):
    """Return h[t] = scale[t] * h[t - 1] + shift[t] along each row."""
    states = np.empty(scale.shape, np.int64)
    for t in range(scale.shape[1]):
        state = states[:, t] = scale[:, t] * state + shift[:, t]
    return states


@cases(
    5, needs=[Feature.TUPLES], shape=GROUPS[:5], dtypes=[("f4", "f4"), ("i1", "f8"), ("i8", "i2")]
)
def scan_of_tuples(launch, n, shape, dtypes):
    this = group_of(shape)

    @dsl.kernel
    def kernel(scale, shift, result, items_per_thread):
        group = this()
        a, b = take(group, scale, items_per_thread), take(group, shift, items_per_thread)
        pairs = coop.ThreadData(items_per_thread)
        for i in range(items_per_thread):
            pairs[i] = (a[i], b[i])
        states = coop.inclusive_scan(
            group,
            pairs,
            scan_op=lambda x, y: (x[0] * y[0], y[0] * x[1] + y[1]),
            initial_value=(1, 2),
        )
        for i in range(items_per_thread):
            b[i] = states[i][1]
        give(group, result, b)

    scale = shape.data(dtypes[0], n, 0, 2) * 2 - 1
    shift = shape.data(dtypes[1], n, -9, 9, seed=1)
    result = np.zeros_like(shift)
    launch(kernel, shape.block, scale, shift, result, n)
    assert_array_equal(result, affine_states(scale, shift, 2))


@dsl.device
def compose_in_place(first, second):
    second["shift"] += second["scale"] * first["shift"]
    second["scale"] *= first["scale"]
    return second


@dsl.device
def compose_to_tuple(first, second):
    return first.scale * second.scale, second.scale * first.shift + second.shift


@cases(
    6,
    needs=[Feature.RECORDS],
    shape=GROUPS[:3],
    aligned=EITHER,
    op=[compose_in_place, compose_to_tuple],
    algorithm=["transpose", "vectorize"],
)
def scan_of_records(launch, n, shape, aligned, op, algorithm):
    this = group_of(shape)
    step = np.dtype([("scale", "i2" if aligned else "i8"), ("shift", "f8")], align=aligned)
    # Without arrays of records to infer it from, stating the type is the only way to ask for one.
    stated = step if Feature.RECORDS in dsl.LANGUAGE.lacks else None

    @dsl.kernel
    def kernel(source, result, items_per_thread):
        group = this()
        steps = coop.ThreadData(items_per_thread, stated)
        coop.load(group, source[tile_of(group)], steps, algorithm=algorithm)
        states = coop.inclusive_scan(group, steps, scan_op=op)
        coop.store(group, result[tile_of(group)], states, algorithm=algorithm)

    rows, result = np.zeros((2, shape.tiles, shape.size * n), step)
    rows["scale"], rows["shift"] = shape.data("i2", n, 0, 2) * 2 - 1, shape.data("f8", n)
    launch(kernel, shape.block, rows, result, n)
    assert_array_equal(result["shift"], affine_states(rows["scale"], rows["shift"], 0))
