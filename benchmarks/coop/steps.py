"""What each timed kernel does with the tile that it has loaded. baseline.cu has the same in CUB.

These are plain functions, so every kernel language can take them. All options are the defaults.
"""

from collections.abc import Callable
from typing import NamedTuple

from cuda import coop

THREADS, ITEMS = 256, 8
TOP = 32


def load_store(group, items, valid, result, tile, offset):
    coop.store(group, result, items, offset=offset, valid_items=valid)


def reduce(group, items, valid, result, tile, offset):
    total = coop.sum(group, items, valid_items=valid)
    coop.store(group, result, total, offset=tile, valid_items=1)


def reduce_batched(group, items, valid, result, tile, offset):
    coop.store(group, result, coop.reduce_batched(group, items), offset=tile * group.count())


def scan(group, items, valid, result, tile, offset):
    sums = coop.exclusive_sum(group, items, valid_items=valid)
    coop.store(group, result, sums, offset=offset, valid_items=valid)


def max_scan(group, items, valid, result, tile, offset):
    maxima = coop.inclusive_scan(group, items, scan_op="max", valid_items=valid)
    coop.store(group, result, maxima, offset=offset, valid_items=valid)


def radix_sort(group, items, valid, result, tile, offset):
    keys = coop.radix_sort_keys(group, items, valid_items=valid)
    coop.store(group, result, keys, offset=offset, valid_items=valid)


def radix_sort_pairs(group, items, valid, result, tile, offset):
    _, values = coop.radix_sort_pairs(group, items, items, valid_items=valid)
    coop.store(group, result, values, offset=offset, valid_items=valid)


def radix_rank(group, items, valid, result, tile, offset):
    ranks = coop.radix_rank_keys(group, items)
    coop.store(group, result, ranks, offset=offset, valid_items=valid)


def merge_sort(group, items, valid, result, tile, offset):
    keys = coop.merge_sort_keys(group, items, valid_items=valid)
    coop.store(group, result, keys, offset=offset, valid_items=valid)


def topk(group, items, valid, result, tile, offset):
    keys = coop.topk_max_keys(group, items, k=TOP, valid_items=valid)
    coop.store(group, result, keys, offset=tile * TOP, valid_items=TOP)


def exchange(group, items, valid, result, tile, offset):
    coop.store(group, result, coop.exchange(group, items), offset=offset, valid_items=valid)


def shuffle(group, items, valid, result, tile, offset):
    coop.store(group, result, coop.shuffle(group, items), offset=offset, valid_items=valid)


def adjacent_difference(group, items, valid, result, tile, offset):
    differences = coop.adjacent_difference(group, items, valid_items=valid)
    coop.store(group, result, differences, offset=offset, valid_items=valid)


def discontinuity(group, items, valid, result, tile, offset):
    coop.store(group, result, coop.discontinuity(group, items), offset=offset, valid_items=valid)


def histogram(group, items, valid, result, tile, offset):
    counts = coop.histogram(group, items, bins=THREADS, valid_items=valid)
    coop.store(group, result, counts, offset=tile * THREADS)


def run_length_decode(group, items, valid, result, tile, offset):
    decoded = coop.run_length_decode(group, items, items, decoded_items_per_thread=ITEMS)
    coop.store(group, result, decoded, offset=offset, valid_items=valid)


class Step(NamedTuple):
    function: Callable
    width: int = 0
    """The threads of a warp, or 0 for the block."""
    integers: range | None = None
    """The values of the items, for a primitive that counts them."""

    @property
    def name(self):
        return ("warp_" if self.width else "") + self.function.__name__


STEPS = [
    *map(Step, (load_store, reduce, scan, max_scan, radix_sort, radix_sort_pairs, radix_rank)),
    *map(Step, (merge_sort, topk, exchange, shuffle, adjacent_difference, discontinuity)),
    Step(histogram, integers=range(128)),
    Step(run_length_decode, integers=range(1, 3)),
    *(Step(function, width=32) for function in (load_store, reduce, scan, merge_sort, exchange)),
    Step(reduce_batched, width=8),
]


def group_of(step):
    """Return a function that a kernel can call for the step's group."""
    width = step.width
    return (lambda: coop.this_block().group_by(width)) if width else (lambda: coop.this_block())


def blocks_for(length):
    return -(-length // (THREADS * ITEMS))
