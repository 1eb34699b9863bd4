"""Carries payloads, groups and scratch memory through the DSL's loops and branches.

The DSL passes each variable that a loop or a branch may change through it, as run-time values. A
payload passes as its address, so that a write reaches all its names. Mostly the same address comes
out as went in. Where it may be another, that is a merge, and addresses will not do: the next turn
of a loop overwrites the memory of the last turn's result, and a choice of two addresses forces both
payloads out of registers. So the items are copied at a merge, and the optimiser removes the copies.

A copy shows only if the payload has a second name and is then written. Such merges keep their
addresses, and a payload that is made in their loop takes memory that no variable points to.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cuda.coop._core.errors import Location, blame
from cuda.coop._core.storage import Region
from cuda.coop._cutlass import items
from cuda.coop._cutlass.flow import LOOPS, Flow, definer
from cuda.coop._cutlass.payload import Access, Contents, LocalMemory, Payload
from cuda.coop._cutlass.seam import ir, llvm
from cuda.coop._cutlass.seam.frames import caller

# The operands, or arguments of the body, that come before those which carry variables.
_LEADING_OPERANDS = {"scf.for": 3, "scf.condition": 1}
_LEADING_ARGUMENTS = {"scf.for": 1}


class _Edge(NamedTuple):
    """An operation that hands a value on to a slot."""

    op: Any
    source: Any


class _Remade(NamedTuple):
    """A payload that a loop makes anew, and the variables that may still hold an earlier one."""

    address: Any
    contents: Contents
    held: list[Any]


@dataclass(eq=False)
class _Slot:
    """One variable of one loop or branch, and the values that stand for it inside and after."""

    op: Any
    index: int
    location: Location
    model: Any
    values: list[Any] = field(default_factory=list)

    def edges(self) -> Iterator[_Edge]:
        ends = [region.blocks[0].operations[-1].operation for region in self.op.regions]
        for op in [self.op, *ends] if self.op.name in LOOPS else ends:
            yield _Edge(op, op.operands[_LEADING_OPERANDS.get(op.name, 0) + self.index])


class Merges:
    """All that a kernel passes through its loops and branches."""

    def __init__(self, memory: LocalMemory) -> None:
        self._memory = memory
        self._models: dict[Any, Any] = {}
        self._slots: dict[tuple[Any, int], _Slot] = {}
        self._same: dict[Any, Any] = {}

    def value_of(self, model: Any) -> Any:
        """Return the run-time value that stands for a model. Only a payload's means anything."""
        is_payload = isinstance(model, Payload)
        value = model.address if is_payload else llvm.mlir_zero(items.pointer_type())
        self._models[value] = model
        return value

    def model_of(self, value: Any, before: Any) -> Any:
        """Return the model for a variable that held ``before`` ahead of the loop or branch."""
        if value in self._models:
            return self._models[value]
        op, is_result = definer(value), not isinstance(value.owner, ir.Block)
        if is_result:
            index = ir.OpResult(value).result_number
        else:
            index = ir.BlockArgument(value).arg_number - _LEADING_ARGUMENTS.get(op.name, 0)
        slot = self._slots.setdefault((op, index), _Slot(op, index, caller(), before))
        slot.values.append(value)
        model = self._joined(slot) if is_result else before
        if isinstance(model, Payload):
            model = replace(model, address=value)
        self._models[value] = model
        return model

    def _joined(self, slot: _Slot) -> Any:
        first, *others = (self._models[edge.source] for edge in slot.edges())
        subject = {Payload: "ThreadData", Region: "TempStorage"}.get(type(first), "ThreadGroup")
        with blame(slot.location, f"coop.{subject}"):
            for other in others:
                if isinstance(first, Payload):
                    first.contents.join(other.contents)
                elif other != first:
                    raise TypeError(
                        "a variable must hold the same one on every path. Choose it "
                        "with cutlass.const_expr, or move the calls into the branches"
                    )
        slot.model = first
        return first

    def give_storage(self, flow: Flow) -> None:
        """Make each merge right."""
        copied: list[_Slot] = []
        remade: list[_Remade] = []
        for family in self._families(self._true_merges()):
            if self._allows_copies(family, flow):
                copied += family
            else:
                remade += self._remade(family, flow)
        for payload in remade:
            self._keep_apart(payload)
        self._copy(copied)

    def _true_merges(self) -> list[_Slot]:
        """Note the slots that only ever hold one payload, and return the others."""
        slots = [
            slot
            for slot in self._slots.values()
            if isinstance(slot.model, Payload) and slot.model.contents.kind is not None
        ]
        while passing := [slot for slot in slots if self._note_if_passing(slot)]:
            slots = [slot for slot in slots if slot not in passing]
        return slots

    def _note_if_passing(self, slot: _Slot) -> bool:
        sources = {edge.source for edge in self._edges(slot)} - set(slot.values)
        if len(sources) == 1:
            self._same |= dict.fromkeys(slot.values, *sources)
        return len(sources) == 1

    def _resolve(self, value: Any) -> Any:
        while value in self._same:
            value = self._same[value]
        return value

    def _edges(self, slot: _Slot) -> list[_Edge]:
        return [_Edge(op, self._resolve(source)) for op, source in slot.edges()]

    def _addresses(self, slots: list[_Slot]) -> set[Any]:
        sources = {edge.source for slot in slots for edge in self._edges(slot)}
        return sources.union(*(slot.values for slot in slots))

    def _families(self, merges: list[_Slot]) -> list[list[_Slot]]:
        """Group the merges that may hold one and the same payload."""
        families: list[list[_Slot]] = []
        for slot in merges:
            own = self._addresses([slot])
            related = [family for family in families if own & self._addresses(family)]
            families = [family for family in families if family not in related]
            families.append([*(other for family in related for other in family), slot])
        return families

    def _allows_copies(self, family: list[_Slot], flow: Flow) -> bool:
        """Whether copies at these merges cannot be told from the originals."""
        addresses = self._addresses(family)
        made = addresses.difference(*(slot.values for slot in family))
        edges = [edge for slot in family for edge in self._edges(slot)]
        accesses = [
            Access(address, access.op, access.writes)
            for access in self._memory.accesses
            if (address := self._resolve(access.address)) in addresses
        ]

        def has_second_name(edge: _Edge) -> bool:
            uses = [access.op for access in accesses if access.address == edge.source]
            uses += [other.op for other in edges if other.source == edge.source]
            later = (flow.follows(use, edge.op, within_life_of=edge.source) for use in uses)
            return uses.count(edge.op) > 1 or any(later)

        def may_see(access: Access, edge: _Edge) -> bool:
            if access.address not in made:
                return flow.follows(access.op, edge.op)
            exists = flow.is_in_scope(access.address, edge.op)
            return exists and flow.follows(access.op, edge.op, within_life_of=access.address)

        writes = [access for access in accesses if access.writes]
        return not any(
            has_second_name(edge) and any(may_see(write, edge) for write in writes)
            for edge in edges
        )

    def _remade(self, family: list[_Slot], flow: Flow) -> Iterator[_Remade]:
        values = dict.fromkeys(value for slot in family for value in slot.values)
        loops = {slot.op for slot in family}
        for address in dict.fromkeys(edge.source for slot in family for edge in self._edges(slot)):
            if address not in values and not loops.isdisjoint(flow.remakers(address)):
                held = [value for value in values if flow.is_in_scope(value, definer(address))]
                yield _Remade(address, family[0].model.contents, held)

    def _keep_apart(self, payload: _Remade) -> None:
        """Of one more place than there are variables, one is always free."""
        with ir.InsertionPoint(definer(payload.address)):
            chosen = self._allocate(payload.contents)
            for _ in payload.held:
                place = self._allocate(payload.contents)
                free = (llvm.icmp(llvm.ICmpPredicate.ne, place, value) for value in payload.held)
                chosen = llvm.select(functools.reduce(llvm.and_, free), place, chosen)
        payload.address.replace_all_uses_with(chosen)

    def _allocate(self, contents: Contents) -> Any:
        return self._memory.allocate(contents.size, contents.alignment)

    def _copy(self, slots: list[_Slot]) -> None:
        storage, moves = {}, defaultdict(list)
        for slot in slots:
            contents = slot.model.contents
            storage[slot] = self._allocate(contents)
            for op, source in slot.edges():
                moves[op].append((source, storage[slot], contents))
        for op, together in moves.items():
            with ir.InsertionPoint(op):
                # All are read before any is written, because two variables may swap payloads.
                held = [
                    (items.offset(target, at), kind, items.read(items.offset(source, at), kind))
                    for source, target, contents in together
                    for kind in [contents.kind]
                    for at in range(0, contents.size, contents.size // contents.count)
                ]
                for address, kind, item in held:
                    items.write(address, kind, item)
        for slot in slots:
            for value in slot.values:
                value.replace_all_uses_with(storage[slot])
