"""Completes a lowered kernel: its C++ unit, launch bounds and dynamic shared memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from llvmlite import binding, ir
from numba.cuda.cudadrv import driver, nvvm
from numba.cuda.cudadrv.linkable_code import LTOIR

from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.nvvm import linkable


def finish(kernel: Any, current: Compilation) -> Callable[..., None]:
    """Link and load the kernel, and return the function that launches it."""
    library = kernel.library
    if ltoir := current.build_unit(_shared_arrays(library)):
        library.add_linking_file(LTOIR(ltoir, "cuda_coop.ltoir"))
    _bound(library.get_function(kernel.entry_name), current)
    library._llvm_strs = [
        current.without_scratch(linkable(str(module))) for module in library.modules
    ]
    library._ptx_cache.clear()
    if current.syncs_grid:
        kernel.cooperative = library.use_cooperative = library.needs_cudadevrt = True
    kernel.bind()
    return _Launcher(kernel, current).launch


def _bound(function: Any, current: Compilation) -> None:
    if current.inferred_bounds:
        nvvm.set_launch_bounds(function, current.inferred_bounds)
    elif current.options.get("launch_bounds") is None:
        # Numba gives the cap only to the linker. Here it also shows in the PTX, as bounds would.
        cap = [function, "maxnreg", ir.IntType(32)(current.options["max_registers"])]
        function.module.add_named_metadata("nvvm.annotations", cap)


def _shared_arrays(library: Any) -> list[tuple[int, int]]:
    target = binding.create_target_data(nvvm.NVVM().data_layout)
    return [
        (value.value_type.get_abi_size(target), value.align or 1)
        for module in set(library.modules)
        for value in module.global_values
        if isinstance(value, ir.GlobalVariable) and value.addrspace == nvvm.ADDRSPACE_SHARED
    ]


@dataclass
class _Launcher:
    """Launches a kernel, with what its scratch memory needs of dynamic shared memory."""

    kernel: Any
    current: Compilation
    _granted: dict[Any, int] = field(default_factory=dict)

    def launch(self, args: Any, griddim: Any, blockdim: Any, stream: Any, sharedmem: int) -> None:
        if total := sharedmem + self.current.dynamic_bytes:
            function = self.kernel.library.get_cufunc()
            if total > self._granted.get(function, 0):
                self.current.require_room(sharedmem)
                _allow_dynamic_bytes(function, total)
                self._granted[function] = total
        self.kernel.launch(args, griddim, blockdim, stream, total)


def _allow_dynamic_bytes(function: Any, size: int) -> None:
    """Opt in to more than 48 KB, which static scratch can make even a small request exceed."""
    attributes = driver.binding.CUfunction_attribute
    attribute = attributes.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    driver.driver.cuKernelSetAttribute(attribute, size, function.handle, function.device.id)
