"""Report what is broken in the built HTML, at the line where it is written."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from docutils import nodes
from docutils.utils import get_source_line
from sphinx import addnodes

from doxproof.findings import Finding, Location, pinpoint
from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.diagnostics import origins
from doxproof.sphinxext.diagnostics.collector import READ_STEP, report
from doxproof.sphinxext.linkcheck import scanning

if TYPE_CHECKING:
    from sphinx.application import Sphinx

    from doxproof.sphinxext.incremental.cache import Site

_PICTURES = (".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp")
_LEAK_HINT = "rst works inside @rst or eval-rst; put markup that is meant as text in a code span"


def check(app: Sphinx, site: Site, pages: Mapping[str, str]) -> None:
    """Check the pages, given as the name of the document for each path in the site."""
    scans = {page: site.scans[docname] for page, docname in pages.items()}
    # A translation's extra pages are redirects, which hand an anchor on.
    is_translation = build_of(app).conf.translated_from
    unread = {path for path in site.extras if "/source/" in path or is_translation}
    faults: list[tuple[str, scanning.Dead | str]] = [
        (pages[dead.page], dead) for dead in scanning.dead_links(Path(app.outdir), scans, unread)
    ]
    faults += [(pages[page], leak) for page, scan in scans.items() for leak in scan.leaks]
    # Finding a fault's line takes the page's tree, so the answer is kept while the page is.
    keys = {(site.inputs[docname], fault): docname for docname, fault in faults}
    tree_of = functools.lru_cache(1)(app.env.get_doctree)
    site.faults = {
        key: site.faults[key] if key in site.faults else _findings(app, tree_of(docname), key[1])
        for key, docname in keys.items()
    }
    # What is reported at a line already is most likely the cause.
    read = (
        found for (step, _), found in build_of(app).collector.stored.items() if step == READ_STEP
    )
    named = {f.location for found in read for f in found if f.kind in ("image", "markup")}
    for finding in sorted({finding for found in site.faults.values() for finding in found}):
        if finding.location not in named:
            report(finding)


def _findings(app: Sphinx, doctree: nodes.document, fault: scanning.Dead | str) -> list[Finding]:
    if isinstance(fault, scanning.Dead):
        return _dead(app, doctree, fault)
    message = f"{fault} is shown as text, and has no effect here"
    return [Finding(at, "markup", message, _LEAK_HINT) for at in _places(app, doctree, fault)]


def _dead(app: Sphinx, doctree: nodes.document, dead: scanning.Dead) -> list[Finding]:
    written = unquote(dead.address)
    is_picture = written.partition("?")[0].lower().endswith(_PICTURES)
    pictures = (image["uri"] for image in doctree.findall(nodes.image))
    # Sphinx has reported a missing picture of its own, and leaves its path on the page.
    if written in map(unquote, pictures):
        return []
    cause = "its page has no such anchor" if dead.lacks_anchor else "the site has no such file"
    kind = "image" if is_picture else "link"
    if places := _places(app, doctree, written):
        return [Finding(place, kind, f"{written} leads nowhere: {cause}") for place in places]
    # No page's text has it, so it may be on all of them: name it once, from the site's root.
    folder = "" if written.startswith("#") else posixpath.dirname(dead.page)
    message = f"{posixpath.normpath(posixpath.join(folder, written))} leads nowhere: {cause}"
    hint = f"a setting, the theme or an extension put it on {dead.page}"
    return [Finding(Location(Path(app.confdir, "conf.py")), kind, message, hint)]


def _places(app: Sphinx, doctree: nodes.document, text: str) -> list[Location]:
    places = (_place(app, node, text) for node in _holders(doctree, text))
    return [place for place in places if not place.path.is_relative_to(app.doctreedir)]


def _holders(doctree: nodes.document, text: str) -> Iterator[nodes.Element]:
    for node in doctree.findall(nodes.Element):
        is_code = isinstance(node, nodes.literal | nodes.FixedTextElement)
        texts = (part for part in node.children if isinstance(part, nodes.Text))
        shows = (isinstance(node, nodes.raw) or not is_code) and any(
            text in unquote(t) for t in texts
        )
        if shows or unquote(node.get("refuri", "")) == text:
            yield node


def _place(app: Sphinx, node: nodes.Element, text: str) -> Location:
    start = origins.locate(app.env, *get_source_line(node))
    if not start.path.is_relative_to(app.doctreedir) and (at := _below(start, text)):
        return at
    # The nodes of a plain Doxygen comment have no line, but the signature above them has.
    entry = node.parent
    while entry is not None and not isinstance(entry, addnodes.desc):
        entry = entry.parent
    near = origins.locate(app.env, *get_source_line(entry.children[0])) if entry else start
    return pinpoint.in_comment(near, re.escape(text))


def _below(start: Location, text: str) -> Location | None:
    """Look in the paragraph, and in the next: a directive's content follows a blank line."""
    after = Location(start.path, start.line + len(pinpoint.paragraph(start)) + 1)
    return pinpoint.in_paragraph(start, text) or pinpoint.in_paragraph(after, text)
