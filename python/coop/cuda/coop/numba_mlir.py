"""cuda.coop for numba-cuda-mlir: all of the common API, which is all that this language needs.

Importing it checks that a supported version of the language is installed.
"""

from importlib.util import find_spec as _find_spec

from cuda import coop as _common
from cuda.coop import *  # noqa: F403
from cuda.coop._numba_mlir import require_supported as _require_supported

if _find_spec("numba_cuda_mlir") is None:
    raise ImportError(
        "cuda.coop.numba_mlir needs numba-cuda-mlir. Run: pip install 'cuda-coop[numba-mlir]'"
    )
_require_supported()

__all__ = list(_common.__all__)
