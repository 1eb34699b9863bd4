"""Read built pages as a browser does, and find the links and the markup that are broken."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

# Another host, or a place on this host that the site cannot know about.
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|/")
# A script's route, or text for the browser to find.
_NO_ANCHOR = re.compile(r"^[/!].*|:~:.*")
# A union of paths would be sorted, which takes longer than parsing the page.
_NAMES = [etree.XPath(path, smart_strings=False) for path in ("//@id", "//a/@name")]
_ADDRESSES = [
    etree.XPath(path, smart_strings=False) for path in ("//@href", "//@src", "//object/@data")
]
# Sphinx has reported these when it made them.
_REPORTED = etree.XPath(
    "//a[span[@class='problematic' or @class='xref myst']]/@href", smart_strings=False
)
# These are half of the nodes of a reference's page, and hold no link and no prose.
_WORD_OF_CODE = re.compile(r'<span class="pre">[^<]*</span>')
_VERBATIM = frozenset({"code", "kbd", "math", "pre", "samp", "script", "style", "textarea"})
_ROLES = r"(?:(?:cpp|c|py):[a-z]+|ref|doc|math|func|class|term|measured)"
# A role of the other markup language, whose backticks were taken for code.
_ROLE = re.compile(rf"(?<![\w:])(?::{_ROLES}:|\{{{_ROLES}\}})(?=<code|<cite|`)|embed:rst")
_DIRECTIVE = re.compile(r"(?<=<p>)(?:\.\. [\w:-]+::|(?:```|:::)\{[\w:-]+\})")
_SIGNS = (":<code", ":<cite", "}<code", "}<cite", ":`", "}`", "embed:rst", "<p>..", "``{", "::{")


class Scan(NamedTuple):
    """What one page offers and asks for. Lines of one string load much faster than a list."""

    anchors: str
    addresses: str
    leaks: tuple[str, ...]


class Dead(NamedTuple):
    page: str
    address: str
    lacks_anchor: bool


def scan(path: Path, *, has_directives: bool = True, checked_elsewhere: Iterable[str] = ()) -> Scan:
    """Read a page. Where there are no directives, as in a plain comment, such text is just text."""
    text = path.read_text(encoding="utf-8", errors="replace")
    for part in checked_elsewhere:
        text = text.replace(part, "")
    text = _WORD_OF_CODE.sub("", text)
    root: Any = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return Scan("", "", ())
    anchors = [name for find in _NAMES for name in _strings(find, root)]
    asked = {address for find in _ADDRESSES for address in _strings(find, root)}
    if 'class="problematic' in text or "xref myst" in text:
        asked.difference_update(_strings(_REPORTED, root))
    local = sorted(a for a in map(str.strip, asked) if not _ELSEWHERE.match(a))
    # Last, since it empties the code blocks.
    leaks = _leaks(root, has_directives) if any(sign in text for sign in _SIGNS) else ()
    return Scan("\n".join(anchors), "\n".join(local), leaks)


def _strings(find: Any, root: Any) -> list[str]:
    found: list[str] = find(root)
    return found


def _leaks(root: Any, has_directives: bool) -> tuple[str, ...]:
    for element in list(root.iter(*_VERBATIM)):
        element.clear(keep_tail=True)
    prose = etree.tostring(root, encoding="unicode", method="html")
    found = _ROLE.findall(prose) + (_DIRECTIVE.findall(prose) if has_directives else [])
    return tuple(dict.fromkeys(found))


def dead_links(site: Path, scans: Mapping[str, Scan], unread: set[str]) -> Iterator[Dead]:
    """Yield what the scanned pages ask for in vain. Anchors of ``unread`` pages are trusted."""

    @functools.cache
    def file_at(folder: str, written: str) -> str | None:
        path = posixpath.normpath(posixpath.join(folder, unquote(written)))
        if path in scans or path in unread or path.partition("/")[0] == "..":
            return path
        index = posixpath.normpath(f"{path}/index.html")
        # A host adds the suffix that html_link_suffix leaves out.
        return next((p for p in (path, index, f"{path}.html") if _is_file(site / p)), None)

    @functools.cache
    def anchors(path: str) -> frozenset[str] | None:
        if path in unread or not path.endswith(".html") or path.startswith("../"):
            return None
        return frozenset((scans.get(path) or scan(site / path)).anchors.split("\n")) | {"top"}

    for page, scanned in scans.items():
        folder = posixpath.dirname(page)
        for address in scanned.addresses.split("\n"):
            written, _, anchor = address.partition("#")
            written = written.partition("?")[0]
            target = file_at(folder, written) if written else page
            if target is None:
                yield Dead(page, address, lacks_anchor=False)
                continue
            offered = anchors(target) if (anchor := _NO_ANCHOR.sub("", anchor)) else None
            if offered and anchor not in offered and unquote(anchor) not in offered:
                yield Dead(page, address, lacks_anchor=True)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        # A name that is too long for the file system.
        return False
