"""Read exhale_args, and put our reference where Exhale's was."""

from __future__ import annotations

import os
import re
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes

from doxproof.doxygen.run import quoted
from doxproof.findings import Finding, StopBuild
from doxproof.reference.cached import Reference
from doxproof.reference.placement import Placement
from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.diagnostics.origins import setting_at
from doxproof.sphinxext.internals import exhale
from doxproof.sphinxext.reference import projects

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_REQUIRED = ("containmentFolder", "rootFileName", "doxygenStripFromPath")
# With this for a root file, a page of the project's own includes the parts of Exhale's.
_NO_ROOT = "EXCLUDE"
_PARTS = ("page_view_hierarchy", "class_view_hierarchy", "file_view_hierarchy", "unabridged_api")
# How Exhale's pages start: any metadata, then a label and a title that go together.
_GENERATED = re.compile(
    rb"""\s*(:[\w-]+:.*\s*)*
    ( \.\.\ _(exhale|program_listing)_
    | \.\.\ _page_.*\s+.*\s+=+\s+(\.\.\ contents.*\s+(:.*\s+)*)?\.\.\ doxygenpage
    | \.\.\ _(dir_.*\s+Directory|file_.*\s+File|namespace_.*\s+Namespace)\ .+\s+=
    | Full\ API\s+= )""",
    re.X,
)


def exhale_reference(app: Sphinx) -> Reference | None:
    return next(
        (r for r in projects.references(app).values() if r.placement and r.is_adopted), None
    )


def start_doxygen(app: Sphinx) -> None:
    config = app.config
    if not (arguments := config.exhale_args):
        return
    placement, confdir = _placement(app), Path(app.confdir)
    patterns = [*config.exclude_patterns, *_left_behind(app, placement)]
    config.exclude_patterns = list(dict.fromkeys(patterns))
    if arguments["rootFileName"] == _NO_ROOT:
        _write_parts(app, placement)
    if not arguments.get("exhaleExecutesDoxygen"):
        return
    name = config.breathe_default_project
    if not arguments.get("exhaleUseDoxyfile"):
        projects.run_doxygen(app, name, confdir / "conf.py", placement, _stand_in(app, placement))
    elif (confdir / "Doxyfile").is_file():
        projects.run_doxygen(app, name, confdir / "Doxyfile", placement)
    else:
        raise _invalid(app, "exhaleUseDoxyfile needs a Doxyfile beside conf.py")


def add_pages(app: Sphinx) -> None:
    config = app.config
    if config.exhale_args and not exhale_reference(app):
        xml = str(config.breathe_projects[config.breathe_default_project])
        projects.add_pages(app, [projects.reference_at(app, xml, _placement(app))])


def _placement(app: Sphinx) -> Placement:
    config, confdir = app.config, Path(app.confdir)
    arguments: dict[str, Any] = config.exhale_args
    if missing := [
        key for key in _REQUIRED if not isinstance(arguments, dict) or key not in arguments
    ]:
        raise _invalid(app, f"exhale_args needs {missing[0]}")
    if config.breathe_default_project not in config.breathe_projects:
        raise _invalid(app, "breathe_default_project must be a key of breathe_projects")
    if config.breathe_default_project in build_of(app).conf.doxyfiles:
        raise _invalid(app, "doxproof_doxyfiles has this library too; remove one of the two")
    folder = Path(os.path.relpath(confdir / arguments["containmentFolder"], app.srcdir))
    if folder.parts[:1] in ((), ("..",)):
        raise _invalid(app, "containmentFolder must be a folder inside the source folder")
    root = arguments["rootFileName"]
    options = arguments.get("customSpecificationsMapping") or {}

    def text(*keys: str) -> str:
        return "\n\n".join(textwrap.dedent(arguments[key]) for key in keys if arguments.get(key))

    return Placement(
        folder.as_posix(),
        root="reference" if root == _NO_ROOT else Path(root).stem,
        title=arguments.get("rootFileTitle", ""),
        above=text("afterTitleDescription"),
        below=text("afterHierarchyDescription", "afterBodySummary"),
        shows_private=":private-members:" in options.get("class", ()),
        exhale_root=Path(os.path.normpath(confdir / arguments["doxygenStripFromPath"])),
    )


def _stand_in(app: Sphinx, placement: Placement) -> Path:
    """Write what Exhale would have sent to Doxygen."""
    own = textwrap.dedent(app.config.exhale_args.get("exhaleDoxygenStdin") or "")
    if not re.search(r"^\s*INPUT\b", own, re.M):
        raise _invalid(app, "exhaleDoxygenStdin must set INPUT")
    path = projects.cache_of(app) / "exhale.doxyfile"
    path.parent.mkdir(parents=True, exist_ok=True)
    stripped = f"STRIP_FROM_PATH = {quoted(str(placement.exhale_root))}"
    path.write_text(f"{exhale.doxygen_defaults()}\n{own}\n{stripped}\n", encoding="utf-8")
    return path


def _left_behind(app: Sphinx, placement: Placement) -> list[str]:
    """Return patterns for the pages that Exhale wrote into the source folder on an earlier day."""
    pages = Path(app.srcdir, placement.folder).glob("*.rst")
    root = app.config.exhale_args["rootFileName"]
    names = [p.name for p in pages if p.stem == Path(root).stem or _GENERATED.match(p.read_bytes())]
    return [re.sub(r"[*?[]", r"[\g<0>]", f"{placement.folder}/{name}") for name in sorted(names)]


def _write_parts(app: Sphinx, placement: Placement) -> None:
    """Give the project's own root page the files that it includes. The last has our reference."""
    folder = Path(app.srcdir, placement.folder)
    folder.mkdir(parents=True, exist_ok=True)
    tree = f".. toctree::\n   :maxdepth: 2\n\n   /{placement.folder}/{placement.root}\n"
    for part in _PARTS:
        text = tree if part == _PARTS[-1] else "\n"
        (folder / f"{part}.rst.include").write_text(text, encoding="utf-8")


def gather_root(app: Sphinx, doctree: nodes.document) -> None:
    """Move the text from exhale_args, which stands around the root page's section, into it."""
    found = projects.planned(app, app.env.docname)
    if found and found[1].name == "index" and found[0].is_adopted:
        sections = [node for node in doctree.children if isinstance(node, nodes.section)]
        # Only a section that the parser made has a name.
        root = next(section for section in sections if not section["names"] + section["dupnames"])
        at, children = doctree.index(root), list(doctree.children)
        doctree[:] = [root]
        root[1:] = [*children[:at], *root.children[1:], *children[at + 1 :]]


def _invalid(app: Sphinx, message: str) -> StopBuild:
    return StopBuild(Finding(setting_at(app, "exhale_args"), "setting", message))
