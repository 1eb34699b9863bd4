"""Sphinx documentation for C++, CUDA and Python libraries, with proof that every example ran."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

__version__ = "0.1.0"


def setup(app: Sphinx) -> ExtensionMetadata:
    """Load the extension; Sphinx calls this for ``extensions = ["doxproof"]``."""
    # Imported late, so that the command and the example runner start without Sphinx.
    from doxproof.sphinxext import install

    install(app)
    return {"version": __version__, "env_version": 1, "parallel_read_safe": True}
