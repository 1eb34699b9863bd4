"""numba-cuda-mlir's copy of Numba's front end."""

from typing import Any

from numba_cuda_mlir.decorators import mlir_jit
from numba_cuda_mlir.descriptor import MLIRDispatcher
from numba_cuda_mlir.numba_cuda.core.errors import NumbaError
from numba_cuda_mlir.numba_cuda.dispatcher import CUDADispatcher

from cuda.coop._numba_frontend.dialect import Dialect

REPAIRED = "cuda_coop_repaired"
"""The option of a dispatcher whose code gets cuda.coop's lowering."""


def _device_function(function: Any) -> Any:
    """Return a copy of a function that is compiled as the kernel is, with the ``repairs``."""
    if not isinstance(function, MLIRDispatcher):
        function = mlir_jit(getattr(function, "py_func", function), device=True)
    if not function._can_compile:
        return function  # It has an explicit signature.
    options = {**function.targetoptions, "device": True, REPAIRED: True}
    return MLIRDispatcher(function.py_func, options)


NUMBA = Dialect(
    "numba_cuda_mlir.numba_cuda", _device_function, NumbaError, MLIRDispatcher, CUDADispatcher
)
