"""The one runner, behind every command and the pytest plugin: from an example to its outcome."""

from __future__ import annotations

import functools
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from doxproof.examples import requirements
from doxproof.examples.model import Example, Mode, Problem, Status
from doxproof.examples.settings import Settings
from doxproof.findings import UsageError
from doxproof.receipts.fingerprint import Fingerprints
from doxproof.receipts.lines import LineRecord
from doxproof.receipts.model import Receipt
from doxproof.receipts.store import Store
from doxproof.runner import (
    compile_only,
    cuda_errors,
    kernel_names,
    lines,
    programs,
    tools,
    without_gpu,
    without_kernel,
)
from doxproof.runner.builds import Builds
from doxproof.runner.devices import Devices
from doxproof.runner.exit_check import check_ending
from doxproof.runner.files_read import Checkout, Inputs
from doxproof.runner.job import Failure, Job
from doxproof.runner.processes import Finished
from doxproof.runner.programs import Program
from doxproof.runner.sanitizer import Sanitizer
from doxproof.runner.timing import measuring
from doxproof.runner.timing.idle_gpu import Busy

_BUSY = "not timed, as another process was using GPU {}; CUDA_VISIBLE_DEVICES can name a free one"


@dataclass(frozen=True)
class Outcome:
    """A receipt, a problem, or neither: then the example needs more than this machine has."""

    receipt: Receipt | None = None
    problem: Problem | None = None
    # For an example that could not run: what was checked instead, and the files that this read.
    note: str = ""
    files: frozenset[str] | None = None
    seconds: float = 0
    # For an example that has passed and reports times: its timed run, which gives the outcome.
    rest: Callable[[], Outcome] | None = None


class Runner:
    """Safe to call from several threads. Examples share nothing but the GPUs and ``Builds``."""

    def __init__(self, settings: Settings, first_gpu: int = 0, rerun: bool = False) -> None:
        tools.require_linux()
        for name, pinned in settings.libraries.items():
            if (found := requirements.installed_version(name)) not in (None, pinned):
                raise UsageError(
                    f"doxproof_libraries pins {name} {pinned}, but {found} is installed"
                )
        self.interrupt = threading.Event()
        self.builds = Builds(settings, self.interrupt)
        self._settings = settings
        self._devices = Devices(first_gpu)
        self._checkout = Checkout(settings.project)
        self._rerun = rerun
        # Threads that look at thousands of files at once only take the interpreter from each other,
        # and each would fill the same caches.
        self._signing = threading.Lock()
        # A cache of the checks made without a GPU, so that rebuilds stay quick. It proves nothing.
        self._checks = Store(settings.cache / "unverified" / settings.architecture)

    def run(self, example: Example) -> Outcome:
        rule = self._settings.rule(example.path)
        if example.language == "doctest":
            rule = replace(rule, build=(), command=())
        absent = requirements.absent_paths(rule.requires, self._settings.docs)
        needs = [self._settings.project.name(path) for path in absent]
        if unmet := requirements.unmet(rule.requires):
            needs.append(unmet)
        if needs:
            return Outcome(note=f"needs {', '.join(needs)}")
        with ExitStack() as scratch, self._devices.lend(rule.gpus) as gpus:
            folder = scratch.enter_context(
                tempfile.TemporaryDirectory(prefix="doxproof-", ignore_cleanup_errors=True)
            )
            place = Path(folder).resolve()
            job = Job(example, self._settings, rule, place, gpus, self.interrupt, self.builds)
            (job.scratch / "build").mkdir()
            outcome = _ended(functools.partial(self._attempt, job))
            if outcome.rest:
                return Outcome(rest=functools.partial(_rest, outcome, scratch.pop_all()))
        return outcome

    def _attempt(self, job: Job) -> Outcome:
        if job.example.opt_out.mode is not Mode.RUN:
            return Outcome(self._sign(job, compile_only.check(job)))
        if not (job.gpus or self._rerun) and (earlier := self._checked_before(job.example)):
            self._devices.require_answer()
            return Outcome(note=earlier.output, files=frozenset(earlier.files))
        program = programs.prepare(job)
        with program.turn:
            return self._prove(job, program)

    def _prove(self, job: Job, program: Program) -> Outcome:
        env = {**program.env, **lines.measuring(job)}
        run = job.run(program.command, program.cwd, env, job.rule.timeout)
        needs_gpu = run.events.reached_for_cuda or lines.ask_for_cuda(job)
        if needs_gpu and not job.gpus and not run.stopped:
            self._devices.require_answer()
            return self._check_without_gpu(job, program, run)
        _check(job, program, run, needs_gpu)
        receipt = _receipt(job, program, run, needs_gpu)
        receipt = _check_cuda_errors(job, program, run, receipt)
        if any(figure.timed for figure in receipt.figures):
            return Outcome(rest=functools.partial(self._time, job, measuring.prepare(job), receipt))
        return Outcome(self._sign(job, receipt))

    def _time(self, job: Job, program: Program, receipt: Receipt) -> Outcome:
        try:
            return Outcome(self._sign(job, measuring.time(job, program, receipt)))
        except Busy:
            return Outcome(note=_BUSY.format(",".join(gpu.selector for gpu in job.gpus)))

    def _check_without_gpu(self, job: Job, program: Program, run: Finished) -> Outcome:
        note = without_gpu.check(job, program, run)
        record = self._sign(job, Receipt(job.example.name, Status.UNVERIFIED, "", {}, output=note))
        # Installing a missing package changes no fingerprint, and may change the outcome.
        if not run.events.lacks_cuda_package:
            self._checks.write(record)
        return Outcome(note=note, files=frozenset(record.files))

    def _checked_before(self, example: Example) -> Receipt | None:
        record = self._checks.read(example.name)
        stale = not record or Fingerprints(self._settings).why_stale(example, record)
        return None if stale else record

    def _sign(self, job: Job, receipt: Receipt) -> Receipt:
        with self._signing:
            inputs = Inputs(job, self._checkout)
            if job.rule.command and job.example.path not in inputs.files:
                unseen = ("whether the command built this file", *receipt.unobserved)
                receipt = replace(receipt, unobserved=unseen)
            packages = requirements.versions(job.rule.requires)
            return inputs.recorded(replace(receipt, packages=packages))


def _ended(stage: Callable[[], Outcome]) -> Outcome:
    start = time.monotonic()
    try:
        outcome = stage()
    except Failure as failure:
        outcome = Outcome(problem=failure.problem)
    return replace(outcome, seconds=time.monotonic() - start)


def _rest(first: Outcome, scratch: ExitStack) -> Outcome:
    assert first.rest
    with scratch:
        outcome = _ended(first.rest)
    return replace(outcome, seconds=first.seconds + outcome.seconds)


def _check(job: Job, program: Program, run: Finished, needs_gpu: bool) -> None:
    """Raise ``Failure`` unless the run counts as a pass."""
    check_ending(job, program, run)
    events = run.events
    rules = (
        (not events["process"], "cannot be observed, as it is linked statically"),
        (bool(events["simulator"]), "ran under Numba's simulator, which proves nothing of a GPU"),
        (len(events["busy"]) > len(events["settled"]), "ended before its kernels did"),
        (program.is_tests and not events["test"], "ran no test"),
    )
    for broken, message in rules:
        if broken:
            raise job.failure(message, lines.failing(job, program, run), run.output)
    if needs_gpu and not events["launch"]:
        without_kernel.check(job, program, run)


def _check_cuda_errors(job: Job, program: Program, run: Finished, receipt: Receipt) -> Receipt:
    """Look for the errors that only a sanitizer sees, and for those that the example expects."""
    events, sanitizer = run.events, Sanitizer(job, program)
    used_gpu = events["launch"] or events["initialized"]
    # A kernel that faults as declared cannot be clean.
    if job.settings.sanitizer is not False and used_gpu and not events["fault"]:
        receipt = sanitizer.check(receipt)
    seen = [*cuda_errors.counted(events), *cuda_errors.handled(events), *sanitizer.errors]
    for name in job.rule.cuda_error:
        if not any(error.is_among([name]) for error in seen):
            message = f"expects {name}, but no call was seen to fail with it"
            if not receipt.sanitizers:
                message += "; only memcheck sees an error that the runtime finds by itself"
            raise job.failure(message, output=run.output)
    return receipt


def _receipt(job: Job, program: Program, run: Finished, needs_gpu: bool) -> Receipt:
    records = lines.of_run(job, program)
    machine = {"compiler": program.compiler}
    if needs_gpu:
        gpu = job.gpus[0]
        machine |= {"gpu": gpu.name, "architecture": gpu.architecture}
        machine |= {"driver": gpu.driver, "cuda": gpu.cuda}
    unobserved = ["whether a test was skipped"] if job.rule.command else []
    if records.get(job.example.name, LineRecord()).ran is None:
        unobserved.insert(0, "which host lines ran")
    receipt = Receipt(
        job.example.name,
        Status.GPU if needs_gpu else Status.HOST,
        fingerprint="",
        files={},
        machine={key: value for key, value in machine.items() if value},
        lines=records,
        kernels=kernel_names.count(run.events["launch"]),
        unobserved=tuple(unobserved),
    )
    if program.native:
        receipt = program.native.recorded(receipt)
    return measuring.with_output(job, program, run, receipt)
