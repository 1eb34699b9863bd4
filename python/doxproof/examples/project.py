"""Tell the project's own files from those of the machine that it is checked out on."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_SITE = re.compile(r"\{site\}/([^,:]*)")
_GENERATED = frozenset({".git", "__pycache__", ".pytest_cache", ".hypothesis"})
_NOT_SOURCES = frozenset({"_build", "build", "dist", "node_modules"})


@dataclass(frozen=True)
class Project:
    """The git work tree, or else the folder above the documentation."""

    root: Path

    @classmethod
    def around(cls, folder: Path, otherwise: Path) -> Project:
        trees = (f for f in (folder, *folder.parents) if (f / ".git").exists())
        return cls(next(trees, otherwise))

    def owns(self, path: Path) -> bool:
        """An environment inside the checkout, such as .nox/docs, is not part of the project."""
        return path.is_relative_to(self.root) and _is_own(self.root, path)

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

    def portable(self, argument: str) -> str:
        """Write the paths in a flag so that they hold on another machine too."""
        return self._absolute.sub(lambda found: found[1] + self._portable(Path(found[2])), argument)

    def masked(self, argument: str) -> str:
        """Leave no trace of this machine in a flag."""

        def mask(found: re.Match[str]) -> str:
            path = Path(found[2])
            return found[1] + (self._portable(path) if self.owns(path) else "{outside}")

        return self._absolute.sub(mask, argument).replace("{python}", "{outside}")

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

    def _portable(self, path: Path) -> str:
        if path == Path(sys.executable):
            return "{python}"
        if self.owns(path):
            return "{project}" if path == self.root else f"{{project}}/{self.name(path)}"
        sites = (f for f in path.parents if f.name == "site-packages" or str(f) in sys.path)
        site = next(sites, None)
        return f"{{site}}/{path.relative_to(site)}" if site else str(path)


@functools.lru_cache(maxsize=16384)
def _is_own(root: Path, path: Path) -> bool:
    if path == root:
        return True
    return _is_own(root, path.parent) and path.name not in _GENERATED and not _is_environment(path)


def _is_environment(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    # A CI job may keep its home, with Python and the tools' caches, inside the checkout.
    homes = [Path.home() / name for name in (".cache", ".cupy", ".nv", ".triton")]
    if folder in (*homes, Path(os.environ.get("XDG_CACHE_HOME", "")), Path(sys.base_prefix)):
        return True
    marked = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
    return marked or any(folder.glob("*.dist-info/RECORD"))
