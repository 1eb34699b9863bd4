"""Completes a lowered kernel: its C++ unit, its register cap and its dynamic shared memory."""

import math
import re
from typing import Any

from numba_cuda_mlir._mlir import ir
from numba_cuda_mlir.lowering_utilities import get_type_storage_layout
from numba_cuda_mlir.mlir.util import find_ops
from numba_cuda_mlir.numba_cuda.cudadrv import libs, nvvm
from numba_cuda_mlir.numba_cuda.cudadrv.linkable_code import LTOIR

from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.nvvm import linkable

_DECLARATION = re.compile(r"^declare void @cuda_coop_call_\d+\(.*\)", re.M)
_CALL = re.compile(r"^ +call void @cuda_coop_call_\d+\(.*\)", re.M)
_OPERATOR = re.compile(r"^define void @cuda_coop_operator_\d+\(.*?\)", re.M)
_KERNEL = re.compile(r'(!"kernel", i32 1)')


def finish(lower: Any, current: Compilation) -> None:
    """Add to the kernel's module and to its link what the calls in it need."""
    if ltoir := current.build_unit(_shared_arrays(lower.mlir_module)):
        lower.link_external_item(LTOIR(ltoir, "cuda_coop.ltoir"))
    if cap := current.options.get("max_registers"):
        # The language gives the cap only to the linker. Here it also shows in the PTX.
        value = ir.IntegerAttr.get(ir.IntegerType.get_signless(32), cap)
        lower.mlir_funcOp.attributes["nvvm.maxnreg"] = value
    if current.dynamic_bytes:
        for op in find_ops(lower.mlir_module, lambda op: op.name == "llvm.inline_asm"):
            code = current.without_scratch(op.attributes["asm_string"].value)
            op.attributes["asm_string"] = ir.StringAttr.get(code)
    if current.syncs_grid:
        lower.metadata["use_cooperative"] = True
        lower.link_external_item(libs.get_cudalib("cudadevrt", static=True))


def _shared_arrays(module: Any) -> list[tuple[int, int]]:
    arrays = []
    for op in find_ops(module, lambda op: op.name == "memref.global"):
        kind = op.attributes["type"].value
        if kind.memory_space is not None:
            size, alignment = get_type_storage_layout(kind.element_type)
            stated = op.attributes["alignment"].value if "alignment" in op.attributes else 1
            arrays.append((size * math.prod(kind.shape), max(alignment, stated)))
    return arrays


def restore_attributes(module: str, current: Compilation) -> str:
    """Put back what the translation to LLVM 7, for GPUs before Blackwell, leaves out."""
    module = _DECLARATION.sub(r"\g<0> convergent", module)
    module = _CALL.sub(r"\g<0> alwaysinline", module)
    module = _OPERATOR.sub(r"\g<0> alwaysinline", module)
    module = module.replace("emissionKind: ,", "emissionKind: DebugDirectivesOnly,")
    if cap := current.options.get("max_registers"):
        module = _KERNEL.sub(rf'\1, !"maxnreg", i32 {cap}', module)
    return linkable(module)


def compile_nvvm(module: str, options: Any, *, lto: bool) -> Any:
    """Return the LTO-IR or the PTX of a module, as that translation would have."""
    arch = options["chip"].removeprefix("sm_")
    flags = {"arch": f"compute_{arch}", "opt": 3 if options["opt_level"] else 0}
    unit = nvvm.CompilationUnit({**flags, "gen-lto": None} if lto else flags)
    unit.add_module(module.encode())
    unit.lazy_add_module(nvvm.LibDevice().get())
    return unit.compile()
