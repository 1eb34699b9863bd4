"""What each class template of cub_headers/ computes. A model returns a list for each result."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from cuda.coop._core import dtypes
from cuda.coop._core.rules import order
from cuda.coop._simulation.tile import Tile

Results = list[list[Any]]


def _transfers(tile: Tile, memory: str) -> list[tuple[int, int | None]]:
    """Pair each item with its index in memory, or with None if it is not valid."""
    arrangement = "striped" if tile.call["algorithm"] == "striped" else "blocked"
    offset, valid = int(tile.first("offset")), len(tile.valid("items"))
    if valid and not 0 <= offset <= len(tile.first(memory)) - valid:
        raise ValueError(
            f"items {offset} to {offset + valid - 1} are not all within the "
            f"{len(tile.first(memory))} of {memory}. Pass valid_items for a partial tile"
        )
    positions = tile.positions(arrangement, tile.call["items"].count)
    return [(i, offset + p if p < valid else None) for i, p in enumerate(positions)]


def _load(tile: Tile) -> Results:
    default = tile.first("oob_default", tile.item_types["items"].undefined())
    for item, index in _transfers(tile, "source"):
        tile["items"][item] = default if index is None else tile.first("source")[index]
    return []


def _store(tile: Tile) -> Results:
    convert = tile.item_types["destination"].convert
    for item, index in _transfers(tile, "destination"):
        if index is not None:
            tile.first("destination")[index] = convert(tile["items"][item])
    return []


def _exchange(tile: Tile) -> Results:
    (source, target), count = tile.call["mode"].split("_to_"), tile.call["items"].count
    positions = tile["ranks"] if source == "scatter" else tile.positions(source, count)
    _require_range("ranks", positions, len(positions))
    placed = dict(zip(map(int, positions), tile["items"], strict=True))
    return [[placed.get(position) for position in tile.positions(target, count)]]


def _shuffle(tile: Tile) -> Results:
    items, mode = tile["items"], tile.call["mode"]
    distances = {"up": [-1] * len(items), "down": [1] * len(items)}.get(mode, tile["distance"])
    sources = [index + int(distance) for index, distance in enumerate(distances)]
    if mode == "rotate":
        sources = [source % len(items) for source in sources]
    return [[items[s if 0 <= s < len(items) else own] for own, s in enumerate(sources)]]


def _reduce(tile: Tile) -> Results:
    items = tile.valid("items")
    return [[functools.reduce(tile.operator("binary_op"), items)] if items else []]


def _reduce_batched(tile: Tile) -> Results:
    count, combine = tile.call["items"].count, tile.operator("binary_op")
    totals = [functools.reduce(combine, tile["items"][batch::count]) for batch in range(count)]
    return [tile.arrange(totals, tile.call["output_layout"], -(-count // tile.call.group.size))]


def _scan(tile: Tile) -> Results:
    items, combine = tile.valid("items"), tile.operator("scan_op")
    threads, is_sum = tile.call.group.size, tile.call["scan_op"] == "sum"
    if tile.call.has("aggregate_output"):
        nothing = 0 if is_sum else tile.item_types["items"].undefined()
        total = functools.reduce(combine, items) if items else nothing
        tile["aggregate_output"][:] = [total] * threads
    if not items:
        return [[]]
    seed = tile.first("running_prefix", tile.first("initial_value"))
    running = list(itertools.accumulate(items, combine, initial=seed))[-len(items) :]
    if tile.call.has("running_prefix"):
        tile["running_prefix"][:] = [running[-1]] * threads
    if tile.call["mode"] == "inclusive":
        return [running]
    return [[0 if seed is None and is_sum else seed, *running[:-1]]]


def _reordered(tile: Tile, indices: list[int]) -> Results:
    return [[tile[name][i] for i in indices] for name in ("keys", "values") if tile.call.has(name)]


def _merge_sort(tile: Tile) -> Results:
    if not callable(name := tile.call["compare_op"]):
        descending = bool(tile.call["descending"]) != (name == "greater")
        return _reordered(tile, _radix_order(tile, descending))
    keys, before = tile.valid("keys"), tile.predicate("compare_op")

    def compare(first: int, second: int) -> int:
        return -1 if before(keys[first], keys[second]) else 0

    key = functools.cmp_to_key(compare)
    return _reordered(tile, sorted(range(len(keys)), key=key, reverse=tile.call["descending"]))


def _radix_order(tile: Tile, descending: bool, begin: int = 0, end: int = 64) -> list[int]:
    """Return the indices of the valid keys, stably sorted by some of their ordered bits."""
    digits = [_ordered_bits(key) % (1 << end) >> begin for key in tile.valid("keys")]
    return sorted(range(len(digits)), key=digits.__getitem__, reverse=descending)


def _ordered_bits(key: Any) -> int:
    """Return an unsigned number that orders as the key does. Both zeros are equal."""
    sign = 1 << (8 * int(key.itemsize) - 1)
    bits = int(key.view(f"u{key.itemsize}")) if key != 0 else 0
    if dtypes.kind(key.dtype) == "f" and bits & sign:
        return 2 * sign - 1 - bits
    return bits if key.dtype.kind in "bu" else bits ^ sign


def _radix_sort(tile: Tile) -> Results:
    bits = int(tile.first("begin_bit")), int(tile.first("end_bit", 64))
    results = _reordered(tile, _radix_order(tile, tile.call["descending"], *bits))
    arrangement = "striped" if tile.call["blocked_to_striped"] else "blocked"
    return [tile.arrange(result, arrangement, tile.call["keys"].count) for result in results]


def _radix_rank(tile: Tile) -> Results:
    return [list(np.argsort(_radix_order(tile, tile.call["descending"], *order.digit(tile.call))))]


def _topk(tile: Tile) -> Results:
    # CUB promises no order, so the model keeps the tile's and no kernel comes to rely on more.
    chosen = _radix_order(tile, tile.call["largest"])[: max(int(tile.first("k")), 0)]
    return _reordered(tile, sorted(chosen))


def _adjacent_difference(tile: Tile) -> Results:
    items, subtract = tile.valid("items"), tile.operator("difference_op")
    if tile.call["direction"] == "left":
        neighbours = [tile.first("tile_predecessor_item"), *items]
    else:
        neighbours = [*items[1:], _successor(tile)]
    pairs = zip(items, neighbours, strict=False)
    differences = [item if other is None else subtract(item, other) for item, other in pairs]
    return [differences + tile["items"][len(items) :]]


def _discontinuity(tile: Tile) -> Results:
    differ = tile.predicate("flag_op")
    padded = [tile.first("tile_predecessor_item"), *tile["items"], _successor(tile)]
    gaps = [a is None or b is None or bool(differ(a, b)) for a, b in itertools.pairwise(padded)]
    flags = {"heads": gaps[:-1], "tails": gaps[1:]}
    return [flags[end] for end in tile.call["mode"].split("_and_")]


def _successor(tile: Tile) -> Any:
    return tile.operands.get("tile_successor_item", [None])[-1]


def _histogram(tile: Tile) -> Results:
    samples, bins = tile.valid("samples"), tile.call["bins"]
    _require_range("samples", samples, bins)
    padding = -bins % tile.call.group.size
    return [list(np.bincount(np.array(samples, np.int64), minlength=bins + padding))]


def _decoded(tile: Tile) -> list[tuple[Any, int]]:
    """Return each decoded item with its position in its run."""
    lengths = [int(length) for length in tile["run_lengths"]]
    if min(lengths) < 0 or any(a == 0 < b for a, b in itertools.pairwise(lengths)):
        raise ValueError("run_lengths must be positive, apart from zeros at the end of the tile")
    runs = zip(tile["run_values"], lengths, strict=True)
    return [(value, index) for value, length in runs for index in range(length)]


def _run_length_decode(tile: Tile) -> Results:
    decoded, threads = _decoded(tile), tile.call.group.size
    start = int(tile.first("decoded_window_offset"))
    window = decoded[start : start + threads * tile.call["decoded_items_per_thread"]]
    if tile.call.has("total_decoded_size"):
        tile["total_decoded_size"][:] = [len(decoded)] * threads
    if tile.call.has("relative_offsets"):
        tile["relative_offsets"][:] = [index for _, index in window]
    return [[value for value, _ in window]]


def _run_length_decode_into(tile: Tile) -> Results:
    decoded, convert = _decoded(tile), tile.item_types["destination"].convert
    room = tile.first("destination")[int(tile.first("offset")) :]
    for index, (value, _) in enumerate(decoded[: len(room)]):
        room[index] = convert(value)
    return [[len(decoded)] * tile.call.group.size]


def _require_range(name: str, values: list[Any], end: int) -> None:
    for value in values:
        if not 0 <= int(value) < end:
            raise ValueError(f"{name} must be at least 0 and below {end}, but one is {value}")


MODELS: dict[str, Callable[[Tile], Results]] = {
    "Load": _load,
    "Store": _store,
    "Exchange": _exchange,
    "Shuffle": _shuffle,
    "Reduce": _reduce,
    "ReduceBatched": _reduce_batched,
    "Scan": _scan,
    "MergeSort": _merge_sort,
    "RadixSort": _radix_sort,
    "RadixRank": _radix_rank,
    "TopK": _topk,
    "AdjacentDifference": _adjacent_difference,
    "Discontinuity": _discontinuity,
    "Histogram": _histogram,
    "RunLengthDecode": _run_length_decode,
    "RunLengthDecodeInto": _run_length_decode_into,
}
