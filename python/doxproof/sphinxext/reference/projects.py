"""Keep the libraries, and add their pages to the site without writing into the source folder."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from doxproof.digests import digest
from doxproof.doxygen import recorded, tool
from doxproof.doxygen.doxyfile import read_doxyfile
from doxproof.findings import Finding, Location, StopBuild
from doxproof.reference.cached import Reference
from doxproof.reference.model import Page
from doxproof.reference.placement import Placement
from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.diagnostics.collector import report
from doxproof.sphinxext.diagnostics.origins import setting_at
from doxproof.sphinxext.internals import exhale, sphinx_project
from doxproof.sphinxext.internals.breathe_parser import Parser

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def references(app: Sphinx) -> dict[str, Reference]:
    return build_of(app).references


def reference_at(app: Sphinx, xml: str, placement: Placement | None = None) -> Reference:
    """Return the library whose XML a Breathe project or a ``:path:`` option names."""

    def absolute(path: str) -> Path:
        return Path(os.path.normpath(Path(app.confdir, path)))

    folder = absolute(xml)
    if found := next((r for r in references(app).values() if r.xml == folder), None):
        return found
    names = [name for name, path in app.config.breathe_projects.items() if absolute(path) == folder]
    if not (folder / "index.xml").is_file():
        where = setting_at(app, "breathe_projects")
        hint = "have Doxygen write it first, or name the Doxyfile in doxproof_doxyfiles"
        raise StopBuild(Finding(where, "setting", f"no Doxygen XML at {xml}", hint))
    name = names[0] if names else f"xml-{digest(os.path.relpath(folder, app.confdir))[:8]}"
    build = build_of(app)
    made_with = recorded.read(folder, Path(app.confdir))
    references(app)[name] = Reference(
        name,
        made_with,
        folder,
        cache_of(app),
        placement,
        build_of(app).conf.internals,
        build.conf.public_headers,
        build.checkout,
    )
    return references(app)[name]


def run_doxygen(
    app: Sphinx, name: str, doxyfile: Path, placement: Placement, stand_in: Path | None = None
) -> None:
    """Start a library's Doxygen if its XML is stale, and make it a Breathe project."""
    config, build = app.config, build_of(app)
    with build.report.timing("doxygen"):
        doxygen = build.doxygen = build.doxygen or tool.find(build.conf.doxygen, build.docs)
        read = read_doxyfile(doxygen, doxyfile, stand_in)
        read = replace(read, plain_comments=build.conf.plain_comments)
        references(app)[name] = Reference(
            name,
            read,
            doxygen,
            cache_of(app),
            placement,
            build_of(app).conf.internals,
            build.conf.public_headers,
            build.checkout,
        )
    config.breathe_projects = {**config.breathe_projects, name: str(references(app)[name].xml)}
    config.breathe_default_project = config.breathe_default_project or name


def cache_of(app: Sphinx) -> Path:
    doctrees = Path(app.doctreedir)
    # A translation's cache lies in _languages/CODE, and it shares the original's XML.
    return (doctrees.parents[1] if build_of(app).conf.translated_from else doctrees) / "_doxproof"


def planned(app: Sphinx, docname: str) -> tuple[Reference, Page] | None:
    """Return the reference and the plan of a generated page."""
    return build_of(app).plans.get(docname)


def docname_of(reference: Reference, page: str) -> str:
    assert reference.placement
    # A page that has the root's name takes the name that the root gave up.
    swapped = {"index": reference.placement.root, reference.placement.root: "index"}
    return f"{reference.placement.folder}/{swapped.get(page, page)}"


def weight(app: Sphinx, docname: str) -> int:
    """Estimate a document's work, so that the largest start first. A written page may be huge."""
    found = planned(app, docname)
    return found[0].size(found[1]) if found else sys.maxsize


def load_libraries(app: Sphinx, docnames: Iterable[str]) -> None:
    """Load what these pages need before the workers fork, so that it is loaded once."""
    for found in filter(None, (planned(app, docname) for docname in docnames)):
        _ = found[0].library


def start_doxygen(app: Sphinx) -> None:
    conf = build_of(app).conf
    for name, doxyfile in conf.doxyfiles.items():
        folder = conf.folders.get(name, f"api/{name}")
        run_doxygen(
            app,
            name,
            doxyfile,
            Placement(folder, follows_ids=name in conf.former_folders, topics=conf.topics),
        )


def finish_doxygen(app: Sphinx) -> None:
    add_pages(app, [reference for reference in references(app).values() if reference.placement])


def add_pages(app: Sphinx, new: Iterable[Reference]) -> None:
    """Wait for these references' Doxygen, and make their pages documents of the site."""
    build = build_of(app)
    with build.report.timing("doxygen"):
        for reference in new:
            for finding in reference.finish(trees=exhale):
                report(finding)
            for name, page in reference.pages.items():
                build.plans[docname_of(reference, name)] = (reference, page)
    generated = {docname: r.source(page.name) for docname, (r, page) in build.plans.items()}
    written = sphinx_project.add_documents(app, generated)
    for docname in sorted(written & generated.keys()):
        where = Path(app.srcdir, app.project.doc2path(docname, absolute=False))
        message = f"this page is not shown: the reference has a page named {docname}"
        report(Finding(Location(where), "toctree", message, "rename or delete the file"))


def make_breathe_parser(app: Sphinx) -> None:
    build = build_of(app)
    build.breathe_parser = Parser(app, reference_at, is_generated=build.plans.__contains__)


def hand_over_breathe_parser(app: Sphinx, _: str, __: list[str]) -> None:
    build_of(app).breathe_parser.serve_current_document()
