"""numba-cuda-mlir's copy of Numba's front end."""

from numba_cuda_mlir.decorators import mlir_jit
from numba_cuda_mlir.descriptor import MLIRDispatcher
from numba_cuda_mlir.numba_cuda.core.errors import NumbaError
from numba_cuda_mlir.numba_cuda.dispatcher import CUDADispatcher

from cuda.coop._planner.dialect import Dialect

NUMBA = Dialect("numba_cuda_mlir.numba_cuda", mlir_jit, NumbaError, MLIRDispatcher, CUDADispatcher)
