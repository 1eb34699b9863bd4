"""The decorator that makes a primitive of a signature and a docstring."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from cuda.coop._api.payloads import ThreadData
from cuda.coop._api.simulated import simulated_call
from cuda.coop._core.validation import bind
from cuda.coop._model import collective
from cuda.coop._model.items import Payload
from cuda.coop._numba.simulator import unwrap

P = ParamSpec("P")
R = TypeVar("R")


def primitive(declaration: Callable[P, R]) -> Callable[P, R]:
    """Give a declaration the body that a simulator runs. A compiler reads only the signature."""

    @functools.wraps(declaration)
    def call(*args: P.args, **kwargs: P.kwargs) -> Any:
        with simulated_call(declaration.__name__) as thread:
            arguments = {
                name: getattr(unwrap(value), "_model", unwrap(value))
                for name, value in bind(declaration, args, kwargs).items()
            }
            return _public(collective.run(thread, declaration, arguments))

    return call


def _public(result: Any) -> Any:
    if isinstance(result, Payload):
        payload = object.__new__(ThreadData)
        payload._model = result
        return payload
    return tuple(map(_public, result)) if type(result) is tuple else result
