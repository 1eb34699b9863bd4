"""Numba's type for a ThreadData, and the translation between its item types and dtypes."""

from typing import Any

from cuda.coop._core import dtypes
from cuda.coop._core.dtypes import DType
from cuda.coop._core.operands import Array, Items
from cuda.coop._numba_frontend.dialect import Dialect


class PayloadType:
    """A local array whose length is part of its type."""

    bases = ("Array",)
    dtype: Any

    def __init__(self, item: Any, count: int) -> None:
        self.count = int(count)
        super().__init__(item, 1, "C", name=f"ThreadData({count}, {item})")  # type: ignore[call-arg]

    @property
    def key(self) -> Any:
        return self.dtype, self.count

    def unify(self, context: Any, other: Any) -> Any:
        return None  # Equal types never get here, and any other would lose the length.


class ItemsType:
    """A payload's items as one value."""

    bases = ("Type",)

    def __init__(self, payload: PayloadType) -> None:
        self.payload = payload
        super().__init__(f"items of {payload}")  # type: ignore[call-arg]

    @property
    def key(self) -> Any:
        return self.payload


def to_dtype(numba: Dialect, item: Any) -> DType | None:
    """Return the dtype with an item type's layout, or None if there is none."""
    types = numba.types
    item = types.unliteral(item)
    if isinstance(item, types.BaseTuple):
        members = [dtype for member in item if (dtype := to_dtype(numba, member)) is not None]
        # Numba holds a record by reference, so a tuple of them is no plain value.
        plain = not any(isinstance(member, types.Record) for member in item)
        return dtypes.tuple_dtype(members) if plain and len(members) == len(item) > 0 else None
    if isinstance(item, types.Record):
        record: DType = numba.numpy_support.as_dtype(item)
        return record
    return dtypes.named(item) if isinstance(item, types.Number | types.Boolean) else None


def with_dtype(numba: Dialect, item: Any, dtype: DType) -> Any:
    """Return an item type of the same shape and class, with the numbers of a dtype."""
    types = numba.types
    if to_dtype(numba, item) == dtype or isinstance(item, types.Record):
        return item
    if not isinstance(item, types.BaseTuple):
        return numba.numpy_support.from_dtype(dtype)
    pairs = zip(item, dtypes.members(dtype), strict=True)
    members = [with_dtype(numba, *pair) for pair in pairs]
    return types.BaseTuple.from_types(members, getattr(item, "instance_class", None))


def from_spec(numba: Dialect, spec: Any) -> Any:
    """Return the item type that a user's ``dtype=`` names."""
    if isinstance(spec, tuple):
        return numba.types.BaseTuple.from_types([from_spec(numba, member) for member in spec])
    if isinstance(spec, numba.types.Type):
        return spec
    return numba.numpy_support.from_dtype(dtypes.parse(spec))


def item_type(numba: Dialect, kind: Any) -> Any:
    """Return the type of the items of an array, a payload or a single value."""
    return kind.dtype if isinstance(kind, numba.types.Array) else _plain(numba.types, kind)


def describe(numba: Dialect, kind: Any) -> Items | Array | str | None:
    """Return what the validation needs to know about a run-time argument."""
    types = numba.types
    if isinstance(kind, types.NoneType):
        return None
    dtype = to_dtype(numba, item_type(numba, kind))
    if dtype is None:
        return str(kind)
    if isinstance(kind, PayloadType):
        return Items(dtype, kind.count)
    if isinstance(kind, types.Array):
        return Array(dtype, kind.ndim, kind.layout != "A", kind.mutable)
    known = kind.literal_value if isinstance(kind, types.IntegerLiteral) else None
    return Items(dtype, scalar=True, value=known)


def _plain(types: Any, item: Any) -> Any:
    """Return a type without its literal values, at any depth."""
    if isinstance(item, types.BaseTuple):
        members = [_plain(types, member) for member in item]
        return types.BaseTuple.from_types(members, getattr(item, "instance_class", None))
    return types.unliteral(item)
