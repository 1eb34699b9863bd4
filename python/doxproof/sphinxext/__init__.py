"""All that imports Sphinx or docutils."""

from __future__ import annotations

from pathlib import Path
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
_STYLESHEET = Path(__file__).with_name("static")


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
        stops,
    )

    stops.install(app)
    findings.install(app)
    for extension in _EXTENSIONS:
        app.setup_extension(extension)
    for stage in (origins, rebuilds, reference, references, images, examples, coverage):
        stage.install(app)
    app.connect("config-inited", _defaults, priority=200)
    app.add_css_file("doxproof.css")


def _defaults(app: Sphinx, config: Config) -> None:
    if "html_theme" not in config._raw_config and "html_theme" not in config.overrides:
        config.html_theme = "furo"
    config.exclude_patterns = [*config.exclude_patterns, "_build"]
    config.html_static_path = [*config.html_static_path, str(_STYLESHEET)]
