"""Sphinx documentation for C++, CUDA and Python libraries, with proof that every example ran.

Public are ``setup``, the ``doxproof`` command, ``sessions`` and ``pytest_plugin``. Each folder is a
stage, and imports only from those below it:

cli          The command: read, verify, write, publish.
sphinxext    All that imports Sphinx or docutils, one folder for each feature.
publishing   Versions in a folder or on a branch, their redirects and their differences.
blocks       Completes and compiles the code that is written in comments and pages.
gate         What a receipt proves of the lines that are shown; verdicts and plans.
runner       Builds one example, runs it in processes of its own, and observes it.
receipts     The record of a run, and when it stops counting.
settings     The settings of conf.py, and their checks.
examples     Snippets, the programs that they come from, and how those are built.
figures      Measurements that an example reports.
outlines     The functions and statements of a source file.
reference    Which page shows which symbol, cached by content.
symbols      Doxygen's XML as typed symbols.
doxygen      Finds, configures and runs Doxygen.
cpp          The C++ lexer, brackets and suffixes.
findings     What is wrong and where; known findings; the report.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

__version__ = "0.1.0"


def setup(app: Sphinx) -> ExtensionMetadata:
    """Load the extension; Sphinx calls this for ``extensions = ["doxproof"]``."""
    # Imported late, so that the command and the example runner start without Sphinx.
    from doxproof.sphinxext.extension import set_up

    set_up(app)
    return {"version": __version__, "env_version": 1, "parallel_read_safe": True}
