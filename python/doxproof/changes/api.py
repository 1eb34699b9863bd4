"""Compare the C, C++ and Python symbols of two built sites, by the signatures on their pages."""

from __future__ import annotations

import copy
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lxml import html

from doxproof.changes import inventory
from doxproof.findings import UsageError

_LANGUAGES = {"c": "C++", "cpp": "C++", "py": "Python"}
# What a page puts into a signature, and is no part of the declaration.
_ORNAMENTS = ("doxproof-badges", "headerlink", "sig-prename", "viewcode-link")
# The language and the qualified name.
_Key = tuple[str, str]


@dataclass(frozen=True, order=True)
class Change:
    """A name, with its declarations that went and those that came."""

    language: str
    name: str
    gone: tuple[str, ...]
    new: tuple[str, ...]

    @property
    def kind(self) -> str:
        """Fewer overloads than before are a removal, whatever else happened to the name."""
        if len(self.gone) > len(self.new):
            return "removed"
        return "changed" if self.gone else "added"

    def __str__(self) -> str:
        lines = [*(f"- {text}" for text in self.gone), *(f"+ {text}" for text in self.new)]
        return "\n    ".join([f"{self.kind:<7} {self.language:<6} {self.name}", *lines])


def compare(old: Path, new: Path) -> list[Change]:
    before, after = _declarations(old), _declarations(new)
    changes = [
        Change(*key, _lacking(before[key], after[key]), _lacking(after[key], before[key]))
        for key in before.keys() | after.keys()
    ]
    return sorted(change for change in changes if change.gone or change.new)


def _lacking(texts: list[str], others: list[str]) -> tuple[str, ...]:
    """Return the texts that the others lack. Line breaks and spacing are the page's choice."""
    shown = {"".join(text.split()): text for text in texts}
    left = Counter("".join(t.split()) for t in texts) - Counter("".join(t.split()) for t in others)
    return tuple(sorted(shown[key] for key in left.elements()))


def _declarations(site: Path) -> dict[_Key, list[str]]:
    anchors = functools.lru_cache(1)(functools.partial(_anchors, site))
    found: dict[_Key, list[str]] = defaultdict(list)
    items = [item for item in inventory.read(site) if item.domain in _LANGUAGES]
    listed = {(i.page, i.anchor, i.name) for i in items if i.domain == "cpp"}
    for item in sorted(set(items), key=lambda item: item.page):
        is_repeat = item.domain == "c" and (*item[3:5], item.name.replace(".", "::")) in listed
        if not item.objtype.endswith("Param") and not is_repeat:
            text = _text(anchors(item.page).get(item.anchor))
            found[_LANGUAGES[item.domain], item.name].append(text or f"{item.objtype} {item.name}")
    return found


def _anchors(site: Path, page: str) -> dict[str, Any]:
    path = (site / page).resolve()
    if not (path.is_relative_to(site.resolve()) and path.is_file()):
        raise UsageError(f"{site / inventory.FILE} names {page}, which is not in the site")
    root = html.parse(path, html.HTMLParser(encoding="utf-8")).getroot()
    return {} if root is None else {node.get("id"): node for node in root.iterfind(".//*[@id]")}


def _text(anchor: Any) -> str:
    """Return the signature that has the anchor."""
    signatures = [] if anchor is None else anchor.xpath("ancestor-or-self::dt[1]")
    if not signatures:
        return ""
    signature = copy.deepcopy(signatures[0])
    for ornament in (node for name in _ORNAMENTS for node in signature.find_class(name)):
        ornament.drop_tree()
    for line_break in signature.iter("br"):
        line_break.text = " "
    text = " ".join([signature.text_content(), *_annotations(signatures[0])])
    return re.sub(r"\( | \)", lambda gap: gap[0].strip(), " ".join(text.split()))


def _annotations(signature: Any) -> Iterator[str]:
    """A Python function's types stand in the fields below its signature."""
    fields = "following-sibling::dd[1]/dl[contains(@class, 'field-list')]/dd"
    types = signature.xpath(f"{fields}//*[contains(@class, 'sphinx_autodoc_typehints-type')]")
    if types:
        yield f"[types: {'; '.join(node.text_content() for node in types)}]"
