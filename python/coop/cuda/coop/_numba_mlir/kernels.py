"""Compiles and launches the variants of a kernel. Each is a dispatcher of its own."""

from typing import Any

from numba_cuda_mlir import descriptor, tools

from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.family import KernelFamily, Variant
from cuda.coop._numba_mlir.dialect import NUMBA, REPAIRED

_OPTION = "cuda_coop_compilation"


def compilation_of(options: Any) -> Compilation | None:
    """Return the compilation if these are the options of a variant."""
    current: Compilation | None = options.get(_OPTION)
    return current


class Family(KernelFamily):
    """A variant's launcher is its dispatcher."""

    numba = NUMBA

    def _capability(self) -> tuple[int, int]:
        major, minor = tools.resolve_gpu_target(self._options)["cc"]
        return major, minor

    def _build(self, current: Compilation, args: Any) -> Variant:
        options = {
            **current.options,
            _OPTION: current,
            REPAIRED: True,
            "launch_bounds": current.inferred_bounds or current.options.get("launch_bounds"),
            "extensions": None,  # The kernel's own dispatcher has applied them.
            "_lto_explicit": bool(current.options.get("lto")),  # CUB comes only as LTO-IR.
        }
        variant = descriptor.MLIRDispatcher(current.function, options)
        # As on a first launch, which heeds annotations and requests for literals.
        compile_only = descriptor._ArgMarshaller(lambda *flat: variant._compile(flat))
        compile_only._launch(self.signature.args, args)
        current.specialised |= variant._literal_arg_positions
        (compiled,) = variant.overloads.values()
        return compiled, variant


def family_of(dispatcher: Any, argument_types: tuple[Any, ...]) -> Any:
    """Return the dispatcher's overload for a signature, which is added if it is new."""
    family = Family(dispatcher.py_func, argument_types, dispatcher.targetoptions)
    return dispatcher.overloads.setdefault(argument_types, family)


class Launch:
    """Takes over one launch configuration once the arguments are typed and on the device."""

    def __init__(
        self, dispatcher: Any, grid: Any, block: Any, stream: Any, sharedmem: Any, cluster: Any
    ) -> None:
        self._dispatcher = dispatcher
        self._grid, self._block, self._stream, self._cluster = grid, block, stream, cluster
        self._sharedmem = int(sharedmem or 0)
        self._latest: tuple[Any, ...] = (None,) * 5

    def __call__(self, given: Any, flat: Any, values: Any = None) -> Any:
        # Types are slow to hash, but quick to compare with the last launch's.
        known, family, configured, launch, types = self._latest
        is_new = given != known
        if is_new:
            family = self._family(tuple(given))
        variant = family.launcher(flat if values is None else values, self._block)
        if is_new or variant is not configured:
            launch, types = self._configure(variant, given)
            self._latest = given, family, variant, launch, types
        return launch(types, flat, values)

    def _family(self, given: tuple[Any, ...]) -> Any:
        dispatcher = self._dispatcher
        if dispatcher._can_compile:
            return family_of(dispatcher, given)
        best, _ = dispatcher._resolve_overload(given)
        if not best:
            raise TypeError(f"No matching definition for argument type(s) {given}")
        if len(best) > 1:
            dispatcher._raise_ambiguous(given, best)
        return dispatcher.overloads[best[0]]

    def _configure(self, variant: Any, given: Any) -> tuple[Any, Any]:
        current, (types,) = variant.targetoptions[_OPTION], variant.overloads
        current.require_room(self._sharedmem)
        with current.blamed():
            _require_layouts(types, given)
        shared = self._sharedmem + current.dynamic_bytes
        marshaller = variant.configure(self._grid, self._block, self._stream, shared, self._cluster)
        return marshaller._launch, types


def _require_layouts(declared: Any, given: Any) -> None:
    """The language lets any array pass for a contiguous one, but CUB relies on the layout."""
    for wanted, found in zip(declared, given, strict=False):
        if all(isinstance(kind, NUMBA.types.BaseTuple) for kind in (wanted, found)):
            _require_layouts(wanted, found)
        elif isinstance(wanted, NUMBA.types.Array) and wanted.layout not in ("A", found.layout):
            raise TypeError(
                f"its signature asks for {wanted}, but it is given {found}. Pass a contiguous "
                "array, or declare any layout, as in int32[:]"
            )
