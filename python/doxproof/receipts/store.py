"""Keep receipts as small JSON files, one an example, so that shards and branches merge."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from doxproof.digests import digest
from doxproof.examples.model import Status
from doxproof.findings import UsageError
from doxproof.receipts import json_files
from doxproof.receipts.lines import LineRecord
from doxproof.receipts.model import Receipt

FORMAT_VERSION = 1
_FORMAT = "doxproof-receipt"
_annotations = functools.cache(get_type_hints)


class Store:
    """A folder of receipts that mirrors the project's tree."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, example: str) -> Receipt | None:
        """Return the receipt, unless it is missing, damaged or of another format."""
        data = json_files.load(self._path(example))
        checksum = data.pop("checksum", None)
        if checksum != _checksum(data) or data.pop(_FORMAT, None) != FORMAT_VERSION:
            return None
        try:
            return _decode(data) if data["example"] == example else None
        except (AttributeError, KeyError, TypeError, ValueError):
            return None

    def write(self, receipt: Receipt) -> None:
        data = {_FORMAT: FORMAT_VERSION, **_encode(receipt)}
        path = self._path(receipt.example)
        try:
            json_files.save(path, {**data, "checksum": _checksum(data)})
        except OSError as error:
            raise UsageError(f"cannot write the receipt {path}: {error.strerror}") from error

    def remove(self, example: str) -> None:
        self._path(example).unlink(missing_ok=True)

    def prune(self, used: Iterable[str]) -> int:
        """Remove the receipts of all other examples, and no other file. Return how many."""
        removed = 0
        for path in set(self._folder.rglob("*.json")) - {self._path(name) for name in used}:
            data = json_files.load(path)
            # A receipt that is not in its own place belongs to a store nested in this one.
            if _FORMAT in data and path == self._path(str(data.get("example"))):
                json_files.remove(path, self._folder)
                removed += 1
        return removed

    def _path(self, example: str) -> Path:
        # A code block's program lies in _build, and git is told to ignore folders of that name.
        name = example.replace("_build/blocks/run/", "_blocks-run/")
        return self._folder / f"{name.replace('../', '%2E%2E/')}.json"


def _checksum(data: dict[str, Any]) -> str:
    return digest(json.dumps(data, sort_keys=True))


def _encode(receipt: Receipt) -> dict[str, Any]:
    data = {name: _to_json(value) for name, value in vars(receipt).items()}
    lines = {name: _record_to_json(record) for name, record in receipt.lines.items()}
    return data | {"lines": lines, "output": receipt.output.splitlines()}


def _decode(data: dict[str, Any]) -> Receipt:
    data = data | {"output": "\n".join(data["output"])}
    records = data.pop("lines", {})
    if "ran" in data:
        # Release 0.1.0 kept only these two sets, for the example alone.
        records = {data["example"]: {"ran": data.pop("ran"), "missed": data.pop("missed")}}
    lines = {name: LineRecord(**_values(LineRecord, record)) for name, record in records.items()}
    return Receipt(**_values(Receipt, data), lines=lines)


def _values(kind: type, data: dict[str, Any]) -> dict[str, Any]:
    """A key that is null gets its default."""
    kinds = _annotations(kind)
    return {key: _from_json(kinds[key], data[key]) for key in data if data[key] is not None}


def _record_to_json(record: LineRecord) -> dict[str, Any]:
    """Most of a header's record is empty, and a receipt may have hundreds."""
    defaults = vars(LineRecord())
    return {key: _to_json(value) for key, value in vars(record).items() if value != defaults[key]}


def _to_json(value: Any) -> Any:
    if isinstance(value, frozenset):
        return _ranges(value)
    if isinstance(value, tuple):
        return [_to_json(item) for item in value]
    if is_dataclass(value):
        return vars(value)
    return value


def _from_json(kind: Any, value: Any) -> Any:
    if kind in (frozenset[int], frozenset[int] | None):
        return _numbers(value)
    if get_origin(kind) is tuple:
        return tuple(_from_json(get_args(kind)[0], item) for item in value)
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**value)
    if kind is Status:
        return Status(value)
    return value


def _ranges(numbers: Iterable[int]) -> str:
    """Write 1, 2, 3, 7 as "1-3 7"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _numbers(text: str) -> frozenset[int]:
    numbers: set[int] = set()
    for word in text.split():
        first, _, last = word.partition("-")
        numbers.update(range(int(first), int(last or first) + 1))
    return frozenset(numbers)
