"""The ``doxproof`` command. It imports Sphinx only once a subcommand needs it."""

from __future__ import annotations

import atexit
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from doxproof import full_disk, memory
from doxproof.cli.parser import make_parser
from doxproof.findings import UsageError, github
from doxproof.findings.report import CutShort, Report


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return 0 if clean, 1 for findings and 2 for wrong usage."""
    options = make_parser().parse_args(arguments)
    try:
        report = _run_unless_disk_is_full(options)
        print(github.inert(report.text() if options.builds else "\n".join(report.summary)))
        for command in github.commands(report):
            print(command)
        if options.report:
            report.write(options.report)
    except UsageError as error:
        print(github.inert(f"doxproof: {error}"), file=sys.stderr)
        return 2
    return 1 if report.findings else 0


def _run_unless_disk_is_full(options: Namespace) -> Report:
    """A write that fails for lack of space can surface anywhere, and look like any mistake."""
    folders = [vars(options).get(name) for name in ("output", "to")]
    folders.append(vars(options).get("docs", Path()) / "_build")
    written = [folder for folder in folders if folder]
    try:
        report = _run(options)
    except Exception as error:
        full_disk.check(written, f"{error} {error.__cause__}")
        raise
    if report.findings and options.builds:
        full_disk.check(written, "\n".join(map(str, report.findings)))
    return report


def _run(options: Namespace) -> Report:
    from doxproof.cli import commands

    try:
        report: Report = getattr(commands, options.command)(options)
    except CutShort as stop:
        return stop.report
    return report


def run() -> None:
    """The console script."""
    memory.collect_seldom()
    # A cancelled CI job then ends its examples and removes its scratch folders, as Ctrl-C does.
    signal.signal(signal.SIGTERM, _interrupt_this_process(os.getpid()))
    try:
        status = main()
    except KeyboardInterrupt:
        status = 130
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    # Freeing a large site's nodes one by one would add an eighth to the build's time.
    os._exit(status)


def _interrupt_this_process(pid: int) -> Callable[..., None]:
    def handle(*_: object) -> None:
        if os.getpid() != pid:
            os._exit(128 + signal.SIGTERM)
        raise KeyboardInterrupt

    return handle
