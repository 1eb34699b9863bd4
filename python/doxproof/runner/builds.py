"""What the examples of one run build together: CMake's tree, shared sources and bytecode."""

from __future__ import annotations

import shutil
import tempfile
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path

from doxproof.cpp import suffixes
from doxproof.examples.model import Example, Mode
from doxproof.examples.settings import Settings
from doxproof.runner.cmake.tree import Tree
from doxproof.runner.processes import Finished


@dataclass(frozen=True)
class SharedObject:
    compiled: Finished
    content: bytes
    started_ns: int


class Builds:
    """Safe to use from several threads."""

    def __init__(self, settings: Settings, interrupt: threading.Event) -> None:
        # The examples whose targets CMake has yet to build, side by side.
        self.due: list[Example] = []
        self.bytecode = Path(tempfile.mkdtemp(prefix="doxproof-")).resolve()
        weakref.finalize(self, shutil.rmtree, self.bytecode, ignore_errors=True)
        self._settings = settings
        self._interrupt = interrupt
        self._jobs: int | None = None
        self._shown: set[Path] = set()
        self._lock = threading.Lock()
        self._trees: dict[tuple[str, bool], Tree] = {}
        self._objects: dict[Hashable, SharedObject] = {}
        self._object_locks: dict[Hashable, threading.Lock] = defaultdict(threading.Lock)

    def expect(
        self, examples: Iterable[Example], due: Iterable[Example], jobs: int | None = None
    ) -> None:
        """Name all examples before the first one runs, so that CMake configures only once."""
        self.due, self._jobs = list(due), jobs
        for example in examples:
            if suffixes.is_unit(example.path) and example.opt_out.mode is Mode.RUN:
                self._shown.add(example.path)

    def tree(self, architecture: str, is_counted: bool) -> Tree:
        with self._lock:
            if (architecture, is_counted) not in self._trees:
                self._trees[architecture, is_counted] = Tree(
                    self._settings,
                    architecture,
                    self._interrupt,
                    self._shown,
                    is_counted,
                    self._jobs,
                )
            return self._trees[architecture, is_counted]

    def shared_object(
        self, key: Hashable, output: Path, compile_it: Callable[[], Finished]
    ) -> SharedObject:
        """Return the object that ``compile_it`` writes to ``output``, calling it once a key."""
        with self._lock:
            lock = self._object_locks[key]
        with lock:
            if key not in self._objects:
                started_ns = time.time_ns()
                compiled = compile_it()
                content = b"" if compiled.failure else output.read_bytes()
                self._objects[key] = SharedObject(compiled, content, started_ns)
            return self._objects[key]
