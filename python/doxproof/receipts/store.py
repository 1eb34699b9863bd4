"""Keep receipts as small JSON files, one an example, so that shards and branches merge."""

from __future__ import annotations

import itertools
import json
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from doxproof.digests import digest
from doxproof.examples.model import Status
from doxproof.figures.model import Figure
from doxproof.findings import UsageError
from doxproof.receipts.model import Receipt

FORMAT_VERSION = 1
_FORMAT = "doxproof-receipt"


class Store:
    """A folder of receipts that mirrors the project's tree."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, example: str) -> Receipt | None:
        """Return the receipt, unless it is missing, damaged or of another format."""
        data = _load(self._path(example))
        if data.pop("checksum", None) != _checksum(data) or data.pop(_FORMAT, 0) != FORMAT_VERSION:
            return None
        try:
            return _decode(data) if data["example"] == example else None
        except (AttributeError, KeyError, TypeError, ValueError):
            return None

    def write(self, receipt: Receipt) -> None:
        data = {_FORMAT: FORMAT_VERSION, **_encode(receipt)}
        text = json.dumps({**data, "checksum": _checksum(data)}, indent=1) + "\n"
        path = self._path(receipt.example)
        draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise UsageError(f"cannot write the receipt {path}: {error.strerror}") from error

    def remove(self, example: str) -> None:
        self._path(example).unlink(missing_ok=True)

    def prune(self, used: Iterable[str]) -> int:
        """Remove the receipts of all other examples, and no other file. Return how many."""
        removed = 0
        for path in set(self._folder.rglob("*.json")) - {self._path(name) for name in used}:
            # A receipt that is not in its own place belongs to a store nested in this one.
            if _FORMAT in (data := _load(path)) and path == self._path(str(data.get("example"))):
                path.unlink(missing_ok=True)
                removed += 1
                with suppress(OSError):
                    for folder in path.relative_to(self._folder).parents[:-1]:
                        (self._folder / folder).rmdir()
        return removed

    def _path(self, example: str) -> Path:
        return self._folder / f"{example.replace('../', '%2E%2E/')}.json"


def _load(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def _checksum(data: dict[str, Any]) -> str:
    return digest(json.dumps(data, sort_keys=True))


def _encode(receipt: Receipt) -> dict[str, Any]:
    return vars(receipt) | {
        "ran": None if receipt.ran is None else _ranges(receipt.ran),
        "missed": _ranges(receipt.missed),
        "output": receipt.output.splitlines(),
        "figures": receipt.figures and [vars(figure) for figure in receipt.figures],
    }


def _decode(data: dict[str, Any]) -> Receipt:
    converted: dict[str, Any] = {
        "status": Status(data["status"]),
        "ran": None if data["ran"] is None else _numbers(data["ran"]),
        "missed": _numbers(data["missed"]),
        "sanitizers": tuple(data["sanitizers"]),
        "unsanitized": tuple(data["unsanitized"]),
        "unobserved": tuple(data["unobserved"]),
        "output": "\n".join(data["output"]),
    }
    if data.get("figures") is not None:
        converted["figures"] = tuple(Figure(**figure) for figure in data["figures"])
    return Receipt(**data | converted)


def _ranges(numbers: Iterable[int]) -> str:
    """Write 1, 2, 3, 7 as "1-3 7"."""
    groups = itertools.groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return " ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _numbers(text: str) -> frozenset[int]:
    runs = (word.split("-") for word in text.split())
    return frozenset(n for run in runs for n in range(int(run[0]), int(run[-1]) + 1))
