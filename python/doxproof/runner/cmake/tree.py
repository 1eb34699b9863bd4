"""The one build tree that serves all examples, and lasts between builds."""

from __future__ import annotations

import functools
import os
import shutil
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path

from filelock import FileLock

from doxproof import progress
from doxproof.cores import cores
from doxproof.digests import digest, file_digest
from doxproof.examples.settings import Settings
from doxproof.findings.model import shown_path
from doxproof.runner.cmake import configuring, ctest, file_api
from doxproof.runner.cmake.building import Builder, Built
from doxproof.runner.cmake.configuring import OWN, CannotConfigure, Configuring
from doxproof.runner.cmake.file_api import Model
from doxproof.runner.cmake.record import Record
from doxproof.runner.cmake.workspace import Workspace
from doxproof.runner.events import Events
from doxproof.runner.instruments import instruments

_MODULE_FOLDERS = ("Compiler", "Internal", "Linker", "Platform")


class Tree:
    """Safe to share between threads and processes, which use it only while they hold it."""

    def __init__(
        self,
        settings: Settings,
        architecture: str,
        interrupt: threading.Event,
        shown: Iterable[Path] = (),
        is_counted: bool = True,
        jobs: int | None = None,
    ) -> None:
        assert settings.cmake
        self.project = settings.cmake
        name = architecture if is_counted else f"{architecture}-timed"
        self.folder = settings.cache / "cmake" / name
        self._settings = settings
        self._architecture = architecture
        self._interrupt = interrupt
        self.shown = set(shown)
        self._is_counted = is_counted
        self._jobs = jobs
        self._lock = threading.Lock()
        self._failure: CannotConfigure | None = None
        self._model: Model | None = None
        self._record = Record("")
        self._built: dict[str, Built] = {}
        self._tests: list[ctest.Test] | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Have the tree alone, and configured. Raise ``CannotConfigure`` if it cannot be."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with self._lock, FileLock(f"{self.folder}.lock"):
            if self._failure:
                raise CannotConfigure(self._failure.problem)
            try:
                self._open_with_fitting_cmake()
            except CannotConfigure as failure:
                self._failure = failure
                raise
            yield

    @functools.cached_property
    def configuring(self) -> Configuring:
        root = self._settings.project.root
        return Configuring.of(self.project, self.folder, root, self._architecture)

    @property
    def model(self) -> Model:
        # Ninja runs CMake again when a glob finds more, and another process may have done so.
        index = file_api.newest_index(self.folder)
        assert index
        if not self._model or self._model.index != index:
            self._model = Model(self.folder, index)
        return self._model

    def build(self, goals: Sequence[str]) -> list[Built]:
        """Bring the goals up to date side by side. None is built twice by one process."""
        if new := [goal for goal in dict.fromkeys(goals) if goal not in self._built]:
            jobs = self._jobs or _jobs_from_environment()
            self._built |= Builder(self._workspace, self._record, lambda: self.model, jobs).build(
                new
            )
            self._tests = None
        return [self._built[goal] for goal in goals]

    def searches(self) -> Events:
        """Return what CMake and the compilers looked for, as if they had just done so."""
        record = self._record
        missed = (record.configure_misses | record.build_misses) - record.written
        return Events({"absent": list(map(str, missed)), "list": list(map(str, record.listed))})

    def tests(self) -> list[ctest.Test]:
        """Return CTest's tests. A build changes them: it may discover some in what it links."""
        if self._tests is None:
            self._tests = ctest.tests(self.model.ctest, self.folder, self._workspace.env)
        return self._tests

    @property
    def _workspace(self) -> Workspace:
        project = self._settings.project
        env = self.configuring.environment() | {
            "DOXPROOF_PROJECT": f"{project.root}/",
            # A program that runs as part of the build is not the run whose lines count.
            "GCOV_PREFIX": str(self.folder / OWN / "counts"),
            "LC_MESSAGES": "C",
            "NINJA_STATUS": "[%f/%t] ",
        }
        return Workspace(self.folder, project, env, self._interrupt)

    def _open_with_fitting_cmake(self) -> None:
        try:
            self._open()
        except CannotConfigure as failure:
            if not configuring.wants_newer_cmake(self.folder, failure):
                raise
            del self.configuring
            self._open_with_fitting_cmake()

    def _open(self) -> None:
        is_first = not self._record.stamp
        stamp = self.configuring.stamp()
        record = Record.read(self.folder, stamp)
        if not record:
            shutil.rmtree(self.folder, ignore_errors=True)
        self._record = record or Record(stamp)
        self._record.shown |= self.shown
        if not self._record.configured or (is_first and self._record.configured != self._state()):
            self._configure()

    def _configure(self) -> None:
        record = self._record
        coverage = ["--coverage"] if self._is_counted else []
        wishes: dict[str, Iterable[object]] = {
            "shown": sorted(record.shown),
            "host_flags": instruments("c++", self._is_counted),
            # ccache does not look into -Xcompiler, and would give an object without its .gcno file.
            "nvcc_flags": [*instruments("cuda", self._is_counted), *coverage],
            "link_flags": coverage,
            "link": self.project.link,
        }
        configuring.prepare(self.folder, wishes)
        if not record.configured:
            # After a failure, the cache would still say that a package was not found.
            (self.folder / "CMakeCache.txt").unlink(missing_ok=True)
        record.configured = ""
        record.write(self.folder)
        progress.say(f"CMake configures {shown_path(self.folder)}")
        observed = self._workspace.run(self.configuring.command, self.project.source)
        record.written |= observed.written
        if observed.finished.failure:
            done = observed.finished
            raise configuring.failure(self.project, done.stderr, done.failure)
        configuring.require_hook(self.project, self.folder)
        record.configure_reads |= observed.read - self.model.compiled
        record.configure_misses = set(filterfalse(self._is_cmakes_own_search, observed.missed))
        record.listed = observed.listed
        record.configured = self._state()
        record.write(self.folder)

    def _state(self) -> str:
        """Return a digest of all that could make CMake decide otherwise."""
        files = sorted(self.model.cmake_files | self._record.configure_reads)
        # A glob finds a new file only when CMake runs.
        listings = [sorted(folder.glob("*")) for folder in sorted(self._record.listed)]
        listings.append(sorted(filter(Path.exists, self._record.configure_misses)))
        contents = [file_digest(path) for path in files]
        return digest(contents, listings, sorted(self._record.shown), self.project.link)

    def _is_cmakes_own_search(self, path: Path) -> bool:
        """Tell the hundreds of places where CMake and its tools look for files of their own."""
        is_module = (self.model.modules / path.name).exists() or path.name.startswith("CMake")
        is_of_a_tool = path.name.startswith(".") or path.suffix == ".ninja"
        is_noise = is_module or is_of_a_tool or path.parent.name in _MODULE_FOLDERS
        return is_noise and path.name != "CMakeLists.txt"


def _jobs_from_environment() -> int:
    level = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "")
    return int(level) if level.isdecimal() else cores()
