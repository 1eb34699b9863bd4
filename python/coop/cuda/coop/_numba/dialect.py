"""numba-cuda's copy of Numba's front end."""

from numba import cuda
from numba.core.errors import NumbaError
from numba.cuda.dispatcher import CUDADispatcher

from cuda.coop._planner.dialect import Dialect

NUMBA = Dialect("numba.cuda", cuda.jit, NumbaError, CUDADispatcher)
