"""The code of a signature as one node, which is split into its highlighted words when needed.

Those words would be a third of a reference's nodes, and two thirds of a large C header's. So a
generated page is read, stored and resolved without them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from docutils import nodes
from sphinx import addnodes

from doxproof.cpp import lexer, tokens

_PIECE = re.compile(
    rf"""(?P<string>{lexer.PREFIXED_LITERAL})
    | (?P<number>(?<![\w.]){lexer.NUMBER})
    | (?P<member>(?:(?<=>::)|(?<=\w\.)|(?<=\)\.)|(?<=\w->)){lexer.NAME})
    | (?P<name>(?:(?<![\w>)])::)?{lexer.NAME}(?:::{lexer.NAME})*)""",
    re.X,
)


class Names(NamedTuple):
    """What the names in one signature mean."""

    docname: str
    project: str
    scope: str
    # The Doxygen id of each name that Doxygen itself has linked.
    ids: Mapping[str, str]
    template_parameters: Container[str]
    parameters: Container[str]


class packed_code(nodes.Inline, nodes.TextElement):
    """Has the text of a run of code, or of a list of parameters."""


def run(text: str, names: Names) -> packed_code:
    return packed_code(text, text, meanings=names)


def parameter_list(parameters: tuple[str, ...], names: Names, *, is_long: bool) -> packed_code:
    text = f"({', '.join(parameters)})"
    return packed_code(text, text, meanings=names, parameters=parameters, is_long=is_long)


def unpacked(code: packed_code, link: Callable[[str, Names], nodes.Node]) -> list[nodes.Node]:
    """Return Sphinx's usual markup. ``link`` wraps a name that may be another symbol's."""
    highlighter = _Highlighter(code["meanings"], link)
    if "parameters" not in code:
        return highlighter.words(code.rawsource)
    listed = addnodes.desc_parameterlist(multi_line_parameter_list=code["is_long"])
    for parameter in code["parameters"]:
        listed += addnodes.desc_parameter("", "", *highlighter.words(parameter), noemph=True)
    return [listed]


class _Highlighter(NamedTuple):
    names: Names
    link: Callable[[str, Names], nodes.Node]

    def words(self, text: str) -> list[nodes.Node]:
        """What has no style of its own stays in few, long text nodes."""
        result: list[nodes.Node] = []
        done = 0
        for piece in _PIECE.finditer(text):
            if (node := self._styled(piece.lastgroup, piece[0])) is not None:
                if piece.start() > done:
                    result.append(nodes.Text(text[done : piece.start()]))
                result.append(node)
                done = piece.end()
        return [*result, nodes.Text(text[done:])] if done < len(text) else result

    def _styled(self, kind: str | None, text: str) -> nodes.Node | None:
        if kind == "string":
            return addnodes.desc_sig_literal_string("", text)
        if kind == "number":
            return addnodes.desc_sig_literal_number("", text)
        if text in tokens.KEYWORDS or text == "define":
            return addnodes.desc_sig_keyword("", text)
        if text in tokens.TYPES:
            return addnodes.desc_sig_keyword_type("", text)
        if kind == "member" or text.partition("::")[0] in self.names.template_parameters:
            return None
        if text in self.names.parameters:
            return addnodes.desc_sig_name("", text, classes=["sig-param"])
        return self.link(text, self.names)
