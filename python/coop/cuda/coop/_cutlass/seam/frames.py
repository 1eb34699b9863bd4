"""Reads the call stack of a trace."""

import re
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from cuda.coop._core.errors import Location

_TRACER = "cutlass.base_dsl.dsl"
_NOT_THE_USER = re.compile(r"(cuda\.coop|cutlass|contextlib)(\.|$)")


def _frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def locals_of(function: str) -> dict[str, Any] | None:
    """Return the variables of the innermost running call of a function of the DSL's tracer."""
    for frame in _frames():
        if frame.f_code.co_name == function and frame.f_globals.get("__name__") == _TRACER:
            return dict(frame.f_locals)
    return None


def is_users(frame: FrameType) -> bool:
    """Whether a frame runs neither the DSL's code nor ours."""
    return not _NOT_THE_USER.match(frame.f_globals.get("__name__", ""))


def caller() -> Location:
    """Return the line of the user's code that is being traced."""
    frame = next(filter(is_users, _frames()))
    return Location(frame.f_code.co_filename, frame.f_lineno)
