"""The entries of a library that Breathe showed before. They keep the anchors that it gave them."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from docutils import nodes
from sphinx import addnodes

from doxproof.pages.reference import Reference
from doxproof.sphinxext.migration import owners
from doxproof.sphinxext.migration.mangling import c_anchor, cpp_anchor
from doxproof.sphinxext.migration.owners import Claim
from doxproof.sphinxext.reference.comments import Comment, Nodes
from doxproof.sphinxext.reference.domains import C_NAMES
from doxproof.sphinxext.reference.entries import Entries
from doxproof.sphinxext.reference.targets import TARGETS, Target
from doxproof.symbols.model import Symbol


class AdoptedEntries(Entries):
    """Every entry has an anchor, and claims its symbol."""

    def __init__(
        self,
        document: nodes.document,
        reference: Reference,
        claim: Claim,
        domain_of: Callable[[str], str],
    ) -> None:
        super().__init__(document, reference, copies=False)
        self._claim, self._domain_of = claim, domain_of

    def comment(self, symbol: Symbol) -> Comment:
        """A comment's own labels count once: in the generated reference, if that shows it."""
        comment, reference = super().comment(symbol), self._reference
        is_elsewhere = self._claim is Claim.GLIMPSE or (reference.home and reference.shows(symbol))
        repeats = self._claim is not Claim.GENERATED and is_elsewhere
        return replace(comment, is_copy=True) if repeats else comment

    def entry(self, symbol: Symbol, *arguments: Any, **options: Any) -> Nodes:
        env, start = self._env, len(TARGETS.of(self._env, self._env.docname))
        result = super().entry(symbol, *arguments, **options)
        names = [symbol.qualified, *self._unscoped(symbol)]
        own = [t for t in TARGETS.of(env, env.docname)[start:] if t.id == symbol.id and t.name]
        for target, name in itertools.product(own, names[1:]):
            TARGETS.add(env, target._replace(project="", id="", name=name, brief=()))
        signature = next(result[-1].findall(addnodes.desc_signature))
        is_c = symbol.kind == "define" or self._domain_of(self._file_of(symbol)) == "c"
        anchors = [
            c_anchor(name) if is_c else cpp_anchor(symbol, name, env.config) for name in names
        ]
        for anchor in (symbol.id, *anchors):
            if anchor and anchor not in self._document.ids:
                signature["ids"].append(anchor)
                self._document.ids[anchor] = signature
        for name in self._reference.library.names_of(symbol) if is_c else ():
            C_NAMES.add(env, name)
        owners.propose(env, self._claim, (self._reference.name, symbol.id), start)
        return result

    def claim_compound(self, symbol: Symbol, anchor: str) -> None:
        """Let links reach a group, file or page, whose heading and anchor are Breathe's."""
        env, start = self._env, len(TARGETS.of(self._env, self._env.docname))
        if anchor in self._document.ids:
            TARGETS.add(env, Target(self._reference.name, symbol.id, env.docname, anchor))
            owners.propose(env, self._claim, (self._reference.name, symbol.id), start)

    def _unscoped(self, symbol: Symbol) -> list[str]:
        """Breathe names the members of a group without the namespace around them."""
        library = self._reference.library
        if symbol.id == symbol.compound or library.compounds[symbol.compound].kind != "group":
            return []
        enum = symbol.scope.rpartition("::")[2] if symbol.kind == "enumvalue" else ""
        names = [f"{enum}::{symbol.name}", symbol.name] if enum else [symbol.name]
        return [name for name in names if name not in library.names_of(symbol)]

    def _file_of(self, symbol: Symbol) -> str:
        return self._reference.headers.places(symbol)[0].path.as_posix()
