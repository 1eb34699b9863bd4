"""Items and payloads. An item is a NumPy number, a tuple of items, or a NumPy record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cuda.coop._core import dtypes
from cuda.coop._core.dtypes import DType


@dataclass(frozen=True)
class ItemType:
    """A dtype, and for tuples the class that holds the members."""

    dtype: DType
    tuple_class: Any = None

    @classmethod
    def of(cls, value: Any) -> "ItemType":
        if isinstance(value, tuple):
            return cls(dtypes.tuple_dtype([cls.of(member).dtype for member in value]), type(value))
        return cls(np.asarray(value).dtype)

    def convert(self, value: Any) -> Any:
        """Return a copy of a value in this type, wrapping around as a GPU does."""
        if not self.dtype.names:
            with np.errstate(all="ignore"):
                return np.asarray(value).astype(self.dtype)[()]
        members = [
            ItemType(dtype.base, self.tuple_class and tuple).convert(member)
            for dtype, member in zip(dtypes.members(self.dtype), tuple(value), strict=True)
        ]
        if self.tuple_class:
            return getattr(self.tuple_class, "_make", tuple)(members)
        return np.array([tuple(members)], self.dtype).view(np.recarray)[0]

    def undefined(self) -> Any:
        """Return a value that a correct result is unlikely to be: NaN, or a pattern of bits."""
        if self.dtype.kind == "f":
            return self.dtype.type("nan")
        return self.convert(np.frombuffer(b"\x5b" * self.dtype.itemsize, self.dtype)[0])


class Payload:
    """One thread's items. Its type is open until a typed value is written."""

    def __init__(self, count: int, item_type: ItemType | None = None) -> None:
        self.item_type = item_type
        self._items: list[Any] = [None] * count

    @property
    def dtype(self) -> Any:
        """The item type as ``dtype=`` takes it, or None while it is open."""
        if self.item_type and self.item_type.tuple_class:
            return tuple(dtypes.members(self.item_type.dtype))
        return self.item_type and self.item_type.dtype

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Any:
        if self._items[index] is None and self.item_type:
            self._items[index] = self.item_type.undefined()
        return self._items[index]

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            for position in range(len(self))[index]:
                self[position] = value
            return
        if self.item_type is None and not dtypes.is_bare(value):
            self.settle(ItemType.of(value))
        self._items[index] = self.item_type.convert(value) if self.item_type else value

    def settle(self, item_type: ItemType) -> None:
        """Give the payload a type, and convert what it holds."""
        self.item_type = item_type
        self._items = [None if item is None else item_type.convert(item) for item in self._items]
