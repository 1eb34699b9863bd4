"""Search and walk docutils' trees with the same results as docutils, in a fraction of the time.

Sphinx's transforms search each page some fifty times, mostly for kinds of node that the site does
not have. docutils hands every match up through one generator for each level above it, and words a
debug message at each step of a visitor.
"""

from __future__ import annotations

import gc
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.util.nodes import NodeMatcher

_findall = nodes.Node.findall
# The classes of which this process has ever had an element, and their bases.
_IN_USE: set[type] = set()
# An extension may give an element a class of its own without making one, by setting __class__.
_ONLY_MADE = ("docutils.", "sphinx.", "doxproof.")


def speed_up() -> None:
    if nodes.Node.findall is _find:
        return
    for kind in set(map(type, gc.get_objects())):
        if issubclass(kind, nodes.Element):
            _IN_USE.update(kind.__mro__)
    ours: list[tuple[type, str, object]] = [
        # Copying and unpickling come through here too.
        (nodes.Element, "__new__", staticmethod(_new)),
        (nodes.Node, "findall", _find),
        (nodes.Node, "walk", _walk),
        (nodes.Node, "walkabout", _walkabout),
        (nodes.Node, "setup_child", _setup_child),
        (nodes.NodeVisitor, "dispatch_visit", _dispatch_visit),
        (nodes.NodeVisitor, "dispatch_departure", _dispatch_departure),
        (nodes.Text, "astext", _astext),
    ]
    for owner, name, replacement in ours:
        setattr(owner, name, replacement)


def _new(kind: type[nodes.Element], /, *_: object, **__: object) -> object:
    if kind not in _IN_USE:
        _IN_USE.update(kind.__mro__)
    return super(nodes.Element, kind).__new__(kind)


def _find(
    root: nodes.Node,
    condition: Any = None,
    include_self: bool = True,
    descend: bool = True,
    siblings: bool = False,
    ascend: bool = False,
) -> Iterator[nodes.Node]:
    if siblings or ascend or not (include_self and descend):
        return _findall(root, condition, include_self, descend, siblings, ascend)
    if condition is None:
        return _instances(root, object)
    if type(condition) is NodeMatcher and len(condition.classes) == 1:
        return _matching(_find(root, condition.classes[0]), condition)
    if not isinstance(condition, type):
        return filter(condition, _instances(root, object))
    is_known = issubclass(condition, nodes.Element) and condition.__module__.startswith(_ONLY_MADE)
    return iter(()) if is_known and condition not in _IN_USE else _instances(root, condition)


def _matching(candidates: Iterator[Any], matcher: NodeMatcher[Any]) -> Iterator[nodes.Node]:
    """An element that lacks the first attribute is passed over without asking the matcher."""
    if name := next(iter(matcher.attrs), None):
        candidates = (node for node in candidates if name in getattr(node, "attributes", ()))
    return filter(matcher, candidates)


def _instances(root: nodes.Node, wanted: type) -> Iterator[nodes.Node]:
    """Yield what docutils would, in its order, and as lazily: callers change the tree meanwhile."""
    level: Iterator[nodes.Node] = iter((root,))
    above = []
    # Half of all nodes are texts.
    passed_over = None if issubclass(nodes.Text, wanted) else nodes.Text
    while True:
        for node in level:
            if type(node) is passed_over:
                continue
            if isinstance(node, wanted):
                yield node
            if children := node.children:
                above.append(level)
                level = iter(children)
                break
        else:
            if not above:
                return
            level = above.pop()


def _walk(node: nodes.Node, visitor: nodes.NodeVisitor) -> bool:
    try:
        try:
            visitor.dispatch_visit(node)
        except (nodes.SkipChildren, nodes.SkipNode):
            return False
        except nodes.SkipDeparture:
            pass
        try:
            for child in node.children[:]:
                if child.walk(visitor):
                    return True
        except nodes.SkipSiblings:
            pass
    except nodes.StopTraversal:
        return True
    return False


def _walkabout(node: nodes.Node, visitor: nodes.NodeVisitor) -> bool:
    departs, stops = True, False
    try:
        try:
            visitor.dispatch_visit(node)
        except nodes.SkipNode:
            return False
        except nodes.SkipDeparture:
            departs = False
        try:
            for child in node.children[:]:
                if stops := child.walkabout(visitor):
                    break
        except nodes.SkipSiblings:
            pass
    except nodes.SkipChildren:
        pass
    except nodes.StopTraversal:
        stops = True
    if departs:
        visitor.dispatch_departure(node)
    return stops


def _dispatch_visit(visitor: nodes.NodeVisitor, node: nodes.Node) -> object:
    return (getattr(visitor, "visit_" + type(node).__name__, None) or visitor.unknown_visit)(node)


def _dispatch_departure(visitor: nodes.NodeVisitor, node: nodes.Node) -> object:
    depart = getattr(visitor, "depart_" + type(node).__name__, None) or visitor.unknown_departure
    return depart(node)


def _setup_child(parent: Any, child: Any) -> None:
    """docutils looks for the document four times, by way of an exception if there is none."""
    child.parent = above = parent
    while above._document is None:
        if (above := above.parent) is None:
            return
    child._document = document = above._document
    if child.source is None:
        child.source = document.current_source
    if child.line is None:
        child.line = document.current_line


def _astext(text: nodes.Text) -> str:
    """Only a text with a null character has an escape."""
    return str(nodes.unescape(text) if "\0" in text else text)
