"""A figure, and a page's request for some."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from doxproof.findings import Location

# No known finding can excuse a finding of this kind.
KIND = "figure"
CONDITIONS = ("shape", "dtype", "aggregation")


@dataclass(frozen=True)
class Figure:
    """One named measurement, with the conditions under which it holds."""

    name: str
    value: float
    unit: str = ""
    shape: str = ""
    dtype: str = ""
    aggregation: str = ""
    # False for a count or an error, which no other load on the machine can change.
    timed: bool = True

    @property
    def row(self) -> str:
        return self.name.rpartition("/")[0].strip() or self.name

    @property
    def column(self) -> str:
        row, _, column = self.name.rpartition("/")
        return column.strip() if row.strip() else ""


@dataclass(frozen=True)
class Citation:
    """The figures that one role or directive asks of an example."""

    path: Path
    at: Location
    # A role has one exact name, and a directive has globs.
    patterns: tuple[str, ...]
    is_exact: bool = False
    digits: int | None = None

    def select(self, figures: Sequence[Figure]) -> list[Figure]:
        """Return the figures in the order of their reporting."""
        return [f for f in figures if any(self._matches(p, f) for p in self.patterns)]

    def unmatched(self, figures: Sequence[Figure]) -> Iterator[str]:
        return (p for p in self.patterns if not any(self._matches(p, f) for f in figures))

    def columns(self, figures: Sequence[Figure]) -> list[str]:
        """Return the columns in the order of the globs that select them."""
        found = (f.column for p in self.patterns for f in figures if self._matches(p, f))
        return list(dict.fromkeys(found))

    def _matches(self, pattern: str, figure: Figure) -> bool:
        if self.is_exact:
            return pattern == figure.name
        # Brackets are common in names, as in "sort[int32]", so they stand for themselves.
        return fnmatchcase(figure.name, pattern.replace("[", "[[]"))
