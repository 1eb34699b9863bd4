"""Version names, and versions.json: the list that the switcher reads."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from packaging.version import InvalidVersion, Version

from doxproof.findings import UsageError

FORMAT_VERSION = 1
FILE = "versions.json"
LATEST = "latest"
NOT_FOUND = "404.html"
Entry = dict[str, Any]


def check_name(version: str) -> None:
    """Refuse a name that is not one plain folder, or that the site needs for itself."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,99}", version):
        raise UsageError(
            f"{version!r} cannot name a version: use up to 100 letters, digits and . _ + -,"
            " starting with a letter or a digit"
        )
    if version.lower() in (FILE, LATEST, NOT_FOUND, "index.html"):
        raise UsageError(f"{version!r} cannot name a version: the site uses that name itself")


def read(folder: Path) -> list[Entry]:
    path = folder / FILE
    try:
        entries = json.loads(path.read_bytes()) if path.exists() else []
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON ({error}); mend or remove it") from error
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        raise UsageError(f"{path} is not a list of versions that doxproof can add to")
    return entries


def with_version(entries: list[Entry], version: str) -> list[Entry]:
    """Return the list with this version, the newest first. Other tools' entries stay."""
    own = {"version": version, "name": version, "url": f"{version}/", "doxproof": FORMAT_VERSION}
    if all(entry["version"] != version for entry in entries):
        entries = [own, *entries]
    entries = [own | entry if entry["version"] == version else entry for entry in entries]
    entries.sort(key=_age, reverse=True)
    ours = [entry for entry in entries if "doxproof" in entry]
    latest = max(ours, key=lambda entry: _maturity(entry["version"]))
    return [entry | {"preferred": entry is latest} if entry in ours else entry for entry in entries]


def predecessors(entries: list[Entry], version: str) -> list[str]:
    """Return the versions whose addresses this one takes over: itself, and the next older."""
    names = [entry["version"] for entry in entries if "doxproof" in entry]
    return names[names.index(version) :][:2]


def latest_of(entries: list[Entry]) -> str:
    return next(str(e["version"]) for e in entries if "doxproof" in e and e["preferred"])


def _is_entry(entry: object) -> bool:
    if not isinstance(entry, dict) or not isinstance(entry.get("version"), str):
        return False
    if "doxproof" in entry:
        check_name(entry["version"])
    return bool(entry.get("doxproof", FORMAT_VERSION) == FORMAT_VERSION)


def _parsed(name: str) -> Version | None:
    try:
        return Version(name)
    except InvalidVersion:
        return None


def _age(entry: Entry) -> tuple[bool, Version]:
    """Names such as "main" stand above all numbers."""
    version = _parsed(entry["version"])
    return version is None, version or Version("0")


def _maturity(name: str) -> int:
    version = _parsed(name)
    return 0 if version is None else 1 if version.is_prerelease else 2
