"""Keeps what the DSL drops of the type that a kernel states for its memory: unsigned, or boolean.

``alloc_smem(Uint32, ...)`` and its like emit an operation on integers without a sign, often ahead
of the kernel's first call of cuda.coop. So the builders of those operations are wrapped as soon as
the DSL is imported, and leave an attribute on the operation. It has no effect on the code.

Unlike ``seam``, this runs with any version of the DSL, and imports none of it.
"""

import functools
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

UNSIGNED = "cuda_coop_unsigned"
BOOLEAN = "cuda_coop_boolean"
SAME_TYPE = "cuda_coop_same_type"

# For each module of builders: a builder, a function that calls it, and that one's type parameter.
BUILDERS = {
    "cutlass._mlir.dialects.cute": [
        ("inttoptr", "make_ptr", "dtype"),
        ("recast_iter", "recast_ptr", "dtype"),
        ("memref_alloca", "make_rmem_tensor", "dtype"),
    ],
    "cutlass._mlir.dialects.cute_nvgpu": [
        ("arch_alloc_smem", "alloc_smem", "element_type"),
        ("arch_get_dyn_smem", "get_dyn_smem", "element_type"),
    ],
}


def attach(module: ModuleType) -> None:
    """Wrap the builders of a freshly imported module."""
    for name, function, parameter in BUILDERS[module.__name__]:
        if builder := getattr(module, name, None):
            setattr(module, name, _marking(builder, function, parameter))


def mark_for(kind: Any) -> str | None:
    """Return what tells one of the DSL's types from the signed integers that stand for it."""
    if not isinstance(kind, type):
        return None
    if kind.__name__ == "Boolean":
        return BOOLEAN
    return UNSIGNED if getattr(kind, "signed", None) is False else None


def _marking(builder: Callable[..., Any], function: str, parameter: str) -> Callable[..., Any]:
    @functools.wraps(builder)
    def build(*args: Any, **kwargs: Any) -> Any:
        view, caller = builder(*args, **kwargs), sys._getframe(1)
        if caller.f_code.co_name == function and parameter in caller.f_locals:
            kind = caller.f_locals[parameter]
            if mark := (SAME_TYPE if kind is None else mark_for(kind)):
                _mark(view, mark)
        return view

    return build


def _mark(view: Any, name: str) -> None:
    ir = sys.modules["cutlass._mlir.ir"]
    if isinstance(value := getattr(view, "value", None), ir.Value):
        value.owner.attributes[name] = ir.UnitAttr.get()
