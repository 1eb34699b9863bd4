"""What a job asked of the project without reading a file: what is there, and what is not."""

from __future__ import annotations

import glob
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from doxproof import machine_traces
from doxproof.paths import is_within
from doxproof.receipts import lookups
from doxproof.runner.job import Job
from doxproof.runner.outside import Kind, Outside

_PROBE = Path(__file__).resolve().parent / "probe"
_ON_THE_WAY_TO_PROBE = ("__init__.py", "pytest_plugin.py")
# The imports cover a package's own file, a precompiled header changes nothing, and <string> is
# Python's name for code that has no file. Coverage looks for its patterns and environments.
_IDLE_LOOKUP = re.compile(r"(__init__\.[^/]*|\.[gp]ch|<.*>|/\*.*|/pyvenv\.cfg|/libdoxproof-.*)$")
_HIDDEN = re.compile(r"(^|/)\.[^./]")
# Where more paths were looked for in one absent folder, the folder stands for them all.
_MOST_IN_ABSENT_FOLDER = 8


class Asked:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._project = job.settings.project
        self._outside = Outside(job)
        self._tree = lookups.Tree(job.settings)
        ours = (_PROBE, job.scratch, job.builds.bytecode, job.settings.receipts)
        self._our_folders = (*ours, job.settings.cache / "cmake")
        self.written = set[Path]()
        for name in self._events("write"):
            self.written |= {Path(os.path.normpath(name)), Path(os.path.realpath(name))}
        # The files and folders that were looked at, and were there.
        self.seen = self._counted(self._events("stat")) - self.written

    def kind_outside(self, path: Path, name: str) -> Kind:
        """Judge a real path outside the project, to which the run came by ``name``."""
        return self._outside.kind(path, is_from_project=name.startswith(f"{self._project.root}/"))

    def is_bookkeeping(self, path: Path) -> bool:
        """Tell doxproof's own files, and the packages' metadata that any Python may read."""
        source = source_of(path)
        if is_within(source, *self._our_folders):
            return True
        opens_probe = source.name in _ON_THE_WAY_TO_PROBE and source.parent in _PROBE.parents[:2]
        return opens_probe or path.parent.suffix in (".egg-info", ".dist-info")

    def executed(self) -> set[Path]:
        return {path.resolve() for path in map(Path, self._events("exec")) if _is_program(path)}

    def absent(self) -> Iterator[tuple[str, str]]:
        """Yield a folder, and a path from it that was looked for in vain."""
        by_missing_folder = defaultdict(list)
        secrets = machine_traces.secrets().values()
        for path in self._counted(self._events("absent")) - self.written:
            is_made = os.path.exists(path) and self.written.intersection(path.parents)  # noqa: PTH110
            if is_made or _IDLE_LOOKUP.search(str(path)):
                continue
            # A library may try whether a key that it is given is the name of a file.
            if any(secret in str(path) for secret in secrets):
                continue
            missing = path
            while not os.path.isdir(missing.parent):  # noqa: PTH112
                missing = missing.parent
            by_missing_folder[missing].append(path)
        for missing, paths in by_missing_folder.items():
            # Another checkout may well have a folder of tools, such as .nox, for other ends.
            is_plain = not missing.name.startswith(".") and not os.path.exists(missing)  # noqa: PTH110
            if is_plain and len(paths) > _MOST_IN_ABSENT_FOLDER:
                paths = [missing]
            for path in paths:
                yield self._project.name(missing.parent), str(path.relative_to(missing.parent))

    def folders(self) -> dict[str, str]:
        """Return each folder that was looked at, with the hash of its names if it was listed."""
        folders = {}
        for path in self.seen - self._on_the_way():
            name = self._project.name(path)
            # Another checkout lacks an empty folder, which git does not keep, and one of tools.
            if path.is_dir() and self._tree.has_content(name) and not _HIDDEN.search(name):
                folders[name] = ""
        listed = self._events("list")
        for pattern in self._events("glob"):
            listed.update(glob.glob(os.path.dirname(pattern)))  # noqa: PTH120, PTH207
        for path in self._counted(listed):
            name = self._project.name(path)
            outputs = {output.name for output in self.written if output.parent == path}
            folders[name] = self._tree.listing(name, outputs)
        return dict(sorted(folders.items()))

    def imports(self, known: set[str]) -> set[tuple[str, str]]:
        """Return pairs of a folder and the name of a module that Python looked for in it."""
        names_by_folder = defaultdict(set)
        for event in self._events("module"):
            folder, _, dotted_name = event.rpartition("/")
            names_by_folder[folder].add(dotted_name)
        imports = set()
        for folder, names in names_by_folder.items():
            imports |= {(lookups.LATER_FOLDERS, name) for name in names if "." not in name}
            for path in self._counted([folder]):
                for name in names:
                    search = (self._project.name(path), name.rpartition(".")[2])
                    # A module that was found and is not listed is doxproof's, or the run's work.
                    files = self._tree.module_files(*search)
                    if not files or known.intersection(files):
                        imports.add(search)
        return imports

    def _events(self, kind: str) -> set[str]:
        return {name for run in self._job.finished for name in run.events[kind]}

    def _counted(self, names: Iterable[str]) -> set[Path]:
        """Keep the paths in the project, and the neighbours to which it or conf.py led the run."""
        starts = tuple(map(str, (self._project.root, *self._outside.named)))
        paths = set()
        for name in names:
            if not name.startswith(starts):
                continue
            path = Path(os.path.realpath(name) if "/.." in name else name)
            if is_within(path, self._project.root):
                counts = self._project.owns(path)
            else:
                counts = self._is_neighbour(path, name)
            if counts and not self.is_bookkeeping(path) and not self._tree.is_incidental(path):
                paths.add(path)
        return paths

    def _is_neighbour(self, path: Path, name: str) -> bool:
        is_environment = self._outside.kind(path / "file", is_from_project=True) is Kind.MACHINE
        return self.kind_outside(path, name) is Kind.NEIGHBOUR and not is_environment

    def _on_the_way(self) -> set[Path]:
        """To resolve a path is to look at each folder on the way, as at .nox for .nox/docs/lib.

        And of a folder on a search path, all that matters is what the search finds there.
        """
        folders = {self._project.root, *self._project.root.parents, *self._outside.named}
        folders |= self._outside.searched
        found = set[str]().union(*map(self._events, ("stat", "read", "write", "module")))
        for folder in {os.path.dirname(name) for name in found}:  # noqa: PTH120
            path = Path(os.path.normpath(folder))
            folders.update((path, *path.parents))
        return folders


def source_of(path: Path) -> Path:
    """Return the module that a file of bytecode was made from. Any other file is its own source."""
    if path.parent.name != "__pycache__":
        return path
    return path.parent.parent / f"{path.name.partition('.')[0]}.py"


def _is_program(path: Path) -> bool:
    return os.access(path, os.X_OK)
