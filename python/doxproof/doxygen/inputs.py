"""The files that a run of Doxygen depends on."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from doxproof.cpp import suffixes
from doxproof.doxygen.doxyfile import Settings

# With a literal first character these are many times faster than anchored at a line's start.
INCLUDE = re.compile(rb'#[ \t]*include[ \t]*[<"]([^>"\n]+)')
_FOLDERS = ("EXAMPLE_PATH", "IMAGE_PATH", "DOTFILE_DIRS", "MSCFILE_DIRS", "DIAFILE_DIRS")
_OTHER_CPP = ("", ".ccm", ".cppm", ".cxxm", ".c++m", ".ixx", ".inc", ".dox", ".doc")
_COMMANDS = ("INPUT_FILTER", "FILTER_PATTERNS", "TAGFILES", "CITE_BIB_FILES")


def headers(settings: Settings, output: Path) -> list[Path]:
    """Return the files under INPUT that match FILE_PATTERNS, excluded ones too."""
    patterns = [*settings.items("FILE_PATTERNS"), *added_patterns(settings)]
    wanted = re.compile("|".join(map(fnmatch.translate, patterns or ["*"])), re.I)
    roots = settings.inputs
    found = _files(roots, output, recursive=settings.flag("RECURSIVE"))
    return sorted({path for path in found if path in roots or wanted.match(path.name)})


def without_excluded(contents: Mapping[Path, bytes], settings: Settings) -> dict[Path, bytes]:
    """Drop the files that EXCLUDE_PATTERNS surely keeps from Doxygen's parser.

    Only the part of a path below INPUT is tried, since Doxygen may spell the rest otherwise.
    """
    patterns = [p for p in settings.items("EXCLUDE_PATTERNS") if re.fullmatch(r"\*[\w*./-]+", p)]

    def is_excluded(path: Path) -> bool:
        roots = [root for root in settings.inputs if path.is_relative_to(root)]
        below = [f"/{path.relative_to(root).as_posix()}" for root in roots]
        return bool(below) and all(
            part != "/." and any(fnmatch.fnmatchcase(part, pattern) for pattern in patterns)
            for part in below
        )

    return {path: data for path, data in contents.items() if not (patterns and is_excluded(path))}


def added_patterns(settings: Settings) -> list[str]:
    """Doxygen's own list of patterns knows no CUDA header."""
    return [] if "FILE_PATTERNS" in settings.changed else ["*.cuh"]


def attachments(settings: Settings, output: Path) -> list[Path]:
    """Return the examples, pictures, filter scripts and tag files that Doxygen may read."""
    folders = [path for option in _FOLDERS for path in settings.paths(option)]
    words = [word for option in _COMMANDS for word in re.split(r"[\s=]", settings.text(option))]
    named = [settings.doxyfile.parent / word for word in words if word]
    # Doxygen adds the suffix where it is missing.
    named += [Path(f"{path}.bib") for path in settings.paths("CITE_BIB_FILES")]
    return sorted({*_files(folders, output, recursive=True), *filter(os.path.isfile, named)})


def read(files: Iterable[Path]) -> dict[str, bytes]:
    return {os.fspath(file): file.read_bytes() for file in files if os.access(file, os.R_OK)}


def with_includes(
    known: Mapping[str, bytes], settings: Settings, roots: list[Path]
) -> dict[str, bytes]:
    """Return the content of some files and of all that they include, as far as it is found."""
    options = ("INCLUDE_PATH", "STRIP_FROM_INC_PATH", "STRIP_FROM_PATH", "INPUT")
    folders = [path for option in options for path in settings.paths(option)]
    folders += [*(path.parent for path in settings.paths("INPUT")), *roots]
    search = [os.fspath(folder) for folder in dict.fromkeys(folders)]
    contents: dict[str, bytes] = {}
    tried: set[tuple[str, bytes]] = set()
    pending = list(known)
    while pending:
        if (path := pending.pop()) in contents or not os.access(path, os.R_OK):
            continue
        contents[path] = known[path] if path in known else Path(path).read_bytes()
        here = path.rpartition(os.sep)[0]
        for name in INCLUDE.findall(contents[path]):
            for folder in (here, *search):
                if (folder, name) not in tried:
                    tried.add((folder, name))
                    candidate = os.path.normpath(f"{folder}{os.sep}{os.fsdecode(name)}")
                    if os.path.isfile(candidate):  # noqa: PTH113 - pathlib triples this loop's time
                        pending.append(candidate)
    return contents


def is_c_family(path: Path, settings: Settings) -> bool:
    """Tell whether Doxygen reads the file as C or C++."""
    suffix = path.suffix.lower()
    for item in settings.items("EXTENSION_MAPPING"):
        mapped, _, language = item.lower().partition("=")
        if mapped.strip(". ") == (suffix[1:] or "no_extension"):
            return language.strip() in ("c", "c++")
    return suffixes.is_unit(path) or suffixes.is_header(path) or suffix in _OTHER_CPP


def _files(roots: Iterable[Path], output: Path, *, recursive: bool) -> Iterator[Path]:
    visited = {output}
    pending = list(roots)
    while pending:
        path = pending.pop()
        if path.is_file():
            yield path
        elif path.is_dir() and (real := path.resolve()) not in visited:
            visited.add(real)
            with os.scandir(path) as entries:
                # Like Doxygen, leave out hidden files and folders.
                shown = [entry for entry in entries if not entry.name.startswith(".")]
            pending += [Path(entry.path) for entry in shown if recursive or not entry.is_dir()]
