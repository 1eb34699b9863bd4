"""Keep the blocks' results beside the receipts: one JSON file for each page or header."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from doxproof.blocks.model import Result
from doxproof.digests import digest
from doxproof.findings import UsageError
from doxproof.receipts import json_files

FORMAT_VERSION = 1
_FORMAT = "doxproof-blocks"
FOLDER = "_blocks"


@dataclass(frozen=True)
class Record:
    result: Result
    # The hash of the headers' code, and the headers that only the compiler could find.
    headers: str
    extra: tuple[str, ...] = ()


class Store:
    """Within a file, a record stands under the hash of its block, and so may move up or down."""

    def __init__(self, receipts: Path) -> None:
        self._folder = receipts / FOLDER

    def read(self, source: str) -> dict[str, Record]:
        """Return the records that are whole. A merge may have mixed those of two branches."""
        data = json_files.load(self._path(source))
        entries = data.get("blocks")
        if data.get(_FORMAT) != FORMAT_VERSION or not isinstance(entries, dict):
            return {}
        records = {}
        for key, entry in entries.items():
            with suppress(AttributeError, KeyError, TypeError):
                if entry.pop("checksum") == _checksum(key, entry):
                    headers, extra = entry.pop("headers"), tuple(entry.pop("extra", ()))
                    records[key] = Record(Result(**entry), headers, extra)
        return records

    def write(self, source: str, records: Mapping[str, Record]) -> None:
        blocks = {}
        for key, record in sorted(records.items()):
            values = asdict(record.result) | {"headers": record.headers, "extra": record.extra}
            entry = {name: value for name, value in values.items() if value or name == "compiler"}
            blocks[key] = entry | {"checksum": _checksum(key, entry)}
        data = {_FORMAT: FORMAT_VERSION, "source": source, "blocks": blocks}
        path = self._path(source)
        try:
            json_files.save(path, data)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from error

    def prune(self, used: Iterable[str]) -> None:
        """Remove the files of all other sources, and nothing else."""
        for path in set(self._folder.rglob("*.json")) - set(map(self._path, used)):
            data = json_files.load(path)
            if _FORMAT in data and path == self._path(str(data.get("source"))):
                json_files.remove(path, self._folder.parent)

    def _path(self, source: str) -> Path:
        return self._folder / f"{source}.json"


def _checksum(key: str, entry: Mapping[str, Any]) -> str:
    return digest(key, json.dumps(entry, sort_keys=True))
