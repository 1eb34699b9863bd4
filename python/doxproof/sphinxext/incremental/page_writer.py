"""Resolve and write pages, on as many cores as the site's other extensions allow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.util.build_phase import BuildPhase

from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.incremental import workers
from doxproof.sphinxext.incremental.cache import Site
from doxproof.sphinxext.internals import search_index
from doxproof.sphinxext.internals.sphinx import forget_doctree
from doxproof.sphinxext.linkcheck import scanning
from doxproof.sphinxext.reference.projects import planned, weight

if TYPE_CHECKING:
    from sphinx.application import Sphinx

# How many resolved pages are held in memory, for the workers to write.
_BATCH = 200


@dataclass
class _Written:
    """What a worker brings back."""

    words: dict[str, search_index.Words] = field(default_factory=dict)
    scans: dict[str, scanning.Scan] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)


class PageWriter:
    def __init__(self, app: Sphinx, site: Site, step: str) -> None:
        self._app, self._site, self._step = app, site, step
        self._builder: Any = app.builder
        self._collector = build_of(app).collector
        self._resolved: dict[str, nodes.document] = {}
        self._written = _Written()

    def write(self, docnames: Iterable[str]) -> None:
        app = self._app
        # The heaviest first, so that no core is left with one at the end.
        ordered = sorted(docnames, key=lambda name: (-weight(app, name), name))
        for docname in ordered:
            self._collector.forget(self._step, docname)
        # Sphinx resolves every page in the main process, so an extension may collect there.
        if build_of(app).knows_resolvers:
            self._share(ordered)
        else:
            for start in range(0, len(ordered), _BATCH):
                self._resolve_here_and_share(ordered[start : start + _BATCH])
        self._site.words |= self._written.words
        self._site.scans |= self._written.scans

    def _resolve_here_and_share(self, docnames: list[str]) -> None:
        for docname in workers.collected(docnames):
            with self._collector.step(self._step, docname):
                self._resolved[docname] = self._resolve(docname)
        self._share(docnames)
        self._resolved.clear()

    def _share(self, docnames: list[str]) -> None:
        cores = self._app.parallel if self._builder.parallel_ok else 1
        for theirs in workers.share("writing", docnames, cores, self._write_each, self._write_each):
            self._written.words |= theirs.words
            self._written.scans |= theirs.scans
            self._builder.images |= theirs.pictures

    def _write_each(self, docnames: Iterable[str]) -> _Written:
        for docname in workers.collected(docnames):
            with self._collector.step(self._step, docname):
                self._write(docname)
            path = self._builder.get_output_path(docname)
            navigation = build_of(self._app).trees.take_repeated()
            if path.is_file():
                is_by_hand = not planned(self._app, docname)
                self._written.scans[docname] = scanning.scan(
                    path, has_directives=is_by_hand, checked_elsewhere=navigation
                )
        self._written.pictures = self._builder.images
        return self._written

    def _write(self, docname: str) -> None:
        doctree = self._resolved.pop(docname, None) or self._resolve(docname)
        self._builder.write_doc(docname, doctree)

    def _resolve(self, docname: str) -> nodes.document:
        env, builder = self._app.env, self._builder
        builder.phase = BuildPhase.RESOLVING
        doctree = env.get_and_resolve_doctree(docname, builder, tags=self._app.tags)
        forget_doctree(env, docname)
        builder.phase = BuildPhase.WRITING
        builder.write_doc_serialized(docname, doctree)
        if words := search_index.take(builder.indexer, docname):
            self._written.words[docname] = words
        return doctree
