"""Name content by its hash: caches go by content, never by time stamps."""

from __future__ import annotations

import functools
import hashlib
import os
import pickle
from pathlib import Path


def digest(*parts: object) -> str:
    """Return a short hash of values whose ``repr`` is stable."""
    return content_digest(repr(parts).encode())


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def file_digest(path: str | os.PathLike[str]) -> str:
    """Return a short hash of a file. One that cannot be read has the empty hash."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - pathlib doubles the time
            return content_digest(file.read())
    except OSError:
        return ""


@functools.cache
def own_digest() -> str:
    """Return a hash of doxproof's code, so that no cache outlives the code that wrote it."""
    package = Path(__file__).parent
    files = [path for kind in ("py", "css", "js") for path in package.rglob(f"*.{kind}")]
    return digest([file_digest(path) for path in sorted(files)])


def save_intact(path: Path, value: object) -> None:
    """Store a value behind its hash."""
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    path.write_bytes(_seal(data) + data)


def load_intact(path: Path) -> object:
    """Return the stored value, or None if it is missing, damaged or from other code."""
    stored = path.read_bytes() if path.is_file() else b""
    seal, data = stored[:32], stored[32:]
    return pickle.loads(data) if seal == _seal(data) else None


def _seal(data: bytes) -> bytes:
    return hashlib.sha256(own_digest().encode() + data).digest()
