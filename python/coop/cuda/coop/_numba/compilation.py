"""What is known about the kernel that is being compiled, shared between the stages."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from numba.cuda.cudadrv import nvrtc

from cuda.coop._core.errors import Location
from cuda.coop._core.storage import Region
from cuda.coop._cpp.source import Step


@dataclass
class Compilation:
    """One kernel, for one launch."""

    function: Any
    block: tuple[int, int, int]
    capability: tuple[int, int]
    fastmath: bool
    integers: dict[int, Any]
    """The launch's integer and boolean arguments, by position."""
    specialised: set[int] = field(default_factory=set)
    """The positions of those that the code has come to depend on."""
    followers: dict[int, frozenset[int]] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    regions: dict[Region, Location] = field(default_factory=dict)

    @property
    def target(self) -> tuple[int, int]:
        """The compute capability to compile for, which is older if the GPU is newer than NVRTC."""
        major, minor = nvrtc.find_closest_arch(self.capability)
        return major, minor

    @property
    def location(self) -> Location:
        code = self.function.__code__
        return Location(code.co_filename, code.co_firstlineno)

    @property
    def subject(self) -> str:
        return f"kernel {self.function.__name__}"

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Compilation | None] = ContextVar("compilation", default=None)


def of(state: Any) -> Compilation | None:
    """Return the compilation if Numba's pipeline is working on the kernel itself."""
    current = _current.get()
    return current if current and current.function is state.func_id.func else None
