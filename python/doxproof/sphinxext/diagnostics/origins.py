"""Trace a line that docutils parsed back to the file and line where it is written."""

from __future__ import annotations

import ast
import difflib
import functools
import inspect
import itertools
import re
import sys
import tokenize
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sphinx import addnodes

from doxproof import paths
from doxproof.cpp import suffixes
from doxproof.examples import import_path
from doxproof.findings import Location, pinpoint
from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.diagnostics import docstring_names
from doxproof.sphinxext.internals.sphinx import app_of, written_settings
from doxproof.sphinxext.per_document import PerDocument

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

# autodoc names no file for a compiled module.
_DOCSTRING = re.compile(r"(?:(.*?):)?docstring of (.*)", re.DOTALL)
_BINDS = re.compile(rb"pybind11|nanobind|Python\.h|PYBIND11_|NB_MODULE|\.def(?:_\w+)?\(")
_SETTING = re.compile(r"<(rst_prolog|rst_epilog)(?:ue)?>")


class _Docstring(NamedTuple):
    name: str
    file: str
    # The file's line for each line that docutils parsed.
    lines: list[int]
    # The lines themselves, where a compiled module has them and so there is no file.
    text: tuple[str, ...] = ()


_DOCSTRINGS = PerDocument[_Docstring]("docstrings")


def locate(env: BuildEnvironment, source: str | None, line: int | None) -> Location:
    """Return the place that docutils' ``source`` and ``line`` stand for."""
    if not source:
        return Location(Path(env.doc2path(env.docname or env.config.root_doc)), line or 1)
    if setting := _SETTING.fullmatch(str(source)):
        return setting_at(app_of(env), setting[1])
    docstring = _DOCSTRING.fullmatch(str(source))
    if not docstring:
        return Location(Path(source).resolve(), line or 1)
    if known := _docstring(env, docstring[2]):
        if not known.file:
            return _in_bindings(env, known, line or 1)
        line = known.lines[min(line or 1, len(known.lines)) - 1]
        return Location(Path(known.file).resolve(), line or 1)
    if docstring[1]:
        return Location(Path(docstring[1]).resolve(), line or 1)
    return locate(env, None, None)


def _in_bindings(env: BuildEnvironment, docstring: _Docstring, line: int) -> Location:
    """Find a compiled docstring in the project's C++. Failing that, name the page that shows it."""
    said = docstring.text[min(line, len(docstring.text)) - 1].strip().encode()
    for file in sorted(build_of(app_of(env)).project.sources()):
        content = file.read_bytes() if suffixes.is_unit(file) or suffixes.is_header(file) else b""
        if said and said in content and _BINDS.search(content):
            return Location(file, content.count(b"\n", 0, content.index(said)) + 1)
    page = locate(env, None, None)
    return pinpoint.in_file(page.path, [r"auto(?:module|class|function)\b"]) or page


def owner_of(source: str | None) -> str:
    """Return the dotted name of the object whose docstring docutils' ``source`` is, if any."""
    docstring = _DOCSTRING.fullmatch(str(source))
    return docstring[2] if docstring else ""


def signature_of(domain: str, content: addnodes.desc_content) -> addnodes.desc_signature | None:
    """Return the signature of a Python object that can be linked to."""
    first = content.parent.children[0] if domain == "py" else None
    return first if isinstance(first, addnodes.desc_signature) and first["ids"] else None


def docstring_lines(env: BuildEnvironment, content: addnodes.desc_content) -> list[Location]:
    """Return the outer lines of the docstring that an object's content came from, if any."""
    # autodoc gives the signature no source; the docstring's own nodes have it.
    own = (n for n in content.children if not isinstance(n, addnodes.desc | addnodes.index))
    known = (_docstring(env, owner_of(node.source)) for node in own)
    _, path, lines, _ = next(filter(None, known), _Docstring("", "", []))
    outer = {*lines[:1], *lines[-1:], max(lines, default=0)} - {0}
    return [Location(Path(path).resolve(), line) for line in sorted(outer)]


def resolve(env: BuildEnvironment, written: str, at: Location) -> Path | paths.Upstream:
    """Return the file that a directive written at ``at`` names.

    Sphinx and Breathe take a path in a docstring or a comment from the page that shows it. That
    holds too where there is no such file beside the writer, and goes first on a Breathe site.
    """
    build = build_of(app_of(env))
    writers = [at.path, Path(env.srcdir, env.docname)]
    if "breathe_projects" in written_settings(env.config):
        writers.reverse()
    targets = {}
    for writer in writers:
        target = paths.resolve(written, writer, build.conf.path_map, build.docs, Path(env.srcdir))
        if isinstance(target, paths.Upstream) or target.exists():
            return target
        env.note_dependency(target)
        targets[writer] = target
    return targets[at.path]


def setting_at(app: Sphinx, name: str) -> Location:
    """Return the line of conf.py that sets a name, or else the first that mentions it."""
    conf = build_of(app).docs / "conf.py"
    text = conf.read_text(encoding="utf-8", errors="replace") if conf.is_file() else ""
    found = re.search(rf"^{name}\b", text, re.M) or re.search(rf"\b{name}\b", text)
    return Location(conf, text.count("\n", 0, found.start()) + 1 if found else 1)


def _docstring(env: BuildEnvironment, name: str) -> _Docstring | None:
    """Look in the current document first, which has the newest reading of it."""
    if not name:
        return None
    current = reversed(_DOCSTRINGS.of(env, env.docname))
    anywhere = (docstring for _, docstring in _DOCSTRINGS.items(env))
    return next((found for found in itertools.chain(current, anywhere) if found.name == name), None)


def note_docstring(app: Sphinx, _: str, name: str, obj: Any, __: Any, lines: list[str]) -> None:
    reported = docstring_names.name_of(name, obj)
    owner = docstring_names.module_of(reported)
    if isinstance(obj, property) and obj.fget:
        owner, qualname = obj.fget.__module__, obj.fget.__qualname__
    else:
        qualname = reported[len(owner) + 1 :]
    file = getattr(sys.modules.get(owner), "__file__", None)
    if not (lines and file):
        return
    app.env.note_dependency(file)
    if not inspect.getsourcefile(sys.modules[owner]):
        if pyx := import_path.cython_source(owner, build_of(app).project):
            source, span = _cython_span(pyx, qualname)
            _DOCSTRINGS.add(app.env, _Docstring(reported, str(pyx), _align(lines, source, span)))
        else:
            _DOCSTRINGS.add(app.env, _Docstring(reported, "", [], tuple(lines)))
        return
    file, qualname = _inherited_from(owner, qualname, lines) or (file, qualname)
    app.env.note_dependency(file)
    source, spans = _docstring_spans(file, Path(file).stat().st_mtime_ns)
    # An assigned docstring or an attribute's comment has no span, so the whole file is searched.
    span = spans.get(qualname, range(len(source)))
    _DOCSTRINGS.add(app.env, _Docstring(reported, file, _align(lines, source, span)))


def _inherited_from(module: str, qualname: str, lines: list[str]) -> tuple[str, str] | None:
    """Return the file and the name under which a class, or a base of it, documents a member."""
    member = qualname.rpartition(".")[2]
    first = next((line.strip() for line in lines if line.strip()), "")
    for base in docstring_names.bases_around(module, qualname):
        file = getattr(sys.modules.get(base.__module__), "__file__", None) or ""
        if file.endswith(".py"):
            source, spans = _docstring_spans(file, Path(file).stat().st_mtime_ns)
            inherited = f"{base.__qualname__}.{member}"
            has_member = member in vars(base) or member in vars(base).get("__annotations__", ())
            if inherited in spans or (has_member and any(first in line for line in source)):
                return file, inherited
    return None


@functools.lru_cache(maxsize=64)
def _docstring_spans(file: str, _mtime: int) -> tuple[list[str], dict[str, range]]:
    with tokenize.open(file) as stream:
        text = stream.read()
    spans = {}
    pending: list[tuple[str, ast.AST]] = [("", ast.parse(text))]
    while pending:
        scope, node = pending.pop()
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            scope = f"{scope}.{getattr(node, 'name', '')}".lstrip(".")
            if ast.get_docstring(node):
                first = node.body[0]
                spans[scope] = range(first.lineno - 1, first.end_lineno or first.lineno)
        pending += [(scope, n) for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr)]
    return text.split("\n"), spans


def _cython_span(file: Path, qualname: str) -> tuple[list[str], range]:
    """Return the lines from a definition to the end of the next string in triple quotes."""
    text = file.read_text(encoding="utf-8", errors="replace")
    start = 0
    for name in filter(None, qualname.split(".")):
        head = re.compile(rf"^[ \t]*(c?p?def|class)\b.*\b{re.escape(name)}[ \t]*[(:]", re.M)
        if found := head.search(text, start):
            start = found.start()
    docstring = re.compile(r"(\"{3}|'{3}).*?\1", re.DOTALL).search(text, start)
    start, end = docstring.span() if docstring else (0, len(text))
    return text.split("\n"), range(text.count("\n", 0, start), text.count("\n", 0, end) + 1)


def _align(parsed: list[str], source: list[str], span: range) -> list[int]:
    """Give each parsed line its source line; a rewritten one gets the most similar nearby."""
    written = [source[n].strip().removeprefix('r"').strip("\"'").strip() for n in span]
    shown = [line.strip() for line in parsed]
    matcher = difflib.SequenceMatcher(lambda line: not line, written, shown, autojunk=False)
    offsets: list[int] = []
    for tag, start, stop, first, last in matcher.get_opcodes():
        if tag == "equal":
            offsets += range(start, stop)
            continue
        for line in shown[first:last]:
            near = difflib.get_close_matches(line, written[start:stop], n=1, cutoff=0.3)
            offsets.append(written.index(near[0], start) if near else min(start, len(span) - 1))
    return [span[offset] + 1 for offset in offsets]
