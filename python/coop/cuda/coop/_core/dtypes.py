"""Item types. A tuple is described by the structured dtype that has its layout."""

from collections.abc import Sequence
from typing import Any

import numpy as np

DType = np.dtype[Any]

INT32: DType = np.dtype(np.int32)
INT64: DType = np.dtype(np.int64)
NUMBERS = frozenset(map(np.dtype, "i1 i2 i4 i8 u1 u2 u4 u8 f4 f8".split()))  # noqa: SIM905


def tuple_dtype(members: Sequence[DType]) -> DType:
    """Return the dtype that is laid out as a tuple of those members."""
    return np.dtype([(f"f{i}", member) for i, member in enumerate(members)], align=True)


def members(dtype: DType) -> list[DType]:
    """Return the types of a record's fields, or nothing for a number."""
    return [dtype[name] for name in dtype.names or ()]


def parse(spec: Any) -> DType:
    """Return the item type that a user's ``dtype=`` names."""
    if isinstance(spec, tuple):
        return tuple_dtype([parse(member) for member in spec])
    # A kernel language's own number types, such as numba.float32, print as NumPy's names.
    dtype: DType = np.dtype(str(spec) if hasattr(spec, "bitwidth") else spec)
    require_item("dtype", dtype)
    return dtype


def require_item(name: str, dtype: DType) -> None:
    """Refuse a type that the primitives cannot hold."""
    if not _is_item(dtype):
        raise TypeError(
            f"{name} has type {dtype}, but items are 8- to 64-bit integers, float32, float64, or "
            "tuples or records of these. Convert it, as in np.int32(value)"
        )


def _is_item(dtype: DType) -> bool:
    if not dtype.names:
        return dtype in NUMBERS
    return all(member.base == np.bool_ or _is_item(member.base) for member in members(dtype))


def same_layout(first: DType, second: DType) -> bool:
    """Whether two types differ at most in the names of their fields."""
    return _layout(first) == _layout(second)


def _layout(dtype: DType) -> object:
    if dtype.fields is None:
        return dtype
    fields = [(field[1], _layout(field[0])) for field in dtype.fields.values()]
    return dtype.itemsize, dtype.alignment, fields


def convertible(source: DType, target: DType) -> bool:
    """Whether a value converts without changing its nature: a float is no integer."""
    if source.names and target.names:
        pairs = zip(members(source), members(target), strict=False)
        return len(source.names) == len(target.names) and all(convertible(*pair) for pair in pairs)
    return (
        source == target
        or (source.kind in "biu" and target.kind in "iuf")
        or (source.kind == target.kind == "f")
    )


def is_bare(value: object) -> bool:
    """Whether a value is made of Python numbers, which say nothing of the intended width."""
    if isinstance(value, tuple):
        return all(map(is_bare, value))
    return type(value) in (bool, int, float)
