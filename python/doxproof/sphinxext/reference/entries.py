"""A symbol's entry: its signature, its comment and members, and the targets that it provides."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.domains.cpp._symbol import Symbol as DomainNode

from doxproof.pages.reference import Reference
from doxproof.sphinxext import coverage
from doxproof.sphinxext.reference import blocks, code, domains  # noqa: F401 - they add handlers
from doxproof.sphinxext.reference.briefs import brief_of
from doxproof.sphinxext.reference.comments import Comment, Nodes
from doxproof.sphinxext.reference.links import SCOPE, link
from doxproof.sphinxext.reference.projects import references
from doxproof.sphinxext.reference.signatures import Typesetter
from doxproof.sphinxext.reference.targets import TARGETS, Target
from doxproof.symbols import constraints, cuda, declarations
from doxproof.symbols.declarations import Declaration, parameter_names
from doxproof.symbols.model import CLASSES, DESCRIPTIONS, Symbol, text_of

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment


@dataclass(frozen=True)
class _Around:
    """The entry that the current one is nested in."""

    name: str = ""
    node: DomainNode | None = None
    template_parameters: frozenset[str] = frozenset()


class Entries:
    """Makes the entries of one directive. Those on a hand-written page are copies."""

    def __init__(self, document: nodes.document, reference: Reference, *, copies: bool) -> None:
        self._document, self._reference, self._copies = document, reference, copies
        self._env: BuildEnvironment = document.settings.env
        self._around: _Around | None = None
        self._comments: dict[str, Comment] = {}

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
            own = [] if outline else self._parameter_comments(symbol)
            members = [node for member in inside for node in self.member(member, outline=outline)]
            return [*self.comment(symbol).blocks(*parts), *own, *members]

        return self.entry(symbol, content)

    def entry(self, symbol: Symbol, content: Callable[[], Nodes]) -> Nodes:
        """Return a symbol's signature above its content, which is made in the symbol's scope."""
        headers = self._reference.headers
        place = headers.places(symbol)[0]
        self._env.note_dependency(place.path)
        lead = "" if symbol.kind in ("define", "enumvalue") else headers.lead(symbol)
        what = declarations.declaration(symbol, self._reference.macros, lead)
        objtype = domains.OBJTYPES.get(symbol.kind, "member")
        is_named = bool(what.name) and not (symbol.kind == "friend" and what.parameters is None)
        node = self._declared(symbol, what, objtype) if is_named else None
        signature = self._signature(symbol, what, lead)
        signature.source, signature.line = str(place.path), place.line
        with self._inside(symbol, node):
            body = addnodes.desc_content("", *content())
        domain = "c" if objtype == "macro" else "cpp"
        self._env.events.emit("object-description-transform", domain, objtype, body)
        entry = addnodes.desc("", signature, body, domain=domain, objtype=objtype, desctype=objtype)
        entry["classes"] += [domain, symbol.kind if symbol.kind in CLASSES else objtype]
        entry["no-index"] = entry["no-contents-entry"] = self._copies
        if self._copies:
            return [entry]
        anchor = self._anchor(symbol, node, signature)
        target = Target(
            self._reference.name, symbol.id, self._env.docname, anchor, brief=brief_of(body)
        )
        if not is_named:
            TARGETS.add(self._env, target)
            return [entry]
        self._publish(symbol, target._replace(objtype=objtype, in_domain=node is not None))
        coverage.note_symbol(self._env, symbol, place, self.comment(symbol).lines)
        self._list_in_contents(symbol, signature)
        label = f"{symbol.qualified} ({'C' if domain == 'c' else 'C++'} {objtype})"
        return [
            addnodes.index(entries=[("single", label.replace(";", ""), anchor, "", None)]),
            entry,
        ]

    @contextmanager
    def _inside(self, symbol: Symbol, node: DomainNode | None) -> Iterator[None]:
        """Let roles and nested entries resolve from this symbol."""
        context, current, around = self._env.ref_context, self._env.current_document, self._around
        saved, parent = dict(context), current.cpp_parent_symbol
        outer = around or _Around()
        names = outer.template_parameters | set(parameter_names(symbol, template=True))
        self._around = _Around(
            symbol.qualified, node if symbol.name else self._parent(symbol), names
        )
        context[SCOPE] = symbol.qualified
        if node:
            current.cpp_parent_symbol, context["cpp:parent_key"] = node, node.get_lookup_key()
        try:
            yield
        finally:
            self._around, current.cpp_parent_symbol = around, parent
            context.clear()
            context.update(saved)

    def _parent(self, symbol: Symbol) -> DomainNode | None:
        if self._around and self._around.name == symbol.scope:
            return self._around.node
        in_class = symbol.scope in self._reference.library.class_names
        return None if in_class or self._copies else domains.namespace(self._env, symbol.scope)

    def _declared(self, symbol: Symbol, what: Declaration, objtype: str) -> DomainNode | None:
        if self._copies or objtype == "macro" or self._is_in_earlier_reference(symbol):
            return None
        parent = self._parent(symbol)
        return parent and domains.declare(self._env, parent, objtype, what)

    def _is_in_earlier_reference(self, symbol: Symbol) -> bool:
        """Two Doxyfiles may share a namespace or a header; the domain takes each name once."""
        for other in references(self._env._app).values():
            if other is self._reference:
                break
            self._env.note_dependency(other.xml / "index.xml")
            if symbol.qualified in other.library.names:
                return True
        return False

    def _signature(self, symbol: Symbol, what: Declaration, lead: str) -> addnodes.desc_signature:
        around, comment = self._around or _Around(), self.comment(symbol)
        # Doxygen's own links reach what a lookup by scope cannot, such as a base class's types.
        hints = {text_of(ref): ref.get("refid", "") for ref in declarations.links(symbol)}

        def linked(name: str) -> nodes.Node:
            node = comment.link(hints.get(name, ""), nodes.Text(name))
            assert isinstance(node, link)
            node["name"], node["scope"] = name, symbol.scope
            return node

        types = around.template_parameters | set(parameter_names(symbol, template=True))
        typesetter = Typesetter(linked, types, parameter_names(symbol, template=False))
        name: nodes.Node = addnodes.desc_sig_name("", what.name)
        name = comment.link(symbol.id, name) if self._copies else name
        scope = "" if symbol.scope == around.name else symbol.shown_scope
        qualifiers = cuda.qualifiers(symbol.kind, lead, self._reference.macros)
        return typesetter.signature(constraints.readable(what), qualifiers, scope, name)

    def _anchor(self, symbol: Symbol, node: DomainNode | None, on: nodes.Element) -> str:
        anchor = node.declaration.get_newest_id() if node and node.declaration else ""
        if not re.fullmatch(r"\w+", anchor) or anchor in self._document.ids:
            anchor = f"c.{symbol.name}" if symbol.kind == "define" else symbol.id
        while anchor in self._document.ids:
            anchor += "_"
        on["ids"].append(anchor)
        self._document.ids[anchor] = on
        return anchor

    def _publish(self, symbol: Symbol, target: Target) -> None:
        first, *others = self._reference.library.names_of(symbol)
        TARGETS.add(self._env, target._replace(name=first))
        plain = target._replace(id="", in_domain=False, brief=())
        for name in others:
            TARGETS.add(self._env, plain._replace(name=name))
        for objtype in domains.PARAMETERS if symbol.kind != "define" else ():
            for name in parameter_names(symbol, template=objtype == "templateParam"):
                TARGETS.add(self._env, plain._replace(name=f"{first}::{name}", objtype=objtype))

    def _list_in_contents(self, symbol: Symbol, signature: addnodes.desc_signature) -> None:
        """Give the page's table of contents one line for each name, however many overloads."""
        listed = self._env.current_document.setdefault("doxproof_listed", set())
        if self._env.config.toc_object_entries and symbol.qualified not in listed:
            listed.add(symbol.qualified)
            signature["_toc_parts"] = (symbol.qualified,)
            signature["_toc_name"] = symbol.name + (
                "()" if symbol.text("argsstring")[:1] == "(" and symbol.kind != "typedef" else ""
            )

    def _parameter_comments(self, symbol: Symbol) -> Nodes:
        """Return the comments that trail parameters, as in ``int count ///< How many.``."""
        comment, items = self.comment(symbol), []
        for parameter in symbol.element.iterchildren("param"):
            if body := comment.blocks(parameter.find("briefdescription")):
                name = addnodes.literal_strong("", declarations.parameter_name(parameter))
                items.append(blocks.described([name], body))
        return [blocks.field("Parameters", [nodes.bullet_list("", *items)])] if items else []
