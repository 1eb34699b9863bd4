"""Compiles a kernel for each block shape and each set of constant arguments that it meets."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from cuda.coop._core.storage import require_gpu
from cuda.coop._cpp.build import expecting
from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.dialect import Dialect

_MOST_VARIANTS = 256

Variant = tuple[Any, Any]
"""What the language would have compiled, and what the back end needs to launch that."""


class KernelFamily:
    """Stands in a dispatcher's overloads where Numba would keep one compiled kernel.

    Whatever else is asked of it, such as its PTX, is answered by the variant launched last.
    """

    numba: Dialect
    objectmode = False
    entry_point = None

    def __init__(self, function: Any, argument_types: Sequence[Any], options: Any) -> None:
        self.signature = self.numba.signature(self.numba.types.void, *argument_types)
        self._function = function
        self._options = options
        self._positions: tuple[int, ...] = ()
        self._variants: dict[Any, Variant] = {}
        self._latest: Any = None

    def __getattr__(self, name: str) -> Any:
        if vars(self).get("_latest") is None:
            raise AttributeError(
                f"{name}: a kernel that uses cuda.coop is compiled at its first launch, for that "
                "block shape. Launch it first, and give forall its tpb"
            )
        return getattr(self._latest, name)

    def launcher(self, args: Any, blockdim: Any) -> Any:
        """Return what launches the variant for these arguments, which is compiled if it is new."""
        variant = self._variants.get(self._key(args, blockdim)) or self._compile(args, blockdim)
        self._latest, launcher = variant
        return launcher

    def _capability(self) -> tuple[int, int]:
        raise NotImplementedError

    def _build(self, current: Compilation, args: Any) -> Variant:
        raise NotImplementedError

    def _key(self, args: Any, blockdim: Any) -> Any:
        positions = self._positions
        return blockdim, positions, *map(args.__getitem__, positions)

    def _compile(self, args: Any, blockdim: Any) -> Variant:
        with self.numba.lock:
            if variant := self._variants.get(self._key(args, blockdim)):
                return variant  # Another thread was first.
            current = self._begin(args, blockdim)
            outline = repr((self._function.__code__.co_code, self.signature, current.block))
            with expecting(outline, current.target, fastmath=current.fastmath):
                variant = self._build(current, args)
            self._positions = tuple(sorted({*self._positions, *current.specialised}))
            if len(self._variants) == _MOST_VARIANTS:
                del self._variants[next(iter(self._variants))]
            self._variants[self._key(args, blockdim)] = variant
            return variant

    def _begin(self, args: Any, blockdim: Any) -> Compilation:
        (x, y, z), (major, minor) = map(int, blockdim), self._capability()
        # Numba appends to the list of files that it is given.
        options = {**self._options, "link": list(self._options.get("link") or ())}
        current = Compilation(
            self.numba, self._function, options, (x, y, z), (major, minor), self._integers(args)
        )
        with current.blamed():
            _require_arguments(self._function, len(args))
            require_gpu(current.capability)
            _require_within_bounds(options.get("launch_bounds"), math.prod(current.block))
        return current

    def _integers(self, args: Any) -> dict[int, Any]:
        types = self.numba.types
        return {
            position: _constant(kind, value)
            for position, (kind, value) in enumerate(zip(self.signature.args, args, strict=True))
            if isinstance(kind, types.Integer | types.Boolean)
        }


def _constant(kind: Any, value: Any) -> Any:
    """Return a value that has the argument's type, and is a literal to Numba if it can be."""
    typed = np.asarray(value).astype(kind.name)[()]
    return typed.item() if kind.name in ("int64", "bool") else typed


def _require_arguments(function: Any, given: int) -> None:
    """numba-cuda-mlir would compile for a default, and then launch without passing it."""
    code = function.__code__
    if missing := code.co_varnames[given : code.co_argcount]:
        raise TypeError(
            f"it is launched without {', '.join(missing)}. Pass every argument: a launch does not "
            "use defaults"
        )


def _require_within_bounds(bounds: Any, threads: int) -> None:
    most = bounds[0] if isinstance(bounds, Sequence) and bounds else bounds
    if most and threads > most:
        raise ValueError(
            f"it is launched with {threads} threads per block, but its launch_bounds allow {most}. "
            "Launch a smaller block, or leave launch_bounds out to have it inferred"
        )
