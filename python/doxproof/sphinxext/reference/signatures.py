"""Typeset a declaration as Sphinx's usual signature markup.

It works on tokens, so a declaration that Sphinx's parser refuses looks like any other.
"""

from __future__ import annotations

from docutils import nodes
from sphinx import addnodes

from doxproof.cpp import tokens
from doxproof.doxygen.rewrites import clause_length
from doxproof.sphinxext.reference import links, packed_code
from doxproof.sphinxext.reference.packed_code import Names
from doxproof.symbols.declarations import Declaration, gap_after

_WIDTH = 80
_INDENT = "\N{NO-BREAK SPACE}" * 4


class Typesetter:
    """Makes the nodes of one signature. With ``packs`` its code stays in few nodes."""

    def __init__(self, names: Names, *, packs: bool) -> None:
        self._names, self._packs = names, packs

    def signature(
        self, what: Declaration, qualifiers: list[str], scope: str, name: nodes.Node
    ) -> addnodes.desc_signature:
        signature = addnodes.desc_signature("", "", is_multiline=True)
        requires = [f"{_INDENT}requires {_condition(what)}"] if what.requires else []
        above, below = (requires, []) if what.parameters is None else ([], requires)
        signature += map(self._line, (*_template_lines(what.template), *above))
        head = " ".join(filter(None, (what.keyword, what.before)))
        line = addnodes.desc_signature_line("", "", add_permalink=True)
        for qualifier in qualifiers:
            line += [
                nodes.inline("", "", *self._code(qualifier), classes=["cuda"]),
                nodes.Text(" "),
            ]
        line += self._code(head + gap_after(head) if what.name else head)
        if what.name:
            if scope:
                line.append(addnodes.desc_addname("", f"{scope}::"))
            line += addnodes.desc_name("", "", name)
        if what.parameters is not None:
            length = len(head) + len(scope) + len(what.name) + len(", ".join(what.parameters))
            line += self._parameters(what.parameters, length > _WIDTH and len(what.parameters) > 1)
        line += self._code(what.after + what.initializer)
        signature += line
        signature += map(self._line, below)
        return signature

    def _line(self, text: str) -> addnodes.desc_signature_line:
        return addnodes.desc_signature_line("", "", *self._code(text))

    def _parameters(self, parameters: tuple[str, ...], is_long: bool) -> list[nodes.Node]:
        return self._placed(packed_code.parameter_list(parameters, self._names, is_long=is_long))

    def _code(self, text: str) -> list[nodes.Node]:
        return self._placed(packed_code.run(text, self._names)) if text else []

    def _placed(self, code: packed_code.packed_code) -> list[nodes.Node]:
        # A string may have to be withheld, which needs its node.
        has_string = '"' in code.rawsource or "'" in code.rawsource
        return [code] if self._packs and not has_string else links.unpacked(code)


def _template_lines(parameters: tuple[str, ...] | None) -> list[str]:
    if parameters is None:
        return []
    if len(joined := ", ".join(parameters)) <= _WIDTH:
        return [f"template<{joined}>"]
    *others, last = parameters
    return ["template<", *(f"{_INDENT}{other}," for other in others), f"{_INDENT}{last}>"]


def _condition(what: Declaration) -> str:
    """A requires clause takes no other operator than && and || outside brackets."""
    parts = []
    for condition in map(_spaced, what.requires):
        is_clause = condition.startswith("requires") or clause_length(condition) == len(condition)
        is_weaker = len(what.requires) > 1 and "||" in tokens.groups(condition)
        parts.append(condition if is_clause and not is_weaker else f"({condition})")
    return " && ".join(parts)


def _spaced(condition: str) -> str:
    """Doxygen spaces ``&&`` as it does a reference's."""
    return " && ".join(tokens.split(condition, "&&"))
