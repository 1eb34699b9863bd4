"""The decorator that makes a primitive of a signature and a docstring."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from cuda.coop._api.interpreters import Interpreter, interpreted_call
from cuda.coop._api.payloads import ThreadData
from cuda.coop._api.wrapping import model_of, wrap
from cuda.coop._core.validation import bind

P = ParamSpec("P")
R = TypeVar("R")


def primitive(declaration: Callable[P, R]) -> Callable[P, R]:
    """Give a declaration the body that an interpreter runs. A compiler reads only the signature."""

    @functools.wraps(declaration)
    def call(*args: P.args, **kwargs: P.kwargs) -> Any:
        with interpreted_call(declaration.__name__) as interpreter:
            given = bind(declaration, args, kwargs)
            arguments = {name: model_of(value) for name, value in given.items()}
            return _public(interpreter, interpreter.run(declaration, arguments))

    return call


def _public(interpreter: Interpreter, result: Any) -> Any:
    if type(result) is tuple:
        return tuple(_public(interpreter, member) for member in result)
    return wrap(ThreadData, result) if interpreter.is_payload(result) else result
