"""A function's IR: its statements, and where the value of a variable comes from."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from numba.cuda.core import ir

from cuda.coop._core.errors import Location


def location(node: Any) -> Location:
    return Location(node.loc.filename, node.loc.line)


def operation(value: Any) -> str | None:
    """Return the kind of an expression, or None for any other right-hand side."""
    return value.op if isinstance(value, ir.expr_types) else None


def assignments(func_ir: Any) -> Iterator[Any]:
    for block in func_ir.blocks.values():
        yield from (statement for statement in block.body if isinstance(statement, ir.assign_types))


def calls(func_ir: Any) -> Iterator[Any]:
    return (statement for statement in assignments(func_ir) if operation(statement.value) == "call")


def define(block: Any, body: list[Any], value: Any) -> Any:
    """Append a statement that gives a new variable a value, and return the variable."""
    variable = block.scope.make_temp(value.loc)
    body.append(ir.Assign(value, variable, value.loc))
    return variable


def call_site(block: Any, body: list[Any], site: Any, operands: list[Any], loc: Any) -> Any:
    """Return an expression that calls a site, whose definition is appended to ``body``."""
    callee = define(block, body, ir.Global("site", site, loc))
    return ir.Expr.call(callee, [callee, *operands], (), loc)


def reachable(func_ir: Any, start: int) -> set[int]:
    """Return the blocks that may run after a block. It is among them if it is in a loop."""
    found: set[int] = set()
    pending = list(func_ir.blocks[start].terminator.get_targets())
    while pending:
        if (label := pending.pop()) not in found:
            found.add(label)
            pending += func_ir.blocks[label].terminator.get_targets()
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
        if isinstance(value, ir.var_types):
            return [value]
        if kind in ("cast", "exhaust_iter"):
            return [value.value]
        if kind == "phi":
            return [one for one in value.incoming_values if isinstance(one, ir.var_types)]
        if kind == "static_getitem" and isinstance(value.index, int):
            built = [source for _, source in self._sources(value.value.name, set(seen))]
            if built and all(_has_item(source, value.index) for source in built):
                return [source.items[value.index] for source in built]
        return None


def _has_item(value: Any, index: int) -> bool:
    return operation(value) == "build_tuple" and -len(value.items) <= index < len(value.items)
