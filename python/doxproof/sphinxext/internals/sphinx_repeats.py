"""Work that Sphinx repeats for each document, done once for a stage in which it cannot change."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Set
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from docutils.utils import DependencyList
from pygments.formatters import HtmlFormatter
from sphinx.environment.adapters import toctree
from sphinx.util import docutils

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment
    from sphinx.highlighting import PygmentsBridge


@contextmanager
def parser_settings_once() -> Iterator[None]:
    """To get a document's settings, Sphinx builds all of docutils' command line."""
    make = docutils._get_settings
    known: dict[tuple[type, ...], tuple[dict[str, Any], Any]] = {}

    def settings_for(*components: Any, **options: Any) -> Any:
        kinds = tuple(each if isinstance(each, type) else type(each) for each in components)
        if kinds not in known or known[kinds][0] != options:
            known[kinds] = options, make(*components, **options)
        settings = copy.copy(known[kinds][1])
        settings.record_dependencies = DependencyList()
        return settings

    with _replaced(docutils, "_get_settings", settings_for):
        yield


@contextmanager
def parents_once(env: BuildEnvironment) -> Iterator[None]:
    """To find the pages above one, Sphinx goes through every toctree. Themes ask several times."""
    parents = {child: page for page, below in env.toctree_includes.items() for child in below}

    def ancestors(_: object, docname: str) -> Set[str]:
        found: dict[str, None] = {}
        while docname in parents and docname not in found:
            found[docname] = None
            docname = parents[docname]
        return found.keys()

    with _replaced(toctree, "_get_toctree_ancestors", ancestors):
        yield


@contextmanager
def formatters_once(highlighter: PygmentsBridge) -> Iterator[None]:
    """Each code block gets a new formatter, which works out the whole style sheet."""
    make = highlighter.get_formatter
    known: dict[str, Any] = {}

    def formatter_for(**options: Any) -> Any:
        key = repr(options)
        # A project's own kind may count the blocks that it has seen.
        if type(known.get(key)) is not HtmlFormatter:
            known[key] = make(**options)
        return known[key]

    with _replaced(highlighter, "get_formatter", formatter_for):
        yield


@contextmanager
def _replaced(owner: object, name: str, replacement: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, replacement)
    try:
        yield
    finally:
        setattr(owner, name, original)
