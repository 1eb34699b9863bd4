"""The C++ reference inside Sphinx: from planned pages to nodes, and from nodes to links."""

from __future__ import annotations

from typing import TYPE_CHECKING

from doxproof.sphinxext.reference import breathe, domains, links, navigation, page, projects

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def install(app: Sphinx) -> None:
    for part in (projects, breathe, page, domains, links, navigation):
        part.install(app)
