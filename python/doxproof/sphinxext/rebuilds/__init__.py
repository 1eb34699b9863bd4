"""Read and write only what changed, on every core, with the same result as a cold build.

Sphinx goes by time stamps, and leaves a page alone when only a target of its links changed. Here a
ledger holds a hash of all that each document was read from and written with.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from doxproof.sphinxext.rebuilds import duplicates, extras
from doxproof.sphinxext.rebuilds.ledger import Ledger
from doxproof.sphinxext.rebuilds.reading import Reading
from doxproof.sphinxext.rebuilds.writing import Writing
from doxproof.sphinxext.stops import when_finished

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def install(app: Sphinx) -> None:
    # A listener takes (app, docname), and returns a value with a stable repr: whatever else,
    # beside its source, decides how that page is written.
    app.add_event("doxproof-page-inputs")
    app.add_event(extras.EVENT)
    duplicates.install(app)
    ledger = Ledger.open(app)

    def connect(app: Sphinx) -> None:
        Reading(app, ledger).connect()
        Writing(app, ledger).connect()

    app.connect("builder-inited", connect, priority=900)
    when_finished(app, lambda: ledger.save(app), priority=990)
