"""One documented entity."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from lxml.etree import _Element as Element

CLASSES = frozenset({"class", "struct", "union", "interface", "protocol", "exception"})
DESCRIPTIONS = ("briefdescription", "detaileddescription", "inbodydescription")


@dataclass(frozen=True)
class Symbol:
    """A compound, member or enumerator of Doxygen's XML, identified by its Doxygen id."""

    id: str
    kind: str
    # Empty for an entity that has no name in the source.
    name: str
    # The qualified name of the namespace or class around it.
    scope: str
    # The id of the compound whose XML file holds it.
    compound: str
    element: Element = field(compare=False, repr=False)

    @property
    def qualified(self) -> str:
        return "::".join(filter(None, (self.scope, self.name)))

    @property
    def shown_scope(self) -> str:
        return shown_name(self.scope)

    @property
    def stem(self) -> str:
        """The name without a specialisation's arguments."""
        return self.name if self.name.startswith("operator") else self.name.partition("<")[0]

    @property
    def file(self) -> str:
        """The declaring file's path, as Doxygen shows it."""
        place = self.element.find("location")
        return "" if place is None else place.get("declfile") or place.get("file", "")

    @property
    def line(self) -> int:
        place = self.element.find("location")
        return 0 if place is None else int(place.get("declline") or place.get("line", "0"))

    @property
    def access(self) -> str:
        return self.element.get("prot", "public")

    @property
    def is_documented(self) -> bool:
        return any(len(part) for part in self.element.iterchildren(*DESCRIPTIONS))

    def text(self, child: str) -> str:
        return text_of(self.element.find(child))

    def has(self, attribute: str) -> bool:
        return self.element.get(attribute) == "yes"


def text_of(element: Element | None) -> str:
    """Return all the text inside an element."""
    if element is None:
        return ""
    if not len(element):
        return (element.text or "").strip()
    return "".join(map(str, element.itertext())).strip()


def shown_name(qualified: str) -> str:
    """Return a name without what Doxygen makes up for an anonymous namespace."""
    return re.sub(r"anonymous_namespace\{.*?\}|@\d+", "(anonymous)", qualified)
