"""Move a location from the start of a paragraph or comment to the line that is at fault."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from doxproof.findings.model import Location

_COMMENT_LINE = re.compile(r"\s*(//|/\*|\*)")
_MARGIN = re.compile(r"^\s*(?://[/!]?<?|\*(?=\s|$))")
_INLINE_MARKUP = re.compile(
    r"(?<![^\s:/'\"<(\[{-])(``|\*\*|\*(?!\*)|`(?!`)|\|)\S(?:.*?\S)??\1_*(?![^\s.,:;!?\\/'\")\]}>-])",
    re.S,
)
_REACH = 400
# How far Doxygen's line may be from the true one.
_DRIFT = 60
# A page asks about the same few files many times.
_KEPT_OPEN = 4


def paragraph(start: Location) -> list[tuple[Location, str]]:
    """Return the lines from ``start`` to the next one that has no text."""
    lines = _lines(start.path)[start.line - 1 : start.line - 1 + _REACH]
    filled = itertools.takewhile(lambda line: line.strip(" \t\r/!*"), lines)
    if lines and lines[0].lstrip().startswith("//"):
        # It ends with its comment.
        filled = itertools.takewhile(lambda line: line.lstrip().startswith("//"), filled)
    return [(Location(start.path, start.line + n), line) for n, line in enumerate(filled)]


def in_paragraph(start: Location, needle: str) -> Location | None:
    """Return the paragraph's line that has the needle, as a marked-up word if there is one."""
    lines, word = paragraph(start), re.escape(needle)
    for pattern in (rf"[`<:{{(~#]{word}[`>:}})(]", word):
        for location, line in lines:
            if re.search(pattern, line, re.I):
                return location
    return None


def in_block(start: Location, needle: str) -> Location | None:
    """Look in the paragraph, and then in what is indented below it, as a directive's content is."""
    if found := in_paragraph(start, needle):
        return found
    lines = _lines(start.path)[start.line - 1 : start.line - 1 + _REACH]
    texts = (_MARGIN.sub("", line) for line in lines)
    first = next(texts, "")
    for offset, text in enumerate(texts, 1):
        if text.strip() and _indent(text) <= _indent(first):
            break
        if re.search(rf"(?<!\w){re.escape(needle)}(?!\w)", text):
            return Location(start.path, start.line + offset)
    # docutils counts a line too many in the cells of a table.
    above = _lines(start.path)[max(start.line - 2, 0) : start.line - 1]
    return Location(start.path, start.line - 1) if above and needle in above[0] else None


def unclosed(start: Location, mark: str) -> Location | None:
    """Return the paragraph's line on which inline markup of rst starts and never ends."""
    text = "\n".join(_MARGIN.sub("", line) for _, line in paragraph(start))
    text = _INLINE_MARKUP.sub(lambda span: re.sub(r"[^\n]", "x", span[0]), text)
    found = re.search(rf"(?<![^\s:/'\"<(\[{{-]){re.escape(mark)}\S", text)
    return Location(start.path, start.line + text.count("\n", 0, found.start())) if found else None


def in_file(path: Path, patterns: Iterable[str]) -> Location | None:
    """Return the first line that matches the first pattern that any line does."""
    lines = _lines(path)
    for pattern in patterns:
        for number, line in enumerate(lines, 1):
            if re.search(pattern, line):
                return Location(path, number)
    return None


def nearest(near: Location, pattern: str) -> Location:
    """Return the comment's line that matches, or else the nearest such line of any comment."""
    for where, line in comment_lines(near):
        if re.search(pattern, line):
            return where
    lines = _lines(near.path)
    matching = [n + 1 for n in _commented(lines) if re.search(pattern, lines[n])]
    close = [number for number in sorted(matching) if abs(number - near.line) <= _DRIFT]
    return Location(near.path, min(close, key=lambda n: abs(n - near.line), default=near.line))


def in_comment(near: Location, pattern: str) -> Location:
    """Return the line that matches, in the comment at or above ``near``; failing that, ``near``."""
    return next((where for where, line in comment_lines(near) if re.search(pattern, line)), near)


def comment_lines(near: Location) -> list[tuple[Location, str]]:
    """Return the lines of the comment at or above ``near``: its own, then down, then up."""
    lines = _lines(near.path)
    at = min(near.line, len(lines)) - 1
    commented = _commented(lines)
    below = itertools.takewhile(commented.__contains__, range(at, len(lines)))
    # Upwards, a declaration's own lines come first; the search ends with the comment.
    above, inside = [], False
    for number in range(at - 1, max(at - _REACH, -1), -1):
        is_comment = number in commented
        if not is_comment and (inside or lines[number].rstrip().endswith((";", "}"))):
            break
        inside = inside or is_comment
        above.append(number)
    numbers = dict.fromkeys((at, *below, *above)) if lines else {}
    return [(Location(near.path, number + 1), lines[number]) for number in numbers]


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


@functools.lru_cache(_KEPT_OPEN)
def _commented(lines: tuple[str, ...]) -> frozenset[int]:
    """Return the indexes of the lines that start in a comment, with or without a margin."""
    found, is_open = set(), False
    for number, line in enumerate(lines):
        if is_open or _COMMENT_LINE.match(line):
            found.add(number)
            is_open = (is_open or line.lstrip().startswith("/*")) and "*/" not in line
    return frozenset(found)


def _lines(path: Path) -> tuple[str, ...]:
    try:
        return _split(path.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return ()


@functools.lru_cache(_KEPT_OPEN)
def _split(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n"))
