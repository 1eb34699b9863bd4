"""Compiles a kernel for each block shape and each set of constant arguments that it meets."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba.cuda import dispatcher, types
from numba.cuda.core.compiler_lock import global_compiler_lock
from numba.cuda.typing import signature

from cuda.coop._core.errors import blame
from cuda.coop._core.storage import require_gpu
from cuda.coop._cpp.build import expecting
from cuda.coop._numba import linking
from cuda.coop._numba.compilation import Compilation

_MOST_VARIANTS = 256


class KernelFamily:
    """Stands in a dispatcher's overloads where Numba would keep one compiled kernel.

    Whatever else is asked of it, such as its PTX, is answered by the variant launched last.
    """

    objectmode = False
    entry_point = None
    launch_config_sensitive = False

    def __init__(self, function: Any, argument_types: Sequence[Any], options: Any) -> None:
        self.signature = signature(types.void, *argument_types)
        self._function = function
        self._options = options
        self._positions: tuple[int, ...] = ()
        self._variants: dict[Any, tuple[Any, Callable[..., None]]] = {}
        self._latest: Any = None

    def __getattr__(self, name: str) -> Any:
        if vars(self).get("_latest") is None:
            raise AttributeError(
                f"{name}: a kernel that uses cuda.coop is compiled at its first launch, for that "
                "block shape. Launch it first, and give forall its tpb"
            )
        return getattr(self._latest, name)

    def launch(
        self, args: Any, griddim: Any, blockdim: Any, stream: Any = 0, sharedmem: int = 0
    ) -> None:
        variant = self._variants.get(self._key(args, blockdim)) or self._compile(args, blockdim)
        self._latest, launch = variant
        launch(args, griddim, blockdim, stream, sharedmem)

    def _key(self, args: Any, blockdim: Any) -> Any:
        positions = self._positions
        return blockdim, positions, *map(args.__getitem__, positions)

    def _compile(self, args: Any, blockdim: Any) -> tuple[Any, Callable[..., None]]:
        with global_compiler_lock:
            if variant := self._variants.get(self._key(args, blockdim)):
                return variant  # Another thread was first.
            major, minor = dispatcher.get_current_device().compute_capability
            x, y, z = map(int, blockdim)
            fastmath = bool(self._options.get("fastmath"))
            current = Compilation(
                self._function, (x, y, z), (major, minor), fastmath, self._integers(args)
            )
            variant = self._build(current)
            self._positions = tuple(sorted({*self._positions, *current.specialised}))
            if len(self._variants) == _MOST_VARIANTS:
                del self._variants[next(iter(self._variants))]
            self._variants[self._key(args, blockdim)] = variant
            return variant

    def _build(self, current: Compilation) -> tuple[Any, Callable[..., None]]:
        with blame(current.location, current.subject):
            require_gpu(current.capability)
            _require_within_bounds(self._options.get("launch_bounds"), math.prod(current.block))
        # Numba appends to the list of files that it is given.
        options = {**self._options, "link": list(self._options.get("link") or ())}
        outline = repr((self._function.__code__.co_code, self.signature, current.block))
        with current.active(), expecting(outline, current.target, fastmath=current.fastmath):
            kernel = dispatcher._Kernel(self._function, self.signature.args, **options)
            return kernel, linking.finish(kernel, current, options)

    def _integers(self, args: Any) -> dict[int, Any]:
        return {
            position: _constant(kind, value)
            for position, (kind, value) in enumerate(zip(self.signature.args, args, strict=True))
            if isinstance(kind, types.Integer | types.Boolean)
        }


def _constant(kind: Any, value: Any) -> Any:
    """Return a value that has the argument's type, and is a literal to Numba if it can be."""
    typed = np.asarray(value).astype(kind.name)[()]
    return typed.item() if kind in (types.int64, types.boolean) else typed


def _require_within_bounds(bounds: Any, threads: int) -> None:
    most = bounds[0] if isinstance(bounds, Sequence) and bounds else bounds
    if most and threads > most:
        raise ValueError(
            f"it is launched with {threads} threads per block, but its launch_bounds allow {most}. "
            "Launch a smaller block, or leave launch_bounds out to have it inferred"
        )
