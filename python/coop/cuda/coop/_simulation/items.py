"""Items and payloads. An item is a NumPy number, a tuple of items, or a NumPy record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cuda.coop._core import dtypes, inference
from cuda.coop._core.dtypes import DType
from cuda.coop._core.errors import no_dtype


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
        if dtypes.kind(self.dtype) in "fc":
            return self.dtype.type("nan")
        return self.convert(np.frombuffer(b"\x5b" * self.dtype.itemsize, self.dtype)[0])


class Payload:
    """One thread's items.

    A compiler sees all assignments at once, and the model meets them one by one. So it keeps the
    values as they were assigned, and converts them again when it learns more about their type.
    """

    def __init__(self, count: int, item_type: ItemType | None = None) -> None:
        self._item_type = item_type
        self._is_final = item_type is not None
        self._items: list[Any] = [None] * count
        self._assigned: list[Any] = [None] * count
        # What was assigned while the type was open.
        self._typed: list[ItemType] = []
        self._bare: list[ItemType] = []

    @property
    def dtype(self) -> Any:
        """The item type as ``dtype=`` takes it, or None while it is open."""
        item_type = self._type_to_read()
        if item_type and item_type.tuple_class:
            return tuple(dtypes.members(item_type.dtype))
        return item_type and item_type.dtype

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Any:
        item_type = self._type_to_read()
        if self._items[index] is None and item_type:
            self._items[index] = item_type.undefined()
        return self._items[index]

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            for position in range(len(self))[index]:
                self[position] = value
            return
        if not self._is_final:
            value = self._assigned[index] = self._noted(value)
        self._items[index] = self._item_type.convert(value) if self._item_type else value

    def _noted(self, value: Any) -> Any:
        """Take note of a value's type, and return a copy that later writes leave alone."""
        given, is_bare = ItemType.of(value), dtypes.is_bare(value)
        if self._item_type:
            inference.require_no_truncation(self._item_type.dtype, given.dtype)
        elif given not in (seen := self._bare if is_bare else self._typed):
            seen.append(given)
        return value if is_bare else given.convert(value)

    def _type_to_read(self) -> ItemType | None:
        """Decide the type at the first read, since later values may be computed from this one.

        Bare numbers leave it open: a typed value may stand on a path that this thread skips.
        """
        if self._item_type is None and self._typed:
            self._convert_to(self._inferred([self]))
        return self._item_type

    @classmethod
    def settle(cls, payloads: Sequence["Payload"], written: ItemType | None) -> ItemType:
        """Give all threads' payloads the one type that a compiler would, and return it."""
        final = next((one._item_type for one in payloads if one._is_final), written)
        item_type = final or cls._inferred(payloads)
        for payload in payloads:
            payload._convert_to(item_type)
            payload._is_final = final is not None
        return item_type

    @staticmethod
    def loaded_type(payloads: Sequence["Payload"], stored: ItemType) -> ItemType:
        """Return the type of payloads that are now loaded from an array of that type."""
        typed = [one.dtype for payload in payloads for one in payload._typed]
        return ItemType(inference.loaded_type(stored.dtype, typed))

    @staticmethod
    def _inferred(payloads: Sequence["Payload"]) -> ItemType:
        typed = [one for payload in payloads for one in payload._typed]
        bare = [one for payload in payloads for one in payload._bare]
        if not (deciding := typed or bare):
            raise no_dtype()
        dtype = inference.common_type([one.dtype for one in deciding])
        for one in (*typed, *bare):
            inference.require_no_truncation(dtype, one.dtype)
        return ItemType(dtype, deciding[0].tuple_class)

    def _convert_to(self, item_type: ItemType) -> None:
        if item_type != self._item_type:
            values = self._items if self._is_final else self._assigned
            self._items = [None if one is None else item_type.convert(one) for one in values]
            self._item_type = item_type
