"""Put our reading and writing in front of each of Sphinx's builders, and begin each build anew."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Set
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.util.build_phase import BuildPhase

from doxproof.findings.report import Report
from doxproof.sphinxext import events
from doxproof.sphinxext.build import SITE_BUILDERS, Build, build_of
from doxproof.sphinxext.diagnostics.collector import Collector
from doxproof.sphinxext.internals import search_index, sphinx_repeats
from doxproof.sphinxext.internals.sphinx_builder import OpenBuilder, Write, subclass_builders
from doxproof.sphinxext.stops import stopping

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.highlighting import PygmentsBridge
    from sphinx.search import IndexBuilder


def begin_build(app: Sphinx) -> None:
    report = Report()
    Build(app, report, Collector(app, report)).make_current(app)


def extend_builders(app: Sphinx, _: Config) -> None:
    subclass_builders(app, lambda name: _SiteBuilder if name in SITE_BUILDERS else _AnyBuilder)


def read_ahead(app: Sphinx) -> None:
    """Read the documents now. The next ``app.build()`` goes on from there."""
    builder = app.builder
    assert isinstance(builder, _AnyBuilder)
    builder.phase = BuildPhase.READING
    builder.compile_update_catalogs()
    builder.read_once()


class _AnyBuilder(OpenBuilder):
    def read_once(self) -> list[str]:
        build = build_of(self.sphinx)
        if build.documents_read is None:
            with build.report.timing("read"), stopping():
                build.documents_read = self.read_outdated()
        return build.documents_read

    def run_read_stage(self) -> list[str]:
        app = self.sphinx
        if build_of(app).is_spent:
            begin_build(app)
            app.events.emit(events.START)
            app.events.emit(events.PREPARE)
        build_of(app).is_spent = True
        documents = self.read_once()
        app.events.emit(events.JUDGED)
        return documents

    def run_readers(self, docnames: list[str], cores: int) -> None:
        with sphinx_repeats.parser_settings_once():
            build_of(self.sphinx).reading.read(docnames, cores)

    def run_write_stage(
        self, write: Write, named: Iterable[str] | None, updated: Iterable[str], method: str
    ) -> None:
        # Sphinx checks only after it has read something.
        self.env.check_consistency()
        build_of(self.sphinx).collector.complete = method != "specific"
        # All is written, so that all is warned of.
        with stopping():
            write(named if method == "specific" else None, updated, method)


class _SiteBuilder(_AnyBuilder):
    highlighter: PygmentsBridge
    indexer: IndexBuilder | None

    def get_outdated_docs(self) -> Iterator[str]:
        """Sphinx would go by time stamps."""
        return iter(())

    def load_indexer(self, docnames: Set[str]) -> None:
        search_index.refill(self.indexer, {})

    def run_write_stage(
        self, write: Write, named: Iterable[str] | None, updated: Iterable[str], method: str
    ) -> None:
        build = build_of(self.sphinx)
        if build.writes_pages:
            self.env.check_consistency()
            with stopping():
                build.writing.write(write, {*updated, *(named or ())}, everything=method == "all")

    def render_partial(self, node: nodes.Node | None) -> dict[str, str]:
        """Each page asks for the titles of its neighbours and of all the pages above it."""
        render: Callable[..., dict[str, str]] = super().render_partial  # type: ignore[misc]
        # Markup, such as a formula, may come out differently from page to page.
        if not isinstance(node, nodes.title) or any(isinstance(n, nodes.Element) for n in node):
            return render(node)
        text = str(node)
        if text not in self._plain_titles:
            self._plain_titles[text] = render(node)
        return self._plain_titles[text].copy()

    @functools.cached_property
    def _plain_titles(self) -> dict[str, dict[str, str]]:
        return {}

    def write_documents(self, docnames: Set[str]) -> None:
        with (
            sphinx_repeats.parents_once(self.env),
            sphinx_repeats.formatters_once(self.highlighter),
        ):
            build_of(self.sphinx).writing.write_pages(docnames)

    def finish(self) -> None:
        with stopping():
            build_of(self.sphinx).writing.finish(super().finish)
