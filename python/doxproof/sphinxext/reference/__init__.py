"""The C++ reference inside Sphinx: from planned pages to nodes, and from nodes to links."""

from __future__ import annotations

from typing import TYPE_CHECKING

from doxproof.sphinxext.reference import (
    badges,
    breathe,
    domains,
    links,
    navigation,
    page,
    projects,
    sources,
)

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def install(app: Sphinx) -> None:
    from doxproof.sphinxext import migration

    for part in (projects, breathe, page, domains, links, navigation, badges, sources):
        part.install(app)
    migration.install(app)
