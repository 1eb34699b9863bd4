"""One example's turn on this machine: its scratch folder, its environment and its processes."""

from __future__ import annotations

import os
import re
import stat
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from doxproof import full_disk, machine_traces
from doxproof.examples import import_path
from doxproof.examples.model import Example, Problem
from doxproof.examples.settings import Rule, Settings
from doxproof.examples.steps import filled
from doxproof.findings import Location
from doxproof.runner import machine_lock, processes
from doxproof.runner.builds import Builds
from doxproof.runner.devices import Gpu
from doxproof.runner.processes import Finished, Poll

# Variables of the caller that would change what a run means.
_NOT_INHERITED = re.compile(
    r"DOXPROOF_.*|COV_CORE_.*|COVERAGE_.*|PYTEST_.*|GCOV_.*|NUMBA_ENABLE_CUDASIM|TRITON_INTERPRET"
    r"|PYTHON(OPTIMIZE|PYCACHEPREFIX|INSPECT|SAFEPATH)"
)
# A developer's aids to debugging, which a timed run does without.
_SLOWING = ("CUDA_LAUNCH_BLOCKING", "NUMBA_CUDA_DEBUGINFO", "PYTHONDEVMODE", "PYTHONTRACEMALLOC")
# Each idle thread of these pools would spin after every call, on the cores of the other examples.
_SLEEPING_POOLS = {"OPENBLAS_THREAD_TIMEOUT": "4", "OMP_WAIT_POLICY": "passive"}
_CODE_CACHES = ("CUPY_CACHE_DIR", "NUMBA_CACHE_DIR")
_STARTUP = Path(__file__).parent / "probe" / "startup"
_COMPILE_SECONDS = 900


class Failure(Exception):
    """The example does not pass."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


@dataclass
class Job:
    example: Example
    settings: Settings
    rule: Rule
    scratch: Path
    gpus: Sequence[Gpu]
    interrupt: threading.Event
    builds: Builds
    finished: list[Finished] = field(default_factory=list)
    # Files that a build of ours was made from. One that is up to date reads none of them.
    built_from: set[Path] = field(default_factory=set)
    started_ns: int = field(default_factory=time.time_ns)

    @property
    def architecture(self) -> str:
        return self.gpus[0].architecture if self.gpus else self.settings.architecture

    def expand(self, words: Sequence[str]) -> list[str]:
        """Fill in the placeholders of flags and commands."""
        values = {
            "architecture": self.architecture,
            "build": str(self.scratch / "build"),
            "file": str(self.example.path),
            "project": str(self.settings.project.root),
            "python": sys.executable,
            "stem": self.example.path.stem,
        }
        return [filled(word, values) for word in words]

    def compile(self, command: Sequence[str], cwd: Path) -> Finished:
        # A compiler cache would hide which headers are read.
        env = {"CCACHE_DISABLE": "1", "LC_ALL": "C"}
        return self.run(command, cwd, env, max(self.rule.timeout, _COMPILE_SECONDS))

    def run(
        self, command: Sequence[str], cwd: Path, env: Mapping[str, str], timeout: float
    ) -> Finished:
        shared = {**_SLEEPING_POOLS, "DOXPROOF_BYTECODE": str(self.builds.bytecode)}
        env = shared | self._environment(_STARTUP) | dict(env)
        with machine_lock.shared(self.interrupt):
            return self._step(command, cwd, env, timeout)

    def run_timed(self, command: Sequence[str], cwd: Path, poll: Poll) -> Finished:
        """Run as a reader would. The caller has the machine to itself."""
        # Bytecode from this run could later pass for that of a module edited in the same second.
        env = self._environment() | {"DOXPROOF_TIMED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        for name in set(_SLOWING).difference(dict(self.rule.env)):
            env.pop(name, None)
        return self._step(command, cwd, env, self.rule.timeout, poll)

    def failure(self, message: str, line: int | None = None, output: str = "") -> Failure:
        if not line and self.example.language == "doctest":
            line = next((snippet.lines[0] for snippet in self.example.snippets if snippet.lines), 1)
        location = Location(self.example.path, line or 1)
        return Failure(Problem(location, _plain(message), self.scrub(output)))

    def scrub(self, text: str) -> str:
        """Take this machine's folders and secrets, and terminal codes, out of text that is kept."""
        root = self.settings.project.root
        return machine_traces.scrubbed(_plain(text), root, {self.scratch: "<scratch>"})

    def _step(
        self,
        command: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        timeout: float,
        poll: Poll | None = None,
    ) -> Finished:
        log = self.scratch / f"step{len(self.finished)}"
        run = processes.run(command, cwd, env, log, timeout, self.interrupt, poll)
        # The observer takes this permission from a log to which it could not write.
        if not log.stat().st_mode & stat.S_IWUSR:
            raise full_disk.error(self.scratch)
        if run.failure:
            full_disk.check([self.scratch, cwd], run.output)
        self.finished.append(run)
        return run

    def _environment(self, *startup: Path) -> dict[str, str]:
        env = {k: v for k, v in os.environ.items() if not _NOT_INHERITED.fullmatch(k)}
        # What a warm cache serves was compiled from files that this run would not read.
        env |= {name: str(self.scratch / "cache") for name in _CODE_CACHES}
        env |= {name: self.expand([value])[0] for name, value in self.rule.env}
        inherited = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
        paths = [
            *map(str, startup),
            *import_path.folders(self.settings.python_path),
            *(str(Path(p).absolute()) for p in inherited),
        ]
        return env | {
            "CUDA_VISIBLE_DEVICES": ",".join(gpu.selector for gpu in self.gpus),
            # An example that runs doxproof must not wait for its own turn to end.
            machine_lock.VARIABLE: str(self.scratch),
            "DOXPROOF_PROJECT": f"{self.settings.project.root}/",
            "PYTHONIOENCODING": "utf-8",
            "PYTHONPATH": os.pathsep.join(paths),
        }


def _plain(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]", "", text)
