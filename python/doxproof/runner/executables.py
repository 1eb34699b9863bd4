"""A C, C++ or CUDA example that has been built, by whatever means, and the failure to build one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from doxproof.examples.steps import Step
from doxproof.runner.invocations import Invocation
from doxproof.runner.job import Failure, Job

REFUSED = "does not compile"
IN_CMAKE = " in the CMake build"
_ERROR = re.compile(r"\berror\b|undefined reference|fatal", re.IGNORECASE)
# Where ptxas, the linker and nvlink place an error in a file of nvcc's own. It is gone by then, and
# its name differs on each run.
_IN_TEMPORARY_FILE = re.compile(
    r"(?<=^ptxas ).*tmpxft_.*?; |^.*tmpxft_.*?:\(.*?\): | in '[^']*tmpxft_[^']*'"
)


@dataclass(frozen=True)
class Unit:
    """How the example's own file was compiled: the command, less "-c FILE -o OBJECT"."""

    command: list[str]
    cwd: Path


@dataclass(frozen=True)
class Executable:
    # None if the example is only compiled.
    binary: Path | None
    unit: Unit
    # The steps with which a reader builds it, and the folder that they call {build}.
    steps: Sequence[Step]
    folder: Path
    # The names of the files that the compiler read, which tell the test framework.
    header_names: frozenset[str] = frozenset()
    # Each way in which it is started, and what must run before and after.
    invocations: Sequence[Invocation] = ()
    setup: Sequence[Invocation] = ()
    cleanup: Sequence[Invocation] = ()
    # Held while it runs, if CTest would not run it beside other tests.
    turn: AbstractContextManager[object] = field(default_factory=nullcontext)
    generated: tuple[str, ...] = ()
    # The .gcno file of the example's own object, if that lies in a shared tree.
    notes: Path | None = None


def compile_failure(job: Job, output: str, otherwise: str, where: str = "") -> Failure:
    lines = output.splitlines()
    first = next((n for n, line in enumerate(lines) if _ERROR.search(line)), 0)
    said = job.scrub(_IN_TEMPORARY_FILE.sub("", lines[first])) if lines else otherwise
    # An error in a header is blamed on the line of the example that led there.
    blamed = _first_place(job, lines[first:] + lines[:first])
    return job.failure(f"{REFUSED}{where}: {said}", blamed, output)


def _first_place(job: Job, lines: list[str]) -> int | None:
    place = re.compile(rf"{re.escape(job.example.path.name)}[(:](\d+)|at line (\d+) *$")
    for line in lines:
        if found := place.search(line):
            return int(found[1] or found[2])
    return None
