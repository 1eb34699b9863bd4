"""Arrange a class for a reader who looks something up: a table first, and overloads together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from docutils import nodes
from sphinx import addnodes

from doxproof.sphinxext.reference import blocks
from doxproof.sphinxext.reference.comments import Nodes
from doxproof.sphinxext.reference.targets import Brief, brief_nodes

KEY = "doxproof_member"
# The table follows a comment up to this many characters, and interrupts a longer one.
_SHORT_COMMENT = 1200


class Member(NamedTuple):
    """What an entry tells the lists that lead to it."""

    name: str
    anchor: str
    brief: Brief
    # A function's parameter list, by names alone and in full. Empty for anything else.
    short: str = ""
    full: str = ""


def arrange(document: nodes.document, body: nodes.Element, *, with_table: bool) -> None:
    sections = [node for node in body.children if _is_section(node)]
    holders = [body, *(node for node in sections if isinstance(node, nodes.Element))]
    named: dict[str, list[Member]] = defaultdict(list)
    for member in _within(body):
        named[member.name].append(member)
    anchors: dict[str, str] = {}
    for holder in holders:
        holder[:] = _grouped(document, list(holder.children), named, anchors)
    if with_table and named:
        body.insert(_table_place(body), _table(named, anchors))


def overload_list(entries: Nodes) -> Nodes:
    """Return links to the overloads of a free function, if there are several."""
    functions = [m for node in entries if (m := _member(node)) and m.full]
    if len(functions) < 2 or len(functions) < len(list(filter(_member, entries))):
        return []
    return [
        nodes.paragraph("", f"{len(functions)} overloads", classes=["doxproof-overloaded"]),
        _links(functions),
    ]


def _member(node: nodes.Node) -> Member | None:
    return node.get(KEY) if isinstance(node, addnodes.desc) else None


def _is_section(node: nodes.Node) -> bool:
    return isinstance(node, nodes.container) and "breathe-sectiondef" in node["classes"]


def _within(holder: nodes.Node) -> Iterator[Member]:
    for node in holder.children:
        if member := _member(node):
            yield member
        elif _is_section(node):
            yield from _within(node)


def _grouped(
    document: nodes.document,
    content: Nodes,
    named: dict[str, list[Member]],
    anchors: dict[str, str],
) -> Nodes:
    """Move each overload up to the first one of its section. The author's sections stay."""
    result: Nodes = []
    groups: dict[str, nodes.Element] = {}
    for node in content:
        member = _member(node)
        if not (member and member.full and len(named[member.name]) > 1):
            result.append(node)
            continue
        if member.name not in groups:
            groups[member.name] = _group(document, named[member.name], anchors)
            result.append(groups[member.name])
        groups[member.name].append(node)
    return result


def _group(document: nodes.document, all_: list[Member], anchors: dict[str, str]) -> nodes.Element:
    name = all_[0].name
    group = nodes.container(classes=["doxproof-overloads"])
    heading = nodes.paragraph("", "", nodes.literal("", name), classes=["doxproof-overloaded"])
    count = f"{len(all_)} overloads"
    if name in anchors:
        heading += [nodes.Text(" continued, see all "), _link(anchors[name], nodes.Text(count))]
        group += heading
        return group
    anchors[name] = f"{all_[0].anchor}--overloads"
    group["ids"].append(anchors[name])
    document.ids[anchors[name]] = group
    heading += nodes.Text(f" {count}")
    group += [heading, _links(all_)]
    return group


def _links(overloads: list[Member]) -> nodes.Node:
    shorts = [member.short for member in overloads]
    items = []
    for member in overloads:
        label = member.short if shorts.count(member.short) == 1 else member.full
        line = nodes.paragraph("", "", _link(member.anchor, nodes.Text(label)))
        items.append(nodes.list_item("", line))
    options = {"enumtype": "arabic", "prefix": "", "suffix": "."}
    return nodes.enumerated_list("", *items, classes=["doxproof-overload-list"], **options)


def _link(anchor: str, content: nodes.Node) -> nodes.reference:
    return nodes.reference("", "", content, refid=anchor, internal=True)


def _table(named: dict[str, list[Member]], anchors: dict[str, str]) -> nodes.table:
    rows = []
    for name, members in named.items():
        label: Nodes = [_link(anchors.get(name, members[0].anchor), nodes.Text(name))]
        if name in anchors:
            label.append(nodes.inline("", f" {len(members)} overloads", classes=["doxproof-count"]))
        brief = next((member.brief for member in members if member.brief), ())
        rows.append(blocks.row(label, brief_nodes(brief)))
    table = blocks.table([blocks.heading_row("Member", "Summary"), *rows], 2, 1)
    table["classes"] += ["doxproof-listing", "doxproof-members"]
    return table


def _table_place(body: nodes.Element) -> int:
    children = body.children
    is_member = (_is_section(n) or isinstance(n, addnodes.desc | addnodes.index) for n in children)
    end = next((n for n, found in enumerate(is_member) if found), len(children))
    if sum(len(node.astext()) for node in children[:end]) <= _SHORT_COMMENT:
        return end
    return next((n + 1 for n in range(end) if isinstance(children[n], nodes.paragraph)), 0)
