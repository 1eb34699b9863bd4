"""A whole group's arguments to one call, as the models see them."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cuda.coop._core.call import Call
from cuda.coop._core.roles import Operator, Role
from cuda.coop._simulation.items import ItemType

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "sum": operator.add,
    "minus": operator.sub,
    "multiplies": operator.mul,
    "min": np.fmin,
    "max": np.fmax,
    "bit_and": operator.and_,
    "bit_or": operator.or_,
    "bit_xor": operator.xor,
    "less": operator.lt,
    "greater": operator.gt,
    "not_equal": operator.ne,
}


@dataclass(frozen=True)
class Tile:
    """Operands by name, each a list: a payload's items in blocked order, or each thread's value."""

    roles: Mapping[str, Role]
    call: Call
    operands: dict[str, list[Any]]
    item_types: dict[str, ItemType]

    def __getitem__(self, name: str) -> list[Any]:
        return self.operands[name]

    def first(self, name: str, default: Any = None) -> Any:
        """Return the value that the thread of rank 0 passed."""
        return self.operands[name][0] if name in self.operands else default

    def valid(self, name: str) -> list[Any]:
        """Return the items of a payload that ``valid_items`` admits."""
        return self[name][: max(int(self.first("valid_items", len(self[name]))), 0)]

    def predicate(self, name: str) -> Callable[[Any, Any], Any]:
        """Return an operator that works on copies of two items."""
        given, copy = self.call[name], self._working_type(name).convert
        function = given if callable(given) else _OPERATORS[given]

        def apply(left: Any, right: Any) -> Any:
            with np.errstate(all="ignore"):
                return function(copy(left), copy(right))

        return apply

    def operator(self, name: str) -> Callable[[Any, Any], Any]:
        """Return an operator whose result is an item too."""
        apply, convert = self.predicate(name), self._working_type(name).convert
        return lambda left, right: convert(apply(left, right))

    def _working_type(self, name: str) -> ItemType:
        role = self.roles[name]
        assert isinstance(role, Operator)
        item_type = self.item_types[role.over]
        return replace(item_type, dtype=role.working_type(self.call[name], item_type.dtype))

    def positions(self, arrangement: str, count: int) -> list[int]:
        """Return the tile position of each item, thread by thread."""
        threads = self.call.group.size
        width = {"blocked": 1, "warp_striped": 32, "striped": threads}[arrangement]
        return [
            rank // width * width * count + item * width + rank % width
            for rank in range(threads)
            for item in range(count)
        ]

    def arrange(self, items: list[Any], arrangement: str, count: int) -> list[Any]:
        """Return a sequence as the threads hold it, with None past its end."""
        return [items[p] if p < len(items) else None for p in self.positions(arrangement, count)]
