"""Links to symbols, and briefs of symbols, filled in once every page is read."""

from __future__ import annotations

import functools
from collections.abc import Container
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx import addnodes
from sphinx.domains.cpp import AliasNode
from sphinx.errors import NoUri
from sphinx.util.nodes import make_refnode

from doxproof.sphinxext.build import build_of, is_site
from doxproof.sphinxext.internals import sphinx_cpp
from doxproof.sphinxext.internals.sphinx import app_of
from doxproof.sphinxext.listings import sources
from doxproof.sphinxext.reference import packed_code
from doxproof.sphinxext.reference.badges import badges
from doxproof.sphinxext.reference.outside import Outside
from doxproof.sphinxext.reference.projects import planned
from doxproof.sphinxext.reference.targets import Target, Targets, brief_nodes
from doxproof.symbols import externals

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.writers.html5 import HTML5Translator

SCOPE = "doxproof:scope"
_IN_SIGNATURES = frozenset(
    {"class", "concept", "enum", "enumerator", "macro", "member", "type", "union"}
)

# C keeps the names of structs, unions and enumerations apart from all others.
_C_ROLES = {
    "struct": ("class",),
    "union": ("union",),
    "enum": ("enum",),
    "type": ("type", "class", "union", "enum"),
    "identifier": _IN_SIGNATURES,
    "func": ("function",),
    "macro": ("macro",),
    "enumerator": ("enumerator",),
    **dict.fromkeys(("data", "member", "var"), ("member",)),
}


class link(nodes.Inline, nodes.TextElement):
    """Text that becomes a link if its symbol is shown anywhere, and stays text if not."""


class brief(nodes.Inline, nodes.Element):
    """The first sentence of a symbol's comment."""


def link_to(docname: str, project: str, identifier: str, *children: nodes.Node) -> link:
    return link("", "", *children, refdoc=docname, project=project, id=identifier)


def unpacked(code: packed_code.packed_code) -> list[nodes.Node]:
    def linked(name: str, names: packed_code.Names) -> link:
        node = link_to(names.docname, names.project, names.ids.get(name, ""), nodes.Text(name))
        node["name"], node["scope"] = name, names.scope
        return node

    return packed_code.unpacked(code, linked)


def visit_packed_code(html: HTML5Translator, code: packed_code.packed_code) -> None:
    """Write its words, and free them at once."""
    words = _Filler(app_of(html.builder.env)).words_of(code)
    for node in words.children:
        node.walkabout(html)
    for node in words.findall():
        node.parent = None
    raise nodes.SkipNode


def index_targets(app: Sphinx, env: BuildEnvironment) -> None:
    build = build_of(app)
    build.targets, build.outside = Targets(env), Outside(app)


def targets_of(app: Sphinx) -> Targets:
    return build_of(app).targets


def scope_of(node: addnodes.pending_xref) -> str:
    if SCOPE in node:
        return str(node[SCOPE])
    return sphinx_cpp.scope_name(node.get("cpp:parent_key"))


def fill(app: Sphinx, doctree: nodes.document, _: str) -> None:
    _Filler(app).fill(doctree)


class _Filler:
    def __init__(self, app: Sphinx) -> None:
        self.app, self.env = app, app.env

    def fill(self, doctree: nodes.document) -> None:
        app = self.app
        kinds: tuple[type, ...] = (link, brief, badges, addnodes.pending_xref, AliasNode)
        # Other writers know no packed code, and other extensions may look for its links.
        if not (is_site(app) and build_of(app).knows_resolvers):
            kinds += (packed_code.packed_code,)
        for node in [node for node in doctree.findall() if isinstance(node, kinds)]:
            if isinstance(node, link):
                _swap(node, self._linked(node))
            elif isinstance(node, packed_code.packed_code):
                _swap(node, self.words_of(node).children)
            elif isinstance(node, brief):
                target = targets_of(app).by_id.get((node["project"], node["id"]))
                _swap(node, brief_nodes(target.brief if target else ()))
            elif isinstance(node, badges):
                self._badges(node)
            elif isinstance(node, addnodes.pending_xref) and node.get("refdomain") == "cpp":
                self._written(node)
            elif isinstance(node, AliasNode):
                self._alias(node)

    def words_of(self, code: packed_code.packed_code) -> nodes.Element:
        holder = nodes.inline("", "", *unpacked(code))
        for node in list(holder.findall(link)):
            _swap(node, self._linked(node))
        return holder

    def _badges(self, node: badges) -> None:
        if self.app.builder.format == "html":
            sources.resolve(self.app, node, self.env.docname)
        else:
            _swap(node, [])

    def _linked(self, node: link) -> list[nodes.Node]:
        app, name = self.app, node.get("name")
        targets = targets_of(app)
        found = targets.find(name, node["scope"], _IN_SIGNATURES) if name else []
        if target := found[0] if found else targets.by_id.get((node["project"], node["id"])):
            return _reference(app, node["refdoc"], target, node.children) or node.children
        return self._outside(node) or node.children

    def _outside(self, node: link) -> list[nodes.Node]:
        outside, here = build_of(self.app).outside, node["refdoc"]
        found = outside.by_id(here, node["project"], node["id"])
        if not found and (name := node.get("name")):
            found = outside.by_name(here, name, node["scope"])
        if not found:
            return []
        found.extend(node.children)
        return [found]

    def _written(self, node: addnodes.pending_xref) -> None:
        app, content = self.app, node[0]
        # Sphinx gives up on std:: before any extension is asked.
        is_standard = node["reftarget"].startswith("std::")
        is_ours = is_standard or SCOPE in node or "(" in node["reftarget"]
        resolved = resolve_by_name(app, self.env, node, content) if is_ours else None
        if resolved := resolved or (is_standard and resolve_outside(app, self.env, node, content)):
            _swap(node, [resolved])

    def _alias(self, node: AliasNode) -> None:
        """Repeat the signatures that ``cpp:alias`` names, if they are ours."""
        scope = sphinx_cpp.scope_name(node.parentKey)
        copies = []
        for target in _meant(self.app, node.sig, scope, None):
            copy = self.env.get_doctree(target.docname).ids[target.anchor].deepcopy()
            copy["ids"] = []
            for inner in list(copy.findall(link)):
                inner["refdoc"] = self.env.docname
                _swap(inner, self._linked(inner))
            for code in list(copy.findall(packed_code.packed_code)):
                code["meanings"] = code["meanings"]._replace(docname=self.env.docname)
                _swap(code, self.words_of(code).children)
            for closing in list(copy.findall(badges)):
                self._badges(closing)
            copies.append(copy)
        if copies:
            node.replace_self(copies)


def _swap(old: nodes.Element, new: list[nodes.Node]) -> None:
    old.parent.replace(old, new)


def _reference(
    app: Sphinx, docname: str, to: Target, content: list[nodes.Node]
) -> list[nodes.Node]:
    try:
        return [make_refnode(app.builder, docname, to.docname, to.anchor, content, to.name)]
    except NoUri:
        return []


def resolve_by_name(
    app: Sphinx, env: BuildEnvironment, node: addnodes.pending_xref, content: Any
) -> Any:
    domain, role = node.get("refdomain"), node["reftype"]
    if domain not in ("c", "cpp") and role != "any":
        return None
    name, scope = node["reftarget"], scope_of(node)
    if domain == "c":
        name = name.replace(".", "::")
        # Sphinx's C roles find any kind of symbol, so the kind only decides between several.
        found = _meant(app, name, scope, _C_ROLES.get(role)) or _meant(app, name, scope, None)
    elif role == "identifier":
        found = _meant(app, name, scope, _IN_SIGNATURES) or _meant(app, name, scope, None)
    elif role == "any":
        found = _meant(app, name, scope, None)
    else:
        found = _meant(app, name, scope, env.domains.cpp_domain.objtypes_for_role(role) or ())
    if role in ("any", "identifier", "member", "var", "type", "class"):
        found = found or targets_of(app).parameter(name, scope)
    if found and "(" in name and content.astext() == f"{name}()":
        content[:] = [nodes.Text(name)]
    linked = found and _reference(app, node.get("refdoc", env.docname), found[0], [content])
    return linked[0] if linked else None


def _meant(app: Sphinx, text: str, scope: str, objtypes: Container[str] | None) -> list[Target]:
    """Return the symbols that a name means, or the one overload that a declaration does."""
    targets = targets_of(app)
    # Sphinx's role takes the brackets off the end of "operator()" and of "void clear()" too.
    spellings = (text, text.removesuffix("()"), f"{text}()")
    found = next(filter(None, (targets.find(s, scope, objtypes) for s in spellings)), [])
    if found or not {" ", "("} & set(text):
        return found
    parse = functools.partial(sphinx_cpp.parse_function, app.config)
    if not (wanted := parse(text) or parse(f"{text}()")):
        return []
    for overload in targets.find(wanted.name, scope, ("function",)):
        declared = parse(overload.declaration)
        if declared and declared.shape == wanted.shape:
            return [overload]
    return []


def resolve_outside(
    app: Sphinx, env: BuildEnvironment, node: addnodes.pending_xref, content: Any
) -> Any:
    domain, name = node.get("refdomain"), node["reftarget"].removesuffix("()")
    found = None
    if domain in ("c", "cpp"):
        here = node.get("refdoc", env.docname)
        found = build_of(app).outside.by_name(here, name.replace(".", "::"), scope_of(node))
    elif domain == "py" and (address := externals.python_address(name)):
        found = nodes.reference(refuri=address, internal=False)
    if found:
        found.append(content)
    return found


def page_inputs(app: Sphinx, docname: str) -> object:
    briefs = []
    if found := planned(app, docname):
        reference, page = found
        for section in page.sections:
            if section.is_tree:
                continue
            for item in section.items:
                target = targets_of(app).by_id.get((reference.name, item.target))
                briefs.append(target and target.brief)
    return build_of(app).outside.digest, briefs
