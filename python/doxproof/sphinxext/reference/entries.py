"""A symbol's entry: its signature, its comment and members, and the targets that it provides."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx import addnodes

from doxproof.digests import digest
from doxproof.findings import Location
from doxproof.reference.cached import Reference
from doxproof.sphinxext.diagnostics import duplicates
from doxproof.sphinxext.internals.sphinx import app_of, list_in_contents
from doxproof.sphinxext.listings import sources
from doxproof.sphinxext.reference import (
    asides,
    attached_snippets,
    badges,
    code,  # noqa: F401 - some add handlers
    coverage,
    domains,
    inlines,  # noqa: F401 - some add handlers
    members,
    overloads,
)
from doxproof.sphinxext.reference.briefs import brief_of
from doxproof.sphinxext.reference.comments import Comment, Nodes
from doxproof.sphinxext.reference.diagrams import diagram_of
from doxproof.sphinxext.reference.inherited_members import inherited_members
from doxproof.sphinxext.reference.packed_code import Names
from doxproof.sphinxext.reference.projects import planned
from doxproof.sphinxext.reference.signatures import Typesetter
from doxproof.sphinxext.reference.targets import TARGETS, Target
from doxproof.symbols import constraints, cuda, declarations, hierarchy
from doxproof.symbols.declarations import Declaration, parameter_names
from doxproof.symbols.model import CLASSES, DESCRIPTIONS, Symbol, shown_name, text_of
from doxproof.symbols.written import Written

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

_MAX_ANCHOR = 120


@dataclass(frozen=True)
class _Around:
    """The entry that the current one is nested in."""

    name: str = ""
    template_parameters: frozenset[str] = frozenset()


class Entries:
    """Makes the entries of one directive. Those on a hand-written page are copies."""

    def __init__(self, document: nodes.document, reference: Reference, *, copies: bool) -> None:
        self._document, self._reference, self._copies = document, reference, copies
        self._env: BuildEnvironment = document.settings.env
        self._around = _Around()
        self._comments: dict[str, Comment] = {}
        self._sources: dict[Path, sources.Source] = {}

    def comment(self, symbol: Symbol) -> Comment:
        if symbol.id not in self._comments:
            new = Comment(self._document, self._reference, symbol, self._copies, set())
            self._comments[symbol.id] = new
        return self._comments[symbol.id]

    def member(self, symbol: Symbol, *, outline: bool = False) -> Nodes:
        """Return the entry of anything but a class."""
        library = self._reference.library

        def content() -> Nodes:
            parts = () if outline else symbol.element.iterchildren(*DESCRIPTIONS)
            inside = [*library.enumerators(symbol), *library.fields.get(symbol.id, ())]
            members = [node for member in inside for node in self.member(member, outline=outline)]
            return [*self.comment(symbol).blocks(*parts), *members]

        return self.entry(symbol, content, outline=outline)

    def _call_entries(self, constant: Symbol) -> Nodes:
        """Return an entry for each way in which a function object can be called."""
        reference, result = self._reference, []
        copies = Entries(self._document, reference, copies=True)
        for call in reference.library.calls.get(constant.id, ()):
            place = reference.headers.declared_at(call)
            self._env.note_dependency(place.path)
            written = reference.headers.written(call)
            what = declarations.declaration(call, reference.macros, written).as_call(constant.name)
            types = frozenset(parameter_names(call, template=True))
            signature = copies._signature(call, what, written, types)
            comment = copies.comment(call).blocks(*call.element.iterchildren(*DESCRIPTIONS))
            body = addnodes.desc_content("", *comment)
            asides.add(copies.comment(call), body)
            copies._add_badges(call, place, written, signature, body)
            result.append(copies._described(call, signature, body))
        return [nodes.rubric("", "Call signatures"), *result] if result else []

    def diagram(self, symbol: Symbol) -> Nodes:
        return diagram_of(self.comment(symbol))

    def inherited(self, symbol: Symbol) -> Nodes:
        return inherited_members(self.comment(symbol))

    def entry(
        self, symbol: Symbol, content: Callable[[], Nodes], *, outline: bool = False
    ) -> Nodes:
        """Return a symbol's signature above its content."""
        headers, around = self._reference.headers, self._around
        place = headers.declared_at(symbol)
        self._env.note_dependency(place.path)
        written = headers.written(symbol)
        what = declarations.declaration(symbol, self._reference.macros, written)
        types = around.template_parameters.union(parameter_names(symbol, template=True))
        signature = self._signature(symbol, what, written, types)
        signature.source, signature.line = str(place.path), place.line
        anchor = "" if self._copies else self._anchor(symbol, signature)
        self._around = _Around(symbol.qualified, types)
        body = addnodes.desc_content("", *content())
        self._around = around
        attached_snippets.add(self._document, symbol.qualified, body)
        if not outline:
            asides.add(self.comment(symbol), body)
            body += self._call_entries(symbol)
        self._add_badges(symbol, place, written, signature, body)
        summary = brief_of(body)
        if symbol.kind in CLASSES and not self._copies:
            members.arrange(self._document, body, with_table=not around.name)
        entry = self._described(symbol, signature, body)
        if self._copies:
            return [entry]
        target = Target(self._reference.name, symbol.id, self._env.docname, anchor, brief=summary)
        internals = self._reference.internals
        target = target._replace(
            is_namespace=symbol.kind == "namespace",
            is_internal=internals.has(symbol),
            leads_to=hierarchy.leads_to(symbol, types),
        )
        # An unnamed member, or a befriended class, is no name of this scope.
        if not what.name or (symbol.kind == "friend" and what.parameters is None):
            TARGETS.add(self._env, target)
            return [entry]
        is_reserved = entry["no-contents-entry"] = internals.has_name(symbol)
        labels = overloads.labels_of(symbol, what)
        entry[members.KEY] = members.Member(what.name, anchor, summary, labels, is_reserved)
        self._publish(symbol, what, target._replace(objtype=entry["objtype"]))
        coverage.note_symbol(self._env, symbol, place, self.comment(symbol).lines)
        return [*self._listed(symbol, signature, entry["objtype"]), entry]

    def _add_badges(
        self,
        symbol: Symbol,
        place: Location,
        written: Written,
        signature: nodes.Element,
        body: nodes.Element,
    ) -> None:
        reference = self._reference
        node = badges.add(signature, body, written.deprecation(reference.macros))
        if symbol.kind == "namespace" or place.path == reference.settings.doxyfile:
            return
        if place.path not in self._sources:
            self._sources[place.path] = sources.of_header(reference, symbol, place.path)
        sources.link(self._env, node, self._sources[place.path], place.line)

    def _described(self, symbol: Symbol, *parts: nodes.Element) -> addnodes.desc:
        objtype = domains.OBJTYPES.get(symbol.kind, "member")
        domain = "c" if objtype == "macro" else "cpp"
        entry = addnodes.desc("", *parts, domain=domain, objtype=objtype, desctype=objtype)
        entry["classes"] += [domain, symbol.kind if symbol.kind in CLASSES else objtype]
        entry[duplicates.FROM_DOXYGEN] = True
        entry["no-index"] = entry["no-contents-entry"] = self._copies
        self._env.events.emit("object-description-transform", domain, objtype, parts[-1])
        return entry

    def _signature(
        self, symbol: Symbol, what: Declaration, written: Written, types: frozenset[str]
    ) -> addnodes.desc_signature:
        comment = self.comment(symbol)
        owners, docname = self._reference.library.owners, self._env.docname
        # Doxygen's own links reach what a lookup by scope cannot, such as a base class's types.
        hints = {text_of(ref): ref.get("refid", "") for ref in declarations.links(symbol)}
        ids = {name: owners.get(key, key) for name, key in hints.items()}
        values = parameter_names(symbol, template=False)
        names = Names(docname, self._reference.name, symbol.scope, ids, types, values)
        # On a hand-written page, other extensions find what they would under Breathe.
        packs = planned(app_of(self._env), docname) is not None
        typesetter = Typesetter(names, packs=packs)
        name: nodes.Node = addnodes.desc_sig_name("", what.name)
        is_call = symbol.name == "operator()" and what.name != symbol.name
        name = comment.link(symbol.id, name) if self._copies and not is_call else name
        scope = "" if symbol.scope == self._around.name else symbol.shown_scope
        scope = scope if what.scope is None else what.scope
        qualifiers = cuda.qualifiers(symbol.kind, written.lead, self._reference.macros)
        shown = self._reference.internals.hidden_in_result(
            symbol, constraints.readable(what), types
        )
        return typesetter.signature(shown, qualifiers, scope, name)

    def _anchor(self, symbol: Symbol, signature: nodes.Element) -> str:
        """Name the place for the symbol. Further overloads add a hash of their Doxygen id."""
        dotted = shown_name(symbol.qualified).replace("::", ".")
        anchor = re.sub(r"[^A-Za-z0-9_.]+", "-", dotted)[:_MAX_ANCHOR].strip("-") or "unnamed"
        while anchor in self._document.ids:
            anchor += f"-{digest(symbol.id)[:6]}"
        signature["ids"].append(anchor)
        self._document.ids[anchor] = signature
        return anchor

    def _publish(self, symbol: Symbol, what: Declaration, target: Target) -> None:
        first, *others = self._reference.library.names_of(symbol)
        target = target._replace(declaration=str(what) if target.objtype == "function" else "")
        parameters = [("templateParam", name) for name in parameter_names(symbol, template=True)]
        if target.objtype == "function":
            parameters += [("functionParam", n) for n in parameter_names(symbol, template=False)]
        TARGETS.add(self._env, target._replace(name=first, parameters=tuple(parameters)))
        for name in others:
            TARGETS.add(self._env, target._replace(name=name, id="", brief=()))

    def _listed(self, symbol: Symbol, signature: nodes.Element, objtype: str) -> Nodes:
        """Give a name one line in the page's contents and in the index, however many overloads."""
        listed: Any = self._env.current_document.setdefault("doxproof_listed", set())
        if symbol.qualified in listed:
            return []
        listed.add(symbol.qualified)
        if self._env.config.toc_object_entries and symbol.kind != "namespace":
            shown = f"{symbol.name}()" if objtype == "function" else symbol.name
            list_in_contents(signature, shown)
        words = f"{symbol.shown_scope} {symbol.kind}".strip()
        line = (
            "single",
            f"{symbol.name} ({words})".replace(";", ""),
            signature["ids"][0],
            "",
            None,
        )
        return [addnodes.index(entries=[line])]
