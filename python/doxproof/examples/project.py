"""Tell the project's own files from those of the machine that it is checked out on."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from doxproof import machine_traces
from doxproof.paths import is_within

_SITE = re.compile(r"\{site\}/([^,:]*)")
_GENERATED = frozenset({".git", "__pycache__", ".pytest_cache", ".hypothesis"})
_CACHE_VARIABLES = (
    *("TMPDIR", "XDG_CACHE_HOME", "CUDA_CACHE_PATH", "NUMBA_CACHE_DIR", "CUPY_CACHE_DIR"),
    *("TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR", "TORCH_EXTENSIONS_DIR"),
)
_NOT_SOURCES = frozenset({"_build", "build", "dist", "node_modules"})

# The names of folders.
OTHERS_CODE = re.compile(r"(3rd|third)[-_]?party|_?deps|extern(al)?s?|vendor(ed)?", re.I)
NOT_THE_LIBRARY = re.compile(
    r"bench(marks?)?|ci|cmake|docs?|(ex|s)amples?|fuzz(ers?|ing)?|scripts|(unit_?)?test(s|ing)?",
    re.I,
)


@dataclass(frozen=True)
class Project:
    """The git work tree, or else the folder above the documentation."""

    root: Path

    @classmethod
    def around(cls, folder: Path, otherwise: Path) -> Project:
        for candidate in (folder, *folder.parents):
            if (candidate / ".git").exists():
                return cls(candidate)
        return cls(otherwise)

    def owns(self, path: Path) -> bool:
        """An environment inside the checkout, such as .nox/docs, is not part of the project."""
        return is_within(path, self.root) and _is_own(self.root, path)

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def sources(self) -> Iterator[Path]:
        """List the project's files, without hidden folders and build products."""
        for folder, children, files in os.walk(self.root):
            children[:] = [
                child
                for child in children
                if child[0] != "." and child not in _NOT_SOURCES and self.owns(Path(folder, child))
            ]
            yield from (Path(folder, file) for file in files)

    def portable(self, argument: str, neighbours: Sequence[str] = ()) -> str:
        """Write the paths in a flag so that they hold on another machine too.

        ``neighbours`` names files outside the project that move with it, such as ../build/libx.so.
        """
        argument = self._absolute.sub(
            lambda found: found[1] + self._portable(Path(found[2]), neighbours), argument
        )
        return self._with_placeholder(argument)

    def masked(self, argument: str, neighbours: Sequence[str] = (), is_path: bool = True) -> str:
        """Leave out of a flag where this machine keeps its tools and libraries.

        In -DROUTE=/api/v1 the value only looks like a path, and stays unless ``is_path``.
        """

        def mask(found: re.Match[str]) -> str:
            portable = self._portable(Path(found[2]), neighbours)
            if portable.startswith("{project}"):
                return found[1] + portable
            return found[1] + "{outside}" if is_path or found[1].startswith("-") else found[0]

        argument = self._absolute.sub(mask, argument).replace("{python}", "{outside}")
        # A search path has more folders on one machine than on another.
        argument = re.sub(r"(:\{outside\})+", "", argument)
        return self._with_placeholder(argument)

    def has_machine_path(self, argument: str) -> bool:
        """Tell whether a word names a place on this machine that is not the project's."""
        for _, written in self._absolute.findall(argument):
            path = Path(written)
            is_there = os.path.exists(path) or (len(path.parts) > 3 and os.path.exists(path.parent))  # noqa: PTH110
            if (is_there or path.is_relative_to(Path.home())) and not self.owns(path):
                return True
        return False

    def local(self, argument: str) -> str:
        """Undo ``portable``."""

        def find(found: re.Match[str]) -> str:
            paths = [Path(entry, found[1]).absolute() for entry in sys.path]
            return str(next((path for path in paths if path.exists()), found[0]))

        return _SITE.sub(find, argument).replace("{project}", str(self.root))

    @property
    def _absolute(self) -> re.Pattern[str]:
        """An absolute path, alone or as the value of a flag."""
        return re.compile(rf"(^|^-[A-Za-z]+|[=,:])((?:{re.escape(str(self.root))}|/(?!/))[^,:]*)")

    def _with_placeholder(self, argument: str) -> str:
        """The root may also stand within a value, as in -DDATA="ROOT/data" or file://ROOT."""
        if str(self.root) not in argument:
            return argument
        return machine_traces.with_names(argument, {self.root: "{project}"})

    def _portable(self, path: Path, neighbours: Sequence[str]) -> str:
        if path == Path(sys.executable):
            return "{python}"
        name = self.name(path)
        if self.owns(path) or any(f"{other}/".startswith(f"{name}/") for other in neighbours):
            return "{project}" if name == "." else f"{{project}}/{name}"
        for folder in path.parents:
            # The project's own folders are on sys.path or not by how doxproof was started.
            if self.owns(folder):
                break
            if folder.name == "site-packages" or folder in _import_roots(tuple(sys.path)):
                return f"{{site}}/{path.relative_to(folder)}"
        return str(path)


@functools.lru_cache(maxsize=8)
def _import_roots(entries: tuple[str, ...]) -> set[Path]:
    """Return each folder of sys.path as it is written, and with its links resolved."""
    folders = {Path(entry) for entry in entries if entry}
    return folders | {folder.resolve() for folder in folders}


@functools.lru_cache(maxsize=16384)
def _is_own(root: Path, path: Path) -> bool:
    if path == root:
        return True
    if path.name in _GENERATED or path == Path.home():
        return False
    return _is_own(root, path.parent) and not is_environment(path)


def is_environment(folder: Path) -> bool:
    """Tell a folder of installed packages, a toolchain's, and one of the tools' caches."""

    def has(*names: str) -> bool:
        return any(os.path.exists(folder / name) for name in names)  # noqa: PTH110

    if not os.path.isdir(folder):  # noqa: PTH112
        return False
    if folder in _machine_folders() or has("pyvenv.cfg", "conda-meta"):
        return True
    is_toolchain = has("bin/nvcc", "bin/gcc", "bin/clang") and has("lib", "lib64")
    return (is_toolchain and folder != Path.home()) or any(folder.glob("*.dist-info/RECORD"))


def _machine_folders() -> set[Path]:
    """A CI job may keep its home, with Python and the tools' caches, inside the checkout."""
    folders = {Path.home() / name for name in (".cache", ".cupy", ".nv", ".triton")}
    folders.add(Path(sys.base_prefix))
    for name in _CACHE_VARIABLES:
        if value := os.environ.get(name):
            folders.add(Path(value).resolve())
    return folders
