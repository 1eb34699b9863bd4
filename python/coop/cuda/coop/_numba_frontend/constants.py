"""Evaluates the variables whose values are known before the kernel runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cuda.coop._api.groups import KINDS, ThreadGroup
from cuda.coop._api.payloads import TempStorage
from cuda.coop._core.errors import blame
from cuda.coop._core.groups import Group
from cuda.coop._core.storage import Region
from cuda.coop._core.validation import bind
from cuda.coop._numba_frontend import flow
from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.dialect import Dialect
from cuda.coop._numba_frontend.payload_type import PayloadType

_PURE = (int, bool, min, max, abs, len, np.dtype)
_METHODS = ("rank", "count", "sync", "group_by")


class NotConstantError(Exception):
    """The variable is computed while the kernel runs."""


class NotTypedYetError(NotConstantError):
    """The variable may be a constant, but that depends on a type that is still to be inferred."""


@dataclass(frozen=True)
class Method:
    """A method of a group, before it is called."""

    function: Callable[..., Any]
    group: Group


class Constants:
    """Evaluation by the definitions in the IR. Kernel arguments come from the launch."""

    def __init__(self, numba: Dialect, func_ir: Any, current: Compilation | None = None) -> None:
        self.numba = numba
        self.definitions = flow.Definitions(func_ir)
        self.type_of: Callable[[str], Any] = lambda name: None
        self._current = current
        self._read: set[int] = set()
        self._open: set[str] = set()
        self._regions: dict[Any, Region] = {}

    def require(self, variable: Any) -> Any:
        """Return a value, and specialise the kernel on the arguments that it depends on."""
        self._read = set()
        value = self._variable(variable)
        if self._current:
            self._current.specialised |= self._read
        return value

    def peek(self, variable: Any) -> Any:
        """Return a value if it is known, else None. The code must not come to depend on it."""
        try:
            return self._variable(variable)
        except NotConstantError:
            return None

    def builds_description(self, callee: Any) -> bool:
        """Whether a callee makes a group or a TempStorage, which exist only at compile time."""
        if isinstance(callee, Method):
            return callee.function is ThreadGroup.group_by
        return callee is TempStorage or any(callee is function for function in KINDS)

    def _variable(self, variable: Any) -> Any:
        if variable.name in self._open:
            raise NotConstantError
        self._open.add(variable.name)
        try:
            values = [self._value(value) for _, value in self.definitions.sources(variable)]
        finally:
            self._open.remove(variable.name)
        if not values or not all(_same(value, values[0]) for value in values):
            raise NotConstantError
        return values[0]

    def _value(self, value: Any) -> Any:
        if flow.is_a(value, *flow.CONSTANTS):
            return value.value
        if flow.is_a(value, "Arg"):
            if not self._current or value.index not in self._current.integers:
                raise NotConstantError
            self._read.add(value.index)
            return self._current.integers[value.index]
        match flow.operation(value):
            case "getattr":
                return self._attribute(value)
            case "call":
                return self._call(value)
            case "build_tuple":
                return tuple(map(self._variable, value.items))
            case "static_getitem":
                return _apply(lambda whole: whole[value.index], self._variable(value.value))
            case "getitem":
                return _apply(value.fn, self._variable(value.value), self._variable(value.index))
            case "unary":
                return _apply(value.fn, self._variable(value.value))
            case "binop" | "inplace_binop":
                function = value.immutable_fn if value.op == "inplace_binop" else value.fn
                return _apply(function, self._variable(value.lhs), self._variable(value.rhs))
        raise NotConstantError

    def _attribute(self, expression: Any) -> Any:
        name = expression.attr
        try:
            owner = self._variable(expression.value)
        except NotConstantError:
            if name in ("size", "items_per_thread"):
                return self._typed(expression.value, PayloadType).count
            if name == "dtype":
                return self._typed(expression.value, self.numba.types.Array).dtype
            raise
        if not isinstance(owner, Group):
            return _apply(getattr, owner, name)
        if name not in _METHODS:
            with blame(flow.location(expression), "coop.ThreadGroup"):
                raise TypeError(f"a group has no {name!r}; its methods are {', '.join(_METHODS)}")
        return Method(getattr(ThreadGroup, name), owner)

    def _typed(self, variable: Any, kind: type) -> Any:
        found = self.type_of(variable.name)
        if found is None:
            raise NotTypedYetError
        if not isinstance(found, kind):
            raise NotConstantError
        return found

    def _call(self, call: Any) -> Any:
        callee = self._variable(call.func)
        if self._current and self.builds_description(callee):
            name = getattr(callee, "function", callee).__name__
            with blame(flow.location(call), f"coop.{name}"):
                return self._description(callee, call, self._current)
        if isinstance(callee, Method) and callee.function is ThreadGroup.count:
            if not callee.group.spans_blocks:
                return callee.group.size
        elif callee is len and call.args and self.peek(call.args[0]) is None:
            return self._typed(call.args[0], PayloadType).count
        elif _is_pure(self.numba.types, callee) and not call.kws and not call.vararg:
            return _apply(callee, *map(self._variable, call.args))
        raise NotConstantError

    def _description(self, callee: Any, call: Any, current: Compilation) -> Any:
        try:
            args = [self._variable(argument) for argument in call.args]
            kwargs = {name: self._variable(argument) for name, argument in call.kws}
        except NotConstantError:
            raise not_constant("each argument") from None
        if isinstance(callee, Method):
            return callee.group.group_by(*args, **kwargs)
        options = bind(callee, args, kwargs)
        if callee is not TempStorage:
            return Group(KINDS[callee], current.block)
        region = self._regions.setdefault(call, Region(**options))
        current.regions[region] = flow.location(call)
        return region


def not_constant(name: str) -> TypeError:
    """Return the error for an argument that must be known at compile time and is not."""
    return TypeError(
        f"{name} must be known at compile time. Use a literal, a global, an integer parameter of "
        "the kernel, or arithmetic on these"
    )


def _is_pure(types: Any, callee: Any) -> bool:
    is_integer_type = isinstance(callee, type) and issubclass(callee, np.integer)
    return is_integer_type or isinstance(callee, types.Integer) or any(callee is f for f in _PURE)


def _apply(function: Callable[..., Any], *operands: Any) -> Any:
    try:
        return function(*operands)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise NotConstantError from None  # Numba says what is wrong with it, if anything is.


def _same(first: Any, second: Any) -> bool:
    return first is second or (type(first) is type(second) and (first == second) is True)
