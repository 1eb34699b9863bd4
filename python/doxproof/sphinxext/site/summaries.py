"""The first sentence of each page and symbol, for the search and for llms.txt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes

from doxproof.sphinxext.reference.briefs import brief_of
from doxproof.sphinxext.reference.projects import planned
from doxproof.sphinxext.reference.targets import TARGETS, Brief
from doxproof.sphinxext.store import PerDocument

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_MOST_CHARACTERS = 160
# An anchor, which is empty for the page itself, and its sentence.
_SUMMARIES = PerDocument[tuple[str, Brief]]("summaries")


def install(app: Sphinx) -> None:
    _SUMMARIES.install(app)
    app.connect("doctree-read", _note)


def summaries(app: Sphinx) -> dict[tuple[str, str], str]:
    """Return the sentence for each document's name and anchor."""
    briefs = {(docname, anchor): brief for docname, (anchor, brief) in _SUMMARIES.items(app.env)}
    for docname, target in TARGETS.items(app.env):
        if target.brief:
            briefs[docname, target.anchor] = target.brief
            found = planned(app, docname)
            # The page of a namespace or a header is not about its first entry.
            if found and target.id == (found[1].about or _first_entry(found[1].entries)):
                briefs[docname, ""] = target.brief
    return {place: _plain(brief) for place, brief in briefs.items()}


def _first_entry(entries: tuple[tuple[str, tuple[str, ...]], ...]) -> str:
    return next((identifiers[0] for heading, identifiers in entries if not heading), "")


def _note(app: Sphinx, doctree: nodes.document) -> None:
    if planned(app, app.env.docname):
        return
    if (section := doctree.next_node(nodes.section)) is not None:
        _SUMMARIES.add(app.env, ("", brief_of(section)))
    for signature in doctree.findall(addnodes.desc_signature):
        for anchor in signature["ids"]:
            _SUMMARIES.add(app.env, (anchor, brief_of(signature.parent.children[-1].children)))


def _plain(brief: Brief) -> str:
    text = " ".join("".join(part for part, _ in brief).split())
    return (
        text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS].rsplit(' ', 1)[0]}…"
    )
