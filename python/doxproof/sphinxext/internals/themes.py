"""How furo and pydata-sphinx-theme make their sidebars.

A release outside these ranges is left alone, and builds as it does under plain Sphinx.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from packaging.specifiers import SpecifierSet
from sphinx.environment.adapters.toctree import TocTree

from doxproof.sphinxext.internals.sphinx import NO_PAGE, linking_builder

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx

_KNOWN = {
    "furo": SpecifierSet(">=2025.12.19,<2027"),
    "pydata_sphinx_theme": SpecifierSet(">=0.20,<0.27"),
}
FURO_OPTIONS = {"collapse": False, "titles_only": True, "maxdepth": -1, "includehidden": True}
FURO_INNERMOST_CLASS = "current-page"


def _is_known(app: Sphinx, theme: str) -> bool:
    extension = app.extensions.get(theme)
    return extension is not None and _KNOWN[theme].contains(extension.module.__version__)


def replace_furo_navigation(app: Sphinx, ours: Callable[[dict[str, Any]], str | None]) -> None:
    """Have furo ask ``ours`` first, which takes a page's context and may decline with None."""
    if not _is_known(app, "furo"):
        return
    import furo

    theirs = inspect.unwrap(furo._compute_navigation_tree)

    @functools.wraps(theirs)
    def compute(context: dict[str, Any]) -> str:
        navigation = ours(context)
        return theirs(context) if navigation is None else navigation

    furo._compute_navigation_tree = compute


def furo_styled(html: str) -> str:
    from furo.navigation import get_navigation_tree

    return get_navigation_tree(html)


def adapt_pydata_trials(app: Sphinx, adapt: Callable[[dict[str, Any]], None]) -> None:
    """pydata renders a page's parts once on trial, to drop the empty ones, before later handlers.

    ``adapt`` is given a copy of the context for that.
    """
    if not _is_known(app, "pydata_sphinx_theme"):
        return
    from pydata_sphinx_theme import utils

    theirs = inspect.unwrap(utils._update_and_remove_templates)

    @functools.wraps(theirs)
    def on_trial(app: Sphinx, context: dict[str, Any], *rest: Any, **options: Any) -> Any:
        context = context.copy()
        adapt(context)
        return theirs(app, context, *rest, **options)

    utils._update_and_remove_templates = on_trial


def is_known_pydata_function(app: Sphinx, function: object) -> bool:
    """Whether a function of a page's context is pydata's own."""
    is_theirs = getattr(function, "__module__", "") == "pydata_sphinx_theme.toctree"
    return is_theirs and _is_known(app, "pydata_sphinx_theme")


def pydata_top(app: Sphinx, page: str, depth: int) -> str | None:
    """Return the document, so many levels below the root, whose entries a page's sidebar has."""
    from pydata_sphinx_theme.toctree import _get_ancestor_pagename

    top: str | None = _get_ancestor_pagename(app, page, depth)[0]
    return top


def pydata_tree_below(
    app: Sphinx, top: str, address_of: Callable[[str], str], **options: Any
) -> nodes.Element | None:
    from pydata_sphinx_theme.toctree import get_nonroot_toctree

    linking: Any = SimpleNamespace(builder=linking_builder(app, address_of))
    tree: nodes.Element | None
    tree = get_nonroot_toctree(linking, NO_PAGE, top, TocTree(app.env), **options)
    return tree


def pydata_styled(app: Sphinx, open_levels: int, html: str) -> str:
    from pydata_sphinx_theme.toctree import add_toctree_functions

    context: dict[str, Any] = {"toctree": lambda: html}
    add_toctree_functions(app, NO_PAGE, "", context, None)
    return str(context["generate_toctree_html"]("sidebar", 0, open_levels))


@functools.lru_cache(maxsize=256)
def pydata_contents(open_levels: int, html: str) -> str:
    """Return a page's own table of contents as pydata styles it."""
    from pydata_sphinx_theme.toctree import add_toctree_functions

    context: dict[str, Any] = {"toc": html, "theme_show_toc_level": open_levels}
    add_toctree_functions(None, NO_PAGE, "", context, None)
    return str(context["generate_toc_html"]())
