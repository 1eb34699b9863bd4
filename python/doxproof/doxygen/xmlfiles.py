"""Read one of Doxygen's XML files."""

from __future__ import annotations

import re
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from doxproof.findings import Finding, Location, StopBuild

_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True)
# Each would be a node, and together a quarter of a library's memory. No text has these tags in it.
_INDENTATION = re.compile(
    rb"\n +(?=<(?:type|declname|defname|defval|definition|argsstring|name|qualifiedname|location"
    rb"|initializer|member|inner\w+|/?(?:param|memberdef|templateparamlist|enumvalue"
    rb"|(?:brief|detailed|inbody)description))[ >/])"
)
_LISTING = re.compile(rb"</detaileddescription>\s*(?=<programlisting)")
_LISTING_END = b"</programlisting>"
_TAG = re.compile(r"<(/?)(\w+)[^<>]*(?<!/)>")


def parse(path: Path) -> Element:
    """Return the root. A file that is cut off, or nests over 256 elements, stops the build."""
    try:
        content = _without_listing(path.read_bytes())
        try:
            return etree.fromstring(_INDENTATION.sub(b"", content), _PARSER)
        except etree.XMLSyntaxError:
            return etree.fromstring(_balanced(content.decode(errors="replace")).encode(), _PARSER)
    except (OSError, etree.XMLSyntaxError) as error:
        where = Location(path, getattr(error, "lineno", None) or 1)
        cause = getattr(error, "strerror", None) or getattr(error, "msg", error)
        message = f"Doxygen's XML is incomplete or nests too deeply: {cause}"
        raise StopBuild(Finding(where, "doxygen", message)) from error


def _without_listing(content: bytes) -> bytes:
    """Leave out a file's whole source, which is most of the XML that users' own Doxyfiles give.

    Listings are made from the headers. The code in a comment is inside a paragraph, and stays.
    """
    start = _LISTING.search(content)
    end = content.rfind(_LISTING_END) if start else -1
    if not start or end < start.end():
        return content
    return content[: start.end()] + content[end + len(_LISTING_END) :]


def _balanced(text: str) -> str:
    """Nest the tags properly. Doxygen passes on a comment's ``<b><i></b></i>`` as it is."""
    opened: list[str] = []

    def mended(tag: re.Match[str]) -> str:
        is_closing, name = tag.groups()
        if not is_closing:
            opened.append(name)
            return tag[0]
        closed = []
        while name in opened and name not in closed:
            closed.append(opened.pop())
        return "".join(f"</{inner}>" for inner in closed)

    return _TAG.sub(mended, text)
