"""Runs one call of a simulated thread."""

import math
from collections.abc import Callable, Sequence
from numbers import Number
from typing import Any

import numpy as np

from cuda.coop._core import dtypes
from cuda.coop._core.groups import Group
from cuda.coop._core.operands import Array, Items
from cuda.coop._core.roles import Constant, Input, Output, Value
from cuda.coop._core.table import PRIMITIVES
from cuda.coop._core.validation import ValidCall, validate
from cuda.coop._simulation.items import ItemType, Payload
from cuda.coop._simulation.primitives import MODELS
from cuda.coop._simulation.threads import Thread, meet
from cuda.coop._simulation.tile import Tile

Arguments = dict[str, Any]


def run(thread: Thread, function: Callable[..., Any], arguments: Arguments) -> Any:
    """Return this thread's result: nothing, a value, a payload, or a tuple of these."""
    group, name = arguments["group"], function.__name__
    if PRIMITIVES[name].is_method:
        return _method(thread, name, group)
    if not isinstance(group, Group) or group.kind not in PRIMITIVES[name].groups:
        validate(function, arguments)
    return meet(thread, group, (function, arguments), _compute)


def _method(thread: Thread, name: str, group: Group) -> Any:
    blocks, block = 1, 0
    if group.kind == "grid":
        blocks = math.prod(thread.grid)
        block = int(np.ravel_multi_index(thread.block_index, thread.grid, order="F"))
    if name == "rank":
        return block * group.size + thread.rank % group.size
    if name == "count":
        return blocks * group.size
    if blocks > 1:
        raise NotImplementedError("the simulator runs one block at a time, so launch only one")
    if group.kind in ("thread", "warp"):
        return meet(thread, group, None, lambda brought: brought)
    return thread.sync_block()


def _compute(brought: list[Any]) -> list[Any]:
    if any(one is None or one[0] is not brought[0][0] for one in brought):
        raise ValueError("the group's threads reached different calls. All must make the same one")
    function, threads = brought[0][0], [arguments for _, arguments in brought]
    valid, item_types = _validate(function, threads)
    tile = Tile(valid.primitive.roles, valid.call, _gather(valid, item_types, threads), item_types)
    results = MODELS[valid.primitive.template](tile)
    for name, role in valid.primitive.roles.items():
        if isinstance(role, Output) and valid.call.has(name):
            _scatter(tile[name], [arguments[name] for arguments in threads])
    shares = [
        _share(result, described, list(item_types.values()), len(threads))
        for result, described in zip(results, valid.plan.results, strict=True)
    ]
    return (
        list(zip(*shares, strict=True))
        if len(shares) > 1
        else next(iter(shares), [None] * len(threads))
    )


def _validate(
    function: Callable[..., Any], threads: list[Arguments]
) -> tuple[ValidCall, dict[str, ItemType]]:
    given, item_types = dict(threads[0]), dict[str, ItemType]()
    for name, role in PRIMITIVES[function.__name__].roles.items():
        if given.get(name) is None:
            continue
        values = [arguments[name] for arguments in threads]
        if isinstance(role, Constant):
            _require_uniform(name, [value for value in values if not callable(value)])
            continue
        written = None
        if isinstance(role, Output):
            written = (
                item_types.get(role.like) if isinstance(role.like, str) else ItemType(role.like)
            )
        item_types[name] = _item_type(
            values, written, converts=isinstance(role, Output) and role.converts
        )
        given[name] = _describe(values, item_types[name])
    return validate(function, given), item_types


def _require_uniform(name: str, values: Sequence[Any]) -> None:
    if any(value != values[0] for value in values):
        raise TypeError(f"{name} must be known at compile time, but it differs between threads")


def _item_type(values: list[Any], written: ItemType | None, *, converts: bool) -> ItemType:
    """Return the one type that a compiler would give all threads' values."""
    if not isinstance(values[0], Payload):
        return ItemType.of(next((one for one in values if not dtypes.is_bare(one)), values[0]))
    if written and converts:
        written = Payload.loaded_type(values, written)
    return Payload.settle(values, written)


def _describe(values: list[Any], item_type: ItemType) -> Any:
    first = values[0]
    if isinstance(first, Payload):
        _require_uniform("items_per_thread", [len(payload) for payload in values])
        return Items(item_type.dtype, len(first))
    if isinstance(first, np.ndarray):
        return Array(first.dtype, first.ndim, first.flags.c_contiguous, first.flags.writeable)
    if isinstance(first, Number | np.generic | tuple):
        uniform = all(type(one) is int and one == values[0] for one in values)
        known = values[0] if uniform else None
        return Items(item_type.dtype, scalar=True, value=known)
    return repr(first)


def _gather(
    valid: ValidCall, item_types: dict[str, ItemType], threads: list[Arguments]
) -> dict[str, list[Any]]:
    """Return each operand as one list: its items in blocked order, or each thread's value."""
    gathered = {}
    for name in item_types:
        role, values = valid.primitive.roles[name], [arguments[name] for arguments in threads]
        if isinstance(values[0], Payload):
            values = [item for payload in values for item in payload]
        if isinstance(role, Input | Value):
            values = list(
                map(item_types[role.like if isinstance(role, Value) else name].convert, values)
            )
        gathered[name] = values
    return gathered


def _scatter(items: Sequence[Any], payloads: list[Payload]) -> None:
    count = len(payloads[0])
    for position, item in enumerate(items):
        if item is not None:
            payloads[position // count][position % count] = item


def _share(items: list[Any], described: Items, operands: list[ItemType], threads: int) -> list[Any]:
    """Deal a result out to the threads. None, and all past the list's end, is undefined."""
    item_type = next((t for t in operands if t.dtype == described.dtype), ItemType(described.dtype))
    payloads = [Payload(described.count, item_type) for _ in range(threads)]
    _scatter(items, payloads)
    return [payload[0] for payload in payloads] if described.scalar else payloads
