"""Record where a run looked for files and modules, and tell whether it would now find others.

A compiler or an interpreter looks for the same names in folder after folder. So a receipt groups
them, as in ``{"examples include": "stdio.h vector"}``.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from doxproof.digests import digest
from doxproof.examples.settings import Settings
from doxproof.paths import is_within

# Stands for each folder that conf.py may yet add to sys.path.
LATER_FOLDERS = "{sys.path}"


def grouped(lookups: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return pairs of a folder and a name as a receipt holds them."""
    folders_of = defaultdict(set)
    for folder, name in lookups:
        folders_of[name].add(folder)
    groups = defaultdict(list)
    for name, folders in folders_of.items():
        groups[frozenset(folders)].append(name)
    return dict(sorted((joined(folders), joined(names)) for folders, names in groups.items()))


def joined(names: Iterable[str]) -> str:
    return " ".join(quote(name, "/+{}*", errors="surrogateescape") for name in sorted(names))


def parted(names: str) -> list[str]:
    if "%" not in names:
        return names.split()
    return [unquote(name, errors="surrogateescape") for name in names.split()]


class Tree:
    """The project's folders. Each is listed once, so an instance must not outlive an edit."""

    def __init__(self, settings: Settings) -> None:
        self._project = settings.project
        self._ours = (settings.receipts, settings.cache)
        self._entries: dict[str, frozenset[str]] = {}
        self._stems: dict[str, frozenset[str]] = {}
        self._found: dict[tuple[str, str], list[str]] = {}
        self._modules: dict[tuple[str, str], list[str]] = {}

    def is_incidental(self, path: Path) -> bool:
        """Tell a path that one checkout has and another lacks, though their content is the same."""
        if path.suffix == ".egg-info" or is_within(path, *self._ours):
            return True
        return is_within(path, self._project.root) and not self._project.owns(path)

    def appeared(self, absent: Mapping[str, str]) -> Iterator[str]:
        """Yield the paths that were looked for in vain, and are there now."""
        for folders, names in absent.items():
            for folder in parted(folders):
                if (folder, names) not in self._found:
                    self._found[folder, names] = list(self._present(folder, parted(names)))
                yield from self._found[folder, names]

    def other_modules(
        self, imports: Mapping[str, str], later: Iterable[str], known: Collection[str]
    ) -> Iterator[str]:
        """Yield the files that the same imports would now find, and that are not ``known``."""
        for group, names in imports.items():
            folders = parted(group)
            if LATER_FOLDERS in folders:
                folders.remove(LATER_FOLDERS)
                folders += later
            for folder in folders:
                for name in sorted(self._stems_in(folder).intersection(parted(names))):
                    files = self.module_files(folder, name)
                    if files and not any(file in known for file in files):
                        yield files[0]

    def module_files(self, folder: str, name: str) -> list[str]:
        """Return the file that an import finds. An extension may have one for each Python."""
        if (folder, name) not in self._modules:
            package = self._files_named(_join(folder, name), "__init__")
            self._modules[folder, name] = package or self._files_named(folder, name)
        return self._modules[folder, name]

    def listing(self, folder: str, outputs: Collection[str]) -> str:
        """Return a hash of the names in a folder, followed by those that the run itself made."""
        names = [name for name in self._content(folder) if name not in outputs]
        return f"{digest(names)} {joined(outputs)}".strip()

    def has_content(self, folder: str) -> bool:
        return any(self._content(folder))

    def changed_folders(self, folders: Mapping[str, str]) -> Iterator[str]:
        """Yield each folder that is gone or, if it was listed, has other names in it."""
        for folder, listing in folders.items():
            if listing:
                is_same = listing == self.listing(folder, parted(listing)[1:])
            else:
                is_same = self._path(folder).is_dir()
            if not is_same:
                yield folder

    def _content(self, folder: str) -> Iterator[str]:
        for name in sorted(self._entries_in(folder)):
            if name[0] != "." and not self.is_incidental(self._path(_join(folder, name))):
                yield name

    def _present(self, folder: str, names: list[str]) -> Iterator[str]:
        entries = self._entries_in(folder)
        for name in names:
            if name.partition("/")[0] in entries:
                path = self._path(_join(folder, name))
                if path.exists() and not self.is_incidental(path):
                    yield _join(folder, name)

    def _files_named(self, folder: str, stem: str) -> list[str]:
        if stem not in self._stems_in(folder):
            return []
        entries = sorted(e for e in self._entries_in(folder) if e.startswith(f"{stem}."))
        extensions = [entry for entry in entries if entry.endswith(".so")]
        sources = [entry for entry in entries if entry == f"{stem}.py"]
        return [_join(folder, entry) for entry in extensions or sources]

    def _stems_in(self, folder: str) -> frozenset[str]:
        if folder not in self._stems:
            self._stems[folder] = frozenset(e.partition(".")[0] for e in self._entries_in(folder))
        return self._stems[folder]

    def _entries_in(self, folder: str) -> frozenset[str]:
        if folder not in self._entries:
            try:
                self._entries[folder] = frozenset(p.name for p in self._path(folder).iterdir())
            except OSError:
                self._entries[folder] = frozenset()
        return self._entries[folder]

    def _path(self, name: str) -> Path:
        return Path(os.path.normpath(self._project.root / name))


def _join(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"
