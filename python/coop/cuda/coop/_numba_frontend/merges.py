"""Carries a payload's items, and not their address, across a merge of control flow.

Each site has one piece of storage, which its next turn in a loop overwrites. After
``previous = current`` at the end of a loop, both names would thus see the new items. And a
variable that may point to either of two sites forces both out of registers. Copying at the merge
cures both, and the optimiser removes the copies.

A copy shows only if the payload has a second name and is then written. Such a merge stays as it is.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cuda.coop._core.errors import blame
from cuda.coop._core.roles import Input
from cuda.coop._numba_frontend import flow
from cuda.coop._numba_frontend.constants import Constants
from cuda.coop._numba_frontend.dialect import Dialect
from cuda.coop._numba_frontend.payload_type import PayloadType
from cuda.coop._numba_frontend.sites import Copy, Invocation, Site


def give_merges_storage(func_ir: Any, constants: Constants, sites: dict[str, Site]) -> None:
    """Insert the copies."""
    merges = [
        (label, statement)
        for label, block in func_ir.blocks.items()
        for statement in block.body
        if _is_merge(statement)
        and isinstance(constants.type_of(statement.target.name), PayloadType)
    ]
    if not merges:
        return
    aliases = _Aliases(func_ir, constants, sites)
    copied = [merge for merge in merges if aliases.allow_copy(*merge)]
    for label, statement in copied:
        site = Copy("ThreadData", flow.location(statement), {}, constants)
        _copy_across(constants.numba, func_ir, label, statement, site)


def _copy_across(numba: Dialect, func_ir: Any, label: int, merge: Any, site: Copy) -> None:
    # The items pass through a tuple, because two merges may swap their payloads.
    phi, loc = merge.value, merge.loc
    for index, (source, variable) in enumerate(
        zip(phi.incoming_blocks, phi.incoming_values, strict=True)
    ):
        if flow.is_a(variable, "Var"):
            block, added = func_ir.blocks[source], list[Any]()
            call = flow.call_site(numba, block, added, site, [variable], loc)
            phi.incoming_values[index] = flow.define(numba, block, added, call)
            block.body[-1:-1] = added
    block, added = func_ir.blocks[label], []
    payload, merge.target = merge.target, block.scope.make_temp(loc)
    call = flow.call_site(numba, block, added, site, [merge.target], loc)
    added.append(numba.ir.Assign(call, payload, loc))
    after_merges = 1 + max(i for i, statement in enumerate(block.body) if _is_merge(statement))
    block.body[after_merges:after_merges] = added


def _is_merge(statement: Any) -> bool:
    return flow.is_a(statement, "Assign") and flow.operation(statement.value) == "phi"


class _Aliases:
    """Which variables may share a payload, which are needed later, and which are written."""

    def __init__(self, func_ir: Any, constants: Constants, sites: dict[str, Site]) -> None:
        self._func_ir = func_ir
        self._constants = constants
        self._sites = sites
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._home: dict[str, int] = {}
        for label, block in func_ir.blocks.items():
            for statement in flow.statements(block, "Assign"):
                name = statement.target.name
                self._home[name] = label
                if name not in sites and self._refers(name):
                    used = {variable.name for variable in statement.list_vars()}
                    self._parents[name] = set(filter(self._refers, used - {name}))

    def allow_copy(self, label: int, merge: Any) -> bool:
        """Whether a copy at the merge cannot be told from the original."""
        own = self._ancestry(merge.target.name)
        later = {label, *flow.reachable(self._func_ir, label)}
        if not self._has_second_name(label, merge) or not any(
            self._ancestry(name) & own for other in later for name in self._written(other)
        ):
            return True
        if any(self._is_remade(name, label, later) for name in own):
            with blame(flow.location(merge), "coop.ThreadData"):
                raise NotImplementedError(
                    "a payload that is made in this loop reaches the next turn under two names, "
                    "and is written. Make it ahead of the loop, and copy its items"
                )
        return False

    def _is_remade(self, name: str, label: int, later: set[int]) -> bool:
        """Whether a site runs again while the merge still points to its storage."""
        if name not in self._sites or self._home[name] not in later:
            return False
        graph = self._constants.numba.analysis.compute_cfg_from_blocks(self._func_ir.blocks)
        return label in graph.dominators()[self._home[name]]

    def _has_second_name(self, label: int, merge: Any) -> bool:
        merges = [other for other in self._func_ir.blocks[label].body if _is_merge(other)]
        live = {name for name in self._home if self._refers(name) and self._is_live(name, label)}
        for source, variable in _incoming(merge).items():
            others = live | {
                _incoming(other).get(source, "") for other in merges if other is not merge
            }
            roots = self._ancestry(variable)
            if any(roots & self._ancestry(other) for other in others):
                return True
        return False

    def _is_live(self, name: str, start: int) -> bool:
        """Whether a variable from before a block may be read once the block is entered."""
        blocks, seen, pending = self._func_ir.blocks, {self._home[name]}, [start]
        while pending:
            if (label := pending.pop()) in seen:
                continue
            seen.add(label)
            targets = blocks[label].terminator.get_targets()
            plain = (s for s in blocks[label].body if not _is_merge(s))
            merged = (
                _incoming(s).get(label) for t in targets for s in blocks[t].body if _is_merge(s)
            )
            if name in merged or any(v.name == name for s in plain for v in s.list_vars()):
                return True
            pending += targets
        return False

    def _written(self, label: int) -> Iterator[str]:
        for statement in self._func_ir.blocks[label].body:
            if flow.is_a(statement, "SetAttr", *flow.ITEM_STORES):
                yield statement.target.name
            elif flow.is_a(statement, "Assign"):
                yield from self._written_by(statement)

    def _written_by(self, statement: Any) -> list[str]:
        site, value = self._sites.get(statement.target.name), statement.value
        if isinstance(site, Invocation):
            written = (name for name in site.operands if not isinstance(site.roles[name], Input))
            return [site.arguments[name].name for name in written]
        if flow.operation(value) == "call" and self._constants.peek(value.func) is not len:
            return [variable.name for variable in value.list_vars()]
        return []

    def _refers(self, name: str) -> bool:
        return _may_hold_address(self._constants.numba.types, self._constants.type_of(name))

    def _ancestry(self, name: str) -> set[str]:
        """Return a variable and all from which it may have got an address."""
        found, pending = set(), [name]
        while pending:
            if (current := pending.pop()) not in found:
                found.add(current)
                pending += self._parents.get(current, ())
        return found


def _incoming(merge: Any) -> dict[int, str]:
    pairs = zip(merge.value.incoming_blocks, merge.value.incoming_values, strict=True)
    return {label: variable.name for label, variable in pairs if flow.is_a(variable, "Var")}


def _may_hold_address(types: Any, kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return any(_may_hold_address(types, member) for member in kind)
    return isinstance(kind, types.Array | types.Record | types.BoundFunction | types.ArrayIterator)
