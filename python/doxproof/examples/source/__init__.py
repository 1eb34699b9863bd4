"""Read source files: what is code and what is comment, and which functions hold which lines."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from doxproof.examples.model import HEADERS, LANGUAGES, Snippet
from doxproof.examples.source import cpp, cpp_tokens, python
from doxproof.examples.source.outline import Function


def without_comments(data: bytes, suffix: str) -> bytes:
    """Drop comments, docstrings and blank lines. A file in another language stays whole."""
    if suffix == ".py":
        return python.without_comments(data)
    if suffix in HEADERS or suffix in LANGUAGES:
        return cpp_tokens.without_comments(data.decode("latin-1")).encode("latin-1")
    return data


def doctest_outline(snippets: Iterable[Snippet]) -> list[Function]:
    """Outline doctests as one script, in which each line keeps its number in the file."""
    rows: dict[int, str] = {}
    for snippet in snippets:
        if snippet.doctest and snippet.doctest.directive != "testoutput":
            code = snippet.doctest.code
            if snippet.doctest.directive == "doctest":
                code = re.sub(r"(?m)^(?: *(?:>>>|\.\.\.) (.*)|.*)$", r"\1", code)
            rows |= dict(zip(snippet.lines, code.split("\n"), strict=False))
    return python.outline("\n".join(rows.get(n, "") for n in range(1, max(rows, default=0) + 1)))


def outline(path: Path) -> list[Function]:
    """Return a file's functions. The first one stands for the code outside all others."""
    if path.suffix.lower() == ".py":
        return python.outline(path.read_bytes())
    return cpp.outline(path.read_text(encoding="utf-8-sig", errors="replace"))
