"""Errors that name the line of the kernel that caused them."""

import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Location(NamedTuple):
    """A line of a kernel or of a device function."""

    path: str
    line: int


@contextmanager
def blame(location: Location, subject: str) -> Iterator[None]:
    """Put the place and the subject in front of a misuse that the block reports."""
    try:
        yield
    except (TypeError, ValueError, NotImplementedError) as error:
        if hasattr(error, "location"):
            raise
        source = linecache.getline(*location).strip()
        message = f"{location.path}:{location.line}: {subject}: {error}\n    {source}"
        located = type(error)(message.rstrip())
        vars(located)["location"] = location
        raise located from None


def host_call(name: str, location: Location) -> RuntimeError:
    """Return the error for a call that no kernel made."""
    return RuntimeError(
        f"{location.path}:{location.line}: coop.{name}: called from host code. Call it inside a "
        "function that is decorated with @cuda.jit or @cute.kernel, and launch that"
    )


def no_dtype() -> TypeError:
    """Return the error for a payload whose item type nothing decides."""
    return TypeError(
        "cannot infer the dtype of a ThreadData that nothing writes to. Fill it with coop.load, "
        "assign typed values such as np.int32(0), or pass dtype="
    )
