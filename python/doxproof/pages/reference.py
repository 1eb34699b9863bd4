"""One Doxyfile's way to its pages, cached by the content of all that goes into it."""

from __future__ import annotations

import functools
import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from doxproof.digests import digest, file_digest, load_intact, own_digest, save_intact
from doxproof.doxygen import inputs, settings
from doxproof.doxygen.aliases import Aliases
from doxproof.doxygen.run import Run
from doxproof.doxygen.tool import Doxygen
from doxproof.findings import Finding, StopBuild
from doxproof.pages import layout
from doxproof.pages.model import Page
from doxproof.symbols import cuda
from doxproof.symbols.headers import Headers
from doxproof.symbols.library import Library
from doxproof.symbols.model import Symbol


@dataclass(frozen=True)
class _Outcome:
    """What a run of Doxygen led to."""

    inputs: str
    xml: str
    findings: list[Finding]
    macros: dict[str, frozenset[str]]
    pages: dict[str, Page]
    # For each page, a hash of all that it shows.
    contents: dict[str, str]
    sizes: dict[str, int]


class Reference:
    """The reference of one library. Doxygen starts at once if it must; ``finish`` waits for it."""

    def __init__(self, name: str, doxyfile: Path, doxygen: Doxygen, cache: Path) -> None:
        self.name, self.folder = name, cache / name
        self.xml = self.folder / "xml"
        self.settings = settings.read(doxygen, doxyfile)
        self._files = inputs.headers(self.settings, cache)
        self._included = inputs.with_includes(self._files, self.settings)
        self._attached = inputs.attachments(self.settings, cache)
        attached = [(path, file_digest(path)) for path in self._attached]
        read = sorted(
            (path, hashlib.sha256(data).digest()) for path, data in self._included.items()
        )
        self._configuration = digest(own_digest(), doxygen.version, doxyfile, self.settings.values)
        self._inputs = digest(self._configuration, file_digest(doxyfile), attached, read)
        cached = load_intact(self.folder / "outcome")
        self._run = None
        if isinstance(cached, _Outcome) and (cached.inputs, cached.xml) == self._state():
            self._outcome = cached
        else:
            texts = {file: self._included.get(str(file), b"") for file in self._files}
            self._run = Run(doxygen, self.settings, self.xml, texts)

    def finish(self) -> list[Finding]:
        """Bring the pages' source files up to date, and return Doxygen's findings."""
        if self._run:
            self._outcome = self._planned(self._run)
            save_intact(self.folder / "outcome", self._outcome)
            shutil.rmtree(self.folder / "pages", ignore_errors=True)
        self._included = {}
        (self.folder / "pages").mkdir(exist_ok=True)
        for name, content in self._outcome.contents.items():
            self.source(name).write_text(f".. doxproof-page:: {content}\n", encoding="utf-8")
        return self._outcome.findings

    def source(self, page: str) -> Path:
        return self.folder / "pages" / f"{page}.rst"

    def size(self, page: Page) -> int:
        """Return how many symbols the page shows in full."""
        return self._outcome.sizes[page.name]

    def shows(self, symbol: Symbol) -> bool:
        """Apply the Doxyfile's settings that Doxygen leaves to its HTML output."""
        flag = self.settings.flag
        if symbol.access == "private" and not flag("EXTRACT_PRIVATE"):
            return False
        hides = flag("HIDE_UNDOC_MEMBERS") and not flag("EXTRACT_ALL")
        return not hides or symbol.id == symbol.compound or symbol.is_documented

    @property
    def pages(self) -> dict[str, Page]:
        return self._outcome.pages

    @property
    def macros(self) -> dict[str, frozenset[str]]:
        return self._outcome.macros

    @functools.cached_property
    def library(self) -> Library:
        return Library(self.xml)

    @functools.cached_property
    def headers(self) -> Headers:
        return Headers(self.settings, self._files, self._attached)

    @functools.cached_property
    def aliases(self) -> Aliases:
        return Aliases(self.settings)

    def _state(self) -> tuple[str, str]:
        return self._inputs, digest([(p.name, file_digest(p)) for p in sorted(self.xml.glob("*"))])

    def _planned(self, run: Run) -> _Outcome:
        defined = inputs.definitions(self._included.values())
        macros = cuda.space_macros(defined, self.settings.items("PREDEFINED"))
        findings = run.findings()
        if not self.library.compounds:
            where = self.settings.written_at(r"^[ \t]*INPUT\b")
            message = f"INPUT matches no file: {self.settings.text('INPUT') or '(empty)'}"
            hint = (
                "paths count from the Doxyfile's folder; see RECURSIVE, FILE_PATTERNS and EXCLUDE"
            )
            raise StopBuild(Finding(where, "doxyfile", message, hint))
        files = [self.library.symbols[key] for key in self.library.files.values()]
        findings += run.slips({self.headers.places(file)[0].path for file in files})
        named = "PROJECT_NAME" in self.settings.changed and self.settings.text("PROJECT_NAME")
        title = f"{named or self.name} reference"
        pages = {page.name: page for page in layout.plan(self.library, title, self.shows)}
        shared = digest(self._configuration, sorted((m, sorted(s)) for m, s in macros.items()))
        shown = {name: self._shown(page) for name, page in pages.items()}
        contents = {name: digest(shared, page, shown[name]) for name, page in pages.items()}
        sizes = {name: len(symbols) for name, symbols in shown.items()}
        return _Outcome(*self._state(), findings, macros, pages, contents, sizes)

    def _shown(self, page: Page) -> list[str]:
        library = self.library
        entries = [library.symbols[key] for _, keys in page.entries for key in keys]
        symbols = [symbol for entry in entries for symbol in library.within(entry)]
        about = [library.comment_digest(library.symbols[page.about])] if page.about else []
        return [*about, *map(library.digest, symbols)]
