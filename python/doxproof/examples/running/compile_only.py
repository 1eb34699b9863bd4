"""Check an example that is compiled and not run, or that must not compile."""

from __future__ import annotations

from dataclasses import replace

from doxproof.examples.model import Mode, Status
from doxproof.examples.running import programs
from doxproof.examples.running.job import Failure, Job
from doxproof.receipts.model import Receipt


def check(job: Job) -> Receipt:
    """Raise ``Failure`` unless the compiler does as the include declares."""
    demand = job.example.demand
    try:
        compiler = programs.prepare(job).compiler
    except Failure as failure:
        if demand.mode is Mode.COMPILE_ONLY or any(step.stopped for step in job.finished):
            raise
        said = f"{failure.problem.message}\n{failure.problem.output}"
        # With no error named, any refusal will do but that of a mistyped include.
        expected = demand.error in said if demand.error else "No such file" not in said
        if not expected:
            message = f"fails for another reason than declared: {failure.problem.message}"
            raise Failure(replace(failure.problem, message=message)) from failure
        return Receipt(job.example.name, Status.COMPILED, "", {})
    if demand.mode is Mode.MUST_NOT_COMPILE:
        raise job.failure("compiles, though it is declared must-not-compile")
    return Receipt(job.example.name, Status.COMPILED, "", {}, {"compiler": compiler})
