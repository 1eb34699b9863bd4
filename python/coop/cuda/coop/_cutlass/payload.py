"""A ThreadData while its kernel is traced: local memory, which the optimiser makes registers.

Tracing cannot look ahead. So a payload's type stays open until a primitive writes it or something
reads it, and what is assigned until then is stored afterwards, where the assignment stood.
"""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cutlass

from cuda.coop._core import dtypes, inference
from cuda.coop._core.errors import Location, blame, no_dtype
from cuda.coop._cutlass import items
from cuda.coop._cutlass.flow import definer
from cuda.coop._cutlass.seam import ir, llvm
from cuda.coop._cutlass.seam.frames import caller

_ALIGNMENT = 16  # Enough for any item, and for CUB's vectorised moves.


class Access(NamedTuple):
    """An operation at which a payload is used."""

    address: Any
    op: Any
    writes: bool


class LocalMemory:
    """A kernel's local memory, and all accesses to its payloads."""

    def __init__(self, function: Any) -> None:
        self._entry = function.regions[0].blocks[0]
        self._context = function.context
        self.accesses: list[Access] = []

    def close(self) -> None:
        """Note that the kernel's body has ended."""
        self._context = None

    def require_open(self) -> None:
        """Refuse a payload that an object has kept from an earlier kernel."""
        if self._context is None or self._context is not ir.Context.current:
            with blame(caller(), "coop.ThreadData"):
                raise ValueError("it belongs to another kernel. Make a new one in each")

    def allocate(self, size: int, alignment: int | None = None) -> Any:
        # Only what the entry block allocates can become registers.
        with ir.InsertionPoint.at_block_begin(self._entry):
            one, aligned = cutlass.Int32(1).ir_value(), max(int(alignment or 1), _ALIGNMENT)
            return llvm.alloca(items.pointer_type(), one, _byte_array(size), alignment=aligned)


def _byte_array(size: int) -> Any:
    return ir.Type.parse(f"!llvm.array<{size} x i8>")


class _Assignment(NamedTuple):
    address: Any
    position: Any
    value: Any
    location: Location


@dataclass(eq=False)
class Contents:
    """The size and type of a payload, and of all others that one variable may hold."""

    count: int
    kind: Any = None
    alignment: int = 1
    guessed: bool = False
    """Whether assignments decided the type, so that a later one may show it to be wrong."""
    allocations: list[Any] = field(default_factory=list)
    waiting: list[_Assignment] = field(default_factory=list)
    partners: list["Contents"] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.count * items.layout(self.kind).itemsize

    def settle(self, kind: Any, *, guessed: bool = False) -> None:
        """Decide the type, unless that has been done."""
        if self.kind is not None:
            return
        items.layout(kind, "the ThreadData")
        self.kind, self.guessed = kind, guessed
        for allocation in self.allocations:
            definer(allocation).attributes["elem_type"] = ir.TypeAttr.get(_byte_array(self.size))
        for assignment in self.waiting:
            with ir.InsertionPoint.after(definer(assignment.address)):
                self.store(assignment)
        for partner in self.partners:
            partner.settle(kind, guessed=guessed)

    def receive(self, kind: Any, *, converts: bool) -> None:
        """Decide the type for a primitive that writes it. Earlier values may widen a load."""
        if converts and self.kind is None:
            typed = [value for value in self._waiting_values() if not dtypes.is_bare(value)]
            kind = items.loaded(kind, [items.type_of(value) for value in typed])
        self.settle(kind)

    def decided(self) -> Any:
        """Return the type. If it is open, what has been assigned decides it now."""
        if self.kind is None:
            values = self._waiting_values()
            if not values:
                raise no_dtype()
            typed = [value for value in values if not dtypes.is_bare(value)]
            kinds = [items.type_of(value) for value in typed or values]
            wide = [kind for kind in kinds if items.widened(kind) == kind]
            self.settle(items.common(wide or kinds), guessed=True)
        return self.kind

    def _waiting_values(self) -> list[Any]:
        return [one.value for contents in self._family([]) for one in contents.waiting]

    def _family(self, found: list["Contents"]) -> list["Contents"]:
        if self not in found:
            found.append(self)
            for partner in self.partners:
                partner._family(found)
        return found

    def join(self, other: "Contents") -> None:
        """Require another payload that the same variable may hold to be of this size and type."""
        for one, partner in ((self, other), (other, self)):
            one.partners.append(partner)
            if one.kind is not None:
                partner.settle(one.kind, guessed=one.guessed)
        if (self.count, self.kind) != (other.count, other.kind):
            raise TypeError(
                f"one variable holds {self} on one path and {other} on another. Give both one "
                "size and type, or use two variables"
            )

    def store(self, assignment: _Assignment) -> None:
        given = items.type_of(assignment.value)
        with blame(assignment.location, "coop.ThreadData"):
            own, other = items.layout(self.kind), items.layout(items.widened(given))
            if self.guessed:
                titles = {own: items.title(self.kind), other: items.title(given)}
                inference.require_no_truncation(
                    own, other, titles.__getitem__, example="cutlass.Float32(0)"
                )
            if not items.same_shape(self.kind, given):
                raise TypeError(f"it holds {items.title(self.kind)}, not {items.title(given)}")
        address = items.offset(assignment.address, assignment.position * own.itemsize)
        items.write(address, self.kind, assignment.value)

    def __str__(self) -> str:
        return f"{self.count} items" + (f" of {items.title(self.kind)}" if self.kind else "")


@dataclass(frozen=True, eq=False)
class Payload:
    """The model of a ThreadData."""

    memory: LocalMemory
    address: Any
    contents: Contents

    @classmethod
    def new(
        cls, memory: LocalMemory, count: int, kind: Any, alignment: int | None = None
    ) -> "Payload":
        allocation = memory.allocate(1, alignment)
        contents = Contents(int(count), alignment=alignment or 1, allocations=[allocation])
        if kind is not None:
            contents.settle(kind)
        # The address is defined here, which tells in which loops each turn makes a new payload.
        return cls(memory, items.offset(allocation), contents)

    def access(self, *, writes: bool) -> Any:
        """Return the address for one use, which is noted."""
        self.memory.require_open()
        address = items.offset(self.address)
        self.memory.accesses.append(Access(self.address, definer(address), writes))
        return address

    @property
    def dtype(self) -> Any:
        with blame(caller(), "coop.ThreadData"):
            return self.contents.decided()

    def __len__(self) -> int:
        return self.contents.count

    def __getitem__(self, index: Any) -> Any:
        with blame(caller(), "coop.ThreadData"):
            position, kind = self._position(index), self.contents.decided()
        address = items.offset(self.access(writes=False), position * items.layout(kind).itemsize)
        return items.read(address, kind)

    def __setitem__(self, index: Any, value: Any) -> None:
        location = caller()
        with blame(location, "coop.ThreadData"):
            if items.type_of(value) is None:
                raise TypeError(f"an item is a number or a tuple of numbers, not {value!r}")
            for position in self._positions(index):
                assignment = _Assignment(self.access(writes=True), position, value, location)
                if self.contents.kind is None:
                    self.contents.waiting.append(assignment)
                else:
                    self.contents.store(assignment)

    def _positions(self, index: Any) -> Iterator[Any]:
        if isinstance(index, slice):
            yield from range(len(self))[index]
        else:
            yield self._position(index)

    def _position(self, index: Any) -> Any:
        """Count a negative index from the end."""
        kind, index = items.type_of(index), items.known(index)
        if not (isinstance(kind, type) and issubclass(kind, cutlass.Integer)):
            raise TypeError(f"an index must be an integer, not {index!r}")
        if isinstance(index, cutlass.Numeric | ir.Value):
            index = items.convert(index, cutlass.Int64)
            return cutlass.Int64(cutlass.select_(index < 0, index + len(self), index))
        if not -len(self) <= index < len(self):
            path, line = caller()
            raise IndexError(f"{path}:{line}: coop.ThreadData: {len(self)} items have no [{index}]")
        return operator.index(index) % len(self)

    def __repr__(self) -> str:
        return f"a ThreadData with {self.contents}"
