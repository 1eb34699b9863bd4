"""Find the using-declarations and using-directives that headers leave behind for later code.

nvcc's cross-references name what they lead to, and not the line that led there.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r'\n\#(?:\ \d+\ "(?P<file>.*)")?.*'
    r'|(?P<outer>inline\s+namespace\b[^{};=]*|extern\s*"C\+*"\s*|namespace\b(?P<named>[^{};=]*))\{'
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
    r'|R"(?P<delimiter>[^(\s"]*)\([\s\S]*?\)(?P=delimiter)"'
    r"|using\s(?P<used>[^;={}]*);"
    r"|[{}]"
)
_NOT_A_NAME = re.compile(r"\n#.*|__attribute__.*|\[\[.*?\]\]")
_DECLARATOR = re.compile(r"(\w*)::\s*(\w+)\s*(?:,|$)")


class Using(NamedTuple):
    # The namespaces that it stands in, less those that are inline or have no name.
    namespace: tuple[str, ...]
    # A declaration takes one name from a scope. A directive takes all, and has no name.
    source: str
    name: str = ""


def find(text: str) -> Iterator[tuple[Using, str]]:
    """Yield those outside classes and functions, each with the file of its line marker."""
    file = ""
    # The namespace for each open brace, or None if that belongs to something else.
    scopes: list[tuple[str, ...] | None] = [()]
    for token in _TOKEN.finditer(text):
        if token["file"]:
            file = token["file"]
        elif token["outer"]:
            names = re.findall(r"\w+", _NOT_A_NAME.sub("", token["named"] or ""))
            scopes.append((*(scopes[-1] or ()), *names))
        elif token[0] == "{":
            scopes.append(None)
        elif token[0] == "}" and len(scopes) > 1:
            scopes.pop()
        elif token["used"] and (namespace := scopes[-1]) is not None:
            used = _NOT_A_NAME.sub("", token["used"]).strip()
            if re.match(r"(namespace|enum)\b", used):
                yield Using(namespace, used), file
            else:
                for source, name in _DECLARATOR.findall(used):
                    yield Using(namespace, source, name), file
