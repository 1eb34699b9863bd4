import numpy as np
from coop_cases.shapes import BLOCKS, INTEGERS, NUMBERS
from cuda import coop
from numpy.testing import assert_array_equal

from . import dsl
from .registry import cases
from .tiles import give, take, valid_reader


@cases(2, shape=BLOCKS[:1], dtype=["u1"], bins=[256], algorithm=["atomic", "sort"], partial=[True])
@cases(
    12,
    shape=BLOCKS,
    dtype=INTEGERS,
    bins=[128, 10, 77],
    algorithm=["atomic", "sort"],
    partial=[False, True],
)
def histogram(launch, n, shape, dtype, bins, algorithm, partial):
    valid_of = valid_reader(partial)

    @dsl.kernel
    def kernel(source, result, valid, items_per_thread, bins):
        block = coop.this_block()
        samples = take(block, source, items_per_thread)
        give(
            block,
            result,
            coop.histogram(
                block, samples, bins=bins, algorithm=algorithm, valid_items=valid_of(block, valid)
            ),
        )

    rows, valid = shape.data(dtype, n, 0, bins), shape.valid(n, partial)
    result = np.full((shape.tiles, bins + -bins % shape.size), -1)
    launch(kernel, shape.block, rows, result, valid, n, bins)
    for counts, row, count in zip(result, rows.astype(np.int64), valid, strict=True):
        assert_array_equal(counts, np.bincount(row[:count], minlength=len(counts)))


@cases(10, shape=BLOCKS, dtype=NUMBERS, length_dtype=INTEGERS, start=[0, 13], room=[5000, 30])
def run_length_decode(launch, n, shape, dtype, length_dtype, start, room):
    @dsl.kernel
    def kernel(source, counts, window, offsets, whole, totals, start, items_per_thread):
        block = coop.this_block()
        values, lengths = (
            take(block, source, items_per_thread),
            take(block, counts, items_per_thread),
        )
        total, relative = coop.ThreadData(1), coop.ThreadData(3)
        decoded = coop.run_length_decode(
            block,
            values,
            lengths,
            decoded_items_per_thread=3,
            decoded_window_offset=start,
            total_decoded_size=total,
            relative_offsets=relative,
        )
        give(block, window, decoded)
        give(block, offsets, relative)
        give(block, totals[0], total)
        total[0] = coop.run_length_decode_into(
            block, values, lengths, whole[dsl.block_index()], decoded_items_per_thread=2, offset=2
        )
        give(block, totals[1], total)

    rows, lengths = shape.data(dtype, n), shape.data(length_dtype, n, 1, 6)
    lengths[:, -3:] = 0
    window, offsets = (np.zeros((shape.tiles, 3 * shape.size), kind) for kind in (dtype, "i4"))
    whole, totals = (
        np.zeros((shape.tiles, room), dtype),
        np.zeros((2, shape.tiles, shape.size), "i8"),
    )
    launch(kernel, shape.block, rows, lengths, window, offsets, whole, totals, start, n)
    for tile, counts in enumerate(lengths.astype(np.int64)):
        decoded = np.repeat(rows[tile], counts)
        relative = np.concatenate([np.arange(count) for count in counts])
        shown = min(len(decoded) - start, window.shape[1])
        assert_array_equal(window[tile, :shown], decoded[start : start + shown])
        assert_array_equal(offsets[tile, :shown], relative[start : start + shown])
        assert_array_equal(whole[tile], np.pad(decoded, (2, room))[:room])
        assert_array_equal(totals[:, tile], len(decoded))
