"""What an author says of a symbol outside the text of its comment."""

from __future__ import annotations

from collections.abc import Iterable

from docutils import nodes
from lxml.etree import _Element as Element
from sphinx import addnodes

from doxproof.findings import Finding
from doxproof.sphinxext.diagnostics.collector import report
from doxproof.sphinxext.reference import blocks
from doxproof.sphinxext.reference.comments import Comment, Nodes
from doxproof.symbols.declarations import parameter_name
from doxproof.symbols.model import DESCRIPTIONS, text_of

# What a page shows of a symbol's XML, and what Doxygen only works out from the code.
_ACCOUNTED_FOR = frozenset(
    """argsstring basecompoundref bitfield compoundname conceptparts definition derivedcompoundref
    enumvalue exceptions exports includedby includes initializer innerclass innerconcept innerdir
    innerfile innergroup innermodule innernamespace innerpage location name param programlisting
    qualifiedname qualifier referencedby references reimplementedby reimplements requirementslist
    requiresclause satisfies sectiondef tableofcontents templateparamlist title
    type verifies""".split()  # noqa: SIM905
).union(DESCRIPTIONS)


def add(comment: Comment, body: nodes.Element) -> None:
    """Put them below the comment's own text, and report any element that no page shows."""
    element = comment.symbol.element
    parts = comment.blocks(*element.iterfind("conceptparts/docpart"))
    parts += _parameters(comment, "Template Parameters", element.iterfind("templateparamlist/*"))
    parts += _parameters(comment, "Parameters", element.iterchildren("param"))
    if qualifiers := ", ".join(map(text_of, element.iterchildren("qualifier"))):
        parts.append(blocks.field("Qualifiers", [nodes.paragraph("", qualifiers)]))
    for relation in element.iterchildren("satisfies", "verifies"):
        parts.append(_requirements(comment, relation))
    members = (n for n, node in enumerate(body.children) if _holds_members(node))
    at = next(members, len(body))
    body[at:at] = parts
    for child in element:
        if child.tag not in _ACCOUNTED_FOR and text_of(child):
            where = comment.reference.headers.declared_at(comment.symbol)
            report(Finding(where, "unsupported", f"Doxygen's <{child.tag}> element is not shown"))


def _holds_members(node: nodes.Node) -> bool:
    is_section = isinstance(node, nodes.container) and "breathe-sectiondef" in node["classes"]
    return is_section or isinstance(node, addnodes.desc | addnodes.index)


def _parameters(comment: Comment, title: str, parameters: Iterable[Element]) -> Nodes:
    """Return the comments that trail parameters, as in ``int count ///< How many.``."""
    items = []
    for parameter in parameters:
        if body := comment.blocks(parameter.find("briefdescription")):
            name = addnodes.literal_strong("", parameter_name(parameter))
            items.append(blocks.described([name], body))
    return [blocks.field(title, [nodes.bullet_list("", *items)])] if items else []


def _requirements(comment: Comment, relation: Element) -> nodes.field_list:
    items = []
    for requirement in relation:
        identifier = requirement.get("refid", "")
        known = comment.reference.library.symbols.get(identifier)
        link = comment.link(identifier, nodes.Text(known.name if known else identifier))
        items.append(blocks.described([link], comment.blocks(requirement)))
    return blocks.field(str(relation.tag).capitalize(), [nodes.bullet_list("", *items)])
