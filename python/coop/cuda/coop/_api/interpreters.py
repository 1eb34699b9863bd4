"""What the public names do when Python itself calls them: in a simulator, or while a DSL traces."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from cuda.coop._core import dtypes
from cuda.coop._core.errors import Location, blame, host_call
from cuda.coop._core.storage import Region
from cuda.coop._cutlass import current_kernel
from cuda.coop._numba.simulator import current_thread, unwrap
from cuda.coop._simulation import collective
from cuda.coop._simulation.items import ItemType, Payload
from cuda.coop._simulation.threads import Thread

_FRAMES_TO_THE_KERNEL = 3  # This generator, contextlib's __enter__, and the public function.


class Interpreter(Protocol):
    """Works on models, which the public groups, payloads and scratch memory each wrap."""

    @property
    def block(self) -> tuple[int, int, int]: ...

    def constant(self, name: str, value: Any) -> Any:
        """Return an argument that must be known at compile time as a Python value."""

    def payload(self, count: int, dtype: Any, alignment: int | None) -> Any:
        """Return the model of a new ThreadData."""

    def is_payload(self, value: Any) -> bool: ...

    def declare(self, region: Region) -> None:
        """Take note of a new TempStorage."""

    def run(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        """Make a call. Return nothing, a value, a payload's model, or a tuple of these."""


class _Simulator:
    def __init__(self, thread: Thread) -> None:
        self._thread = thread
        self.block = thread.block

    def constant(self, name: str, value: Any) -> Any:
        return value

    def payload(self, count: int, dtype: Any, alignment: int | None) -> Payload:
        holder = tuple if isinstance(dtype, tuple) else None
        return Payload(count, None if dtype is None else ItemType(dtypes.parse(dtype), holder))

    def is_payload(self, value: Any) -> bool:
        return isinstance(value, Payload)

    def declare(self, region: Region) -> None:
        """The model has no shared memory."""

    def run(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        unwrapped = {name: unwrap(value) for name, value in arguments.items()}
        return collective.run(self._thread, function, unwrapped)


@contextmanager
def interpreted_call(name: str) -> Iterator[Interpreter]:
    """Give what runs the caller's kernel, and blame any misuse on the caller's line."""
    caller = sys._getframe(_FRAMES_TO_THE_KERNEL)
    location = Location(caller.f_code.co_filename, caller.f_lineno)
    with blame(location, f"coop.{name}"):
        thread = current_thread()
        interpreter = _Simulator(thread) if thread else current_kernel()
        if interpreter is None:
            raise host_call(name, location)
        yield interpreter
