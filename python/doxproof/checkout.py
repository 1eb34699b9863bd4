"""Let a cache count when the project lies at another path, as it often does on a CI runner."""

from __future__ import annotations

import io
import os
import pickle
import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from doxproof.digests import digest
from doxproof.findings import Finding


@dataclass(frozen=True)
class Checkout:
    """Where the project is, or was when a cache was written."""

    # Not a path, so that it stays what it is in a value that is moved.
    root: bytes

    @classmethod
    def at(cls, root: Path) -> Checkout:
        return cls(os.fsencode(root))

    @property
    def mention(self) -> re.Pattern[str]:
        """Finds the root where a path starts with it."""
        root = re.escape(os.fsdecode(self.root))
        # With the fixed text first, the search is many times faster.
        return re.compile(rf"{root}(?<![\w./-]{root})(?![\w.-])")

    def digest(self, *parts: object) -> str:
        """Return a hash of these values that is the same wherever the project is."""
        return digest(self.mention.sub("\0", repr(parts)))

    def adopt(self, value: Any, former: Checkout) -> Any:
        """Return the value with each path in the former checkout turned into one in this."""
        if former == self:
            return value
        stream = io.BytesIO()
        _Mover(stream, former, self).dump(value)
        stream.seek(0)
        return _Moved(stream).load()


class _Mover(pickle.Pickler):
    """Pickling visits every object. Each that must change is stored as its replacement."""

    def __init__(self, stream: io.BytesIO, former: Checkout, present: Checkout) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self._former, self._present = os.fsdecode(former.root), os.fsdecode(present.root)
        self._mention = former.mention

    def persistent_id(self, obj: Any) -> bytes | None:
        moved = self._moved(obj)
        return None if moved is obj else pickle.dumps(moved)

    def _moved(self, obj: Any) -> Any:
        if type(obj) is str and obj.startswith(self._former):
            text = self._text(obj)
            # A page's own text may look like such a path. What follows a colon is a line or a name.
            return text if os.path.lexists(text.partition(":")[0]) else obj
        if isinstance(obj, PurePath):
            return type(obj)(self._text(str(obj)))
        if isinstance(obj, Finding):
            location = replace(obj.location, path=self._moved(obj.location.path))
            texts = {"message": self._text(obj.message), "hint": self._text(obj.hint)}
            return replace(obj, location=location, **texts)
        return obj

    def _text(self, text: str) -> str:
        return self._mention.sub(lambda _: self._present, text)


class _Moved(pickle.Unpickler):
    def persistent_load(self, pid: bytes) -> Any:
        return pickle.loads(pid)
