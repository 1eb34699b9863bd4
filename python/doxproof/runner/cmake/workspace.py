"""Run CMake or Ninja for a build tree, and see what that does with the project's files."""

from __future__ import annotations

import math
import os
import re
import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from doxproof import progress
from doxproof.examples.project import Project
from doxproof.runner import machine_lock, processes
from doxproof.runner.processes import Finished

# Each developer has their own, and no other checkout has them.
_USER_PRESETS = "CMakeUserPresets.json"


@dataclass(frozen=True)
class Observed:
    """How a command ended. The paths are the project's own, outside the tree."""

    finished: Finished
    whole_output: str
    read: set[Path]
    written: set[Path]
    missed: set[Path]
    listed: set[Path]


@dataclass(frozen=True)
class Workspace:
    folder: Path
    project: Project
    env: Mapping[str, str]
    interrupt: threading.Event

    def run(self, command: Sequence[str], cwd: Path) -> Observed:
        with (
            tempfile.TemporaryDirectory(prefix="doxproof-") as scratch,
            machine_lock.shared(self.interrupt),
        ):
            log = Path(scratch, "events")
            ticker = progress.Ticker(lambda: _how_far(log.with_suffix(".out")))
            done = processes.run(command, cwd, self.env, log, math.inf, self.interrupt, ticker.tick)
            output = done.whole_stdout()
        written = set()
        for path in self._own(done.events["write"]):
            # configure_file writes NAME.tmp, and drops it if NAME has the same content.
            written.add(path.with_name(re.sub(r"(?<=.)\.tmp\w*$", "", path.name)))
        read = set(filter(Path.is_file, self._own(done.events["read"])))
        missed = {path for path in self._own(done.events["absent"]) if not path.exists()}
        return Observed(done, output, read, written, missed, self._own(done.events["list"]))

    def _own(self, names: Iterable[str]) -> set[Path]:
        own = set()
        for name in set(names):
            path = Path(os.path.normpath(name))
            is_in_tree = path.is_relative_to(self.folder)
            if not is_in_tree and path.name != _USER_PRESETS and self.project.owns(path):
                own.add(path)
        return own


def _how_far(output: Path) -> str:
    # A step [0/2] checks CMake's globs, before Ninja knows how many steps there are.
    steps = re.findall(r"^\[([1-9]\d*)/(\d+)\] ", output.read_text(errors="replace"), re.MULTILINE)
    if not steps:
        return "CMake is still at work"
    done, total = steps[-1]
    return f"CMake has finished {done} of {total} build steps"
