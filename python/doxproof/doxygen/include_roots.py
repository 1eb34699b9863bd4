"""How a header is spelt in an ``#include``, and whether users are meant to include it."""

from __future__ import annotations

import functools
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from doxproof.cpp import suffixes
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.inputs import INCLUDE

_HEADER_FOLDERS = ("include", "includes", "inc", "headers")
_SOURCE_FOLDERS = ("src", "source")
_PRIVATE_FOLDER = re.compile(r"_.*|details?|impl|internals?|private|bits|src", re.I)
_PRIVATE_FILE = re.compile(
    r"_.*|.*[._-](?:impl|inl|detail|internal|private)\.\w+|.*\.(?:inl|ipp|tcc|tpp|txx)", re.I
)
_SAYS_PRIVATE = re.compile(rb"IWYU pragma: private|#[ \t]*error\b.*\bdirectly\b")


class IncludeRoots:
    """Knows the folders that a user of the library passes to ``-I``."""

    def __init__(self, settings: Settings, files: Iterable[Path], contents: Mapping[str, bytes]):
        self._settings = settings
        self._stated = settings.paths("STRIP_FROM_INC_PATH")
        self._files = list(files)
        self._contents = contents
        self._root = functools.cache(self._find)
        self.name = functools.cache(self._name)

    def root(self, path: Path) -> Path:
        return self._root(path.parent)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root(path)).as_posix()

    def is_private(self, path: Path, content: bytes) -> bool:
        *folders, name = self.name(path).split("/")
        by_name = _PRIVATE_FILE.fullmatch(name) or any(map(_PRIVATE_FOLDER.fullmatch, folders))
        return bool(by_name) or says_private(content)

    @property
    def folders(self) -> list[Path]:
        return sorted(set(map(self.root, self._files)))

    def public_neighbours(self) -> list[Path]:
        """Return the headers that may lead to a private one. INPUT often lacks them."""
        found: set[Path] = set()
        tops = set()
        for file in self._files:
            if not suffixes.is_unit(file) and self.is_private(file, b""):
                tops.add((self.root(file), self.name(file).partition("/")[0]))
        for root in {root for root, _ in tops}:
            found.update(_public_headers(root, recursive=False))
        for root, top in tops:
            if not _PRIVATE_FOLDER.fullmatch(top):
                found.update(_public_headers(root / top, recursive=True))
        return sorted(found)

    def _find(self, folder: Path) -> Path:
        above = [folder, *folder.parents]
        if stated := [each for each in above if each in self._stated]:
            return stated[0]
        if used := [each for each in above if each in self._uses]:
            return max(used, key=self._uses.__getitem__)
        settings = self._settings
        # The name of a folder around the whole project says nothing.
        own = [each for each in above if each not in settings.doxyfile.parent.parents]
        guesses = [each for each in own if each.name.lower() in _HEADER_FOLDERS]
        guesses += [each for each in above if each in settings.paths("INCLUDE_PATH")]
        roots = settings.roots
        for each in own:
            if each.name.lower() in _SOURCE_FOLDERS and each.parent in roots:
                guesses.append(each)
        guesses += [each for each in above if each in roots]
        return guesses[0] if guesses else folder

    @functools.cached_property
    def _uses(self) -> Counter[Path]:
        """How many of the library's headers its own ``#include`` lines spell from each folder."""
        by_name = defaultdict(list)
        spellings = set()
        for file in self._files:
            by_name[file.name].append(file.as_posix())
            for spelling in INCLUDE.findall(self._contents.get(str(file), b"")):
                if b"/" in spelling:
                    spellings.add((file.parent.as_posix(), os.fsdecode(spelling)))
        spelt = set()
        for here, spelling in spellings:
            meant = by_name.get(spelling.rpartition("/")[2], [])
            # A path from the including file's own folder needs no -I.
            if f"{here}/{spelling}" not in meant:
                spelt |= {(path, spelling) for path in meant if path.endswith(f"/{spelling}")}
        return Counter(Path(path.removesuffix(spelling)) for path, spelling in spelt)


def says_private(content: bytes) -> bool:
    may = b"IWYU" in content or b"directly" in content
    return may and bool(_SAYS_PRIVATE.search(content))


def _public_headers(top: Path, *, recursive: bool) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        is_public = (not (n.startswith(".") or _PRIVATE_FOLDER.fullmatch(n)) for n in inner)
        inner[:] = [n for n, kept in zip(inner, is_public, strict=True) if kept and recursive]
        for name in names:
            is_header = "." not in name or suffixes.is_header(PurePosixPath(name))
            if is_header and not _PRIVATE_FILE.fullmatch(name):
                yield Path(folder, name)
