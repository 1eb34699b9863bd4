"""What every site gives its readers: search, examples, languages, and what a host needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from doxproof.sphinxext.site import (
    cited,
    counterparts,
    figures,
    formulas,
    hosting,
    languages,
    overview,
    programs,
    python,
    related,
    search,
    snippets,
    summaries,
    theme,
)

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def install(app: Sphinx) -> None:
    pages = (theme, formulas, python, snippets, cited, figures, counterparts, related)
    for part in (*pages, summaries, search, programs, overview, languages, hosting):
        part.install(app)
