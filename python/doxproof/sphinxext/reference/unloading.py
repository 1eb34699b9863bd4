"""Free a large library's XML once its pages are read. Writing them needs as much memory again."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING

from doxproof import memory
from doxproof.sphinxext.reference import projects, tag_files

if TYPE_CHECKING:
    from sphinx.application import Sphinx

# This many take about 100 MB. With fewer, the memory is not worth the time.
FEWEST_SYMBOLS = 10_000


def unload(app: Sphinx, _: object) -> None:
    references = projects.references(app).values()
    if sum(reference.symbols_in_memory for reference in references) < FEWEST_SYMBOLS:
        return
    for reference in references:
        if reference.symbols_in_memory:
            tag_files.make_ahead(app, reference)
            reference.unload()
    projects.make_breathe_parser(app)
    gc.collect()
    memory.return_freed()
