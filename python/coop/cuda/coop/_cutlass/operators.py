"""Defines a Python operator as the function that the generated C++ calls.

The DSL traces ``if``, ``and`` or ``max`` only in functions whose source it has rewritten, which
rules out lambdas and early returns. So an operator is traced once for each path through it, and
each trace stores its result under the conditions that lead there.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import cutlass

from cuda.coop._core import dtypes
from cuda.coop._core.roles import Operator
from cuda.coop._cutlass import items
from cuda.coop._cutlass.seam import func, ir, scf
from cuda.coop._cutlass.seam.truth import deciding

_MOST_PATHS = 256


def define(module: Any, symbol: str, name: str, role: Operator, function: Any, kind: Any) -> None:
    with ir.InsertionPoint(module.regions[0].blocks[0]):
        defined = func.FuncOp(symbol, ([items.pointer_type()] * 3, []))
    with ir.InsertionPoint(defined.add_entry_block()):
        result, *addresses = defined.arguments

        def trace() -> None:
            value = _apply(name, function, kind, [items.read(at, kind) for at in addresses])
            _require_result(name, role, kind, value)
            items.write(result, cutlass.Boolean if role.predicate else kind, value)

        _Paths().trace(trace)
        func.ReturnOp([])
    try:
        defined.verify()
    except ir.MLIRError:
        raise TypeError(
            f"{name} uses a value that is computed in the kernel. Put that in the items"
        ) from None


def _apply(name: str, function: Any, kind: Any, operands: list[Any]) -> Any:
    try:
        return function(*operands)
    except Exception as error:  # The user's code may raise anything.
        if hasattr(error, "location") and isinstance(error, NotImplementedError):
            raise
        cause = getattr(error, "message", error)
        raise TypeError(
            f"{name} does not compile for two items of type {items.title(kind)}: {cause}"
        ) from None


def _require_result(name: str, role: Operator, kind: Any, value: Any) -> None:
    returned = items.type_of(value)
    wanted = dtypes.INT64 if role.predicate else items.layout(kind)
    if returned is None or not dtypes.convertible(
        items.layout(items.widened(returned), name), wanted
    ):
        expected = "a boolean" if role.predicate else items.title(kind)
        found = repr(value) if returned is None else items.title(returned)
        raise TypeError(f"{name} must return {expected}, not {found}")


class _Paths:
    """Traces a function until each of its run-time conditions has been both true and false."""

    def __init__(self) -> None:
        self._pending: list[list[bool]] = [[]]
        self._found = 1
        self._ahead: list[bool] = []
        self._taken: list[bool] = []
        self._arms = ExitStack()
        self._block: Any = None

    def trace(self, function: Callable[[], None]) -> None:
        while self._pending:
            self._ahead, self._taken = self._pending.pop(), []
            self._block = ir.InsertionPoint.current.block
            with self._arms, deciding(self._decide):
                function()

    def _decide(self, number: Any) -> bool | None:
        if ir.InsertionPoint.current.block != self._block:
            return None  # Inside a loop or a branch of the DSL's own, its rules apply.
        if not self._ahead:
            self._found += 1
            if self._found > _MOST_PATHS:
                raise TypeError(f"it has over {_MOST_PATHS} paths. Decorate it with @cute.jit")
            self._pending.append([*self._taken, False])
        decision = self._ahead.pop(0) if self._ahead else True
        self._taken.append(decision)
        branch = scf.IfOp(cutlass.Boolean(number).ir_value(), has_else=True)
        ends = [scf.YieldOp([], ip=ir.InsertionPoint(arm.blocks[0])) for arm in branch.regions]
        self._block = self._arms.enter_context(ir.InsertionPoint(ends[not decision])).block
        return decision
