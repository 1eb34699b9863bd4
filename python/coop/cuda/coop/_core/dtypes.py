"""Item types. A tuple is described by the structured dtype that has its layout."""

from collections.abc import Sequence
from typing import Any

import ml_dtypes
import numpy as np

DType = np.dtype[Any]

INT32: DType = np.dtype(np.int32)
INT64: DType = np.dtype(np.int64)
FLOAT32: DType = np.dtype(np.float32)
BFLOAT16: DType = np.dtype(ml_dtypes.bfloat16)
HALVES: frozenset[DType] = frozenset([np.dtype(np.float16), BFLOAT16])
"""The 16-bit floats."""
NUMBERS = HALVES.union(map(np.dtype, "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()))  # noqa: SIM905

# Numba's number types print as NumPy's names, but for bfloat16.
_BY_NAME = {dtype.name: dtype for dtype in NUMBERS} | {"__nv_bfloat16": BFLOAT16, "bf16": BFLOAT16}
# A value converts to a type of its own kind or of a later one.
_KIND_ORDER = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}


def kind(dtype: DType) -> str:
    """Return NumPy's letter for a type, which would take bfloat16 for a record."""
    return "f" if dtype == BFLOAT16 else dtype.kind


def named(number_type: object) -> DType | None:
    """Return the dtype of one of Numba's types, if that is a number which an item can be."""
    return _BY_NAME.get(str(number_type))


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
    dtype: DType = _BY_NAME[str(spec)] if str(spec) in _BY_NAME else np.dtype(spec)
    require_item("dtype", dtype)
    return dtype


def require_item(name: str, dtype: DType) -> None:
    """Refuse a type that the primitives cannot hold."""
    if not _is_item(dtype):
        raise TypeError(
            f"{name} has type {dtype}, but items are booleans, 8- to 64-bit integers, 16- to "
            "64-bit floats, complex64, complex128, or tuples or records of these"
        )


def _is_item(dtype: DType) -> bool:
    if not dtype.names:
        return dtype in NUMBERS
    return all(_is_item(member.base) for member in members(dtype))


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
    if source in NUMBERS and target in NUMBERS:
        return _KIND_ORDER[kind(source)] <= _KIND_ORDER[kind(target)]
    return source == target


def same_shape(first: DType, second: DType) -> bool:
    """Whether both are numbers, or have members that match in this way."""
    ours, theirs = members(first), members(second)
    return len(ours) == len(theirs) and all(map(same_shape, ours, theirs))


def is_bare(value: object) -> bool:
    """Whether a value is made of Python numbers, which say nothing of the intended width."""
    if isinstance(value, tuple):
        return all(map(is_bare, value))
    return type(value) in (bool, int, float, complex)
