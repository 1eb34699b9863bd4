"""All that imports Sphinx or docutils."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_EXTENSIONS = ("sphinx.ext.autodoc", "sphinx_autodoc_typehints", "myst_parser", "breathe")


def install(app: Sphinx) -> None:
    """Load the extensions that doxproof builds on, and connect its stages."""
    from doxproof.sphinxext import examples, findings, origins, rebuilds

    findings.install(app)
    for extension in _EXTENSIONS:
        app.setup_extension(extension)
    origins.install(app)
    rebuilds.install(app)
    examples.install(app)
