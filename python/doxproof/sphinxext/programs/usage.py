"""The names that an example's code uses, read from its text."""

from __future__ import annotations

import ast
import functools
import re
from pathlib import Path
from typing import NamedTuple

from doxproof.cpp import lexer
from doxproof.outlines import python

_NAME = re.compile(r"(\.|->|::)?\s*(?:template\s+)?([^\W\d]\w*(?:\s*::\s*[^\W\d]\w*)*)")
# No documented name is longer, and a chain of attributes has no limit.
_MOST_PARTS = 16


class Usage(NamedTuple):
    # Every name in full, as far as imports and using-directives tell: cub::BlockScan, numpy.sum.
    names: frozenset[str]
    # The C++ names after ".", "->" or a template's "::", whose class the text does not tell.
    members: frozenset[str] = frozenset()


def usage_of(path: Path) -> Usage:
    if path.suffix.lower() == ".py":
        return _python(path.read_bytes())
    return _cpp(path.read_text(encoding="utf-8-sig", errors="replace"))


# Many pages may show parts of one long program.
@functools.lru_cache(maxsize=256)
def _cpp(text: str) -> Usage:
    lines = ([token.text for token in line] for line in lexer.logical_lines(text))
    kept = (word for line in lines if line[:2] != ["#", "include"] for word in line)
    code = " ".join(word for word in kept if not word.endswith(("'", '"')))
    opened = re.findall(r"\busing namespace (?::: )?(\w+(?: :: \w+)*)", code)
    prefixes = ["", *(f"{space.replace(' ', '')}::" for space in opened)]
    names, members = set[str](), set[str]()
    for access, written in _NAME.findall(code):
        parts = written.replace(" ", "").split("::")
        members.update(parts if access else parts[1:])
        if access in ("", "::"):
            whole = ["::".join(parts[:count]) for count in range(1, len(parts) + 1)]
            names.update(prefix + name for prefix in prefixes for name in whole)
    return Usage(frozenset(names), frozenset(members))


@functools.lru_cache(maxsize=256)
def _python(source: bytes) -> Usage:
    try:
        everything = list(ast.walk(python.parse(source)))
    except (SyntaxError, ValueError):
        # The example's own check reports this.
        return Usage(frozenset())
    imported: dict[str, str] = {}
    for node in everything:
        if isinstance(node, ast.ImportFrom):
            imported |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                imported[alias.asname or top] = alias.name if alias.asname else top
    return Usage(frozenset(filter(None, (_dotted(node, imported) for node in everything))))


def _dotted(node: ast.AST, imported: dict[str, str]) -> str:
    attributes: list[str] = []
    while isinstance(node, ast.Attribute) and len(attributes) < _MOST_PARTS:
        attributes.insert(0, node.attr)
        node = node.value
    if isinstance(node, ast.Name) and node.id in imported:
        return ".".join([imported[node.id], *attributes])
    return ""
