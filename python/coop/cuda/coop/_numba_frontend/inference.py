"""Decides the item type of each ThreadData that states none.

Numba's own inference runs until it stalls on payloads without a type. The types that it has found
by then decide some of those, and it runs on. A primitive that writes a payload counts first, then
another payload that the same variable may hold, then typed assignments, and bare numbers last.
Typed assignments ahead of a load can widen what it reads.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from cuda.coop._core import dtypes, inference
from cuda.coop._core.errors import no_dtype
from cuda.coop._core.roles import Output
from cuda.coop._numba_frontend import flow, payload_type
from cuda.coop._numba_frontend.constants import Constants
from cuda.coop._numba_frontend.site_type import WAITING
from cuda.coop._numba_frontend.sites import Allocation, Invocation, Site, located


@dataclass(eq=False)
class _Evidence:
    """What is written to one payload: names of variables, or a type itself."""

    produced: list[Any] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    bare: list[str] = field(default_factory=list)
    loads: set[str] = field(default_factory=set)
    """The sites that write it and convert what they write."""
    ahead_of_loads: list[str] = field(default_factory=list)


def infer_payload_types(state: Any, constants: Constants, sites: dict[str, Site]) -> None:
    """Give each allocation its item type, and leave the types found in ``constants``."""
    numba = constants.numba
    warnings = numba.errors.WarningsFixer(numba.errors.NumbaWarning)
    inferer = numba.typeinfer.TypeInferer(state.typingctx, state.func_ir, warnings)
    constants.type_of = lambda name: inferer.typevars[name].type
    payloads = _Payloads(state, constants, sites)
    with state.typingctx.callstack.register(
        state.targetctx.target, inferer, state.func_id, state.args
    ):
        for index, (name, kind) in enumerate(zip(state.func_ir.arg_names, state.args, strict=True)):
            inferer.seed_argument(name, index, kind)
        inferer.build_constraint()
        failures = inferer.propagate(raise_errors=False)
        while payloads.decide():
            failures = inferer.propagate(raise_errors=False)
    for site in sites.values():
        if site.misuse:
            raise site.misuse
    payloads.require_decided(failures or [])


class _Payloads:
    def __init__(self, state: Any, constants: Constants, sites: dict[str, Site]) -> None:
        self._numba = constants.numba
        self._context = state.typingctx
        self._constants = constants
        self._sites = sites
        self._evidence = {s: _Evidence() for s in sites.values() if isinstance(s, Allocation)}
        self._assigned: list[Allocation] = []
        self._collect_producers()
        self._collect_merges(state.func_ir)
        self._collect_assignments(state.func_ir)
        self._collect_assignments_ahead_of_loads(state.func_ir)

    def decide(self) -> bool:
        """Decide the payloads with the best evidence so far. Return whether there were any."""
        undecided = {
            site: evidence
            for site, evidence in self._evidence.items()
            if site.item is None and site.is_inferred
        }
        produced = [site for site, one in undecided.items() if list(self._types(one.produced))]
        ready = [site for site in produced if self._are_typed(undecided[site].ahead_of_loads)]
        if not ready and self._decide_one([site for site in undecided if site not in produced]):
            return True
        for site in ready or produced:
            site.item = self._produced(undecided[site])
        return bool(produced)

    def _decide_one(self, sites: list[Allocation]) -> bool:
        waiting_last = sorted(sites, key=lambda site: bool(self._evidence[site].produced))
        for strength in ("merged", "typed", "bare"):
            for site in waiting_last:
                if found := list(self._types(getattr(self._evidence[site], strength))):
                    site.item = self._common(found)
                    self._assigned.append(site)
                    return True
        return False

    def _are_typed(self, names: list[str]) -> bool:
        return all(self._constants.type_of(name) is not None for name in names)

    def _produced(self, evidence: _Evidence) -> Any:
        item = next(self._types(evidence.produced))
        if (stored := payload_type.to_dtype(self._numba, item)) is None:
            return item
        assigned = self._dtypes(self._types(evidence.ahead_of_loads))
        return payload_type.with_dtype(self._numba, item, inference.loaded_type(stored, assigned))

    def _common(self, found: list[Any]) -> Any:
        if len(known := self._dtypes(found)) < len(found):
            # Only Numba can tell whether a type that no item has, such as an 8-bit float, widens.
            return self._context.unify_types(*found) or found[0]
        return payload_type.with_dtype(self._numba, found[0], inference.common_type(known))

    def _dtypes(self, items: Iterable[Any]) -> list[dtypes.DType]:
        layouts = (payload_type.to_dtype(self._numba, item) for item in items)
        return [dtype for dtype in layouts if dtype is not None]

    def require_decided(self, failures: list[Exception]) -> None:
        for site in self._assigned:
            self._require_no_truncation(site)
        for site in self._evidence:
            if site.item is None:
                # An error of the user's elsewhere in the kernel would be the real cause.
                for failure in failures:
                    if WAITING not in str(failure) and "Undecided type" not in str(failure):
                        raise failure
                with located(site):
                    raise no_dtype()

    def _require_no_truncation(self, site: Allocation) -> None:
        dtype = payload_type.to_dtype(self._numba, site.item)
        evidence = self._evidence[site]
        for item in self._types([*evidence.typed, *evidence.bare]):
            other = payload_type.to_dtype(self._numba, item)
            if dtype is not None and other is not None:
                with located(site):
                    inference.require_no_truncation(dtype, other)

    def _types(self, evidence: list[Any]) -> Iterator[Any]:
        kinds = (self._constants.type_of(e) if isinstance(e, str) else e for e in evidence)
        return (payload_type.item_type(self._numba, kind) for kind in kinds if kind is not None)

    def _written(self, variable: Any) -> list[_Evidence]:
        sources = self._constants.definitions.sources(variable)
        origins = [self._sites.get(name) for name, _ in sources]
        return [self._evidence[site] for site in origins if isinstance(site, Allocation)]

    def _collect_producers(self) -> None:
        for result, site in self._sites.items():
            if not isinstance(site, Invocation):
                continue
            for name in site.operands:
                if isinstance(role := site.roles[name], Output):
                    for evidence in self._written(site.arguments[name]):
                        if role.converts:
                            evidence.loads.add(result)
                        evidence.produced.append(
                            site.arguments[role.like].name
                            if isinstance(role.like, str)
                            else self._numba.numpy_support.from_dtype(role.like)
                        )

    def _collect_merges(self, func_ir: Any) -> None:
        for statement in flow.assignments(func_ir):
            if flow.operation(statement.value) == "phi":
                for evidence in self._written(statement.target):
                    evidence.merged.append(statement.target.name)

    def _collect_assignments(self, func_ir: Any) -> None:
        for block in func_ir.blocks.values():
            for statement in flow.statements(block, *flow.ITEM_STORES):
                for evidence in self._written(statement.target):
                    for name, is_bare in self._values_of(statement):
                        (evidence.bare if is_bare else evidence.typed).append(name)

    def _collect_assignments_ahead_of_loads(self, func_ir: Any) -> None:
        for name, site in self._sites.items():
            evidence = self._evidence.get(site) if isinstance(site, Allocation) else None
            if not (evidence and evidence.loads and evidence.typed):
                continue
            for statement in flow.between(func_ir, name, evidence.loads):
                is_store = flow.is_a(statement, *flow.ITEM_STORES)
                if is_store and evidence in self._written(statement.target):
                    values = self._values_of(statement)
                    evidence.ahead_of_loads += [value for value, is_bare in values if not is_bare]

    def _values_of(self, store: Any) -> Iterator[tuple[str, bool]]:
        """Yield each variable whose value a statement may store, and whether that is bare."""
        for name, _ in self._constants.definitions.sources(store.value):
            variable = self._numba.ir.Var(store.value.scope, name, store.loc)
            yield name, dtypes.is_bare(self._constants.peek(variable))
