"""A bounded cache of compiled code on disk, which any number of processes may share.

An entry is written under a temporary name and renamed, and starts with a digest of its content.
So a reader sees a whole entry or none, and takes a damaged one for a miss. A cache that cannot be
read or written costs time and nothing else.
"""

import hashlib
import os
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

_FORMAT = b"cuda-coop cache 1\n"
_DIGEST_BYTES = 32
_DEFAULT_LIMIT = 256 * 1024 * 1024
# The folder may be one that the user keeps other files in. The tail is an interrupted write's.
_OUR_FILE = re.compile(r"[0-9a-f]{64}\.coop(\.\w+)?")


@dataclass(frozen=True)
class DiskCache:
    """Entries by hexadecimal SHA-256 key. The least recently used go first."""

    folder: Path
    limit: int

    @classmethod
    def from_environment(cls) -> "DiskCache":
        folder = os.environ.get("CUDA_COOP_CACHE_DIR") or platformdirs.user_cache_dir("cuda-coop")
        limit = os.environ.get("CUDA_COOP_CACHE_SIZE") or str(_DEFAULT_LIMIT)
        if not limit.isdecimal():
            raise ValueError(f"CUDA_COOP_CACHE_SIZE must be a number of bytes, not {limit!r}")
        return cls(Path(folder), int(limit))

    def get(self, key: str) -> bytes | None:
        if not self.limit:
            return None
        try:
            entry = self._path(key).read_bytes()
        except OSError:
            return None
        content = entry[len(_FORMAT) + _DIGEST_BYTES :]
        if entry != _seal(key, content):
            return None
        with suppress(OSError):
            os.utime(self._path(key))
        return content

    def put(self, key: str, content: bytes) -> None:
        if not self.limit:
            return
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle, temporary = tempfile.mkstemp(prefix=f"{key}.coop.", dir=self.folder)
            with os.fdopen(handle, "wb") as file:
                file.write(_seal(key, content))
            Path(temporary).replace(self._path(key))
        with suppress(OSError):
            self._evict()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.coop"

    def _evict(self) -> None:
        entries = []
        for path in self.folder.iterdir():
            if _OUR_FILE.fullmatch(path.name):
                with suppress(FileNotFoundError):  # Another process evicted it.
                    status = path.stat()
                    entries.append((status.st_mtime_ns, status.st_size, path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            total += size
            if total > self.limit:
                path.unlink(missing_ok=True)


def _seal(key: str, content: bytes) -> bytes:
    return _FORMAT + hashlib.sha256(key.encode() + content).digest() + content
