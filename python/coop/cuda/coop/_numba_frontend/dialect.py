"""One copy of Numba's front end. numba-cuda and numba-cuda-mlir each have their own."""

import functools
from collections.abc import Callable
from importlib import import_module
from typing import Any


class Dialect:
    """The modules under ``package``, and cuda.coop's types as subclasses of that copy's."""

    def __init__(
        self,
        package: str,
        device_function: Callable[[Any], Any],
        error: type[Exception],
        *dispatchers: type,
    ) -> None:
        def module(name: str) -> Any:
            return import_module(f"{package}.{name}")

        self.Dispatcher: Any = dispatchers
        """The class that the decorator returns, then any other that a kernel's lambda becomes."""
        self.Error = error
        """The base class of the compiler's complaints about a function."""
        self.device_function = functools.lru_cache(maxsize=256)(device_function)
        """Makes an operator of a plain function or of a dispatcher."""
        self.analysis = module("core.analysis")
        self.errors = module("core.errors")
        self.inline_closurecall = module("core.inline_closurecall")
        self.ir = module("core.ir")
        self.ir_utils = module("core.ir_utils")
        self.lock = module("core.compiler_lock").global_compiler_lock
        self.machinery = module("core.compiler_machinery")
        self.numpy_support = module("np.numpy_support")
        self.nvrtc = module("cudadrv.nvrtc")
        self.postproc = module("core.postproc")
        self.signature = module("typing").signature
        self.typeinfer = module("core.typeinfer")
        self.types = module("types")
        self.untyped_passes = module("core.untyped_passes")
        self._derived: dict[type, Any] = {}

    def is_uncompilable(self, value: Any) -> bool:
        """Whether a value is a lambda that has become a dispatcher of the wrong kind."""
        return isinstance(value, self.Dispatcher[1:])

    def is_foreign(self, value: Any) -> bool:
        """Whether a value is a function that was decorated for another copy of Numba."""
        is_decorated = hasattr(type(value), "_numba_type_") and hasattr(value, "py_func")
        return is_decorated and not isinstance(value._numba_type_, self.types.Type)

    def derive(self, mixin: Any) -> Any:
        """Return the one class that joins a mixin to the types that it names in ``bases``."""
        if mixin not in self._derived:
            bases = (getattr(self.types, name) for name in mixin.bases)
            members = {"numba": self, "__module__": mixin.__module__}
            self._derived[mixin] = type(mixin.__name__, (mixin, *bases), members)
        return self._derived[mixin]
