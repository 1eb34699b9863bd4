"""What a library declares, read from Doxygen's XML and from its headers when first asked for."""

from __future__ import annotations

import functools
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from doxproof.doxygen import inputs, recorded
from doxproof.doxygen.aliases import Aliases
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.macros import Macro
from doxproof.doxygen.run import Run
from doxproof.doxygen.sources import Sources
from doxproof.doxygen.tool import Doxygen
from doxproof.reference.placement import Placement
from doxproof.symbols import corrections, function_objects, providers
from doxproof.symbols.headers import Headers
from doxproof.symbols.hierarchy import Hierarchy
from doxproof.symbols.internals import Internals
from doxproof.symbols.library import Library
from doxproof.symbols.model import Symbol
from doxproof.symbols.providers import Provider


class Subject:
    """The library that a reference is about.

    The origin is the Doxygen to run, or a folder of XML that something else keeps up to date.
    ``internal`` has the patterns for the names that are no part of the public interface.
    Without a placement there are no generated pages.
    """

    def __init__(
        self,
        name: str,
        settings: Settings,
        origin: Doxygen | Path,
        cache: Path,
        placement: Placement | None,
        internal: tuple[str, ...],
        public_headers: Mapping[str, str],
    ) -> None:
        self.name, self.settings, self.placement = name, settings, placement
        self.folder = cache / name
        self.xml = origin if isinstance(origin, Path) else self.folder / "xml"
        self._origin, self._cache = origin, cache
        self._internal, self._public_headers = internal, public_headers
        # The Doxygen that is writing the XML anew, if one is.
        self._run: Run | None = None
        if self.is_adopted and not (placement and settings.flag("XML_PROGRAMLISTING")):
            # A site that never showed its source files must not start to publish them.
            unlisted = {"SOURCE_BROWSER": ["NO"], "VERBATIM_HEADERS": ["NO"]}
            self.settings = replace(settings, values=settings.values | unlisted)

    @property
    def is_adopted(self) -> bool:
        """Tell whether Breathe or Exhale showed this library before, under names that must last."""
        return self.placement is None or self.placement.exhale_root is not None

    @functools.cached_property
    def library(self) -> Library:
        library = Library(self.xml)
        if isinstance(self._origin, Path):
            recorded.shorten_paths((c.element for c in library.compounds.values()), self.settings)
        corrections.apply(library, self.headers, self.macros, is_adopted=self.is_adopted)
        missing = function_objects.note_calls(library, library)
        if self._run:
            self._read_excluded_types(missing)
        if self._excluded_xml.is_dir() and isinstance(self._origin, Doxygen):
            function_objects.note_calls(library, Library(self._excluded_xml))
        return library

    @functools.cached_property
    def internals(self) -> Internals:
        return Internals(self.library, self._internal)

    @functools.cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.library, self.shows, self.internals)

    @functools.cached_property
    def headers(self) -> Headers:
        return Headers(self.settings, self._files, self._attached)

    @functools.cached_property
    def aliases(self) -> Aliases:
        return Aliases(self.settings)

    @functools.cached_property
    def macros(self) -> dict[str, Macro]:
        return self._sources.macros

    def shows(self, symbol: Symbol) -> bool:
        """Apply the Doxyfile's settings that Doxygen leaves to its HTML output."""
        flag = self.settings.flag
        if self._is_unexported(symbol):
            return False
        if self.placement and self.is_adopted:
            # Exhale's rule: whatever is in the XML, but for private members.
            is_member = symbol.id != symbol.compound
            return self.placement.shows_private or not (is_member and symbol.access == "private")
        if symbol.access == "private" and not flag("EXTRACT_PRIVATE"):
            return False
        hides = flag("HIDE_UNDOC_MEMBERS") and not flag("EXTRACT_ALL")
        return not hides or symbol.id == symbol.compound or symbol.is_documented

    def provider(self, symbol: Symbol) -> Provider | None:
        """Return what a user includes or imports to get the symbol, if anything gives it."""
        path = self.headers.places(symbol)[0].path
        found = self._providers.get(path)
        stated = "" if symbol.kind == "file" else symbol.text("includes")
        # Only @headerfile and its like make Doxygen name another file.
        if found and stated and not path.as_posix().endswith(stated):
            return Provider(stated)
        return found

    @property
    def symbols_in_memory(self) -> int:
        return len(self.library.symbols) if "library" in vars(self) else 0

    def unload(self) -> None:
        """Drop the XML and the headers' text. They are read again if anything asks for them."""
        for name in ("library", "internals", "hierarchy", "headers"):
            vars(self).pop(name, None)

    @functools.cached_property
    def _providers(self) -> dict[Path, Provider]:
        return providers.find(self._sources, self._public_headers)

    @functools.cached_property
    def _unexported(self) -> dict[Path, set[int]]:
        return {path: set(p.unexported) for path, p in self._providers.items() if p.unexported}

    def _is_unexported(self, symbol: Symbol) -> bool:
        if not self._unexported or symbol.kind == "namespace":
            return False
        place = self.headers.places(symbol)[0]
        return place.line in self._unexported.get(place.path, ())

    @property
    def _excluded_xml(self) -> Path:
        return self.folder / "excluded" / "xml"

    def _read_excluded_types(self, names: list[str]) -> None:
        """The Doxyfile often leaves out the type of a function object, which has its calls."""
        assert isinstance(self._origin, Doxygen)
        shutil.rmtree(self._excluded_xml.parent, ignore_errors=True)
        if files := function_objects.defining_files(names, self._sources.contents):
            only = list(map(Path, files))
            Run(
                self._origin, self.settings, self._excluded_xml, self._sources, only=only
            ).findings()

    @functools.cached_property
    def _files(self) -> list[Path]:
        if isinstance(self._origin, Path):
            return recorded.headers(self.xml, self.settings)
        return inputs.headers(self.settings, self._cache)

    @functools.cached_property
    def _sources(self) -> Sources:
        return Sources(self.settings, self._files)

    @functools.cached_property
    def _attached(self) -> list[Path]:
        return inputs.attachments(self.settings, self._cache)
