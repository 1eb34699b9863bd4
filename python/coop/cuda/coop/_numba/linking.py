"""Completes a lowered kernel: its C++ unit, launch bounds and dynamic shared memory."""

import math
import re
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba.cuda.cudadrv import driver, nvvm
from numba.cuda.cudadrv.linkable_code import LTOIR

from cuda.coop._core.errors import blame
from cuda.coop._core.storage import STATIC_LIMIT, require_shared_memory
from cuda.coop._cpp.build import build
from cuda.coop._cpp.source import DYNAMIC_BYTES, Unit
from cuda.coop._numba.compilation import Compilation

_READ_DYNAMIC_SIZE = "mov.u32 $0, %dynamic_smem_size;"
_DEBUG_FLAG = re.compile(r'i32 2(, !"Debug Info Version")')


def finish(kernel: Any, current: Compilation, options: Any) -> Callable[..., None]:
    """Link and load the kernel, and return the function that launches it."""
    library = kernel.library
    own_bytes = _static_shared_bytes(library)
    dynamic_bytes = _add_unit(library, current, own_bytes) if current.steps else 0
    with blame(current.location, current.subject):
        require_shared_memory(current.capability, dynamic_bytes, own_bytes)
    if options.get("launch_bounds") is None and options.get("max_registers") is None:
        nvvm.set_launch_bounds(library.get_function(kernel.entry_name), math.prod(current.block))
    library._llvm_strs = [_adjusted(str(module), dynamic_bytes) for module in library.modules]
    library._ptx_cache.clear()
    if any(_syncs_grid(step.valid) for step in current.steps):
        kernel.cooperative = library.use_cooperative = library.needs_cudadevrt = True
    kernel.bind()
    launch: Callable[..., None] = kernel.launch
    return _DynamicLaunch(kernel, current, dynamic_bytes, own_bytes) if dynamic_bytes else launch


def _add_unit(library: Any, current: Compilation, own_bytes: int) -> int:
    """Compile the C++ unit, and return the dynamic shared memory that it needs."""
    unit = Unit(current.steps, STATIC_LIMIT - own_bytes)
    compiled = build(unit.source(), current.target, fastmath=current.fastmath)
    for region in unit.regions:
        with blame(current.regions[region], "coop.TempStorage"):
            region.require_room(compiled.answers[unit.size_of(region)])
    library.add_linking_file(LTOIR(compiled.ltoir, "cuda_coop.ltoir"))
    return compiled.answers[DYNAMIC_BYTES]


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


class _DynamicLaunch:
    """Launches a kernel with its scratch memory added to the dynamic shared memory."""

    def __init__(self, kernel: Any, current: Compilation, scratch: int, own: int) -> None:
        self._kernel = kernel
        self._current = current
        self._scratch = scratch
        self._own = own
        self._granted: dict[Any, int] = {}

    def __call__(self, args: Any, griddim: Any, blockdim: Any, stream: Any, sharedmem: int) -> None:
        total = sharedmem + self._scratch
        function = self._kernel.library.get_cufunc()
        if total > self._granted.get(function, 0):
            with blame(self._current.location, self._current.subject):
                require_shared_memory(
                    self._current.capability, self._scratch, self._own + sharedmem
                )
            attribute = (
                driver.binding.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            )
            driver.driver.cuKernelSetAttribute(
                attribute, total, function.handle, function.device.id
            )
            self._granted[function] = total
        self._kernel.launch(args, griddim, blockdim, stream, total)
