"""The roles that a primitive's parameters play, each with the check that it implies."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from cuda.coop._core import dtypes, kinds
from cuda.coop._core.dtypes import DType
from cuda.coop._core.operands import Array, Items

Arguments = Mapping[str, Any]

_BUILTIN_OPERATORS: dict[Any, str] = {
    operator.add: "sum",
    operator.mul: "multiplies",
    operator.sub: "minus",
    operator.and_: "bit_and",
    operator.or_: "bit_or",
    operator.xor: "bit_xor",
    operator.lt: "less",
    operator.gt: "greater",
    operator.ne: "not_equal",
    min: "min",
    max: "max",
}
_ON_BOOLEANS = (
    "To count them, convert them to a 32-bit integer type first. For any, all and "
    "parity, use 'bit_or', 'bit_and' and 'bit_xor'"
)


class Role:
    """A parameter's meaning."""

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        """Refuse an argument that cannot play the role. Earlier arguments have passed."""


class Constant(Role):
    """A parameter whose value shapes the generated code."""


@dataclass(frozen=True)
class Choice(Constant):
    """One of a few names."""

    names: tuple[str, ...]

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        if not isinstance(value, str):
            raise TypeError(f"{name} must be a string, not {value!r}")
        if value not in self.names:
            raise ValueError(f"{name} must be one of {_quoted(self.names)}, not {value!r}")


class Flag(Constant):
    """True or False."""

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"{name} must be True or False, not {value!r}")


@dataclass(frozen=True)
class Integer(Constant):
    """An integer with a lower bound."""

    least: int

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        if isinstance(value, bool) or not isinstance(value, Integral):
            raise TypeError(f"{name} must be an integer, not {value!r}")
        if int(value) < self.least:
            raise ValueError(f"{name} must be at least {self.least}, not {value}")


@dataclass(frozen=True)
class Operator(Constant):
    """A name or a Python function that combines two items of the parameter ``over``."""

    over: str
    names: tuple[str, ...]
    predicate: bool = False

    def named(self, value: Any) -> Any:
        """Return the name of a Python built-in that CUB has too, else the value itself."""
        name = next((name for known, name in _BUILTIN_OPERATORS.items() if known is value), None)
        return name if name in self.names else value

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        if callable(value):
            return
        if not isinstance(value, str):
            raise TypeError(f"{name} must be a name or a device function, not {value!r}")
        Choice(self.names).check(name, value, arguments)
        dtype = arguments[self.over].dtype
        if dtypes.kind(dtype) not in kinds.OF_OPERATOR[value]:
            advice = _ON_BOOLEANS if dtype.kind == "b" else "Use a device function as the operator"
            raise TypeError(f"{value!r} is not defined for items of type {dtype}. {advice}")

    def working_type(self, value: Any, dtype: DType) -> DType:
        """Return the type in which items are combined. Rounding each step would ruin a long sum."""
        is_named = not callable(value) and not self.predicate
        return dtypes.FLOAT32 if is_named and dtype in dtypes.HALVES else dtype


@dataclass(frozen=True)
class Input(Role):
    """A ThreadData or a value in each thread, which is only read."""

    holds: str = kinds.ANY
    sized_as: str | None = None

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        if not isinstance(value, Items):
            raise TypeError(f"{name} must be a ThreadData or one value, not {value}")
        dtypes.require_item(name, value.dtype)
        if dtypes.kind(value.dtype) not in self.holds:
            wanted = "integers" if self.holds == kinds.INTEGERS else "real numbers or booleans"
            raise TypeError(f"{name} must hold {wanted}, not {value.dtype}")
        if self.sized_as:
            require_count(name, value, arguments[self.sized_as].count)


@dataclass(frozen=True)
class Output(Role):
    """A ThreadData that is written. Without a dtype it takes that of ``like``."""

    like: str | DType
    count: int | None = None
    converts: bool = False

    def dtype(self, arguments: Arguments) -> DType:
        """Return the type of what is written."""
        dtype: DType = arguments[self.like].dtype if isinstance(self.like, str) else self.like
        return dtype

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        if not isinstance(value, Items) or value.scalar:
            raise TypeError(f"{name} must be a ThreadData, not {value}")
        dtypes.require_item(name, value.dtype)
        require_assignable(name, value.dtype, self.dtype(arguments), converts=self.converts)
        if self.count:
            require_count(name, value, self.count)


@dataclass(frozen=True)
class Memory(Role):
    """A one-dimensional array."""

    written: bool = False

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        if not isinstance(value, Array):
            raise TypeError(f"{name} must be an array, not {value}")
        dtypes.require_item(name, value.dtype)
        if value.ndim != 1:
            raise ValueError(
                f"{name} must have one dimension, not {value.ndim}. Pass a row, as in {name}[i]"
            )
        if self.written and not value.writable:
            raise TypeError(f"{name} is read-only")


class Index(Role):
    """An integer that may be computed while the kernel runs."""

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        if not (isinstance(value, Items) and value.scalar and value.dtype.kind in "iu"):
            raise TypeError(f"{name} must be an integer, not {value}")


@dataclass(frozen=True)
class Value(Role):
    """One item, converted to the type of the parameter ``like``."""

    like: str

    def check(self, name: str, value: Any, arguments: Arguments) -> None:
        dtype = arguments[self.like].dtype
        if not (isinstance(value, Items) and value.scalar and _converts(value, dtype)):
            raise TypeError(f"{name} must be one value that converts to {dtype}, not {value}")
        if value.value is not None and not _holds(dtype, value.value):
            raise ValueError(f"{name} is {value.value}, which {dtype} cannot hold")


def _converts(value: Items, dtype: DType) -> bool:
    # So a kernel that passes a literal 0 serves every type of number.
    return dtypes.convertible(value.dtype, dtype) or (dtype.kind == "b" and value.value is not None)


def _holds(dtype: DType, value: int) -> bool:
    if dtype.kind == "b":
        return value in (0, 1)
    if dtype.kind in "iu":
        return np.iinfo(dtype).min <= value <= np.iinfo(dtype).max
    return dtype != np.float16 or abs(value) <= float(np.finfo(np.float16).max)


def require_count(name: str, items: Items, count: int) -> None:
    """Refuse a payload of another size."""
    if items.count != count:
        raise ValueError(f"{name} must have {count} items per thread, not {items.count}")


def require_assignable(name: str, target: DType, source: DType, *, converts: bool) -> None:
    """Refuse to write items to a place of another type, unless both are numbers that convert."""
    numbers = target.names is None and source.names is None
    if not (dtypes.same_layout(target, source) or (converts and numbers)):
        raise TypeError(f"{name} holds {target}, but receives {source}")
    if source.kind == "c" and target.kind != "c":
        raise TypeError(
            f"{name} holds {target}, and would lose the imaginary parts of the {source} that it "
            "receives. Take each item's .real, or its abs()"
        )


def _quoted(names: tuple[str, ...]) -> str:
    return ", ".join(map(repr, names))
