"""Link each symbol to its line: in a listing that the site has, or where the project hosts it."""

from __future__ import annotations

import functools
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from docutils import nodes
from sphinx import addnodes
from sphinx.util.osutil import relative_uri

from doxproof.cpp import suffixes
from doxproof.digests import file_digest
from doxproof.paths import under_nearest
from doxproof.reference.cached import Reference
from doxproof.sphinxext.build import build_of, conf_of, is_site
from doxproof.sphinxext.events import Extra, State
from doxproof.sphinxext.listings import listing_page, special_comments
from doxproof.sphinxext.listings.listing_page import Link
from doxproof.sphinxext.per_document import PerDocument
from doxproof.symbols.model import Symbol

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


class Source(NamedTuple):
    """A file that declares symbols."""

    # The folder of the site that its listing goes to.
    folder: str
    # Its path as readers know it.
    name: str
    path: str
    encoding: str = "utf-8"
    may_be_listed: bool = True
    has_special_comments: bool = True

    @property
    def page(self) -> str:
        # Each signature keeps it.
        return sys.intern(f"{self.folder}/source/{listing_page.inside(self.name)}.html")


class _Entry(NamedTuple):
    """A signature that links into a listing."""

    page: str
    line: int
    name: str
    anchor: str


_DECLARING = PerDocument[Source]("declaring_sources")
_LISTED = PerDocument[Source]("listed_sources")
_ENTRIES = PerDocument[_Entry]("listed_entries")


def of_header(reference: Reference, symbol: Symbol, path: Path) -> Source:
    """As in Doxygen's own HTML, a generated reference publishes headers, and no other sources."""
    settings = reference.settings
    is_header = bool(reference.provider(symbol)) and not suffixes.is_unit(path)
    allowed = settings.flag("SOURCE_BROWSER") or (is_header and settings.flag("VERBATIM_HEADERS"))
    name = under_nearest(path, settings.roots)
    encoding = settings.text("INPUT_ENCODING") or "utf-8"
    return Source(
        f"api/{reference.name}",
        name,
        str(path),
        encoding,
        may_be_listed=allowed and bool(reference.placement),
        has_special_comments=not settings.flag("STRIP_CODE_COMMENTS"),
    )


def link(env: BuildEnvironment, node: nodes.Element, source: Source, line: int) -> None:
    """Give the badges a link. A file is listed only where the settings name no place for it."""
    node["declared_in"] = source.page
    if source not in _DECLARING.of(env, env.docname):
        _DECLARING.add(env, source)
    hosts = conf_of(env).source_links
    if hosts is False:
        return
    node["file"], node["line"] = source.name, line
    start = max((key for key in hosts if source.name.startswith(key)), key=len, default=None)
    if start is not None:
        template = hosts[start] or ""
        node["address"] = template.replace("{line}", str(line)).replace(
            "{path}", quote(source.name)
        )
    elif source.may_be_listed:
        node["listing"] = source.page
        if source not in _LISTED.of(env, env.docname):
            _LISTED.add(env, source)


def note_entries(app: Sphinx, doctree: nodes.document) -> None:
    """Note the way back from each line of a listing. Only now do all signatures have anchors."""
    if not _LISTED.of(app.env, app.env.docname):
        return
    for signature in doctree.findall(addnodes.desc_signature):
        last = signature.children[-1] if signature.get("is_multiline") else signature
        for node in last.children:
            if isinstance(node, nodes.Element) and "listing" in node and signature["ids"]:
                name = next(signature.findall(addnodes.desc_name), signature).astext()
                _ENTRIES.add(
                    app.env, _Entry(node["listing"], node["line"], name, signature["ids"][0])
                )


def withheld(app: Sphinx, docname: str) -> list[str]:
    """Return the files that git ignores among those that declare a page's symbols."""
    ignored = build_of(app).ignored
    declaring = _DECLARING.of(app.env, docname)
    return [source.page for source in declaring if Path(source.path) in ignored]


def withhold(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """A symbol of such a file keeps its entry, but not its link or the strings in its value."""
    if not (pages := withheld(app, docname)):
        return
    for signature in doctree.findall(addnodes.desc_signature):
        for node in signature.findall(nodes.Element):
            if node.get("declared_in") in pages:
                node.attributes.pop("listing", None)
                node.attributes.pop("address", None)
                for string in signature.findall(addnodes.desc_sig_literal_string):
                    string[:] = [nodes.Text('"…"')]


def resolve(app: Sphinx, node: nodes.Element, docname: str) -> None:
    if "listing" in node and is_site(app):
        address = relative_uri(app.builder.get_target_uri(docname), quote(node["listing"]))
        node["address"] = f"{address}#L{node['line']}"


def extra_files(app: Sphinx, _: State) -> list[Extra]:
    """Return a listing for each file that some signature links into."""
    entries: dict[str, dict[int, Link]] = defaultdict(dict)
    address_of = functools.cache(app.builder.get_target_uri)
    for docname, entry in _ENTRIES.items(app.env):
        link = Link(entry.name, f"{address_of(docname)}#{entry.anchor}")
        entries[entry.page].setdefault(entry.line, link)
    return [listing(app, source, entries[source.page]) for source in listed(app)]


def listed(app: Sphinx) -> list[Source]:
    linked = dict.fromkeys(source for _, source in _LISTED.items(app.env))
    return [source for source in linked if Path(source.path) not in build_of(app).ignored]


def listing(app: Sphinx, source: Source, entries: Mapping[int, Link]) -> Extra:
    home = Link(app.config.html_title, app.builder.get_target_uri(app.config.root_doc))
    content = (source.name, source.encoding, source.has_special_comments, file_digest(source.path))
    write = functools.partial(_write, source, home, entries)
    return Extra(source.page, (content, home, entries), write)


def lines_of(source: Source) -> Sequence[str | None]:
    """Return a file's lines as readers get them. One that is left out is None."""
    text = Path(source.path).read_text(source.encoding, errors="replace")
    text = text.removeprefix("\ufeff").removesuffix("\n")
    if source.has_special_comments:
        return text.split("\n")
    return special_comments.stripped_lines(text)


def _write(source: Source, home: Link, entries: Mapping[int, Link], to: Path) -> None:
    page = listing_page.page(source.page, source.name, lines_of(source), home, entries)
    to.write_text(page, encoding="utf-8")
