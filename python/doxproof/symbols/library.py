"""Load Doxygen's XML into symbols, and mend the ways in which it departs from the source."""

from __future__ import annotations

import copy
import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from doxproof.cpp import tokens
from doxproof.digests import content_digest, digest
from doxproof.doxygen import xmlfiles
from doxproof.symbols import inheritance, quirks
from doxproof.symbols.model import CLASSES, DESCRIPTIONS, Symbol, text_of

_GRAPHS = ("incdepgraph", "invincdepgraph", "inheritancegraph", "collaborationgraph")
_SCOPED = CLASSES | {"namespace", "concept"}
# The names that Doxygen makes up for what has none.
_MADE_UP = re.compile(r"@\d+|__pad\d+__|\[\w+\]\..*")
_UNNAMED_TYPE = re.compile(r"@\d+(?!.*@)")


class Library:
    """All symbols of one Doxyfile."""

    def __init__(self, xml: Path) -> None:
        self.xml = xml
        self.symbols: dict[str, Symbol] = {}
        self.compounds: dict[str, Symbol] = {}
        # The id of each class or member that belongs on another symbol's entry, to that symbol's.
        self.owners: dict[str, str] = {}
        # The fields of ``struct { ... } name;`` by the variable's id.
        self.fields: dict[str, list[Symbol]] = {}
        # The ``operator()`` of each function object, by the constant's id.
        self.calls: dict[str, list[Symbol]] = {}
        self.index = xmlfiles.parse(xml / "index.xml")
        quirks.remove_our_own(self.index)
        for entry in self.index.iterchildren("compound"):
            for element in self._definitions(entry.get("refid", "")):
                # These grow with the square of a library, and are most of a large one's XML.
                etree.strip_elements(element, "listofallmembers", *_GRAPHS)
                quirks.name_anonymous_namespace(element, entry)
                self._add_compound(element)
        for compound in self.compounds.values():
            self._add_members(compound, compound.element.iterfind("sectiondef/memberdef"))
        if "indexpage" in self.symbols:
            # Links to the main page use another id than the page has.
            self.owners["index"] = "indexpage"
        if quirks.inlines_inherited(xml):
            self._copy_inherited()
        self._adopt_unnamed_types()
        self._merge_typedefs()

    def _definitions(self, identifier: str) -> Iterator[Element]:
        return xmlfiles.parse(self.xml / f"{identifier}.xml").iterchildren("compounddef")

    def graphs(self, compound: Symbol) -> list[Element]:
        """Return Doxygen's graphs of includes, bases and uses. They are read again each time."""
        return [g for each in self._definitions(compound.id) for g in each.iterchildren(*_GRAPHS)]

    def members(self, compound: Symbol) -> Iterator[Symbol]:
        """Yield a compound's members, those too that Doxygen moved into a group."""
        for section in compound.element.iterchildren("sectiondef"):
            yield from self.section_members(section)

    def section_members(self, section: Element) -> Iterator[Symbol]:
        for element in section:
            member = self.symbols.get(element.get("id") or element.get("refid") or "")
            if member and member.id not in self.owners:
                yield member

    def inner(self, compound: Symbol, *tags: str) -> Iterator[Symbol]:
        """Yield the compounds that elements such as ``innerclass`` refer to."""
        for element in compound.element.iterchildren(*tags):
            inner = self.compounds.get(element.get("refid", ""))
            # A class also lists the classes that it inherits, which are shown in their own scope.
            foreign = inner and compound.kind in CLASSES and inner.scope != compound.qualified
            if inner and inner.id not in self.owners and not foreign:
                yield inner

    def enumerators(self, enum: Symbol) -> list[Symbol]:
        return [self.symbols[e.get("id", "")] for e in enum.element.iterchildren("enumvalue")]

    def within(self, symbol: Symbol) -> Iterator[Symbol]:
        """Yield the symbol and all that is shown inside its entry."""
        yield symbol
        inside = [*self.enumerators(symbol), *self.fields.get(symbol.id, ())]
        if symbol.kind in CLASSES:
            inside += [*self.members(symbol), *self.inner(symbol, "innerclass")]
        for member in inside:
            yield from self.within(member)

    def names_of(self, symbol: Symbol) -> list[str]:
        """Return the qualified names that find a symbol, its own first."""
        scopes = [symbol.scope]
        enum = symbol.element.getparent() if symbol.kind == "enumvalue" else None
        if enum is not None and enum.get("strong") != "yes":
            scopes.append(self.symbols[enum.get("id", "")].scope)
        if self._only_relates(symbol):
            scopes.append(self.compounds[symbol.compound].scope)
        for scope in scopes:
            for hidden in self._transparent:
                if f"{scope}::".startswith(f"{hidden.qualified}::"):
                    scopes.append(f"{hidden.scope}{scope[len(hidden.qualified) :]}".strip(":"))
        return [f"{scope}::{symbol.name}".removeprefix("::") for scope in dict.fromkeys(scopes)]

    def _only_relates(self, symbol: Symbol) -> bool:
        """Tell whether @relates or @memberof put this free function or macro into a class."""
        holder = self.compounds[symbol.compound]
        body = holder.element.find("location")
        if holder.kind not in CLASSES or symbol.kind not in ("function", "define") or body is None:
            return False
        inside = range(int(body.get("bodystart", 0)), int(body.get("bodyend", 0)) + 1)
        is_inside = symbol.file == body.get("bodyfile") and symbol.line in inside
        qualified = rf"\b{re.escape(holder.stem)}\s*(<.*>)?::"
        named = symbol.text("definition").removeprefix(symbol.text("type"))
        return not is_inside and not re.search(qualified, named)

    @functools.cached_property
    def _transparent(self) -> list[Symbol]:
        """The namespaces whose members are found in the scope around them too."""
        namespaces = [c for c in self.compounds.values() if c.kind == "namespace"]
        return [n for n in namespaces if n.has("inline") or not n.name.isidentifier()]

    @functools.cached_property
    def files(self) -> dict[str, str]:
        """The id of each file, by its shown path."""
        return {c.file: c.id for c in self.compounds.values() if c.kind == "file"}

    def digest(self, symbol: Symbol) -> str:
        """Return a hash of all that decides how a symbol's entry looks."""
        shown = [symbol, *self.calls.get(symbol.id, ())]
        owned = [label for label, owner in self.label_owners.items() if owner == symbol.id]
        return digest(_xml_digest(each.element for each in shown), symbol.kind, owned)

    def comment_digest(self, compound: Symbol) -> str:
        """Return a hash of a compound's own comments, which its members do not change."""
        parts = compound.element.xpath("*[not(self::sectiondef)] | sectiondef/description")
        return _xml_digest(parts)  # type: ignore[arg-type]

    @functools.cached_property
    def label_owners(self) -> dict[str, str]:
        """Map each rst block that defines a label to the one symbol at which it counts.

        @copydoc and inheritance repeat a comment, and the label with it.
        """
        owners: dict[str, str] = {}
        for symbol in sorted(self.symbols.values(), key=lambda s: s.access != "public"):
            for part in symbol.element.iterchildren(*DESCRIPTIONS):
                for block in part.iter("verbatim"):
                    if ".. _" in (block.text or "") and symbol.id not in self.owners:
                        owners.setdefault(block.text or "", symbol.id)
        return owners

    def _add_compound(self, element: Element) -> None:
        quirks.remove_our_own(element)
        quirks.mend_example(element)
        for brief in element.iter("briefdescription"):
            quirks.end_sentence(brief)
        identifier, kind = element.get("id", ""), element.get("kind", "")
        scope, name = "", text_of(element.find("compoundname"))
        if kind in _SCOPED:
            scope, name = quirks.scope_and_name(name)
        symbol = Symbol(identifier, kind, name, scope, identifier, element)
        self.symbols[identifier] = self.compounds[identifier] = symbol

    def _add_members(self, compound: Symbol, elements: Iterable[Element]) -> None:
        for element in elements:
            identifier, written = element.get("id", ""), text_of(element.find("name"))
            if self._is_copy(identifier, compound):
                identifier = self._renamed(element, compound)
            elif known := self.symbols.get(identifier):
                # Inherited copies and overloads that differ in a template parameter share an id.
                if known.compound == compound.id or compound.kind in CLASSES:
                    identifier = self._renamed(element, compound)
                # A member of a namespace can be listed under its file as well.
                elif compound.kind not in _SCOPED:
                    continue
            scope = compound.qualified
            if compound.kind not in _SCOPED:
                scope = tokens.tidy(text_of(element.find("qualifiedname")).removesuffix(written))
                scope = scope.removesuffix("::") if scope.endswith("::") else ""
            name = "" if _MADE_UP.fullmatch(written) else tokens.tidy(written)
            member = Symbol(
                identifier, quirks.true_kind(element), name, scope, compound.id, element
            )
            self.symbols[identifier] = member
            for value in element.iterchildren("enumvalue"):
                key, label = value.get("id", ""), text_of(value.find("name"))
                self.symbols[key] = Symbol(
                    key, "enumvalue", label, member.qualified, compound.id, value
                )

    def _is_copy(self, identifier: str, compound: Symbol) -> bool:
        """An inherited member has the id of the original, which may not have been read yet."""
        original = self.compounds.get(identifier.rpartition("_1")[0], compound)
        return compound.kind in CLASSES and original.kind in CLASSES and original is not compound

    def _renamed(self, element: Element, compound: Symbol) -> str:
        """Give a member an id of its own."""
        identifier = f"{compound.id}_1{element.get('id')}"
        while identifier in self.symbols:
            identifier += "_"
        element.set("id", identifier)
        for serial, value in enumerate(element.iterchildren("enumvalue")):
            value.set("id", f"{identifier}_{serial}")
        return identifier

    def _copy_inherited(self) -> None:
        """Do what INLINE_INHERITED_MEMB asks for, in place of Doxygen's own copies."""
        classes = [compound for compound in self.compounds.values() if compound.kind in CLASSES]
        for stale in [member for each in classes for member in inheritance.copies(self, each)]:
            for symbol in list(self.within(stale)):
                self.symbols.pop(symbol.id, None)
            stale.element.getparent().remove(stale.element)  # type: ignore[union-attr]
        inheritance.restore_templates(self, classes)
        for derived, members in [(c, list(inheritance.inherited(self, c))) for c in classes]:
            arguments = inheritance.template_arguments(self, derived)
            for member in members:
                added = copy.deepcopy(member.element)
                inheritance.substitute(added, arguments.get(member.compound, {}))
                quirks.section_like(member.element.getparent(), derived.element).append(added)
                self._add_members(derived, [added])

    def _adopt_unnamed_types(self) -> None:
        """Show the fields of an unnamed struct or union under the member that has this type."""
        by_type: dict[str, Symbol] = {}
        for compound in self.compounds.values():
            if compound.kind in CLASSES and _MADE_UP.fullmatch(compound.name):
                definition = text_of(compound.element.find("sectiondef/memberdef/definition"))
                key = _UNNAMED_TYPE.search(definition.rpartition("::")[0])
                by_type[key[0] if key else compound.id] = compound
        variables = [symbol for symbol in self.symbols.values() if symbol.kind == "variable"]
        if by_type:
            for variable in variables:
                key = _UNNAMED_TYPE.search(variable.text("type"))
                if key and (unnamed := by_type.pop(key[0], None)):
                    self.owners[unnamed.id] = variable.id
                    self.fields[variable.id] = list(self.members(unnamed))
        for variable in variables:
            if not _MADE_UP.search(variable.scope):
                self._rescope_fields(variable)

    def _rescope_fields(self, variable: Symbol) -> None:
        fields = self.fields.get(variable.id, [])
        for index, old in enumerate(fields):
            fields[index] = self.symbols[old.id] = replace(old, scope=variable.qualified)
            self._rescope_fields(fields[index])

    def _merge_typedefs(self) -> None:
        """Make C's ``typedef struct queue queue;`` one entry with its struct."""
        tagged = defaultdict(list)
        for symbol in self.symbols.values():
            if symbol.kind in CLASSES or symbol.kind == "enum":
                tagged[symbol.qualified].append(symbol)
        for typedef in [symbol for symbol in self.symbols.values() if symbol.kind == "typedef"]:
            for tag in tagged.get(typedef.qualified, [])[:1]:
                if typedef.text("type").rpartition(" ")[2] in (tag.name, tag.qualified):
                    self.owners[typedef.id] = tag.id
                    quirks.move_comment(typedef, tag)


def _xml_digest(elements: Iterable[Element]) -> str:
    return content_digest(b"".join(map(etree.tostring, elements)))
