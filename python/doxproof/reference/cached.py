"""One library's way to its pages, cached by the content of all that goes into it."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from doxproof.checkout import Checkout
from doxproof.digests import (
    content_digest,
    digest,
    file_digest,
    load_intact,
    own_digest,
    save_intact,
)
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.macros import Macro
from doxproof.doxygen.run import Run
from doxproof.doxygen.tool import Doxygen
from doxproof.findings import Finding
from doxproof.reference import doxygen_pages, exhale_pages, layout
from doxproof.reference.c_headers import c_headers
from doxproof.reference.contents import Contents
from doxproof.reference.model import Page, Trees
from doxproof.reference.placement import Placement
from doxproof.reference.subject import Subject
from doxproof.reference.topics import Topics
from doxproof.symbols import run_findings
from doxproof.symbols.model import CLASSES, Symbol
from doxproof.symbols.providers import Provider


@dataclass(frozen=True)
class _Outcome:
    """What a run of Doxygen led to."""

    inputs: str
    xml: str
    findings: list[Finding]
    macros: dict[str, Macro]
    providers: dict[Path, Provider]
    pages: dict[str, Page]
    # For each page, a hash of all that it shows.
    contents: dict[str, str]
    sizes: dict[str, int]
    former: list[exhale_pages.FormerPage]
    checkout: Checkout


class Reference(Subject):
    """The pages of one library. Doxygen starts at once if it must; ``finish`` waits for it.

    Without a placement, nothing is read until a directive asks.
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
        checkout: Checkout,
    ) -> None:
        super().__init__(name, settings, origin, cache, placement, internal, public_headers)
        self._checkout = checkout
        self._outcome: _Outcome | None = None
        if placement:
            self._start()

    def _start(self) -> None:
        settings, origin = self.settings, self._origin
        attached = [(path, file_digest(path)) for path in self._attached]
        read = sorted((path, content_digest(data)) for path, data in self._sources.contents.items())
        version = origin.version if isinstance(origin, Doxygen) else ""
        choices = (self.placement, settings.plain_comments, self._internal)
        self._configuration = self._checkout.digest(
            own_digest(), version, settings.doxyfile, settings.values, choices
        )
        self._inputs = self._checkout.digest(
            self._configuration,
            file_digest(settings.doxyfile),
            attached,
            read,
            self._public_headers,
        )
        cached = load_intact(self.folder / "outcome")
        if isinstance(cached, _Outcome) and (cached.inputs, cached.xml) == self._state():
            self._outcome = self._checkout.adopt(cached, cached.checkout)
            # With these at hand, no header need be scanned.
            self.macros, self._providers = self._outcome.macros, self._outcome.providers
        elif isinstance(origin, Doxygen):
            keeps_ids = self.is_adopted or bool(self.placement and self.placement.follows_ids)
            self._run = Run(origin, settings, self.xml, self._sources, keeps_ids=keeps_ids)

    def finish(self, trees: Trees) -> list[Finding]:
        """Bring the pages' source files up to date, and return Doxygen's findings."""
        assert self.placement
        if not self._outcome:
            self._outcome = self._planned(self.placement, trees)
            self.folder.mkdir(parents=True, exist_ok=True)
            save_intact(self.folder / "outcome", self._outcome)
            self._run = None
        self._sources.contents = dict.fromkeys(self._sources.contents, b"")
        self._write_pages(self.placement, self._outcome.contents)
        return self._outcome.findings

    def _write_pages(self, placement: Placement, contents: Mapping[str, str]) -> None:
        """Reading a file is much faster than replacing it, and most stay as they are."""
        folder = self.folder / "pages"
        folder.mkdir(exist_ok=True)
        for gone in set(folder.iterdir()).difference(map(self.source, contents)):
            gone.unlink()
        for name, content in contents.items():
            text = f".. doxproof-page:: {content}\n"
            if name == "index":
                text = "\n\n".join(filter(None, (placement.above, text, placement.below)))
            if file_digest(source := self.source(name)) != content_digest(text.encode()):
                source.write_bytes(text.encode())

    @property
    def inputs(self) -> list[Path]:
        """The files whose change can change a generated page."""
        own = [self.settings.doxyfile, self.xml / "index.xml"]
        return (
            [*own, *map(Path, self._sources.contents), *self._attached] if self.placement else own
        )

    def source(self, page: str) -> Path:
        return self.folder / "pages" / f"{page}.rst"

    def size(self, page: Page) -> int:
        """Return how many symbols the page shows in full."""
        return self._outcome.sizes[page.name] if self._outcome else 0

    @property
    def pages(self) -> dict[str, Page]:
        return self._outcome.pages if self._outcome else {}

    def branch_above(self, page: str) -> str:
        """Return the nearest page that the site's navigation lists, which may be this one."""
        while page in self._parents_of_leaves:
            page = self._parents_of_leaves[page]
        return page

    @functools.cached_property
    def _parents_of_leaves(self) -> dict[str, str]:
        return {leaf: page.name for page in self.pages.values() for leaf in page.leaves}

    @functools.cached_property
    def pages_by_topic(self) -> dict[str, list[Page]]:
        topics = defaultdict(list)
        for page in sorted(self.pages.values(), key=lambda page: page.title.lower()):
            if page.topic:
                topics[page.topic].append(page)
        return dict(topics)

    @property
    def former_pages(self) -> list[exhale_pages.FormerPage]:
        return self._outcome.former if self._outcome else []

    def _state(self) -> tuple[str, str]:
        return self._inputs, digest(
            [(p.name, file_digest(p)) for p in sorted(self.xml.rglob("*.xml"))]
        )

    def _planned(self, placement: Placement, trees: Trees) -> _Outcome:
        # Doxygen is still at work.
        _ = self._providers
        findings = []
        if self._run:
            # This waits for the XML, so it comes before the library is read.
            warnings = self._run.findings()
            findings = run_findings.complete(
                warnings, self._run.copies, self.library, self.headers, self.settings, self.macros
            )
        named = "PROJECT_NAME" in self.settings.changed and self.settings.text("PROJECT_NAME")
        title = placement.title or f"{named or self.name} reference"
        in_c = c_headers(self.library, self.settings, self.headers)
        held = Contents(self.library, self.shows, self.internals, in_c)
        topics = Topics(held, dict(placement.topics))
        pages = {page.name: page for page in layout.plan(held, topics, title, trees)}
        shared = digest(self._configuration, self.macros, self.internals.digest)
        shown = {name: self._shown(page) for name, page in pages.items()}
        contents = {name: digest(shared, page, shown[name]) for name, page in pages.items()}
        sizes = {name: len(symbols) for name, symbols in shown.items()}
        root = placement.exhale_root
        replaced = exhale_pages.exhale_pages(self.library, pages.values(), root) if root else []
        if placement.follows_ids:
            replaced = doxygen_pages.doxygen_pages(self.library, pages.values(), self.settings)
        return _Outcome(
            *self._state(),
            findings,
            self.macros,
            self._providers,
            pages,
            contents,
            sizes,
            replaced,
            self._checkout,
        )

    def _shown(self, page: Page) -> list[str]:
        library = self.library
        entries = [library.symbols[key] for _, keys in page.entries for key in keys]
        symbols = [symbol for entry in entries for symbol in library.within(entry)]
        about = [library.comment_digest(library.symbols[page.about])] if page.about else []
        provided = [str(self.provider(entry)) for entry in entries]
        return [*about, *provided, *map(self._digest, symbols)]

    def _digest(self, symbol: Symbol) -> str:
        own = self.library.digest(symbol)
        return digest(own, self.hierarchy.around(symbol)) if symbol.kind in CLASSES else own
