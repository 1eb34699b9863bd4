"""cuda.coop for the CUTLASS Python DSL: the common API, and copies to and from tensors."""

from cuda import coop as _common
from cuda.coop import *  # noqa: F403
from cuda.coop._api.tensors import from_tensor, to_tensor

try:
    import cutlass.cute as _cute  # noqa: F401
except ModuleNotFoundError as _error:
    raise ImportError(
        f"cuda.coop.cutlass needs the CUTLASS DSL ({_error}). Run: pip install 'cuda-coop[cutlass]'"
    ) from None

__all__ = ["from_tensor", "to_tensor"]
__all__ += _common.__all__
