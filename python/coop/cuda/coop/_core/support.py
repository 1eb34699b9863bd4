"""What each kernel language cannot do. Its back end, the tests and the docs all read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


class Feature(Enum):
    """Something beyond the primitives themselves. The value is its row in the docs' table."""

    OPERATORS = "Python functions as operators"
    HALVES = "`float16` and `bfloat16` items"
    BOOLEANS = "`bool` items"
    COMPLEX = "`complex64` and `complex128` items"
    TUPLES = "Tuples and named tuples as items"
    RECORDS = "NumPy records as items"
    STRIDES = "Strided and reversed arrays"
    LARGE_SCRATCH = "More than 48 KiB of scratch memory"
    GRID_SYNC = "`this_grid().sync()`"
    SWIZZLES = "Tensors with swizzled or composed layouts as arrays"
    PTXAS_OPTIONS = "`cute.PtxasOptions`"
    PYIR = "The optional PyIR front end"
    GRAPH_NODES = "Grid barriers, or over 48 KiB of scratch, in `cutlass.experimental` graph nodes"


@dataclass(frozen=True)
class Language:
    """A kernel language, and the reason for each feature that it lacks."""

    name: str
    lacks: Mapping[Feature, str] = field(default_factory=dict)
    foreign: frozenset[Feature] = frozenset()
    """The features that are about another language's constructs."""

    def verdict(self, feature: Feature) -> str:
        """Return a feature's cell in the docs' table."""
        if feature in self.foreign:
            return "the language has no such construct"
        return f"no: {self.lacks[feature]}" if feature in self.lacks else "yes"

    def require(self, feature: Feature) -> None:
        """Refuse a feature that this language lacks."""
        if feature in self.lacks:
            raise NotImplementedError(f"not supported in {self.name}: {self.lacks[feature]}")


_OWN_TO_CUTLASS = {
    Feature.SWIZZLES: (
        "the items of a swizzled or composed layout are not at equal steps. Copy each thread's "
        "part with from_tensor or to_tensor"
    ),
    Feature.PTXAS_OPTIONS: (
        "it cannot pass options to ptxas while it links C++. Leave PtxasOptions out"
    ),
    Feature.PYIR: (
        "PyIR cannot carry payloads through loops and branches. Compile without FrontendNext and "
        "CUTE_DSL_ENABLE_PYIR"
    ),
    Feature.GRAPH_NODES: (
        "a kernel node of its graphs cannot be made cooperative, or be given more shared memory. "
        "Launch the kernel on a stream, and capture that"
    ),
}

NUMBA_CUDA = Language("numba-cuda", foreign=frozenset(_OWN_TO_CUTLASS))
NUMBA_MLIR = Language("numba-cuda-mlir", foreign=frozenset(_OWN_TO_CUTLASS))
CUTLASS = Language(
    "CUTLASS DSL",
    {
        Feature.COMPLEX: "it has no complex numbers. Use a tuple of two floats",
        Feature.RECORDS: "its tensors hold only numbers. Use a named tuple",
        **_OWN_TO_CUTLASS,
    },
)
LANGUAGES = (NUMBA_CUDA, NUMBA_MLIR, CUTLASS)
