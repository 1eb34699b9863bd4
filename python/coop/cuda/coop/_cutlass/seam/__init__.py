"""All that relies on the internals of the CUTLASS DSL, but for the marks of ``signs``.

This module checks the version, and passes on the DSL's own MLIR. ``frames`` tells the DSL's code
from the user's, ``launch`` reads and changes a launch, ``views`` follows a tensor to where it came
from, and ``truth`` decides run-time conditions.
"""

from cuda.coop._numba_frontend.versions import require_version

SUPPORTED = ">=4.9.1,<4.10"
require_version("nvidia-cutlass-dsl", SUPPORTED)  # Another version may lack what is imported next.

import cutlass  # noqa: E402
from cutlass._mlir import ir  # noqa: E402
from cutlass._mlir.dialects import func, llvm, scf  # noqa: E402

__all__ = ["SUPPORTED", "cuda_version", "func", "ir", "llvm", "scf"]


def cuda_version() -> tuple[int, int]:
    """Return the version of the CUDA linker inside the libraries that the DSL loaded."""
    return cutlass.CUDA_VERSION.major, cutlass.CUDA_VERSION.minor
