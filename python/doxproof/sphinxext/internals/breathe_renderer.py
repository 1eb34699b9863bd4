"""Breathe's renderer, with our entries in place of its own.

Breathe finds a symbol, applies a directive's options, and walks a compound's sections and inner
classes. Signatures and comments are ours, since its renderer drops their place in the header.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from breathe import directives, parser
from breathe.directives import BaseDirective, content_block, file, index
from breathe.renderer import TaggedNode, filter
from breathe.renderer.mask import NullMaskFactory
from breathe.renderer.sphinxrenderer import SphinxRenderer, WithContext
from docutils import nodes

from doxproof.reference.cached import Reference
from doxproof.sphinxext.internals.breathe_parser import (
    PageParser,
    ReferenceAt,
    is_foreign,
    stand_in,
)
from doxproof.symbols.model import CLASSES, Symbol

if TYPE_CHECKING:
    from sphinx.application import Sphinx

    from doxproof.sphinxext.migration.adopted_entries import AdoptedEntries
    from doxproof.sphinxext.reference.entries import Entries

Nodes = list[nodes.Node]
# The options with which a directive shows less than a whole entry.
_BARE = {"members-only", "outline"}


class Directive(NamedTuple):
    """The directive that shows some entries."""

    name: str
    arguments: list[str]
    options: Mapping[str, Any]
    # Returns the Sphinx domain that Breathe's settings give a file.
    domain_of: Callable[[str], str]


MakeEntries = Callable[[nodes.document, Reference, Directive], "Entries"]


def replace_renderer(reference_at: ReferenceAt, make_entries: MakeEntries) -> None:
    """Breathe's directives name their renderer's class, and no setting changes that."""

    def renderer(app: Sphinx, project: Any, stack: list[Any], *arguments: Any) -> SphinxRenderer:
        reference = reference_at(app, str(project.project_path()))
        keys = [node.refid for node in stack if isinstance(node, parser.Node_CompoundType)]
        if keys and is_foreign(reference.library.compounds[keys[0]]):
            return SphinxRenderer(app, project, stack, *arguments)
        return _Renderer(reference, make_entries, app, project, stack, *arguments)

    for module in (directives, content_block, file, index):
        vars(module)["SphinxRenderer"] = renderer


class SymbolDirective(BaseDirective):
    """A directive that renders symbols by their Doxygen id."""

    _parser: PageParser

    @property
    def dox_parser(self) -> PageParser:
        return self._parser

    def render_symbol(self, reference: Reference, symbol: Symbol) -> Nodes:
        options: Any = {"project": reference.name}
        project = self.project_info_factory.create_project_info(options)
        self._parser = PageParser(super().dox_parser, reference.library)
        if symbol.id == symbol.compound:
            found: Any = parser.Node_refType([symbol.qualified], refid=symbol.id)
        else:
            found = stand_in(symbol)

        def shown(stack: filter.NodeStack) -> bool:
            key = getattr(stack.node, "id", None) if stack.parent is not None else None
            key = stack.node.refid if isinstance(stack.node, parser.Node_refType) else key
            member = reference.library.symbols.get(key or "")
            return member is None or reference.shows(member)

        stack = [TaggedNode(None, found)]
        arguments = self.directive_args
        return self.render(stack, project, shown, lambda *_: [], NullMaskFactory(), arguments)


class _Renderer(SphinxRenderer):
    def __init__(self, reference: Reference, make_entries: MakeEntries, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._reference, self._library = reference, reference.library
        self._make_entries = make_entries
        self._stock = functools.partial(SphinxRenderer, *arguments)

    @functools.cached_property
    def _entries(self) -> Entries:
        assert self.context
        name, arguments, options, *_ = self.context.directive_args
        directive = Directive(name, arguments, options, self.project_info.domain_for_file)
        return self._make_entries(self.document, self._reference, directive)

    def visit_compound(self, node: Any, render_empty_node: bool = True, **options: Any) -> Nodes:
        symbol = self._library.compounds[node.refid]
        if is_foreign(symbol):
            return list(self._stock().render(node, self.context))
        if symbol.kind == "concept":
            entry = self._entries.member(symbol, outline="outline" in self._options)
            return [*self._include_line(node), *entry]
        if symbol.kind not in CLASSES and symbol.kind != "namespace":
            if self._reference.is_adopted:
                entries = cast("AdoptedEntries", self._entries)
                self.target_handler = lambda _, anchor: entries.claim_compound(symbol, anchor)
            return super().visit_compound(node, render_empty_node, **options)
        assert self.context
        root = self.parse_compound(node.refid)
        context = self.context.create_child_context(root)

        def content() -> Nodes:
            inherited = []
            if self._lists_all:
                inherited = self._entries.inherited(symbol)
            elif self._reference.is_adopted and not self._options.keys() & _BARE:
                inherited = self._entries.diagram(symbol)
            return [*self._include_line(node), *self.render(root, context), *inherited]

        entry = self._entries.entry(symbol, content)
        if "members-only" not in self._options:
            return entry
        signature, body = entry[-1].children
        return [nodes.container(ids=signature["ids"]), *body.children]  # type: ignore[index]

    def _include_line(self, node: Any) -> Nodes:
        """A directive's options decide whether it is shown. A generated page has its own."""
        if self._lists_all:
            return []
        assert self.context
        root = self.parse_compound(node.refid)
        inside = self.context.create_child_context(root).create_child_context(root.compounddef[0])
        with WithContext(self, inside):
            is_wanted = self.render_iterable(root.compounddef[0].includes)
        symbol = self._library.compounds[node.refid]
        provider = self._reference.provider(symbol) if is_wanted else None
        line = nodes.emphasis("", str(provider))
        return [nodes.container("", line)] if provider else []

    @property
    def _options(self) -> Any:
        assert self.context
        return self.context.directive_args[2]

    @property
    def _lists_all(self) -> bool:
        assert self.context
        return bool(self.context.directive_args[0] == "doxproof-page")

    def detaileddescription(self, descr: Any) -> Nodes:
        return self.render_optional(descr)

    def visit_docreftext(self, node: Any) -> Nodes:
        text = "".join(part for part in node if isinstance(part, str))
        symbol = self._library.symbols.get(node.refid or "")
        return [
            self._entries.comment(symbol).link(symbol.id, nodes.Text(text))
            if symbol
            else nodes.Text(text)
        ]

    def _member(self, node: Any) -> Nodes:
        return self._entries.member(
            self._library.symbols[node.id], outline="outline" in self._options
        )

    def _description(self, node: Any) -> Nodes:
        key = "".join(node).strip()
        if not key:
            return []
        identifier, path = key.split(" ", 1)
        symbol = self._library.symbols[identifier]
        return self._entries.comment(symbol).blocks(symbol.element.find(path))

    def _section(self, node: Any) -> Nodes:
        result: Nodes = super().visit_sectiondef(node)
        if result and isinstance(title := result[0], nodes.rubric):
            # Breathe's ids repeat when a page has two classes.
            title["ids"] = []
            if node.kind == parser.DoxSectionKind.user_defined and not node.header:
                return result[1:]
        return result


# Breathe's metaclass gives a subclass empty tables.
_Renderer.tagged_node_handlers = SphinxRenderer.tagged_node_handlers
_OURS: dict[Any, Any] = {
    parser.Node_memberdefType: _Renderer._member,
    parser.Node_enumvalueType: _Renderer._member,
    parser.Node_descriptionType: _Renderer._description,
    parser.Node_sectiondefType: _Renderer._section,
    parser.Node_compoundRefType: _Renderer.visit_docreftext,
}
_Renderer.node_handlers = SphinxRenderer.node_handlers | _OURS
