"""numba-cuda's copy of Numba's front end."""

from typing import Any

from numba import cuda
from numba.core.errors import NumbaError
from numba.cuda.dispatcher import CUDADispatcher

from cuda.coop._numba_frontend.dialect import Dialect


def _device_function(function: Any) -> Any:
    return function if isinstance(function, CUDADispatcher) else cuda.jit(function, device=True)


NUMBA = Dialect("numba.cuda", _device_function, NumbaError, CUDADispatcher)
