"""Run Sphinx for a command: strictly, on every core, with its warnings as findings."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from io import StringIO
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from doxproof.findings import StopBuild, UsageError
from doxproof.findings.report import Report
from doxproof.sphinxext.findings import report_of


def run_sphinx(
    docs: Path,
    site: Path | None,
    after_reading: Callable[[Sphinx, Report], None],
    overrides: Mapping[str, Any] | None = None,
) -> Report:
    """Read the documents, call ``after_reading``, and write the HTML if there is a ``site``."""
    if not (docs / "conf.py").is_file():
        raise UsageError(f"{docs} has no conf.py; name the documentation's folder")
    cache = docs / "_build" / "doctrees"
    with patch_docutils(docs), docutils_namespace():
        app = Sphinx(
            docs,
            docs,
            site or docs / "_build" / "html",
            cache,
            "html",
            dict(overrides or {}),
            status=sys.stderr if sys.stderr.isatty() else None,
            warning=StringIO(),
            parallel=len(os.sched_getaffinity(0)),
            freshenv=True,
        )
        report = report_of(app)
        app.connect("env-updated", lambda *_: after_reading(app, report), priority=800)
        if site is None:
            vars(app.builder).update(write=lambda *_: None, finish=lambda: None)
        try:
            app.build(force_all=True)
        except StopBuild as stop:
            report.findings.append(stop.finding)
    return report
