"""The values that every stage uses to say what is wrong."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, order=True)
class Location:
    """A line of a file. The path is absolute, and the first line is 1."""

    path: Path
    line: int = 1

    def __str__(self) -> str:
        return f"{shown_path(self.path)}:{self.line}"


@dataclass(frozen=True, order=True)
class Finding:
    """One problem, at the line that a person must edit.

    Known findings match on the message, so advice that can change by itself goes in the hint.
    """

    location: Location
    kind: str
    message: str
    hint: str = field(default="", compare=False)

    @property
    def details(self) -> str:
        """The message, with its further lines and the hint indented below it."""
        return "\n    ".join([*self.message.splitlines(), *self.hint.splitlines()])

    def __str__(self) -> str:
        return f"{self.location}: {self.kind}: {self.details}"


class UsageError(Exception):
    """Wrong usage or a missing tool: the command prints the message and exits with 2."""


class StopBuild(Exception):
    """Input so broken that no later stage can work: the command reports it and exits with 1."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


def shown_path(path: Path) -> str:
    """Return the path as a terminal or a CI annotation wants it."""
    here = Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()
