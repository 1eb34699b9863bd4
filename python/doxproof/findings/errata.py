"""Errata: words in a comment that are well formed, and that an example has shown to be untrue."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from doxproof.findings.model import Finding, Location

KIND = "erratum"
_BETWEEN_WORDS = r"[\s/*!]+"
_MAX_GAP = 4000


def occurrences(path: Path, quotation: str) -> Iterator[Finding]:
    """Yield each place that has the words, across line breaks. "..." stands for other words."""
    first, *rest = (
        _BETWEEN_WORDS.join(map(re.escape, part.split())) for part in quotation.split(" ... ")
    )
    # A gap never runs over the start of a later occurrence, which is then the one that is meant.
    pattern = f"(?:(?!{first}).){{0,{_MAX_GAP}}}?".join([first, *rest])
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    for match in re.finditer(pattern, text, re.S):
        yield Finding(Location(path, text.count("\n", 0, match.start()) + 1), KIND, quotation)
