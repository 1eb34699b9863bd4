"""All that imports Sphinx or docutils."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config

_EXTENSIONS = (
    "sphinx.ext.autodoc",
    "sphinx.ext.graphviz",
    "sphinx_autodoc_typehints",
    "myst_parser",
    "breathe",
    "exhale",
)


def install(app: Sphinx) -> None:
    """Load the extensions that doxproof builds on, and connect its stages."""
    from doxproof.sphinxext import (
        coverage,
        examples,
        findings,
        images,
        origins,
        rebuilds,
        reference,
        references,
        site,
        stops,
    )

    stops.install(app)
    findings.install(app)
    for extension in _EXTENSIONS:
        app.setup_extension(extension)
    for stage in (origins, rebuilds, reference, references, images, examples, coverage, site):
        stage.install(app)
    app.connect("config-inited", _exclude_build, priority=200)


def _exclude_build(_: Sphinx, config: Config) -> None:
    config.exclude_patterns = [*config.exclude_patterns, "_build"]
