"""Learn from a preprocessor's output which files each #include brings, and what those define."""

from __future__ import annotations

import functools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from doxproof.blocks import usings
from doxproof.blocks.units import PRELUDE
from doxproof.blocks.unlisted import Providers, Unlisted

_ENTRY = re.compile(
    r'\n(?:\# (?P<line>\d+) "(?P<file>.*)"(?P<flags>.*)'
    r'|\#include(?:_next)? (?P<included>[<"][^>"]*)'
    r"|\#(?P<change>define|undef) (?P<macro>\w+)(?P<body>.*))"
)
_SPELLING = re.compile(r'#\s*include\s*([<"][^>"]*)')
# Stands for what the compiler includes by itself.
_START = ""


class Order:
    """When the compiler begins and ends each file, if it is given some list of includes."""

    def __init__(self, roots: Iterable[str], includes: Mapping[str, Sequence[str]]) -> None:
        self._begun: dict[str, int] = {}
        self._ended: dict[str, int] = {}
        stack = [(PRELUDE, iter(roots))]
        while stack:
            for file in stack[-1][1]:
                if file not in self._begun:
                    self._begun[file] = len(self._begun)
                    stack.append((file, iter(includes[file])))
                    break
            else:
                self._ended[stack.pop()[0]] = len(self._begun)
        self.files = frozenset(self._begun) - {_START}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Order) and self._begun == other._begun

    def has(self, files: Iterable[str]) -> bool:
        """Tell whether one of the files is read at all."""
        return not self._begun.keys().isdisjoint(files)

    def sees(self, reader: str, files: Iterable[str]) -> bool:
        """Tell whether one of the files begins before ``reader`` ends."""
        end = self._ended[reader]
        return any(self._begun.get(file, end) < end for file in files)


class Preprocessed:
    """Files are named as the compiler names them."""

    def __init__(self, texts: Sequence[str], folder: Path) -> None:
        self._texts, self._folder = texts, folder
        # For each macro, the files that give it each body. That of an #undef is None.
        self._macros: dict[str, dict[str | None, set[str]]] = defaultdict(lambda: defaultdict(set))
        # Each file's includes in their order: a spelling, and the file if it was entered there.
        self._written: dict[str, list[tuple[str, str]]] = defaultdict(list)
        # The files that each spelling led to. A guard hides that from the second time on.
        self._found: dict[str, set[str]] = defaultdict(set)
        for text in texts:
            self._read(text)
        self._files = set().union(*self._found.values())
        self.order = functools.cache(self._order)
        self.unlisted_needs = functools.cache(self._unlisted_needs)
        self._reach = functools.cache(self._reached_from)

    def files(self, directives: tuple[str, ...] | None = None) -> frozenset[str]:
        """Return the files that these directives of the prelude bring, or that all of it does."""
        if directives is None:
            return frozenset(self._files)
        return self.order(directives).files

    def may_call(self, name: str) -> bool:
        """Tell whether a header has a function's name before arguments, with no qualifier."""
        # With the name first, the search is as fast as for a plain string.
        call = re.compile(rf"{re.escape(name)}(?<![\w:.>]{re.escape(name)})\s*\(")
        return any(map(call.search, self._texts))

    def needs(self, file: str, providers: Iterable[Providers]) -> list[Providers]:
        """Return those that a file does not include itself, and so must find before it."""
        return list(filter(self._reach(file).isdisjoint, providers))

    @functools.cached_property
    def unlisted(self) -> Unlisted:
        found = defaultdict(set)
        for text in self._texts:
            for using, file in usings.find(text):
                found[using].add(_unescaped(file))
        return Unlisted(self._macros, found)

    def paths(self, files: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self._path, files))

    @functools.cached_property
    def _path(self) -> functools._lru_cache_wrapper[str]:
        return functools.cache(lambda file: os.path.realpath(self._folder / file))

    def _read(self, text: str) -> None:
        stack, spelling = [_START], ""
        for entry in _ENTRY.finditer(text):
            if entry["macro"]:
                body = entry["body"] if entry["change"] == "define" else None
                self._macros[entry["macro"]][body].add(stack[-1])
            elif entry["included"]:
                spelling = entry["included"]
                self._written[stack[-1]].append((spelling, ""))
            elif entry["flags"].startswith(" 1"):
                file = _unescaped(entry["file"])
                self._written[stack[-1]].append((spelling, file))
                self._found[spelling].add(file)
                stack.append(file)
                spelling = ""
            elif entry["flags"].startswith(" 2") and len(stack) > 1:
                stack.pop()
            elif entry["file"] == PRELUDE:
                stack = [PRELUDE]

    def _unlisted_needs(self, file: str) -> list[Providers]:
        # Only the source still has the conditions and the macros' names.
        code = (self._folder / file).read_text(encoding="utf-8", errors="replace")
        return self.needs(file, self.unlisted.providers(code, is_header=True))

    def _reached_from(self, file: str) -> frozenset[str]:
        return Order([_START, file], self._includes).files | {_START}

    def _order(self, directives: tuple[str, ...]) -> Order:
        roots = [_START]
        for directive in directives:
            if spelling := _SPELLING.match(directive):
                roots += sorted(self._resolved(spelling[1], PRELUDE))
        return Order(roots, self._includes)

    @functools.cached_property
    def _includes(self) -> dict[str, list[str]]:
        includes = {}
        for includer in (_START, *self._files):
            files: list[str] = []
            for spelling, entered in dict.fromkeys(self._written[includer]):
                files += [entered] if entered else sorted(self._resolved(spelling, includer))
            includes[includer] = list(dict.fromkeys(files))
        return includes

    def _resolved(self, spelling: str, includer: str) -> set[str]:
        name = spelling[1:]
        if spelling.startswith('"'):
            beside = self._path(os.path.join(os.path.dirname(includer), name))  # noqa: PTH118, PTH120
            if beside in self._by_path:
                return self._by_path[beside]
        if found := self._found.get(f"<{name}") or self._found.get(spelling):
            return found
        # It was first reached under another name. The shortest path is the likeliest.
        named = [file for file in self._files if file.endswith(f"/{name}")]
        return set(sorted(named, key=len)[:1])

    @functools.cached_property
    def _by_path(self) -> dict[str, set[str]]:
        by_path = defaultdict(set)
        for file in self._files:
            by_path[self._path(file)].add(file)
        return by_path


def _unescaped(name: str) -> str:
    """A line marker has its file's name as a C string."""
    if "\\" not in name:
        return name
    return name.encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
