"""Declare symbols in Sphinx's C++ domain, and list those that its parser cannot take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sphinx.domains.c import CDomain
from sphinx.domains.cpp import CPPDomain
from sphinx.domains.cpp._ast import ASTIdentifier, ASTNestedName, ASTNestedNameElement
from sphinx.domains.cpp._parser import DefinitionParser
from sphinx.domains.cpp._symbol import Symbol as Node
from sphinx.domains.cpp._symbol import _DuplicateSymbolError
from sphinx.util import logging
from sphinx.util.cfamily import DefinitionError

from doxproof.sphinxext.reference.targets import TARGETS
from doxproof.symbols import tokens
from doxproof.symbols.declarations import Declaration
from doxproof.symbols.model import CLASSES

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

_Object = tuple[str, str, str, str, str, int]
OBJTYPES = {
    **dict.fromkeys(CLASSES, "class"),
    "union": "union",
    "concept": "concept",
    "define": "macro",
    "enum": "enum",
    "enumvalue": "enumerator",
    "friend": "function",
    "function": "function",
    "namespace": "type",
    "typedef": "type",
}
PARAMETERS = ("functionParam", "templateParam")
# Sphinx's parser backtracks, and takes exponential time in the nesting of template arguments.
_MAX_DEPTH = 5
_CLEARED = "/cleared"


def install(app: Sphinx) -> None:
    app.add_domain(_Cpp, override=True)
    app.add_domain(_C, override=True)
    app.connect("env-updated", lambda _, env: _settle(env.domaindata["cpp"]["root_symbol"]), 50)


def namespace(env: BuildEnvironment, qualified: str) -> Node | None:
    """Return the domain's node for a namespace, or None if it cannot be named there."""
    node: Node = env.domaindata["cpp"]["root_symbol"]
    for part in qualified.split("::") if qualified else ():
        if not (part.isidentifier() and part.isascii()):
            return None
        name = ASTNestedNameElement(ASTIdentifier(part), None)
        node = node.add_name(ASTNestedName([name], [False], rooted=False))
    return node


def declare(env: BuildEnvironment, parent: Node, objtype: str, what: Declaration) -> Node | None:
    """Add a declaration. Return None for one that Sphinx cannot parse, or takes for another."""
    text = f"{what} = true" if objtype == "concept" else str(what)
    if text.count("<") > _MAX_DEPTH and tokens.depth(text) > _MAX_DEPTH:
        return None
    directive = what.keyword.replace(" ", "-") if objtype in ("class", "enum") else objtype
    parser = DefinitionParser(text, location=env.docname, config=env.config)
    siblings = len(parent._children)
    try:
        # Its remarks are about the limits of the parser, and no fault of the header.
        with logging.suppress_logging():
            parsed = parser.parse_declaration(objtype, directive)
            parser.assert_end()
            if len(parsed.name.names) > 1:
                return None
            node = parent.add_declaration(parsed, env.docname, env.new_serialno("doxproof"))
        parsed.get_newest_id()
    except (DefinitionError, _DuplicateSymbolError, AssertionError, NotImplementedError):
        del parent._children[siblings:]
        return None
    # Parameters are targets of their own, which are far cheaper to store.
    node._children = [child for child in node._children if not _is_parameter(child)]
    return node


@contextmanager
def cleared_together(env: BuildEnvironment, docnames: Iterable[str]) -> Iterator[None]:
    """Walk the tree once for all the documents that are cleared inside, not once for each."""
    data, cleared = env.domaindata["cpp"], set(docnames)
    root, data["root_symbol"] = data["root_symbol"], Node(None, None, None, None, None, None, None)
    yield
    data["root_symbol"] = root
    for node in root.get_all_symbols():
        if node.declaration and node.docname in cleared:
            node.docname = _CLEARED
    root.clear_doc(_CLEARED)


def _is_parameter(node: Node) -> bool:
    return bool(node.declaration and node.declaration.objectType in PARAMETERS)


def _settle(node: Node) -> None:
    """Order the tree by page. A lookup takes the first match, whatever was read when."""
    node._children.sort(key=lambda n: (n.declaration is None, n.docname or "", n.line or 0))
    for child in node._children:
        _settle(child)


def _listed(env: BuildEnvironment, *, macros: bool) -> Iterator[_Object]:
    for docname, target in TARGETS.items(env):
        if target.name and not target.in_domain and (target.objtype == "macro") == macros:
            priority = -1 if target.objtype in PARAMETERS else 1
            yield target.name, target.name, target.objtype, docname, target.anchor, priority


class _Cpp(CPPDomain):
    def get_objects(self) -> Iterator[_Object]:
        yield from super().get_objects()
        yield from _listed(self.env, macros=False)


class _C(CDomain):
    def get_objects(self) -> Iterator[_Object]:
        yield from super().get_objects()
        yield from _listed(self.env, macros=True)
