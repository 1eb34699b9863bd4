"""Choose the entry that links lead to, where hand-written pages show a symbol more than once.

A page cannot know what other pages show. So each entry makes a claim, and once all are read the
best claim to each symbol wins; among equals, that of the page whose name sorts first.
"""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from doxproof.sphinxext.reference.projects import planned
from doxproof.sphinxext.reference.targets import TARGETS, Target
from doxproof.sphinxext.store import PerDocument

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


class Claim(IntEnum):
    GENERATED = 0
    WRITTEN = 1
    # With :no-link: or :outline:.
    GLIMPSE = 2


class _Candidate(NamedTuple):
    claim: Claim
    symbol: tuple[str, str]
    targets: tuple[Target, ...]


_CANDIDATES = PerDocument[_Candidate]("candidates")


def install(app: Sphinx) -> None:
    _CANDIDATES.install(app)
    # Before the targets are indexed.
    app.connect("env-updated", _choose, priority=55)


def propose(env: BuildEnvironment, claim: Claim, symbol: tuple[str, str], start: int) -> None:
    """Take back the targets that this document added from ``start`` on, until they win."""
    added = TARGETS.of(env, env.docname)
    if claim is not Claim.GENERATED and added[start:]:
        _CANDIDATES.add(env, _Candidate(claim, symbol, tuple(added[start:])))
        del added[start:]


def _choose(app: Sphinx, env: BuildEnvironment) -> None:
    candidates = sorted(_CANDIDATES.items(env), key=lambda item: item[1].claim)
    if not candidates:
        return
    proposed = {target for _, candidate in candidates for target in candidate.targets}
    for docname in {docname for docname, _ in candidates}:
        TARGETS.of(env, docname)[:] = [t for t in TARGETS.of(env, docname) if t not in proposed]
    taken = {(t.project, t.id) for docname, t in TARGETS.items(env) if planned(app, docname)}
    for docname, candidate in candidates:
        if candidate.symbol not in taken:
            taken.add(candidate.symbol)
            TARGETS.of(env, docname).extend(candidate.targets)
