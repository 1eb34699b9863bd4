"""The checks for plain values: texts, numbers, lists and paths."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path
from typing import Any

from doxproof.examples.settings import files_matching


class BadSetting(Exception):
    """A value that its check refuses."""

    def __init__(self, where: str, fault: str, hint: str = "") -> None:
        super().__init__(f"{where} {fault}")
        # "where" may go on to name an entry, as in doxproof_flags["cuda"].
        self.setting = re.findall(r"doxproof_\w+|$", where)[0]
        self.hint = hint


def expect(where: str, value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise BadSetting(where, f"must be {getattr(kind, '__name__', kind)}, not {value!r}")
    return value


def positive(where: str, value: Any, kind: Any) -> Any:
    if expect(where, value, kind) <= 0:
        raise BadSetting(where, "must be more than 0")
    return value


def as_strings(where: str, values: object) -> tuple[str, ...]:
    strings = []
    for item in expect(where, values, list | tuple):
        strings.append(os.fspath(expect(f"each item of {where}", item, str | os.PathLike)))
    return tuple(strings)


def as_words(where: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, str):
        return as_strings(where, value)
    try:
        return tuple(shlex.split(value))
    except ValueError as error:
        raise BadSetting(where, f"cannot be split into words: {error}") from error


def check_text(where: str, value: object, _docs: Path) -> str:
    return str(expect(where, value, str | Path))


def check_flag(where: str, value: object, _docs: Path) -> bool:
    return bool(expect(where, value, int))


def check_switch_or_unset(where: str, value: object, _docs: Path) -> bool | None:
    return None if value is None else bool(expect(where, value, int))


def check_seconds(where: str, value: object, _docs: Path) -> float:
    seconds: float = positive(where, value, int | float)
    return seconds


def check_patterns(where: str, value: object, _docs: Path) -> tuple[str, ...]:
    return as_strings(where, value)


def check_path(where: str, value: object, docs: Path) -> Path:
    return Path(docs, expect(where, value, str | os.PathLike)).resolve()


def check_path_or_unset(where: str, value: object, docs: Path) -> Path | None:
    return check_path(where, value, docs) if value else None


def check_matched_files(where: str, values: object, docs: Path) -> tuple[Path, ...]:
    files = set()
    for pattern in as_strings(where, values):
        if not (found := files_matching(docs, (pattern,))):
            raise BadSetting(where, f"has the glob {pattern!r}, which matches no file")
        files.update(found)
    return tuple(sorted(files))


def check_folders(where: str, values: object, docs: Path) -> tuple[str, ...]:
    return tuple(str((docs / value).resolve()) for value in as_strings(where, values))
