"""What a user writes to get the symbols of a file: an ``#include``, or an ``import``."""

from __future__ import annotations

import fnmatch
import functools
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from doxproof.cpp import suffixes
from doxproof.doxygen import statements
from doxproof.doxygen.include_roots import IncludeRoots
from doxproof.doxygen.inputs import INCLUDE
from doxproof.doxygen.sources import Sources

_MODULE = re.compile(r"^[ \t]*(?:export[ \t]+)?module[ \t]+([\w.]+)[\w.: \t]*;", re.M)
_MAY_BE_MODULE = re.compile(rb"module[ \t]+[\w.: \t]+;")
_NAMED_PUBLIC = re.compile(rb'IWYU pragma: private,\s*include\s*[<"]([^>"]+)')
_DEPRECATED_HEADER = re.compile(rb"(?:warning|pragma message)[^\n]*header[^\n]*deprecated", re.I)
_NO_HEADERS = (".dox", ".doc", ".md", ".markdown", ".txt", ".py")


class Provider(NamedTuple):
    """A header as an ``#include`` spells it, or a module."""

    name: str
    is_module: bool = False
    # The lines of a module's file on which a declaration is not exported.
    unexported: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"import {self.name};" if self.is_module else f"#include <{self.name}>"


def find(sources: Sources, public_headers: Mapping[str, str]) -> dict[Path, Provider]:
    """Return the provider of each file that has one. ``public_headers`` maps globs to headers."""
    finder, found = _Finder(sources.contents, sources.roots), {}
    for file in sources.files:
        if file.suffix.lower() in _NO_HEADERS:
            continue
        if module := _module(sources.content(file)):
            found[file.resolve()] = module
        elif not suffixes.is_unit(file):
            name = _mapped(sources.roots.name(file), public_headers) or finder.public_name(file)
            found[file.resolve()] = Provider(name)
    return found


def _mapped(name: str, public_headers: Mapping[str, str]) -> str:
    globs = [glob for glob in public_headers if fnmatch.fnmatchcase(name, glob)]
    return public_headers[max(globs, key=len)] if globs else ""


def _module(content: bytes) -> Provider | None:
    if not _MAY_BE_MODULE.search(content):
        return None
    text = content.decode("utf-8-sig", errors="replace")
    outline = statements.outline(text, {})
    if not (declared := _MODULE.search(outline.code)):
        return None
    lines: dict[bool, set[int]] = {True: set(), False: set()}
    line = done = 0
    for statement in outline.statements:
        line += text.count("\n", done, statement.start)
        done = statement.start
        is_exported = statements.is_export(statement.code.removeprefix("#define"))
        is_exported |= any(scope.is_exported for scope in statement.scopes)
        last = line + text.count("\n", statement.start, statement.end)
        lines[is_exported].update(range(line + 1, last + 2))
    return Provider(declared[1], True, tuple(sorted(lines[False] - lines[True])))


class _Finder:
    def __init__(self, contents: Mapping[str, bytes], roots: IncludeRoots) -> None:
        self._contents, self._roots = contents, roots
        self._is_private = functools.cache(
            lambda path: roots.is_private(Path(path), contents.get(path, b""))
        )
        self._is_retired = functools.cache(
            lambda path: bool(_DEPRECATED_HEADER.search(contents[path]))
        )

    def public_name(self, file: Path) -> str:
        """Return the file's own name, or if it is private that of a public header that has it."""
        own = self._roots.name(file)
        if not self._is_private(str(file)):
            return own
        if named := _NAMED_PUBLIC.search(self._contents.get(str(file), b"")):
            return os.fsdecode(named[1])
        ranked = []
        for path, distance in self._public_includers(str(file)).items():
            if self._roots.root(Path(path)) == self._roots.root(file):
                name = self._roots.name(Path(path))
                is_retired = self._is_retired(path)
                likeness = _likeness(own, name)
                ranked.append((is_retired, -likeness, distance, name.count("/"), len(name), name))
        return min(ranked)[-1] if ranked else own

    def _public_includers(self, path: str) -> dict[str, int]:
        """Return the public headers that reach it through private ones alone, and how far."""
        distances, pending = {path: 0}, [path]
        for included in pending:
            for includer in self._includers.get(included, ()):
                if includer not in distances:
                    distances[includer] = distances[included] + 1
                    if self._is_private(includer):
                        pending.append(includer)
        return {each: far for each, far in distances.items() if not self._is_private(each)}

    @functools.cached_property
    def _includers(self) -> dict[str, list[str]]:
        folders = list(map(str, self._roots.folders))
        includers = defaultdict(list)
        for path, content in self._contents.items():
            if suffixes.is_unit(Path(path)):
                continue
            for name in map(os.fsdecode, INCLUDE.findall(content)):
                for folder in (path.rpartition(os.sep)[0], *folders):
                    if (meant := os.path.normpath(f"{folder}{os.sep}{name}")) in self._contents:
                        includers[meant].append(path)
                        break
        return includers


def _likeness(private: str, public: str) -> int:
    """Rate ``lib/queue.h`` high for ``lib/detail/queue/node.h`` and ``lib/detail/queue_impl.h``."""
    *public_folders, wanted = _words(public)
    *folders, stem = _words(private)
    # A header of another part of the library may include it too.
    if public_folders != folders[: len(public_folders)]:
        return 0
    if wanted == stem:
        return 4
    if wanted in folders[len(public_folders) :]:
        return 3
    return 2 if stem.startswith(wanted) else 1


def _words(name: str) -> list[str]:
    return [part.partition(".")[0].strip("_").lower() for part in name.split("/")]
