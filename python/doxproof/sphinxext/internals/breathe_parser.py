"""Give Breathe's finders our symbols, in place of the XML files that it would parse again."""

from __future__ import annotations

import copy
import functools
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from breathe import parser
from lxml import etree
from lxml.etree import _Element as Element

from doxproof.reference.cached import Reference
from doxproof.symbols.library import Library
from doxproof.symbols.model import DESCRIPTIONS, Symbol

if TYPE_CHECKING:
    from sphinx.application import Sphinx

# Returns the reference whose XML lies in a folder.
ReferenceAt = Callable[["Sphinx", str], Reference]
_UNUSED = ("programlisting", "conceptparts", "references", "referencedby")


def is_foreign(compound: Symbol) -> bool:
    """Breathe alone shows the languages for which it uses another Sphinx domain."""
    return compound.element.get("language") in ("Python", "C#", "PHP")


class Parser(parser.DoxygenParser):
    """Gives Breathe our symbols without their comments, and notes dependencies by content."""

    def __init__(
        self, app: Sphinx, reference_at: ReferenceAt, is_generated: Callable[[str], bool]
    ) -> None:
        super().__init__(app)
        self._reference_at, self._is_generated = reference_at, is_generated
        self._index = functools.cache(self._indexed)
        self._compounds: dict[tuple[str, str], parser.DoxygenCompound] = {}

    def serve_current_document(self) -> None:
        """Take the place of Breathe's own parser, which its source-read handler has put there."""
        self.app.env.current_document["breathe_dox_parser"] = self

    def parse_index(self, project_info: Any) -> parser.DoxygenIndex:
        reference = self._reference_at(self.app, str(project_info.project_path()))
        self._depend(reference, "index", "Doxyfile")
        return self._index(reference.library)

    def _indexed(self, library: Library) -> parser.DoxygenIndex:
        """Breathe passes over what a source file has, to find its declaration in a header.

        Where there is no such declaration, the file is given a name that it does not pass over.
        """
        index = parser.DoxygenIndex(_parsed(_index(library)))
        sources = tuple(self.app.config.breathe_implementation_filename_extensions)
        for places in index.members.values():
            if all(
                c.kind == parser.CompoundKind.file and c.name.endswith(sources) for _, c in places
            ):
                for n, (member, file) in enumerate(places):
                    places[n] = (
                        member,
                        parser.Node_CompoundType(kind=file.kind, name="", refid=file.refid),
                    )
        return index

    def parse_compound(self, refid: str, project_info: Any) -> parser.DoxygenCompound:
        reference = self._reference_at(self.app, str(project_info.project_path()))
        library, key = reference.library, (reference.name, refid)
        compound = library.compounds[refid]
        self._depend(reference, refid, *(member.compound for member in library.members(compound)))
        if key not in self._compounds:
            root = _parsed(_document(library, _whole(library, compound)))
            self._compounds[key] = parser.DoxygenCompound(root, self, project_info)
        return self._compounds[key]

    def _depend(self, reference: Reference, *names: str) -> None:
        # A generated page's source has the hash of just the XML that it shows.
        if not self._is_generated(self.app.env.docname):
            for name in set(names):
                self.app.env.note_dependency(reference.xml / f"{name}.xml")


class PageParser(parser.DoxygenParser):
    """Serves one entry of a generated page, for which Breathe needs no more than members' ids."""

    def __init__(self, usual: parser.DoxygenParser, library: Library) -> None:
        super().__init__(usual.app)
        self._usual, self._library = usual, library
        self._compounds: dict[str, parser.DoxygenCompound] = {}

    def parse_index(self, project_info: Any) -> parser.DoxygenIndex:
        return self._usual.parse_index(project_info)

    def parse_compound(self, refid: str, project_info: Any) -> parser.DoxygenCompound:
        library, compound = self._library, self._library.compounds[refid]
        if is_foreign(compound):
            return self._usual.parse_compound(refid, project_info)
        if refid not in self._compounds:
            root = _parsed(_document(library, _outline(library, compound)))
            self._compounds[refid] = parser.DoxygenCompound(root, self, project_info)
            originals = compound.element.iterchildren("sectiondef")
            for section, original in zip(root.compounddef[0].sectiondef, originals, strict=True):
                section.memberdef = list(map(stand_in, library.section_members(original)))
        return self._compounds[refid]


def stand_in(member: Symbol) -> parser.Node_memberdefType:
    """Return a member of which Breathe can tell nothing but its id."""
    node = parser.Node_memberdefType.__new__(parser.Node_memberdefType)
    node.id = member.id
    return node


def _parsed(root: Element) -> Any:
    with warnings.catch_warnings():
        # These are about attributes newer than Breathe. We read those from the XML itself.
        warnings.simplefilter("ignore", parser.ParseWarning)
        return parser.parse_str(etree.tostring(root, encoding="unicode")).value


def _index(library: Library) -> Element:
    root = copy.deepcopy(library.index)
    kinds = {kind.value for kind in parser.CompoundKind}
    for compound in list(root):
        listed = library.compounds.get(compound.get("refid", ""))
        present = {member.id for member in library.members(listed)} if listed else set()
        for member in compound.findall("member"):
            if member.get("refid") not in present and member.get("kind") != "enumvalue":
                compound.remove(member)
        if compound.get("kind") not in kinds:
            root.remove(compound)
    return root


def _document(library: Library, compound: Element) -> Element:
    root = etree.Element("doxygen", version=library.index.get("version", ""))
    root.set("{http://www.w3.org/XML/1998/namespace}lang", "en-US")
    root.append(compound)
    return root


def _whole(library: Library, compound: Symbol) -> Element:
    """Return a compound's XML with its members in place, and its graphs for :allow-dot-graphs:."""
    if is_foreign(compound):
        element = copy.deepcopy(compound.element)
    else:
        element = _outline(library, compound)
        originals = compound.element.iterchildren("sectiondef")
        for section, original in zip(element.findall("sectiondef"), originals, strict=True):
            section.extend(map(_without_comments, library.section_members(original)))
    element.extend(library.graphs(compound))
    return element


def _outline(library: Library, compound: Symbol) -> Element:
    """Return a compound's XML with empty sections, and a key in place of each comment."""
    element = _without_comments(compound)
    for number, section in enumerate(element.iterchildren("sectiondef"), 1):
        _keyed(section.iterchildren("description"), f"{compound.id} sectiondef[{number}]/")
        etree.strip_elements(section, "memberdef", "member")
    shown = {inner.id for inner in library.inner(compound, "innerclass")}
    for inner in element.findall("innerclass"):
        if inner.get("refid") not in shown:
            element.remove(inner)
    return element


def _without_comments(symbol: Symbol) -> Element:
    element = copy.deepcopy(symbol.element)
    etree.strip_elements(element, *_UNUSED)
    for owner in (element, *element.iterchildren("enumvalue", "param")):
        _keyed(owner.iterchildren(*DESCRIPTIONS), f"{symbol.id} ")
    return element


def _keyed(descriptions: Iterator[Element], prefix: str) -> None:
    for description in descriptions:
        description.text = f"{prefix}{description.tag}" if len(description) else ""
        del description[:]
