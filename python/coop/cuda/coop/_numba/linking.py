"""Completes a lowered kernel: its C++ unit, launch bounds and dynamic shared memory."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from llvmlite import binding, ir
from numba.cuda.cudadrv import driver, nvvm
from numba.cuda.cudadrv.linkable_code import LTOIR

from cuda.coop._core.errors import blame
from cuda.coop._core.storage import STATIC_LIMIT, require_shared_memory
from cuda.coop._cpp.build import build
from cuda.coop._cpp.source import DYNAMIC_BYTES, SCRATCH_BYTES, Unit
from cuda.coop._numba.compilation import Compilation

_READ_DYNAMIC_SIZE = "mov.u32 $0, %dynamic_smem_size;"
_DEBUG_FLAG = re.compile(r'i32 2(, !"Debug Info Version")')


def finish(kernel: Any, current: Compilation, options: Any) -> Callable[..., None]:
    """Link and load the kernel, and return the function that launches it."""
    library = kernel.library
    launcher = _Launcher(kernel, current, _static_shared_bytes(library))
    if current.steps:
        sizes = _add_unit(library, current, launcher.own_bytes)
        launcher.scratch_bytes, launcher.dynamic_bytes = sizes
    launcher.require_room(0)
    if options.get("launch_bounds") is None:
        _bound(library.get_function(kernel.entry_name), current, options.get("max_registers"))
    library._llvm_strs = [
        _adjusted(str(module), launcher.dynamic_bytes) for module in library.modules
    ]
    library._ptx_cache.clear()
    if any(_syncs_grid(step.valid) for step in current.steps):
        kernel.cooperative = library.use_cooperative = library.needs_cudadevrt = True
    kernel.bind()
    return launcher.launch


def _add_unit(library: Any, current: Compilation, own_bytes: int) -> tuple[int, int]:
    """Compile the C++ unit. Return the size of its scratch, and the dynamic memory for that."""
    unit = Unit(current.steps, STATIC_LIMIT - own_bytes)
    compiled = build(unit.source(), current.target, fastmath=current.fastmath)
    for region in unit.regions:
        with blame(current.regions[region], "coop.TempStorage"):
            region.require_room(compiled.answers[unit.size_of(region)])
    library.add_linking_file(LTOIR(compiled.ltoir, "cuda_coop.ltoir"))
    return compiled.answers[SCRATCH_BYTES], compiled.answers[DYNAMIC_BYTES]


def _bound(function: Any, current: Compilation, max_registers: int | None) -> None:
    if not max_registers:
        nvvm.set_launch_bounds(function, math.prod(current.block))
        return
    # Numba gives the cap only to the linker. Here it also shows in the PTX, as bounds would.
    cap = [function, "maxnreg", ir.IntType(32)(max_registers)]
    function.module.add_named_metadata("nvvm.annotations", cap)


def _syncs_grid(valid: Any) -> bool:
    return bool(valid.primitive.template == "sync" and valid.call.group.kind == "grid")


def _static_shared_bytes(library: Any) -> int:
    """Return an upper bound on the kernel's own shared arrays, with their padding."""
    target = binding.create_target_data(nvvm.NVVM().data_layout)
    arrays = [
        value
        for module in set(library.modules)
        for value in module.global_values
        if isinstance(value, ir.GlobalVariable) and value.addrspace == nvvm.ADDRSPACE_SHARED
    ]
    alignment = max([16, *(array.align or 1 for array in arrays)])
    sizes = (array.value_type.get_abi_size(target) for array in arrays)
    return sum(-(-size // alignment) * alignment for size in sizes)


def _adjusted(module: str, dynamic_bytes: int) -> str:
    # With line information, the linker refuses this flag unless it merges as NVRTC's does.
    module = _DEBUG_FLAG.sub(r"i32 1\1", module)
    if not dynamic_bytes:
        return module
    # The kernel's own dynamic array must end where the scratch memory begins.
    shortened = f"{_READ_DYNAMIC_SIZE} sub.u32 $0, $0, {dynamic_bytes};"
    return module.replace(_READ_DYNAMIC_SIZE, shortened)


@dataclass
class _Launcher:
    """Launches a kernel, with what its scratch memory needs of dynamic shared memory."""

    kernel: Any
    current: Compilation
    own_bytes: int
    scratch_bytes: int = 0
    dynamic_bytes: int = 0
    _granted: dict[Any, int] = field(default_factory=dict)

    def require_room(self, sharedmem: int) -> None:
        scratch = max(self.scratch_bytes, self.dynamic_bytes)
        with blame(self.current.location, self.current.subject):
            require_shared_memory(self.current.capability, scratch, self.own_bytes + sharedmem)

    def launch(self, args: Any, griddim: Any, blockdim: Any, stream: Any, sharedmem: int) -> None:
        if total := sharedmem + self.dynamic_bytes:
            function = self.kernel.library.get_cufunc()
            if total > self._granted.get(function, 0):
                self.require_room(sharedmem)
                _allow_dynamic_bytes(function, total)
                self._granted[function] = total
        self.kernel.launch(args, griddim, blockdim, stream, total)


def _allow_dynamic_bytes(function: Any, size: int) -> None:
    """Opt in to more than 48 KB, which static scratch can make even a small request exceed."""
    attributes = driver.binding.CUfunction_attribute
    attribute = attributes.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    driver.driver.cuKernelSetAttribute(attribute, size, function.handle, function.device.id)
