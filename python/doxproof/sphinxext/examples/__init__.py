"""Snippets on pages: the directives that include them, and the receipts shown below them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def install(app: Sphinx) -> None:
    """Connect the directives and the settings."""
