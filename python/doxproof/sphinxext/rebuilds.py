"""Decide by content which documents to read and write, so a rebuild equals a cold build."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def install(app: Sphinx) -> None:
    # A listener takes (app, docname), and returns a value with a stable repr: whatever else,
    # beside its source, decides how that page is written.
    app.add_event("doxproof-page-inputs")
