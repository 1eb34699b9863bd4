"""Decide what a file outside the project is: a neighbour, the machine's own, or out of reach."""

from __future__ import annotations

import functools
import os
import re
import sys
from enum import Enum, auto
from pathlib import Path

from doxproof.examples import project
from doxproof.paths import is_within
from doxproof.receipts.contents import content
from doxproof.runner.job import Job

_SYSTEM = frozenset(
    Path("/", name)
    for name in (
        *("bin", "cvmfs", "dev", "etc", "gnu", "lib", "lib32", "lib64", "nix", "opt", "proc"),
        *("run", "sbin", "snap", "sys", "usr", "usr/local", "var", "var/lib"),
    )
)
_TEMPORARY = frozenset({Path("/tmp"), Path("/var/tmp")})
# That two paths lie in one of these does not make them neighbours.
_SHARED = _SYSTEM | _TEMPORARY | {Path("/"), Path("/home")}
_SEARCH_PATHS = (
    *("PATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "LIBRARY_PATH", "CMAKE_PREFIX_PATH"),
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CUDA_HOME", "CUDA_PATH"),
)
# The driver, the compilers and doxproof's own instruments, wherever they lie.
_TOOL = re.compile(
    r"lib(cuda\.so|nvidia-|doxproof-|sanitizer-).*|compute-sanitizer|nvidia-smi|s?ccache"
    r"|(.*-)?(nvcc|cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[\d.]+)?"
)
_DOXPROOF = Path(__file__).resolve().parents[1]


class Kind(Enum):
    # A sibling checkout or ../build: a receipt lists it by its path from the project.
    NEIGHBOUR = auto()
    # The system, an installed package, a tool or a cache: a receipt holds without it.
    MACHINE = auto()
    # No path from the project leads to it in another checkout.
    FAR = auto()


class Outside:
    def __init__(self, job: Job) -> None:
        settings = job.settings
        self._root = settings.project.root
        self._home = Path.home().resolve()
        self._has_pins = bool(settings.libraries)
        # The folders that conf.py names.
        self.named = [Path(folder) for folder in (*settings.include_dirs, *settings.python_path)]
        relative = [entry for entry in job.rule.requires if entry.startswith(".")]
        self._required = [(settings.docs / entry).resolve() for entry in relative]
        entries = list(sys.path)
        for name in _SEARCH_PATHS:
            entries += os.environ.get(name, "").split(os.pathsep)
        # The folders of this machine's search paths.
        self.searched = {Path(e).resolve() for e in entries if e}.difference(self.named)
        self._compilers = f"{os.environ.get('CC', '')} {os.environ.get('CXX', '')}".split()
        self._written_out = _written_out(job)
        self._dependencies = settings.cmake.dependencies() if settings.cmake else set()
        self._kinds: dict[tuple[Path, bool], Kind] = {}
        self._is_environment = functools.cache(project.is_environment)

    def kind(self, path: Path, is_from_project: bool) -> Kind:
        """Judge a real path. ``is_from_project`` says that the run came to it by way of ".."."""
        is_tool = _TOOL.fullmatch(path.name) or {path.name, str(path)} & set(self._compilers)
        if is_tool or (path.parent == self._home and path.name.startswith(".")):
            return Kind.MACHINE
        if path in self._dependencies:
            return Kind.MACHINE
        if path.parent in _TEMPORARY and self._is_spelled_out(path):
            return Kind.NEIGHBOUR if path.parent == self._root.parent else Kind.FAR
        key = (path.parent, is_from_project)
        if key not in self._kinds:
            self._kinds[key] = self._kind_of_folder(*key)
        return self._kinds[key]

    def _kind_of_folder(self, folder: Path, is_from_project: bool) -> Kind:
        common = Path(os.path.commonpath([folder, self._root]))
        # The folders that hold it, and do not hold the project.
        apart = [folder, *folder.parents][: len(folder.parts) - len(common.parts)]
        # From the top down, as one environment holds hundreds of the folders that a run reads.
        if common == self._root or any(map(self._is_machines, reversed(apart))):
            return Kind.MACHINE
        is_named = is_within(folder, *self.named)
        is_sibling = common == self._root.parent
        # In a container, /opt/kit has /opt/build beside it.
        is_worked_in = any(map(_is_work_tree, apart)) and not any(map(_is_installation, apart))
        is_beside = is_sibling and common != Path("/") and (is_from_project or is_worked_in)
        if common in _SHARED and is_within(folder, *_SYSTEM) and not is_beside:
            return Kind.MACHINE
        if is_from_project or is_within(folder, *self._required):
            return Kind.NEIGHBOUR
        if any(map(_is_installation, apart)) and (common in _SHARED or not is_sibling):
            return Kind.MACHINE
        if common not in _SHARED or is_beside or (is_sibling and is_named):
            return Kind.NEIGHBOUR
        if is_named and self._has_pins:
            return Kind.MACHINE
        # Tools keep their caches in a temporary folder, and people their builds and downloads.
        is_wanted = is_named or is_worked_in or any(map(self._is_spelled_out, apart))
        if (is_within(folder, *_TEMPORARY) and not is_wanted) or self._is_searched(folder):
            return Kind.MACHINE
        return Kind.NEIGHBOUR if is_sibling else Kind.FAR

    def _is_spelled_out(self, path: Path) -> bool:
        """Tell whether the example or its rule names a path that is no folder of everybody's."""
        if path in _SHARED or str(path) not in self._written_out:
            return False
        return bool(re.search(rf"{re.escape(str(path))}(?![\w.-])", self._written_out))

    def _is_machines(self, folder: Path) -> bool:
        if folder == _DOXPROOF or folder.name in ("site-packages", "dist-packages"):
            return True
        if folder in self._dependencies:
            return True
        is_hidden_in_home = folder.parent == self._home and folder.name.startswith(".")
        return is_hidden_in_home or self._is_environment(folder)

    def _is_searched(self, folder: Path) -> bool:
        """What this machine's search paths offer is installed, with the files beside it."""
        for entry in self.searched:
            common = Path(os.path.commonpath([folder, entry]))
            is_specific = common == entry or len(common.parts) > 2
            if is_specific and not self._home.is_relative_to(common):
                return True
        return False


def _written_out(job: Job) -> str:
    rule = job.rule
    words = [*rule.args, *rule.flags, *rule.command, *dict(rule.env).values()]
    for more in (*job.settings.flags.values(), *rule.build):
        words += more
    words.append(os.fsdecode(content(job.example.path) or b""))
    return "\n".join(words)


def _is_work_tree(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in (".git", "CMakeCache.txt"))  # noqa: PTH110


def _is_installation(folder: Path) -> bool:
    """Tell a prefix, such as those of Spack and Homebrew, from a checkout or a build tree."""

    def has(*names: str) -> bool:
        return any(os.path.exists(folder / name) for name in names)  # noqa: PTH110

    if folder == Path.home() or has(".git", "CMakeLists.txt", "CMakeCache.txt", "Makefile"):
        return False
    return has("lib", "lib64") and has("bin", "include")
