"""Numba's type for a ThreadData, and the translation between its item types and dtypes."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.cuda import types
from numba.cuda.extending import core_models, overload_attribute, register_model
from numba.cuda.np import numpy_support

from cuda.coop._core import dtypes
from cuda.coop._core.dtypes import DType
from cuda.coop._core.operands import Array, Items


class PayloadType(types.Array):  # type: ignore[misc]
    """A local array whose length is part of its type."""

    def __init__(self, item: Any, count: int) -> None:
        self.count = int(count)
        super().__init__(item, 1, "C", name=f"ThreadData({count}, {item})")

    @property
    def key(self) -> Any:
        return self.dtype, self.count

    def unify(self, context: Any, other: Any) -> Any:
        return None  # Equal types never get here, and any other would lose the length.


class ItemsType(types.Type):  # type: ignore[misc]
    """A payload's items as one value."""

    def __init__(self, payload: PayloadType) -> None:
        self.payload = payload
        super().__init__(f"items of {payload}")

    @property
    def key(self) -> Any:
        return self.payload


register_model(PayloadType)(core_models.ArrayModel)


@register_model(ItemsType)
class _ItemsModel(core_models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: ItemsType) -> None:
        item = models.lookup(kind.payload.dtype).get_data_type()
        super().__init__(models, kind, ir.ArrayType(item, kind.payload.count))


@overload_attribute(PayloadType, "items_per_thread", target="cuda")
def _items_per_thread(payload):  # type: ignore[no-untyped-def]
    # Numba compares this signature with the lambda's, annotations included.
    count = payload.count
    return lambda payload: count


def to_dtype(item: Any) -> DType | None:
    """Return the dtype with an item type's layout, or None if there is none."""
    item = types.unliteral(item)
    if isinstance(item, types.BaseTuple):
        members = [dtype for dtype in map(to_dtype, item) if dtype is not None]
        # Numba holds a record by reference, so a tuple of them is no plain value.
        plain = not any(isinstance(member, types.Record) for member in item)
        return dtypes.tuple_dtype(members) if plain and len(members) == len(item) > 0 else None
    if isinstance(item, types.Record):
        dtype: DType = numpy_support.as_dtype(item)
        return dtype
    if isinstance(item, types.Number | types.Boolean) and item.name in np.sctypeDict:
        return np.dtype(str(item))
    return None


def from_spec(spec: Any) -> Any:
    """Return the item type that a user's ``dtype=`` names."""
    if isinstance(spec, tuple):
        return types.BaseTuple.from_types([from_spec(member) for member in spec])
    return spec if isinstance(spec, types.Type) else numpy_support.from_dtype(dtypes.parse(spec))


def plain(item: Any) -> Any:
    """Return a type without its literal values, at any depth."""
    if isinstance(item, types.BaseTuple):
        members = [plain(member) for member in item]
        return types.BaseTuple.from_types(members, getattr(item, "instance_class", None))
    return types.unliteral(item)


def item_type(kind: Any) -> Any:
    """Return the type of the items of an array, a payload or a single value."""
    return kind.dtype if isinstance(kind, types.Array) else plain(kind)


def describe(kind: Any) -> Items | Array | str | None:
    """Return what the validation needs to know about a run-time argument."""
    if isinstance(kind, types.NoneType):
        return None
    dtype = to_dtype(item_type(kind))
    if dtype is None:
        return str(kind)
    if isinstance(kind, PayloadType):
        return Items(dtype, kind.count)
    if isinstance(kind, types.Array):
        return Array(dtype, kind.ndim, kind.layout != "A", kind.mutable)
    known = kind.literal_value if isinstance(kind, types.IntegerLiteral) else None
    return Items(dtype, scalar=True, value=known)
