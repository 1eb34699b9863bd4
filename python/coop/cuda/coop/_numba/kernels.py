"""Compiles and launches the variants of a kernel."""

from contextvars import ContextVar
from typing import Any

from numba.cuda import dispatcher

from cuda.coop._numba import linking, lowering  # noqa: F401 (lowering registers itself)
from cuda.coop._numba.dialect import NUMBA
from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.family import KernelFamily, Variant

_current: ContextVar[Compilation | None] = ContextVar("compilation", default=None)


class Family(KernelFamily):
    """The dispatcher launches it as it would launch one kernel."""

    numba = NUMBA
    launch_config_sensitive = False

    def launch(
        self, args: Any, griddim: Any, blockdim: Any, stream: Any = 0, sharedmem: int = 0
    ) -> None:
        self.launcher(args, blockdim)(args, griddim, blockdim, stream, sharedmem)

    def _capability(self) -> tuple[int, int]:
        major, minor = dispatcher.get_current_device().compute_capability
        return major, minor

    def _build(self, current: Compilation, args: Any) -> Variant:
        token = _current.set(current)
        try:
            kernel = dispatcher._Kernel(current.function, self.signature.args, **current.options)
        finally:
            _current.reset(token)
        return kernel, linking.finish(kernel, current)


def compilation_of(state: Any) -> Compilation | None:
    """Return the compilation if Numba's pipeline is working on the kernel itself."""
    current = _current.get()
    return current if current and current.function is state.func_id.func else None
