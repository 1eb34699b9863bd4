"""Read from the headers what Doxygen's XML leaves out: a comment's lines, and expanded macros."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from doxproof.doxygen import statements
from doxproof.doxygen.doxyfile import Settings
from doxproof.findings import Location
from doxproof.symbols.model import Symbol
from doxproof.symbols.written import Written

# Margins and white space differ between a header and its XML; the rest of a line does not.
_NOISE = str.maketrans("", "", " \t\r/*!<")
_INNER_BRACES = re.compile(r"\{[^{};]*\}(?=\s*[,)>])")
_OPERATOR = re.compile(r"\b(operator)\s*(?:\(\s*\)|[^(]+)")
_CALLED = re.compile(r"\b(\w+)\b(?=\s*[<()A-Z])")
_NOT_A_SCOPE = re.compile(r"\b(\w+)\b(?!\s*::)")
_REACH = 4000
_KEPT_OPEN = 32


class Header:
    """The text of one input file, and what is looked up in it."""

    def __init__(self, text: str) -> None:
        self.text = text

    @functools.cached_property
    def keys(self) -> list[str]:
        return self.text.translate(_NOISE).split("\n")

    @functools.cached_property
    def _numbers(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, key in enumerate(self.keys):
            numbers[key].append(number)
        return numbers

    @functools.cached_property
    def _code(self) -> str:
        return statements.blanked(self.text)

    @functools.cached_property
    def _code_and_literals(self) -> str:
        return statements.blanked(self.text, keeps_literals=True)

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(line) + 1 for line in self.text.split("\n"))]

    @functools.cached_property
    def outline(self) -> statements.Outline:
        return statements.outline(self.text, {})

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def starts_of(self, keys: Sequence[str]) -> set[int]:
        """Return each line index at which a block with these lines may start."""
        inner = sorted(range(1, len(keys) - 1), key=lambda n: -len(keys[n]))[:8]
        starts = {at - n for n in inner if keys[n] for at in self._numbers.get(keys[n], ())}
        if not any(keys[n] for n in inner):
            n = max(range(len(keys)), key=lambda n: len(keys[n]))
            starts = {at - n for at, key in enumerate(self.keys) if keys[n] in key}
        return {start for start in starts if self._holds(keys, start)}

    def _holds(self, keys: Sequence[str], start: int) -> bool:
        written = self.keys[max(start, 0) : start + len(keys)]
        # The first and last line are parts of one. Doxygen may have expanded a line's aliases.
        return len(written) == len(keys) and all(
            (key in line if n in (0, len(keys) - 1) else key == line)
            or (len(keys) > 1 and ("@" in line or "\\" in line))
            for n, (key, line) in enumerate(zip(keys, written, strict=True))
        )

    def written(self, line: int, name: str, parameters: str = "") -> Written:
        """Return the code around a declaration's name, which is on or near the line.

        A function's ``parameters`` tell it from others on the same line.
        """
        if not (found := self._name(line, name, parameters)):
            return Written()
        code, (first, last) = self._code, found.span()
        before = code[max(first - _REACH, 0) : first]
        # Braces in a default argument or a requirement end no declaration.
        before = _INNER_BRACES.sub(lambda inner: " " * len(inner[0]), before)
        start = first - len(before) + max(map(before.rfind, ";{}")) + 1
        after = _INNER_BRACES.sub(lambda inner: " " * len(inner[0]), code[last : last + _REACH])
        end = last + len(re.split(r"[;{}]", after, maxsplit=1)[0])
        line_end = self._line_starts[min(self.line_at(end), len(self._line_starts) - 1)]
        # What trails the previous declaration is not this one's.
        own = re.sub(r"\A[ \t]*/[/*][/*!]<.*", "", self.text[start:line_end])
        kept = self._code_and_literals
        return Written(kept[start:first].lstrip(), kept[last:end], own)

    def _name(self, line: int, name: str, parameters: str) -> re.Match[str] | None:
        def start(number: int) -> int:
            return self._line_starts[min(max(number - 1, 0), len(self._line_starts) - 1)]

        if not (word := re.findall(r"^~?(\w*)", name)[0]):
            return None
        pattern = _OPERATOR if word == "operator" else _CALLED if parameters else _NOT_A_SCOPE
        for first, last in ((line, line + 4), (line - 2, line + 1)):
            words = pattern.finditer(self._code, start(first), start(last))
            if found := [each for each in words if each[1] == word]:
                near = [each for each in found if each.start() < start(line + 1)] or found[:1]
                return max(near, key=lambda each: self._agreement(each.end(), parameters))
        return None

    def _agreement(self, start: int, parameters: str) -> int:
        written = self._code[start : start + 2 * len(parameters)]
        pairs = zip("".join(written.split()), "".join(parameters.split()), strict=False)
        return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))


class Headers:
    """The input files of one Doxyfile."""

    def __init__(self, settings: Settings, files: Sequence[Path], examples: Sequence[Path]) -> None:
        self._examples = examples
        self._example_roots = [*settings.paths("EXAMPLE_PATH"), settings.doxyfile.parent]
        self._files, self._known = files, frozenset(files)
        self._doxyfile = settings.doxyfile
        self._roots = settings.roots
        encoding = settings.text("INPUT_ENCODING") or "utf-8"
        self._text = functools.cache(
            lambda path: path.read_text(encoding, errors="replace") if path.is_file() else ""
        )
        self.read = functools.lru_cache(_KEPT_OPEN)(lambda path: Header(self._text(path)))
        self._path = functools.cache(self._find)

    def places(self, symbol: Symbol) -> list[Location]:
        """Return where the symbol is declared and defined. Never empty."""
        element = symbol.element
        place = element.find("location")
        if place is None and (parent := element.getparent()) is not None:
            place = parent.find("location")
        named = [
            Location(path, max(int(place.get(line, 1)), 1))
            for file, line in (
                ("declfile", "declline"),
                ("file", "line"),
                ("bodyfile", "bodystart"),
            )
            if place is not None and (path := self._path(place.get(file, "")))
        ]
        return list(dict.fromkeys(named)) or [Location(self._doxyfile)]

    def written(self, symbol: Symbol) -> Written:
        """Return the code around the symbol's name, with its macros unexpanded."""
        if symbol.kind == "define":
            return Written()
        is_call = symbol.kind in ("function", "friend") and "(" in symbol.text("argsstring")
        parameters = symbol.text("argsstring") if is_call else ""
        # What a using-declaration has brought in is written at its second place.
        for place in (self.declared_at(symbol), *self.places(symbol)[1:]):
            found = self.read(place.path).written(place.line, symbol.name, parameters)
            if found != Written():
                break
        # In front of an enumerator are the other enumerators.
        return Written(trail=found.trail) if symbol.kind == "enumvalue" else found

    def declared_at(self, symbol: Symbol) -> Location:
        """Return the symbol's own line. Doxygen gives an enumerator none but its enum's."""
        place = self.places(symbol)[0]
        if symbol.kind != "enumvalue":
            return place
        lines = self.read(place.path).text.split("\n")
        declares = re.compile(rf"(?:[^/]*[{{,])?\s*{re.escape(symbol.name)}\b").match
        below = range(place.line, len(lines) + 1)
        return Location(place.path, next((n for n in below if declares(lines[n - 1])), place.line))

    def example(self, name: str) -> Path | None:
        """Return the file under EXAMPLE_PATH that a command such as ``@snippet`` names."""
        parts = PurePosixPath(name).parts
        found = (path for path in self._examples if path.parts[-len(parts) :] == parts)
        direct = [root / name for root in self._example_roots if (root / name).is_file()]
        return direct[0].resolve() if direct else next(found, None)

    def locate(self, lines: Sequence[str], symbol: Symbol) -> Location | None:
        """Return the first of these comment lines, also when @copydoc brought them from afar."""
        keys = [line.translate(_NOISE) for line in lines]
        for near in self._nearby(symbol, lines):
            if starts := self.read(near.path).starts_of(keys):
                # A comment is above its declaration, unless it trails it on the same line.
                best = min(starts, key=lambda n: (n >= near.line, abs(near.line - 1 - n)))
                return Location(near.path, best + 1)
        return None

    def mention(self, text: str, symbol: Symbol) -> Location:
        """Return the line of the symbol's comment that has the text, or else the symbol's own."""
        return self.locate([text], symbol) or self.places(symbol)[0]

    def _nearby(self, symbol: Symbol, lines: Sequence[str]) -> Iterator[Location]:
        yield from self.places(symbol)
        longest = sorted((line.strip(" \t/*!<") for line in lines), key=len)[-3:]
        for path in self._files:
            if any(line and line in self._text(path) for line in longest):
                yield Location(path)

    def _find(self, shown: str) -> Path | None:
        """Undo STRIP_FROM_PATH."""
        candidates = [(root / shown).resolve() for root in self._roots]
        existing = [path for path in candidates if path.is_file()]
        return min(existing, key=lambda path: path not in self._known, default=None)
