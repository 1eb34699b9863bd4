"""All that every document is read with: conf.py, the extensions and the tags."""

from __future__ import annotations

import ast
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from doxproof.digests import file_digest
from doxproof.settings.conf import PREFIX, declarations
from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.diagnostics.origins import setting_at

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def setup_digest(app: Sphinx) -> str:
    extensions = []
    for name, extension in sorted(app.extensions.items()):
        # A project's own extension changes without a new version.
        code = file_digest(getattr(extension.module, "__file__", None) or "")
        extensions.append((name, str(extension.version), code))
    # What these add to each document is reported at their line of conf.py.
    lines = [
        setting_at(app, name).line for name in ("rst_prolog", "rst_epilog") if app.config[name]
    ]
    # A document depends on the files of the snippets that it has, but not on those that it may get.
    build, attached = build_of(app), []
    for name, snippets in sorted(build.attached.items()):
        attached.append((name, [snippet.marker.path for snippet in snippets]))
    code = _code_of(Path(app.confdir, "conf.py"))
    return build.checkout.digest(code, extensions, lines, attached, sorted(app.tags))


def _code_of(conf: Path) -> str:
    """Return conf.py without its comments, and without the settings that no document depends on.

    Sphinx compares only the values of its settings, but conf.py can also define handlers.
    """
    if not conf.is_file():
        return ""
    tree = ast.parse(conf.read_bytes())
    if ast.get_docstring(tree) is not None and "__doc__" not in _mentions(tree):
        del tree.body[0]
    mentions = _mentions(tree)
    idle = set()
    for name, declaration in declarations():
        # A setting that is mentioned again may be read by a handler.
        if not declaration.changes_documents and mentions[PREFIX + name] == 1:
            idle.add(PREFIX + name)
    tree.body = [statement for statement in tree.body if _assigned(statement) not in idle]
    return ast.dump(tree)


def _mentions(tree: ast.Module) -> Counter[object]:
    mentions = Counter[object]()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Constant(value=str(name)):
                mentions[name] += 1
    return mentions


def _assigned(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None
