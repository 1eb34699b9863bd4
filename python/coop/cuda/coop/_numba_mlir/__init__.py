"""The numba-cuda-mlir back end. ``_numba_frontend`` does the analysis, and lists the stages."""

import warnings
from types import ModuleType

# The first dispatcher imports this module of the language, and all that the seam needs with it.
COMPILER = "numba_cuda_mlir.mlir_compiler"
SUPPORTED = ">=0.6.1,<0.7"


def require_supported() -> None:
    """Raise ImportError unless the installed version is one that the seam fits."""
    from cuda.coop._numba_frontend.versions import require_version

    require_version("numba-cuda-mlir", SUPPORTED)


def attach(compiler: ModuleType) -> None:
    """Teach the freshly imported compiler about cuda.coop."""
    try:
        require_supported()
    except ImportError as error:
        # The language is optional, so the program may use cuda.coop with another one only.
        warnings.warn(str(error), stacklevel=1)
        return
    from cuda.coop._numba_mlir import seam

    seam.install()
