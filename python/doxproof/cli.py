"""The ``doxproof`` command. It imports Sphinx only once a subcommand needs it."""

from __future__ import annotations

import argparse
import atexit
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from doxproof import __version__
from doxproof.findings import UsageError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return 0 if clean, 1 for findings and 2 for wrong usage."""
    options = _parser().parse_args(arguments)
    from doxproof import commands
    from doxproof.examples.reporting import github_annotations

    try:
        report = getattr(commands, options.command)(options)
        print(report.text())
        if os.environ.get("GITHUB_ACTIONS") == "true":
            workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
            sys.stdout.writelines(f"{a}\n" for a in github_annotations(report.findings, workspace))
        if options.report:
            report.write(options.report)
    except UsageError as error:
        print(f"doxproof: {error}", file=sys.stderr)
        return 2
    return 1 if report.findings else 0


def run() -> None:
    """The console script."""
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="doxproof", description="Build documentation whose examples really ran."
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.set_defaults(require_gpu=False, shard=None)
    docs, report, running, gating = _shared_options()
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, text: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=text, description=text, parents=[*parents, report])
        command.set_defaults(command=name)
        return command

    build = add("build", "strict build, examples included", docs, running)
    build.add_argument(
        "-o", "--output", type=Path, metavar="SITE", help="where the site goes (DOCS/_build/html)"
    )
    add("check", "the examples alone, with no HTML", docs, running, gating)

    publish = add("publish", "build, gate, and put one version beside the others", docs, running)
    publish.set_defaults(require_gpu=True)
    publish.add_argument("--version", required=True, metavar="V", help="the version's name")
    target = publish.add_mutually_exclusive_group(required=True)
    target.add_argument("--to", type=Path, metavar="DIR", help="write DIR/V and DIR/versions.json")
    target.add_argument("--branch", help="commit to this git branch instead, such as gh-pages")

    listing = add("list", "list the examples, and run none", docs)
    listing.set_defaults(command="list_examples")
    listing.add_argument("-o", "--output", type=Path, metavar="PLAN", help="also write a plan")
    plan = add("run", "run a plan's examples, with no Sphinx or Doxygen", running, gating)
    plan.add_argument("plan", type=Path, metavar="PLAN", help="a file from doxproof list -o")
    return parser


def _shared_options() -> list[argparse.ArgumentParser]:
    docs, report, running, gating = groups = [
        argparse.ArgumentParser(add_help=False) for _ in range(4)
    ]
    docs.add_argument(
        "docs", nargs="?", type=Path, default=Path("docs"), help="the folder of conf.py (docs)"
    )
    report.add_argument("--report", type=Path, metavar="FILE", help="also write a JSON report")
    running.add_argument("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    running.add_argument("--rerun", action="store_true", help="run examples that have receipts too")
    running.add_argument(
        "-j", "--jobs", type=_count, metavar="N", help="examples to run at a time (one a core)"
    )
    gating.add_argument(
        "--require-gpu", action="store_true", help="fail any example with no publishable receipt"
    )
    gating.add_argument("--shard", type=_shard, metavar="I/N", help="take part I of N, from 1")
    return groups


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)


def _shard(text: str) -> slice:
    """Return the slice of the examples that a shard takes."""
    index, _, count = text.partition("/")
    if not count or _count(index) > _count(count):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N with I from 1 to N")
    return slice(int(index) - 1, None, int(count))
