"""Give the site a Doxygen tag file for each library that it shows."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from doxproof.reference.cached import Reference
from doxproof.reference.tag_file import Place, tag_file
from doxproof.sphinxext.build import build_of, is_site
from doxproof.sphinxext.events import Extra, State
from doxproof.sphinxext.reference.links import targets_of
from doxproof.sphinxext.reference.projects import references

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def extra_files(app: Sphinx, state: State) -> Iterator[Extra]:
    taken = set()
    for reference in references(app).values():
        if not reference.placement:
            continue
        # Other projects may know the file by the name that Doxygen gave it.
        name = PurePath(reference.settings.text("GENERATE_TAGFILE")).name
        if not name or name in taken:
            name = f"{reference.name}.tag"
        taken.add(name)
        yield Extra(name, state.frame, functools.partial(_write, app, reference))


def make_ahead(app: Sphinx, reference: Reference) -> None:
    """Make the file while the library is still in memory."""
    if reference.placement and is_site(app):
        build_of(app).tag_files[reference.name] = _content(app, reference)


def _write(app: Sphinx, reference: Reference, to: Path) -> None:
    to.write_bytes(build_of(app).tag_files.get(reference.name) or _content(app, reference))


def _content(app: Sphinx, reference: Reference) -> bytes:
    builder: Any = app.builder

    @functools.cache
    def file_of(docname: str) -> str:
        return str(builder.get_output_path(docname).relative_to(app.outdir).as_posix())

    places = {}
    for (project, identifier), target in targets_of(app).by_id.items():
        if project == reference.name:
            places[identifier] = Place(file_of(target.docname), target.anchor)
    return tag_file(reference.library, places)
