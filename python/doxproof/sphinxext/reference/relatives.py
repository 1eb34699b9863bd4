"""What a class gets from its bases."""

from __future__ import annotations

from collections import defaultdict

from docutils import nodes

from doxproof.sphinxext.reference.comments import Comment, Nodes
from doxproof.symbols.model import text_of


def inherited_members(comment: Comment) -> Nodes:
    """Return links to the public members that the class inherits, by base."""
    symbol, by_base = comment.symbol, defaultdict[str, dict[str, str]](dict)
    own = {member.name for member in comment.reference.library.members(symbol)}
    for member in symbol.element.iterfind("listofallmembers/member[@prot='public']"):
        found = comment.reference.library.symbols.get(member.get("refid", ""))
        name = text_of(member.find("name"))
        if found and found.name and found.compound != symbol.id and name not in own:
            base = comment.reference.library.compounds[found.compound]
            is_special = name.removeprefix("~") == base.stem or found.kind == "friend"
            if not is_special and found.kind != "enumvalue":
                by_base[found.scope].setdefault(name, found.id)
    result: Nodes = []
    for scope, members in by_base.items():
        paragraph = nodes.paragraph()
        for name, identifier in members.items():
            paragraph += [nodes.Text(", ")] if paragraph.children else []
            paragraph += comment.link(identifier, nodes.literal("", name))
        result += [
            nodes.rubric("", f"Inherited from {scope}", classes=["breathe-sectiondef-title"]),
            paragraph,
        ]
    return result
