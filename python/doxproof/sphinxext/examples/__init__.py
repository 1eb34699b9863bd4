"""Snippets on pages: the directives that include them, and the receipts shown below them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from doxproof.sphinxext.examples import citations, doctests, includes, labels, site, switcher
from doxproof.sphinxext.examples.includes import snippet_nodes
from doxproof.sphinxext.examples.site import proven_includes

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config

__all__ = ["install", "proven_includes", "snippet_nodes"]


def install(app: Sphinx) -> None:
    """Connect the directives and the settings."""
    for part in (site, includes, doctests, citations, labels, switcher):
        part.install(app)
    app.connect("config-inited", _add_static_files)
    app.add_css_file("doxproof-examples.css")


def _add_static_files(_: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).with_name("static"))]
