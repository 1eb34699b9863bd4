"""What each subcommand does. The ones that read documents import Sphinx, and ``run`` does not."""

from __future__ import annotations

import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from doxproof.examples import gate, reporting, verdicts
from doxproof.examples.catalog import Catalog
from doxproof.examples.model import Example, Status
from doxproof.examples.plan import Plan
from doxproof.examples.project import Project
from doxproof.examples.settings import Settings
from doxproof.examples.verdicts import Verdict
from doxproof.findings import UsageError
from doxproof.findings.report import Report
from doxproof.receipts.store import Store

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def build(options: Namespace) -> Report:
    docs = options.docs.resolve()
    return _gated(options, (options.output or docs / "_build" / "html").resolve())


def check(options: Namespace) -> Report:
    return _gated(options, site=None)


def publish(options: Namespace) -> Report:
    from filelock import FileLock

    from doxproof.publishing import branch, folder
    from doxproof.sphinxext.examples.switcher import SETTING

    docs, version = options.docs.resolve(), options.version
    if not (docs / "conf.py").is_file():
        raise UsageError(f"{docs} has no conf.py; name the documentation's folder")
    repository = Project.around(docs, otherwise=docs.parent).root
    if options.branch is None:
        folder.check(options.to, version)
    else:
        branch.check(repository, options.branch, version)
    site = docs / "_build" / "publish"
    # Held until the site is copied, so that a second publish does not rebuild it meanwhile.
    with FileLock(site.with_suffix(".lock")):
        shutil.rmtree(site, ignore_errors=True)
        report = _gated(options, site, {SETTING: version})
        if report.findings:
            report.summary.append(f"{version} was not published")
        elif options.branch is None:
            folder.publish(site, options.to, version)
            report.summary.append(f"published {options.to / version}")
        else:
            branch.publish(site, repository, options.branch, version)
            report.summary.append(f"published {version}; next: git push origin {options.branch}")
    return report


def list_examples(options: Namespace) -> Report:
    plans: list[Plan] = []

    def describe(_: Sphinx, report: Report, settings: Settings, found: Catalog) -> None:
        known = verdicts.from_receipts(found.examples, settings)
        reporting.add_listing(report, known)
        known.sort(key=lambda verdict: verdict.status is not Status.UNVERIFIED)
        plans.append(Plan(settings, [verdict.example for verdict in known]))

    report = _read(options.docs.resolve(), None, describe)
    if options.output and plans:
        plans[0].write(options.output)
    return report


def run(options: Namespace) -> Report:
    plan = Plan.read(options.plan, Project.around(Path.cwd(), otherwise=Path.cwd()))
    report = Report()
    _verify(options, report, plan.settings, plan.examples)
    return report


def _gated(options: Namespace, site: Path | None, overrides: Mapping[str, str] = {}) -> Report:
    from doxproof.sphinxext.examples.site import set_verdicts

    discovered: list[tuple[Settings, Catalog]] = []

    def verify(app: Sphinx, report: Report, settings: Settings, found: Catalog) -> None:
        given = _verify(options, report, settings, found.examples)
        # A shard has seen only some examples, so it judges no header and removes no receipt.
        if not options.shard:
            headers = set_verdicts(app, settings, found, given).headers
            reporting.add_headers(report, list(headers.values()), options.require_gpu)
            discovered.append((settings, found))

    report = _read(options.docs.resolve(), site, verify, overrides)
    # Any finding may mean that a page was not read, whose receipts only look unused.
    for settings, found in () if report.findings else discovered:
        if removed := Store(settings.receipts).prune(example.name for example in found.examples):
            report.summary.append(f"unused receipts removed: {removed}")
    return report


def _read(
    docs: Path,
    site: Path | None,
    then: Callable[[Sphinx, Report, Settings, Catalog], None],
    overrides: Mapping[str, str] = {},
) -> Report:
    from doxproof.sphinxext.driver import run_sphinx
    from doxproof.sphinxext.examples.site import catalog_of, settings_of

    before = set(sys.path)

    def after_reading(app: Sphinx, report: Report) -> None:
        # What conf.py makes importable for autodoc is importable in examples too.
        added = [str(Path(entry).absolute()) for entry in sys.path if entry not in before]
        settings = settings_of(app, added)
        then(app, report, settings, catalog_of(app, settings))

    return run_sphinx(docs, site, after_reading, overrides)


def _verify(
    options: Namespace, report: Report, settings: Settings, examples: Sequence[Example]
) -> list[Verdict]:
    with report.timing("examples"):
        mine = examples[options.shard] if options.shard else examples
        given = gate.verify(mine, settings, options.jobs, options.rerun)
    reporting.add_examples(report, given, options.require_gpu)
    if options.junit:
        reporting.write_junit(options.junit, given, options.require_gpu)
    return given
