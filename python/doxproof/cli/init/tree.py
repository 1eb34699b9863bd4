"""A repository's files, and which of them are the library itself."""

from __future__ import annotations

import functools
from pathlib import Path

from doxproof.examples.project import NOT_THE_LIBRARY, OTHERS_CODE, Project


class Tree:
    """All paths are relative to the root."""

    def __init__(self, root: Path) -> None:
        self.root = root
        found = (path.relative_to(root) for path in Project(root).sources() if path.is_file())
        # The shallowest first, since of several alike that one speaks for the project.
        self.everything = sorted(found, key=lambda file: (len(file.parts), file))
        # A submodule is another project, and a build folder holds copies.
        marked = (file for file in self.everything if file.name in (".git", "CMakeCache.txt"))
        self._foreign = {file.parent for file in marked if file.parent.name}

    @functools.cached_property
    def own(self) -> list[Path]:
        """The files that the project wrote."""
        return [file for file in self.everything if not any(map(self._is_foreign, file.parents))]

    @functools.cached_property
    def library(self) -> list[Path]:
        """Its own files, without tests, examples and the like."""
        return [file for file in self.own if not self.left_out_by(file)]

    def left_out_by(self, file: Path) -> Path | None:
        """Return the outermost folder around the file that holds no part of the library."""
        for folder in reversed(file.parents):
            if self._is_foreign(folder) or NOT_THE_LIBRARY.fullmatch(folder.name):
                return folder
        return None

    def text(self, file: Path) -> str:
        try:
            return (self.root / file).read_text(encoding="utf-8-sig", errors="replace")
        except OSError:
            return ""

    def _is_foreign(self, folder: Path) -> bool:
        return folder in self._foreign or bool(OTHERS_CODE.fullmatch(folder.name))
