"""Rules for adjacent_difference and discontinuity."""

from dataclasses import replace

from cuda.coop._core.call import Call, Plan
from cuda.coop._core.dtypes import INT32


def adjacent_difference(call: Call) -> Plan:
    items, left = call["items"], call["direction"] == "left"
    _refuse_unused(call, "tile_successor_item" if left else "tile_predecessor_item", "direction")
    if call.has("valid_items") and call.has("tile_successor_item"):
        raise NotImplementedError("CUB takes no successor for a partial tile; pass one of the two")
    return Plan((items.dtype, items.count, left), (items,))


def discontinuity(call: Call) -> Plan:
    items, mode = call["items"], call["mode"]
    if "heads" not in mode:
        _refuse_unused(call, "tile_predecessor_item", "mode")
    if "tails" not in mode:
        _refuse_unused(call, "tile_successor_item", "mode")
    flags = (replace(items, dtype=INT32),) * (2 if mode == "heads_and_tails" else 1)
    return Plan((items.dtype, items.count, f"coop::FlagMode::{mode}"), flags)


def _refuse_unused(call: Call, edge: str, option: str) -> None:
    if call.has(edge):
        raise ValueError(f"{option} {call[option]!r} has no use for {edge}")
