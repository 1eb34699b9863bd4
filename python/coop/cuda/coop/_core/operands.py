"""What a back end tells the validation about each run-time argument."""

from dataclasses import dataclass

from cuda.coop._core.dtypes import DType


@dataclass(frozen=True)
class Items:
    """A ThreadData, or one value in each thread."""

    dtype: DType
    count: int = 1
    scalar: bool = False
    value: int | None = None
    """An integer's value, if it is known before the launch."""

    def __str__(self) -> str:
        return f"a {self.dtype} value" if self.scalar else f"a ThreadData of {self.dtype}"


@dataclass(frozen=True)
class Array:
    """An array in global, shared or local memory."""

    dtype: DType
    ndim: int
    contiguous: bool
    writable: bool

    def __str__(self) -> str:
        return f"a {self.ndim}-dimensional array of {self.dtype}"
