"""What each kernel language cannot do. Its back end, the tests and the docs all read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


class Feature(Enum):
    """Something beyond the primitives themselves. The value is its row in the docs' table."""

    OPERATORS = "Python functions as operators"
    TUPLES = "Tuples and named tuples as items"
    RECORDS = "NumPy records as items"
    STRIDES = "Strided and reversed arrays"
    LARGE_SCRATCH = "More than 48 KiB of scratch memory"
    GRID_SYNC = "`this_grid().sync()`"


@dataclass(frozen=True)
class Language:
    """A kernel language, and the reason for each feature that it lacks."""

    name: str
    lacks: Mapping[Feature, str] = field(default_factory=dict)

    def require(self, feature: Feature) -> None:
        """Refuse a feature that this language lacks."""
        if feature in self.lacks:
            raise NotImplementedError(f"not supported in {self.name}: {self.lacks[feature]}")


NUMBA_CUDA = Language("numba-cuda")
NUMBA_MLIR = Language("numba-cuda-mlir")
CUTLASS = Language(
    "CUTLASS DSL", {Feature.RECORDS: "its tensors hold only numbers. Use a named tuple"}
)
LANGUAGES = (NUMBA_CUDA, NUMBA_MLIR, CUTLASS)
