"""Run each Doxyfile, and add its pages to the site without writing into the source folder."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.project import Project
from sphinx.util._pathlib import _StrPath

from doxproof.doxygen import tool
from doxproof.findings import Finding, Location, StopBuild
from doxproof.pages.model import Page
from doxproof.pages.reference import Reference
from doxproof.sphinxext.findings import report, report_of, setting_at

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config


def install(app: Sphinx) -> None:
    app.add_config_value("doxproof_doxyfiles", {}, "env", dict)
    app.add_config_value("doxproof_doxygen", "", "", (str, Path))
    # Doxygen works while Sphinx loads its environment and the theme.
    app.connect("config-inited", _start)
    app.connect("builder-inited", _finish, priority=100)
    app.connect("config-inited", _idle_exhale)


def references(app: Sphinx) -> dict[str, Reference]:
    found: dict[str, Reference] = vars(app).setdefault("doxproof_references", {})
    return found


def planned(app: Sphinx, docname: str) -> tuple[Reference, Page] | None:
    """Return the reference and the plan of a generated page."""
    top, name, page = [*docname.split("/", 2), "", ""][:3]
    reference = references(app).get(name) if top == "api" else None
    return (reference, reference.pages[page]) if reference and page in reference.pages else None


def docname_of(reference: Reference, page: str) -> str:
    return f"api/{reference.name}/{page}"


def weight(app: Sphinx, docname: str) -> int:
    """Estimate a document's work, so that the largest start first. A written page may be huge."""
    found = planned(app, docname)
    return found[0].size(found[1]) if found else sys.maxsize


def load_libraries(app: Sphinx, docnames: Iterable[str]) -> None:
    """Load what these pages need before the workers fork, so that it is loaded once."""
    for found in filter(None, (planned(app, docname) for docname in docnames)):
        _ = found[0].library


def _start(app: Sphinx, config: Config) -> None:
    doxyfiles = _doxyfiles(app)
    if not doxyfiles:
        return
    with report_of(app).timing("doxygen"):
        doxygen = tool.find(str(config.doxproof_doxygen), Path(app.confdir))
        for name, doxyfile in doxyfiles.items():
            references(app)[name] = Reference(
                name, doxyfile, doxygen, Path(app.doctreedir, "_doxproof")
            )
    ours = {name: str(reference.xml) for name, reference in references(app).items()}
    config.breathe_projects = {**config.breathe_projects, **ours}
    config.breathe_default_project = config.breathe_default_project or next(iter(ours))


def _idle_exhale(app: Sphinx, config: Config) -> None:
    """Exhale's own page writer is for sites that configure it; it fails without exhale_args."""
    for listener in app.events.listeners["builder-inited"]:
        if listener.handler.__module__ == "exhale" and not config.exhale_args:
            app.disconnect(listener.id)
            return


def _doxyfiles(app: Sphinx) -> dict[str, Path]:
    def invalid(message: str) -> StopBuild:
        return StopBuild(Finding(setting_at(app, "doxproof_doxyfiles"), "setting", message))

    setting = app.config.doxproof_doxyfiles
    if not isinstance(setting, dict) or not all(
        isinstance(p, str | Path) for p in setting.values()
    ):
        raise invalid('doxproof_doxyfiles must map names to paths: {"demo": "../Doxyfile"}')
    doxyfiles = {name: Path(app.confdir, path).resolve() for name, path in setting.items()}
    for name, doxyfile in doxyfiles.items():
        if not re.fullmatch(r"\w[\w.+-]*", str(name)):
            raise invalid(
                f"{name!r} becomes a folder's name: use letters, digits, '_', '-' and '.'"
            )
        if not doxyfile.is_file():
            raise invalid(f"no Doxyfile at {setting[name]} (the path counts from conf.py's folder)")
    return doxyfiles


def _finish(app: Sphinx) -> None:
    generated: dict[str, Path] = {}
    with report_of(app).timing("doxygen"):
        for reference in references(app).values():
            for finding in reference.finish():
                report(finding)
            generated |= {docname_of(reference, p): reference.source(p) for p in reference.pages}
    project = _WithGenerated(app.project.srcdir, app.project.source_suffix, generated)
    project.restore(app.project)
    app.project = app.env.project = project
    written = project.discover_written(app.config.exclude_patterns, app.config.include_patterns)
    for docname in sorted(written & generated.keys()):
        where = Path(app.srcdir, project.doc2path(docname, absolute=False))
        message = f"this page is not shown: the reference has a page named {docname}"
        report(Finding(Location(where), "toctree", message, "rename or delete the file"))


class _WithGenerated(Project):
    """The source folder, and the generated pages, whose files lie in the build's cache."""

    def __init__(self, srcdir: Path, suffixes: Iterable[str], generated: dict[str, Path]) -> None:
        super().__init__(srcdir, suffixes)
        self._generated = {docname: str(path) for docname, path in generated.items()}
        self._docnames = {path: docname for docname, path in self._generated.items()}

    def discover_written(self, excluded: Iterable[str], included: Iterable[str]) -> set[str]:
        return set(super().discover(excluded, included))

    def discover(
        self, exclude_paths: Iterable[str] = (), include_paths: Iterable[str] = ("**",)
    ) -> set[str]:
        super().discover(exclude_paths, include_paths)
        self.docnames |= self._generated.keys()
        return self.docnames

    def path2doc(self, filename: str | os.PathLike[str]) -> str | None:
        absolute = str(self.srcdir / filename)
        if absolute in self._docnames:
            # Discovery passes relative paths, and must not find a cache inside the source folder.
            return self._docnames[absolute] if Path(filename).is_absolute() else None
        return super().path2doc(filename)

    def doc2path(self, docname: str, absolute: bool) -> _StrPath:
        if absolute and docname in self._generated:
            return _StrPath(self._generated[docname])
        return super().doc2path(docname, absolute)
