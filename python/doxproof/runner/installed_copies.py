"""Trace an installed copy of the project's own code back to the checkout, which it must match."""

from __future__ import annotations

import functools
import os
import re
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from doxproof.cpp import suffixes
from doxproof.examples.project import NOT_THE_LIBRARY, OTHERS_CODE, Project
from doxproof.paths import is_within
from doxproof.receipts.contents import code
from doxproof.runner import distributions
from doxproof.runner.job import Job

_STDLIB = Path(sysconfig.get_path("stdlib")).resolve()
# The modules and headers that build tools write under names of their own.
_GENERATED = re.compile(r"^_+(\w*version|config__)|export\.h|_pb2|\.pb\.", re.IGNORECASE)
# Those that a project's build may be told to write.
_OFTEN_GENERATED = re.compile(r"version|config|export", re.IGNORECASE)
_BUILD_SCRIPT = re.compile(r"CMakeLists\.txt|meson\.build|configure\.ac|Makefile.*|.*\.cmake")


class Copies:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._is_copied: dict[tuple[Path, int], bool] = {}

    def original(self, job: Job, path: Path) -> Path | None:
        """Return the checkout's file of which this one is a copy.

        Fail the job if they differ, or if the checkout has since lost the file.
        """
        if path in self._installed:
            candidates = self._nearest_namesakes(path)
            is_lost = not candidates and path.suffix == ".py"
        elif path.name in self._by_name or self._folders.keys() & set(path.parts):
            depth = _import_depth(job, path)
            candidates = _with_import_name(self._by_name.get(path.name, []), path, depth)
            is_lost = not candidates and self._lies_in_a_copy(path, depth)
            candidates = [c for c in candidates if self._is_own(c, depth) or code(c) == code(path)]
        else:
            return None
        if is_lost and not self._is_generated(path.name):
            raise job.failure(f"the installed {path} is not in the checkout; install it again")
        for candidate in candidates:
            if code(candidate) == code(path):
                return candidate
        if candidates:
            name = self.project.name(candidates[0])
            raise job.failure(f"the installed {path} differs from {name}; install it again")
        return None

    def is_installed(self, path: Path) -> bool:
        """Tell whether a file belongs to a distribution that is built from this project."""
        return path in self._installed

    def named(self, name: str) -> list[Path]:
        """Return the checkout's files of that name."""
        return self._by_name.get(name, [])

    def sources(self) -> Iterator[Path]:
        for paths in self._by_name.values():
            yield from paths

    def _is_own(self, path: Path, depth: int) -> bool:
        """A test's mock, or a vendored library, has the name of a file that others install."""
        folders = path.relative_to(self.project.root).parts[:-depth]
        return not any(OTHERS_CODE.fullmatch(f) or NOT_THE_LIBRARY.fullmatch(f) for f in folders)

    def _is_generated(self, name: str) -> bool:
        if _GENERATED.search(name) or any(other.startswith(f"{name}.") for other in self._by_name):
            return True
        if not _OFTEN_GENERATED.search(name):
            return False
        for path in filter(Path.is_file, self.sources()):
            is_script = _BUILD_SCRIPT.fullmatch(path.name) or path.name in distributions.BUILD_FILES
            if is_script and os.fsencode(name) in path.read_bytes():
                return True
        return False

    def _nearest_namesakes(self, path: Path) -> list[Path]:
        """A wheel may move whole folders, so the longest shared end of the path decides."""
        namesakes = self._by_name.get(path.name, [])
        longest = max((shared_end(path, other) for other in namesakes), default=0)
        # A module that has left its package is another module.
        if longest == 1 and path.suffix == ".py" and self._lies_in_a_copy(path, 2):
            return []
        return [other for other in namesakes if shared_end(path, other) == longest]

    def _lies_in_a_copy(self, path: Path, depth: int) -> bool:
        """Tell whether a package or a folder of headers around a file is also the checkout's."""
        if not _is_source(path):
            return False
        for folder in path.parents[: max(depth - 1, 0)]:
            depth -= 1
            if (folder, depth) not in self._is_copied:
                others = _with_import_name(self._folders.get(folder.name, []), folder, depth)
                own = (other for other in others if self._is_own(other, depth))
                shared = (_codes(folder) & _codes(other) for other in own)
                self._is_copied[folder, depth] = any(shared)
            if self._is_copied[folder, depth]:
                return True
        return False

    @functools.cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        return _grouped_by_name(self.project.sources())

    @functools.cached_property
    def _folders(self) -> dict[str, list[Path]]:
        folders = {path.parent for paths in self._by_name.values() for path in paths}
        return _grouped_by_name(folders - {self.project.root})

    @functools.cached_property
    def _installed(self) -> set[Path]:
        """The files of the distributions that are built from this project."""
        files = set[str]()
        for file in distributions.BUILD_FILES:
            for path in self.named(file):
                if name := distributions.project_name(path.parent):
                    files |= distributions.files_of(name)
        return {path for path in map(Path, files) if "editable" not in path.name}


def _import_depth(job: Job, path: Path) -> int:
    """Count the parts of the name that imports or includes a file, if no distribution lists it."""
    in_stdlib = is_within(path, _STDLIB) and "site-packages" not in path.parts
    if in_stdlib or str(path) in distributions.owners():
        return 0
    if suffixes.is_header(path):
        roots = {Path(folder) for folder in job.settings.include_dirs}
        roots.update(folder for folder in path.parents if folder.name == "include")
        # A header's bare name, such as config.h, says too little.
        roots.discard(path.parent)
    else:
        own = dict(job.rule.env).get("PYTHONPATH", "").split(os.pathsep)
        roots = {Path(entry).resolve() for entry in (*sys.path, *job.settings.python_path, *own)}
    for depth, folder in enumerate(path.parents, 1):
        if folder in roots:
            return depth
    return 0


def _with_import_name(namesakes: list[Path], path: Path, depth: int) -> list[Path]:
    matching = []
    for other in namesakes:
        if depth and shared_end(path, other) >= depth:
            # Inside another package, a file has another dotted name.
            is_nested = (other.parents[depth - 1] / "__init__.py").exists()
            if not is_nested:
                matching.append(other)
    return matching


def shared_end(first: PurePath, second: PurePath) -> int:
    count = 0
    for one, other in zip(reversed(first.parts), reversed(second.parts), strict=False):
        if one != other:
            break
        count += 1
    return count


def _is_source(path: Path) -> bool:
    return path.suffix == ".py" or suffixes.is_header(path)


def _codes(folder: Path) -> set[bytes | None]:
    return {code(path) for path in folder.iterdir() if _is_source(path)}


def _grouped_by_name(paths: Iterable[Path]) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in sorted(paths):
        groups[path.name].append(path)
    return dict(groups)
