"""The one runner, behind every command and the pytest plugin: from an example to its outcome."""

from __future__ import annotations

import re
import tempfile
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path

from doxproof.examples import kernels
from doxproof.examples.model import Example, Mode, Problem, Status
from doxproof.examples.running import lines, programs, second_runs
from doxproof.examples.running.copies import Copies
from doxproof.examples.running.devices import Devices
from doxproof.examples.running.inputs import inputs
from doxproof.examples.running.job import Failure, Job
from doxproof.examples.running.processes import Finished
from doxproof.examples.running.programs import Program
from doxproof.examples.settings import Settings, installed_version
from doxproof.findings import UsageError
from doxproof.receipts.fingerprint import Fingerprints
from doxproof.receipts.model import Receipt

# Ways to ask for a GPU that touch neither the driver nor its files, such as PyTorch's CPU build.
_ASKS_FOR_CUDA = re.compile(r"\.cuda\.(is_available|device_count)\(|find_library\(.(nv)?cuda")
_OUTPUT_LINES, _OUTPUT_CHARACTERS = 200, 16_000


@dataclass(frozen=True)
class Outcome:
    """A receipt, a problem, or neither: then the example needs more than this machine has."""

    receipt: Receipt | None = None
    problem: Problem | None = None
    # For an example that could not run: what was checked instead, and the files that this read.
    note: str = ""
    files: frozenset[str] = frozenset()
    seconds: float = 0


class Runner:
    """Safe to call from several threads. Examples share nothing but the GPUs."""

    def __init__(self, settings: Settings, first_gpu: int = 0) -> None:
        for name, pinned in settings.libraries.items():
            if (found := installed_version(name)) not in (None, pinned):
                raise UsageError(
                    f"doxproof_libraries pins {name} {pinned}, but {found} is installed"
                )
        self.interrupt = threading.Event()
        self._settings = settings
        self._devices = Devices(first_gpu)
        self._copies = Copies(settings.project)

    def run(self, example: Example) -> Outcome:
        rule = self._settings.rule(example.path)
        if example.language == "doctest":
            rule = replace(rule, build=(), command=())
        if missing := [name for name in rule.requires if not installed_version(name)]:
            return Outcome(note=f"needs {', '.join(missing)}")
        with (
            tempfile.TemporaryDirectory(prefix="doxproof-", ignore_cleanup_errors=True) as folder,
            self._devices.lend(rule.gpus) as gpus,
        ):
            job = Job(example, self._settings, rule, Path(folder).resolve(), gpus, self.interrupt)
            (job.scratch / "build").mkdir()
            try:
                outcome = self._attempt(job)
            except Failure as failure:
                problem = replace(failure.problem, output=job.scrub(failure.problem.output))
                outcome = Outcome(problem=problem)
        return replace(outcome, seconds=(time.time_ns() - job.started_ns) / 1e9)

    def _attempt(self, job: Job) -> Outcome:
        if job.example.demand.mode is not Mode.RUN:
            return self._sign(job, _compile_only(job))
        program = programs.prepare(job)
        run = job.run(
            program.command, program.cwd, {**program.env, **lines.measuring(job)}, job.rule.timeout
        )
        measured = lines.measured(job)
        needs_gpu = run.events.reached_for_cuda or _asks_for_cuda(job, measured)
        if needs_gpu and not job.gpus and not run.stopped:
            note = second_runs.stand_in(job, program, run)
            files = map(self._settings.project.name, inputs(job, self._copies))
            return Outcome(note=note, files=frozenset(files))
        _check(job, program, run, needs_gpu)
        receipt = _receipt(job, program, run, measured)
        if needs_gpu and self._settings.sanitizer:
            receipt = replace(receipt, sanitizers=second_runs.sanitize(job, program))
        return self._sign(job, receipt)

    def _sign(self, job: Job, receipt: Receipt) -> Outcome:
        example, fingerprints = job.example, Fingerprints(self._settings)
        read = inputs(job, self._copies)
        if example.language != "doctest":
            if job.rule.command and example.path not in read:
                unseen = ("whether the command built this file", *receipt.unobserved)
                receipt = replace(receipt, unobserved=unseen)
            read.discard(example.path)
        files = fingerprints.files(read)
        return Outcome(replace(receipt, files=files, fingerprint=fingerprints.of(example, files)))


def _compile_only(job: Job) -> Receipt:
    demand = job.example.demand
    try:
        compiler = programs.prepare(job).compiler
    except Failure as failure:
        if demand.mode is Mode.COMPILE_ONLY or any(step.stopped for step in job.finished):
            raise
        said = f"{failure.problem.message}\n{failure.problem.output}"
        if demand.error not in said if demand.error else "No such file or directory" in said:
            message = f"fails for another reason than declared: {failure.problem.message}"
            raise Failure(replace(failure.problem, message=message)) from failure
        return Receipt(job.example.name, Status.COMPILED, "", {})
    if demand.mode is Mode.MUST_NOT_COMPILE:
        raise job.failure("compiles, though it is declared must-not-compile")
    return Receipt(job.example.name, Status.COMPILED, "", {}, {"compiler": compiler})


def _asks_for_cuda(job: Job, measured: lines.Lines | None) -> bool:
    if job.example.language == "doctest":
        return any(_ASKS_FOR_CUDA.search(s.doctest.code) for s in job.example.snippets if s.doctest)
    source = job.example.path.read_text(encoding="utf-8", errors="replace").split("\n")
    ran = (line for n, line in enumerate(source, 1) if measured and n in measured[0])
    return any(_ASKS_FOR_CUDA.search(line.partition("#")[0]) for line in ran)


def _check(job: Job, program: Program, run: Finished, needs_gpu: bool) -> None:
    """Raise ``Failure`` unless the run counts as a pass."""
    second_runs.check_ending(job, program, run)
    events = run.events
    rules = (
        (not events["process"], "cannot be observed, as it is linked statically"),
        (bool(events["simulator"]), "ran under Numba's simulator, which proves nothing of a GPU"),
        (needs_gpu and not events.did_work, "reached for CUDA, but did no work on the GPU"),
        (len(events["busy"]) > len(events["settled"]), "ended before its kernels did"),
        (program.is_tests and not events["test"], "ran no test"),
    )
    for broken, message in rules:
        if broken:
            raise job.failure(message, lines.failing(job, program, run), run.output)


def _receipt(job: Job, program: Program, run: Finished, measured: lines.Lines | None) -> Receipt:
    machine = {"compiler": program.compiler}
    if run.events.did_work:
        gpu = job.gpus[0]
        machine |= {"gpu": gpu.name, "architecture": gpu.architecture}
        machine |= {"driver": gpu.driver, "cuda": gpu.cuda}
    unobserved = ["whether a test was skipped"] if job.rule.command else []
    if measured is None and job.example.language != "doctest":
        unobserved.insert(0, "which host lines ran")
    output = "".join(run.events["output"]) if program.is_tests else run.stdout
    return Receipt(
        job.example.name,
        Status.GPU if run.events.did_work else Status.HOST,
        fingerprint="",
        files={},
        machine={key: value for key, value in machine.items() if value},
        ran=measured[0] if measured else None,
        missed=measured[1] if measured else frozenset(),
        kernels=kernels.count(run.events["launch"]),
        unobserved=tuple(unobserved),
        output=_shortened(job.scrub(output)),
    )


def _shortened(output: str) -> str:
    """Keep a receipt small, and its output plain text."""
    text = re.sub(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]", "", output).rstrip()
    kept = "\n".join(text.split("\n")[:_OUTPUT_LINES])[:_OUTPUT_CHARACTERS]
    return text if kept == text else f"{kept}\n[...]"
