"""The runs after the first: under compute-sanitizer with a GPU, and in a simulator without."""

from __future__ import annotations

import re

from doxproof.examples.running import lines, tools
from doxproof.examples.running.job import Job
from doxproof.examples.running.processes import Finished
from doxproof.examples.running.programs import Program

_SANITIZERS = ("memcheck", "racecheck")
_SANITIZER_SLOWDOWN = 5
_SANITIZER_STATUS = 86
_SIMULATOR_SECONDS = 60
# Errors that tell of what the simulator lacks, and not of the example.
_BEYOND_SIMULATOR = re.compile(
    r"NotImplementedError|ImportError|ModuleNotFoundError"
    r"|(AttributeError|TypeError).*(Fake|numba|simulator|jit\(\)|unexpected keyword)",
    re.DOTALL,
)


def check_ending(job: Job, program: Program, run: Finished, where: str = "") -> None:
    """Raise ``Failure`` if the run failed, skipped a test or left an error on the GPU."""
    for event in (*run.events["failure"], *run.events["skip"]):
        line, _, message = event.partition("\t")
        raise job.failure(message + where, int(line), run.output)
    if run.failure or run.events.cuda_error:
        raised = run.events["exception"][:1] if run.status > 0 else []
        message = run.stopped or "".join(raised).strip().partition("\n")[0] or run.failure
        message = "; ".join(filter(None, (message, run.events.cuda_error)))
        raise job.failure(message + where, lines.failing(job, program, run), run.output)


def sanitize(job: Job, program: Program) -> tuple[str, ...]:
    for tool in _SANITIZERS:
        log = job.scratch / f"{tool}.log"
        options = [f"--tool={tool}", f"--error-exitcode={_SANITIZER_STATUS}", f"--log-file={log}"]
        # Libraries probe the driver with calls that fail. The observer sees failed launches.
        options += ["--report-api-errors=no", "--target-processes=all", "--print-limit=10"]
        command = [str(tools.sanitizer()), *options, *program.command]
        timeout = job.rule.timeout * _SANITIZER_SLOWDOWN
        run = job.run(command, program.cwd, {"DOXPROOF_SANITIZER": tool}, timeout)
        said = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
        # racecheck rates some races as warnings, which leave the exit status alone.
        if run.status == _SANITIZER_STATUS or re.search(r"SUMMARY: [1-9]", said):
            report = [
                line.strip("= ") for line in said.splitlines() if "COMPUTE-SANITIZER" not in line
            ]
            line = re.search(rf"{re.escape(job.example.path.name)}:(\d+)", said)
            message = f"{tool}: {next(filter(None, report), 'found an error')}"
            raise job.failure(message, int(line[1]) if line else None, "\n".join(report[:20]))
        check_ending(job, program, run, f" (under {tool})")
        if not run.events.did_work:
            raise job.failure(f"did no work on the GPU under {tool}", output=run.output)
    return _SANITIZERS


def stand_in(job: Job, program: Program, first: Finished) -> str:
    """Check an example that needs a GPU as far as can be without one, and say how far that was."""
    if program.binary or job.rule.build:
        return f"compiled and linked for {job.architecture}" if program.binary else "built"
    if not (job.rule.simulate and (first.events["numba"] or first.events["simulator"])):
        return "not simulated"
    timeout = min(job.rule.timeout, _SIMULATOR_SECONDS)
    run = job.run(program.command, program.cwd, {"NUMBA_ENABLE_CUDASIM": "1"}, timeout)
    if run.stopped:
        return "too slow for the simulator"
    lacking = run.events["skip"] or any(map(_BEYOND_SIMULATOR.match, run.events["exception"]))
    if lacking or (run.failure and run.events["reach"]):
        return "beyond the simulator"
    check_ending(job, program, run, " (in the simulator)")
    return "simulated"
