"""The ``doxproof`` command. It imports Sphinx only once a subcommand needs it."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from doxproof import __version__
from doxproof.findings import UsageError
from doxproof.findings.report import Report


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return 0 if clean, 1 for findings and 2 for wrong usage."""
    options = _parser().parse_args(arguments)
    try:
        report: Report = options.run(options)
        print(report.text())
        if options.report:
            report.write(options.report)
    except UsageError as error:
        print(f"doxproof: {error}", file=sys.stderr)
        return 2
    return 1 if report.findings else 0


def run() -> None:
    """The console script."""
    sys.exit(main())


def _build(options: argparse.Namespace) -> Report:
    from doxproof.sphinxext.driver import run_sphinx

    docs = options.docs.resolve()
    site = (options.output or docs / "_build" / "html").resolve()
    return run_sphinx(docs, site, lambda app, report: None)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="doxproof", description="Build documentation whose examples really ran."
    )
    parser.add_argument("--version", action="version", version=__version__)
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "docs", nargs="?", type=Path, default=Path("docs"), help="the folder of conf.py (docs)"
    )
    shared.add_argument("--report", type=Path, metavar="FILE", help="also write a JSON report")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    build = commands.add_parser("build", parents=[shared], help="strict build, examples included")
    build.add_argument(
        "-o", "--output", type=Path, metavar="SITE", help="where the site goes (DOCS/_build/html)"
    )
    build.set_defaults(run=_build)
    return parser
