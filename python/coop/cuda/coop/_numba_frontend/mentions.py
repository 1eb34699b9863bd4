"""Tells from its code object whether a function may reach cuda.coop."""

from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from cuda.coop._numba_frontend.dialect import Dialect


def is_public(value: Any) -> bool:
    """Whether a value is one of cuda.coop's functions or classes."""
    return isinstance(value, FunctionType | type) and str(value.__module__).startswith(
        "cuda.coop._api."
    )


def mentions_coop(numba: Dialect, function: Any, seen: set[int] | None = None) -> bool:
    """Whether a function names cuda.coop, or names a device function that does."""
    seen = set() if seen is None else seen
    if id(function) in seen or not isinstance(function, FunctionType):
        return False
    seen.add(id(function))
    return any(
        mentions_coop(numba, value.py_func, seen)
        if isinstance(value, numba.Dispatcher) or numba.is_foreign(value)
        else is_public(value)
        for value in _named_values(function)
    )


def _named_values(function: FunctionType) -> Iterator[Any]:
    names = set(_names(function.__code__))
    pending = [function.__globals__.get(name) for name in names]
    pending += function.__defaults__ or ()
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable is not assigned yet.
            pending.append(cell.cell_contents)
    modules = set()
    while pending:
        value = pending.pop()
        if not isinstance(value, ModuleType):
            yield value
        elif value not in modules:
            modules.add(value)
            pending += [vars(value).get(name) for name in names]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
