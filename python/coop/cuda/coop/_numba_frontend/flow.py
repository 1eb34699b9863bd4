"""A function's IR: its statements, and where the value of a variable comes from."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cuda.coop._core.errors import Location
from cuda.coop._numba_frontend.dialect import Dialect

CONSTANTS = ("Const", "Global", "FreeVar")
ITEM_STORES = ("SetItem", "StaticSetItem")


def is_a(node: Any, *kinds: str) -> bool:
    """Whether a node has one of these classes, in whichever copy of Numba's IR."""
    return type(node).__name__ in kinds


def statements(block: Any, *kinds: str) -> list[Any]:
    return [statement for statement in block.body if is_a(statement, *kinds)]


def location(node: Any) -> Location:
    return Location(node.loc.filename, node.loc.line)


def operation(value: Any) -> str | None:
    """Return the kind of an expression, or None for any other right-hand side."""
    return value.op if is_a(value, "Expr") else None


def assignments(func_ir: Any) -> Iterator[Any]:
    for block in func_ir.blocks.values():
        yield from statements(block, "Assign")


def calls(func_ir: Any) -> Iterator[Any]:
    return (statement for statement in assignments(func_ir) if operation(statement.value) == "call")


def define(numba: Dialect, block: Any, body: list[Any], value: Any) -> Any:
    """Append a statement that gives a new variable a value, and return the variable."""
    variable = block.scope.make_temp(value.loc)
    body.append(numba.ir.Assign(value, variable, value.loc))
    return variable


def call_site(
    numba: Dialect, block: Any, body: list[Any], site: Any, operands: list[Any], loc: Any
) -> Any:
    """Return an expression that calls a site, whose definition is appended to ``body``."""
    callee = define(numba, block, body, numba.ir.Global("site", site, loc))
    return numba.ir.Expr.call(callee, [callee, *operands], (), loc)


def reachable(func_ir: Any, start: int) -> set[int]:
    """Return the blocks that may run after a block. It is among them if it is in a loop."""
    found: set[int] = set()
    pending = list(func_ir.blocks[start].terminator.get_targets())
    while pending:
        if (label := pending.pop()) not in found:
            found.add(label)
            pending += func_ir.blocks[label].terminator.get_targets()
    return found


def between(func_ir: Any, start: str, ends: set[str]) -> list[Any]:
    """Return the statements on the ways from one variable's assignment to the first of others'."""

    def goes_on(statement: Any) -> bool:
        return not (is_a(statement, "Assign") and statement.target.name in ends)

    blocks = func_ir.blocks
    ending = {label for label, block in blocks.items() if not all(map(goes_on, block.body))}
    pending = [
        (label, block.body[index:])
        for label, block in blocks.items()
        for index, statement in enumerate(block.body)
        if is_a(statement, "Assign") and statement.target.name == start
    ]
    found: list[Any] = []
    seen: set[int] = set()
    while pending:
        label, body = pending.pop()
        passed = list(itertools.takewhile(goes_on, body))
        if len(passed) < len(body):
            found += passed
        elif reachable(func_ir, label) & ending:
            found += passed
            targets = set(blocks[label].terminator.get_targets()) - seen
            pending += [(target, blocks[target].body) for target in targets]
            seen |= targets
    return found


class Definitions:
    """What each variable is assigned. Later changes to the statements do not show."""

    def __init__(self, func_ir: Any) -> None:
        self._values: dict[str, list[Any]] = defaultdict(list)
        for statement in assignments(func_ir):
            self._values[statement.target.name].append(statement.value)

    def sources(self, variable: Any) -> list[tuple[str, Any]]:
        """Return the variables and right-hand sides that a variable is a plain copy of.

        The search sees through assignments, merges of branches, and tuples that are unpacked.
        """
        return list(self._sources(variable.name, set()))

    def _sources(self, name: str, seen: set[str]) -> Iterator[tuple[str, Any]]:
        if name in seen:
            return
        seen.add(name)
        for value in self._values[name]:
            copied = self._copied(value, seen)
            if copied is None:
                yield name, value
            for variable in copied or ():
                yield from self._sources(variable.name, seen)

    def _copied(self, value: Any, seen: set[str]) -> list[Any] | None:
        kind = operation(value)
        if is_a(value, "Var"):
            return [value]
        if kind in ("cast", "exhaust_iter"):
            return [value.value]
        if kind == "phi":
            return [one for one in value.incoming_values if is_a(one, "Var")]
        if kind == "static_getitem" and isinstance(value.index, int):
            built = [source for _, source in self._sources(value.value.name, set(seen))]
            if built and all(_has_item(source, value.index) for source in built):
                return [source.items[value.index] for source in built]
        return None


def _has_item(value: Any, index: int) -> bool:
    return operation(value) == "build_tuple" and -len(value.items) <= index < len(value.items)
