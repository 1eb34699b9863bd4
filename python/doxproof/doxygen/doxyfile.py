"""A Doxyfile's effective settings, as Doxygen itself prints them.

Doxygen resolves ``@INCLUDE``, ``$(VAR)``, ``+=`` and the encoding; only its tidy output is parsed.
"""

from __future__ import annotations

import functools
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from doxproof.doxygen.tool import Doxygen
from doxproof.findings import Finding, Location, StopBuild, UsageError

_ASSIGNMENT = re.compile(r"^([A-Z][A-Z0-9_]*) *=((?:.*\\\n)*.*)", re.M)
_INCLUDE = re.compile(r'^\s*@INCLUDE\s*=\s*"?([^"\n]*?)"?\s*$', re.M)


@dataclass(frozen=True)
class Settings:
    """The value of every Doxygen option, as a list of items."""

    # The file that a person edits. Paths count from its folder.
    doxyfile: Path
    values: dict[str, list[str]]
    changed: frozenset[str]
    # What Doxygen reads in its place, if the settings are written in conf.py.
    stand_in: Path | None = None
    # Whether ordinary comments count as Doxygen's.
    plain_comments: bool = False

    def items(self, option: str) -> list[str]:
        return self.values.get(option, [])

    def text(self, option: str) -> str:
        return " ".join(self.items(option))

    def flag(self, option: str) -> bool:
        return self.text(option).upper() == "YES"

    def paths(self, option: str) -> list[Path]:
        """Return the items as paths, which count from the Doxyfile's folder."""
        return [(self.doxyfile.parent / item).resolve() for item in self.items(option)]

    @functools.cached_property
    def inputs(self) -> list[Path]:
        return self.paths("INPUT") or [self.doxyfile.parent]

    @property
    def expands_all(self) -> bool:
        """Whether Doxygen expands the headers' own macros too."""
        return self.flag("MACRO_EXPANSION") and not self.flag("EXPAND_ONLY_PREDEF")

    @functools.cached_property
    def roots(self) -> list[Path]:
        """The folders that shown paths count from; with these no page shows an absolute one."""
        roots = self.paths("STRIP_FROM_PATH") or [self.doxyfile.parent]
        outside = [path for path in self.inputs if not any(map(path.is_relative_to, roots))]
        return roots + [path.parent for path in outside]

    def written_at(self, pattern: str) -> Location:
        return self.find(pattern) or Location(self.doxyfile)

    def find(self, pattern: str) -> Location | None:
        """Return the first line of the Doxyfile, or of a file that it includes, that matches."""
        files = [self.doxyfile]
        for file in filter(Path.is_file, files):
            text = file.read_text(encoding="utf-8-sig", errors="replace")
            if match := re.search(pattern, text, re.M):
                return Location(file, text.count("\n", 0, match.end()) + 1)
            included = [(self.doxyfile.parent / name).resolve() for name in _INCLUDE.findall(text)]
            files += [path for path in included if path.is_file() and path not in files]
        return None


def read_doxyfile(doxygen: Doxygen, doxyfile: Path, stand_in: Path | None = None) -> Settings:
    """Ask Doxygen what the file means."""
    defaults = _parse(_printed(doxygen, doxyfile, "-s", "-g", "-"))
    changed = _parse(_printed(doxygen, doxyfile, "-x", str(stand_in or doxyfile)))
    return Settings(doxyfile, defaults | changed, frozenset(changed), stand_in)


def _printed(doxygen: Doxygen, doxyfile: Path, *arguments: str) -> str:
    command = [str(doxygen.program), *arguments]
    done = subprocess.run(
        command,
        cwd=doxyfile.parent,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    cause = " ".join(done.stderr.split()).removeprefix("error: ")
    if done.returncode < 0:
        raise UsageError(f"Doxygen crashed on {doxyfile} (signal {-done.returncode}). {cause}")
    if done.returncode:
        raise StopBuild(Finding(Location(doxyfile), "doxyfile", f"Doxygen refuses it: {cause}"))
    return done.stdout


def _parse(printed: str) -> dict[str, list[str]]:
    values = {}
    for option, value in _ASSIGNMENT.findall(printed):
        items = [line.strip() for line in re.split(r" \\\n", value)]
        values[option] = [unquoted(item) for item in items if item]
    return values


def unquoted(item: str) -> str:
    quoted = len(item) > 1 and item[0] == item[-1] == '"'
    return item[1:-1].replace('\\"', '"') if quoted else item
