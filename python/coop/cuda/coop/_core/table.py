"""The table of primitives. Validation, code generation and every back end read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from cuda.coop._core import kinds
from cuda.coop._core.call import Call, Plan
from cuda.coop._core.dtypes import INT32, INT64
from cuda.coop._core.roles import (
    Choice,
    Flag,
    Index,
    Input,
    Integer,
    Memory,
    Operator,
    Output,
    Role,
    Value,
)
from cuda.coop._core.rules import counting, folding, groups, movement, neighbours, order


@dataclass(frozen=True)
class Primitive:
    """One row. Names and defaults of parameters come from the public function's signature."""

    template: str
    """The class template in cub_headers/, or the member function of a group."""
    header: str
    groups: tuple[str, ...]
    rules: Callable[[Call], Plan]
    roles: Mapping[str, Role] = field(default_factory=dict)
    """Operands and operators stand in the order in which the template's ``run`` takes them."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that the public function does not offer. Any other such is None."""

    @property
    def is_method(self) -> bool:
        """Whether this is a member of the group, which needs no scratch memory."""
        return self.header == "groups"

    def where(self, **fixed: Any) -> "Primitive":
        """Return the row of a function that is this one with some arguments decided."""
        return replace(self, fixed={**self.fixed, **fixed})


_BLOCK, _WARP, _BOTH = ("block",), ("warp",), ("block", "warp")
_ANY = ("thread", *_BOTH, "cluster", "grid")
_NUMERIC_KEYS = {"keys": Input(kinds.ORDERED), "values": Input(sized_as="keys")}
_RUNS = {
    "run_values": Input(),
    "run_lengths": Input(kinds.INTEGERS, sized_as="run_values"),
    "decoded_items_per_thread": Integer(1),
}
_EDGES = {"tile_predecessor_item": Value("items"), "tile_successor_item": Value("items")}

_REDUCE = Primitive(
    "Reduce",
    "reduce",
    _BOTH,
    folding.reduce,
    {
        "items": Input(),
        "binary_op": Operator("items", folding.OPERATORS),
        "valid_items": Index(),
        "algorithm": Choice(folding.REDUCE_ALGORITHMS),
    },
)
_SCAN = Primitive(
    "Scan",
    "scan",
    _BOTH,
    folding.scan,
    {
        "items": Input(),
        "scan_op": Operator("items", folding.OPERATORS),
        "initial_value": Value("items"),
        "running_prefix": Output("items", count=1),
        "aggregate_output": Output("items", count=1),
        "valid_items": Index(),
        "mode": Choice(("exclusive", "inclusive")),
        "algorithm": Choice(folding.SCAN_ALGORITHMS),
    },
)
_MERGE_SORT = Primitive(
    "MergeSort",
    "merge_sort",
    _BOTH,
    order.merge_sort,
    {
        "keys": Input(),
        "values": Input(sized_as="keys"),
        "compare_op": Operator("keys", ("less", "greater"), predicate=True),
        "valid_items": Index(),
        "descending": Flag(),
    },
)
_RADIX_SORT = Primitive(
    "RadixSort",
    "radix",
    _BLOCK,
    order.radix_sort,
    {
        **_NUMERIC_KEYS,
        "begin_bit": Index(),
        "end_bit": Index(),
        "valid_items": Index(),
        "descending": Flag(),
        "blocked_to_striped": Flag(),
    },
)
_TOPK = Primitive(
    "TopK",
    "topk",
    _BLOCK,
    order.topk,
    {**_NUMERIC_KEYS, "k": Index(), "valid_items": Index(), "largest": Flag()},
)

PRIMITIVES: Mapping[str, Primitive] = {
    "rank": Primitive("rank", "groups", _ANY, groups.thread_number),
    "count": Primitive("count", "groups", _ANY, groups.thread_number),
    "sync": Primitive("sync", "groups", _ANY, groups.sync),
    "load": Primitive(
        "Load",
        "load_store",
        _BOTH,
        movement.load,
        {
            "source": Memory(),
            "items": Output("source", converts=True),
            "offset": Index(),
            "valid_items": Index(),
            "oob_default": Value("items"),
            "algorithm": Choice(movement.ALGORITHMS),
        },
    ),
    "store": Primitive(
        "Store",
        "load_store",
        _BOTH,
        movement.store,
        {
            "destination": Memory(written=True),
            "items": Input(),
            "offset": Index(),
            "valid_items": Index(),
            "algorithm": Choice(movement.ALGORITHMS),
        },
    ),
    "exchange": Primitive(
        "Exchange",
        "exchange",
        _BOTH,
        movement.exchange,
        {
            "items": Input(),
            "ranks": Input(kinds.INTEGERS, sized_as="items"),
            "mode": Choice(movement.EXCHANGES),
            "warp_time_slicing": Flag(),
        },
    ),
    "shuffle": Primitive(
        "Shuffle",
        "exchange",
        _BLOCK,
        movement.shuffle,
        {"items": Input(), "distance": Index(), "mode": Choice(movement.SHUFFLES)},
    ),
    "reduce": _REDUCE,
    "sum": _REDUCE.where(binary_op="sum"),
    "reduce_batched": Primitive(
        "ReduceBatched",
        "reduce_batched",
        _WARP,
        folding.reduce_batched,
        {
            "items": Input(),
            "binary_op": Operator("items", folding.OPERATORS),
            "output_layout": Choice(("blocked", "striped")),
        },
    ),
    "scan": _SCAN,
    "inclusive_scan": _SCAN.where(mode="inclusive"),
    "exclusive_scan": _SCAN.where(mode="exclusive"),
    "inclusive_sum": _SCAN.where(mode="inclusive", scan_op="sum"),
    "exclusive_sum": _SCAN.where(mode="exclusive", scan_op="sum"),
    "merge_sort_keys": _MERGE_SORT,
    "merge_sort_pairs": _MERGE_SORT,
    "radix_sort_keys": _RADIX_SORT,
    "radix_sort_pairs": _RADIX_SORT,
    "radix_rank_keys": Primitive(
        "RadixRank",
        "radix",
        _BLOCK,
        order.radix_rank,
        {
            "keys": Input(kinds.ORDERED),
            "begin_bit": Integer(0),
            "end_bit": Integer(1),
            "descending": Flag(),
        },
    ),
    "topk_min_keys": _TOPK.where(largest=False),
    "topk_min_pairs": _TOPK.where(largest=False),
    "topk_max_keys": _TOPK.where(largest=True),
    "topk_max_pairs": _TOPK.where(largest=True),
    "adjacent_difference": Primitive(
        "AdjacentDifference",
        "neighbours",
        _BLOCK,
        neighbours.adjacent_difference,
        {
            "items": Input(),
            "difference_op": Operator("items", ("minus", *folding.OPERATORS)),
            "valid_items": Index(),
            **_EDGES,
            "direction": Choice(("left", "right")),
        },
    ),
    "discontinuity": Primitive(
        "Discontinuity",
        "neighbours",
        _BLOCK,
        neighbours.discontinuity,
        {
            "items": Input(),
            "flag_op": Operator("items", ("not_equal", "less", "greater"), predicate=True),
            **_EDGES,
            "mode": Choice(("heads", "tails", "heads_and_tails")),
        },
    ),
    "histogram": Primitive(
        "Histogram",
        "histogram",
        _BLOCK,
        counting.histogram,
        {
            "samples": Input(kinds.INTEGERS),
            "valid_items": Index(),
            "bins": Integer(1),
            "algorithm": Choice(("atomic", "sort")),
        },
    ),
    "run_length_decode": Primitive(
        "RunLengthDecode",
        "run_length",
        _BLOCK,
        counting.run_length_decode,
        {
            **_RUNS,
            "decoded_window_offset": Index(),
            "total_decoded_size": Output(INT64, count=1, converts=True),
            "relative_offsets": Output(INT32, converts=True),
        },
    ),
    "run_length_decode_into": Primitive(
        "RunLengthDecodeInto",
        "run_length",
        _BLOCK,
        counting.run_length_decode_into,
        {**_RUNS, "destination": Memory(written=True), "offset": Index()},
    ),
}
