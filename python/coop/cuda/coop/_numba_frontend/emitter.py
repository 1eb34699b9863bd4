"""Lowers each site, by the calling convention that ``_cpp.source`` describes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from cuda.coop._core import dtypes
from cuda.coop._core.roles import Index, Memory, Operator, Value
from cuda.coop._cpp.source import Step, operator_symbol
from cuda.coop._numba_frontend.dialect import Dialect
from cuda.coop._numba_frontend.payload_type import PayloadType, item_type
from cuda.coop._numba_frontend.sites import Allocation, Conversion, Copy, Invocation, Site

ALIGNMENT = 16  # Enough for any item, and for CUB's vectorised moves.

Typed = tuple[Any, Any]
"""A Numba type, and a value or an address of that type."""


class Emitter(ABC):
    """Moves values into and out of memory that C++ can address. A back end writes the code."""

    numba: Dialect

    @abstractmethod
    def slot(self, item: Any, count: int = 1, alignment: int = ALIGNMENT) -> Any:
        """Return the address of new local memory for some items."""

    @abstractmethod
    def payload_at(self, kind: Any, address: Any) -> Any:
        """Return the payload whose items are at an address."""

    @abstractmethod
    def address(self, kind: Any, array: Any) -> Any:
        """Return the address of the first item of an array or a payload."""

    @abstractmethod
    def extent(self, kind: Any, array: Any) -> list[Any]:
        """Return an array's length, and its stride in bytes."""

    @abstractmethod
    def cast(self, kind: Any, value: Any, target: Any) -> Any:
        """Convert a value as the language does."""

    @abstractmethod
    def read(self, item: Any, address: Any) -> Any:
        """Load an item."""

    @abstractmethod
    def store(self, item: Any, address: Any, value: Any) -> None:
        """Store a value that has the item's type."""

    @abstractmethod
    def member_addresses(self, item: Any, address: Any) -> Iterator[Typed]:
        """Locate the members of a tuple or a record in memory."""

    @abstractmethod
    def pack(self, kind: Any, members: list[Any]) -> Any:
        """Return a tuple."""

    @abstractmethod
    def unpack(self, kind: Any, value: Any) -> Sequence[Any]:
        """Return the members of a tuple."""

    @abstractmethod
    def gather(self, kind: Any, address: Any) -> Any:
        """Return the items of a payload of that type as one value."""

    @abstractmethod
    def scatter(self, kind: Any, address: Any, items: Any) -> None:
        """Store what ``gather`` returned."""

    @abstractmethod
    def call(self, symbol: str, arguments: list[Any]) -> None:
        """Call a generated function, which may hold barriers."""

    @abstractmethod
    def define_operator(self, symbol: str, operator: Typed, item: Any, result: Any) -> None:
        """Define the function through which C++ calls a signature of a device function."""

    def lower(self, site: Site, operands: list[Typed], returned: Any) -> Any:
        """Return the value of a site, or None if it has none."""
        if isinstance(site, Allocation):
            return self._payload(returned, site.constant("alignment"))[1]
        if isinstance(site, Copy):
            return self._copy(*operands[0])
        if isinstance(site, Conversion):
            address = self.slot(returned)
            self.write(returned, address, *operands[0])
            return self.read(returned, address)
        assert isinstance(site, Invocation)
        return self._invoke(site, dict(zip(site.operands, operands, strict=True)), returned)

    def write(self, item: Any, address: Any, kind: Any, value: Any) -> None:
        """Store a value of type ``kind`` as an ``item``, converting member by member."""
        types = self.numba.types
        if kind != item and isinstance(item, types.BaseTuple | types.Record):
            targets, sources = self.member_addresses(item, address), self._members(kind, value)
            for target, source in zip(targets, sources, strict=True):
                self.write(*target, *source)
        else:
            self.store(item, address, self.convert(kind, value, item))

    def convert(self, kind: Any, value: Any, target: Any) -> Any:
        """Convert a value. The languages get 16-bit floats right only to and from wider ones."""
        types, source = self.numba.types, dtypes.named(kind)
        if kind != target and not dtypes.HALVES.isdisjoint((source, dtypes.named(target))):
            fits = source in dtypes.HALVES or kind == types.float32
            between = types.float32 if fits else types.float64
            kind, value = between, self.cast(kind, value, between)
        return self.cast(kind, value, target)

    def _members(self, kind: Any, value: Any) -> list[Typed]:
        if isinstance(kind, self.numba.types.Record):
            return [(m, self.read(m, address)) for m, address in self.member_addresses(kind, value)]
        return list(zip(kind, self.unpack(kind, value), strict=True))

    def _payload(self, kind: Any, alignment: int | None = None) -> tuple[Any, Any]:
        """Return the address and the value of a new payload."""
        address = self.slot(kind.dtype, kind.count, max(int(alignment or 1), ALIGNMENT))
        return address, self.payload_at(kind, address)

    def _copy(self, kind: Any, value: Any) -> Any:
        if isinstance(kind, PayloadType):
            return self.gather(kind, self.address(kind, value))
        address, payload = self._payload(kind.payload)
        self.scatter(kind.payload, address, value)
        return payload

    def _invoke(self, site: Invocation, operands: dict[str, Typed], returned: Any) -> Any:
        step = Step(site.number, site.valid, site.current.followers[site.number])
        site.current.steps.append(step)
        for role in site.roles.values():
            if isinstance(role, Operator) and site.operator:
                item = item_type(self.numba, operands[role.over][0])
                result = self.numba.types.boolean if role.predicate else item
                self.define_operator(operator_symbol(site.number), site.operator, item, result)
        arguments = [value for name in operands for value in self._arguments(site, operands, name)]
        count = len(site.valid.plan.results)
        kinds = list(returned) if count > 1 else [returned] * count
        results = [
            self._payload(kind) if isinstance(kind, PayloadType) else (self.slot(kind), None)
            for kind in kinds
        ]
        self.call(step.symbol, [*arguments, *(address for address, _ in results)])
        values = [
            self.read(kind, address) if value is None else value
            for kind, (address, value) in zip(kinds, results, strict=True)
        ]
        if count > 1:
            return self.pack(returned, values)
        return values[0] if values else None

    def _arguments(self, site: Invocation, operands: dict[str, Typed], name: str) -> list[Any]:
        role, (kind, value) = site.roles[name], operands[name]
        if not site.valid.call.has(name):
            return []
        if isinstance(role, Index):
            return [self.cast(kind, value, self.numba.types.int64)]
        if isinstance(role, Memory):
            return [self.address(kind, value), *self.extent(kind, value)]
        if isinstance(kind, PayloadType):
            return [self.address(kind, value)]
        item = item_type(self.numba, operands[role.like][0] if isinstance(role, Value) else kind)
        address = self.slot(item)
        self.write(item, address, kind, value)
        return [address]
