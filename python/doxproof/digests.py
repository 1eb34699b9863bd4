"""Name content by its hash: caches go by content, never by time stamps."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path


def digest(*parts: object) -> str:
    """Return a short hash of values whose ``repr`` is stable."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def file_digest(path: str | os.PathLike[str]) -> str:
    """Return a short hash of a file. One that cannot be read has the empty hash."""
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:24]
    except OSError:
        return ""
