"""Read a file so that every checkout of it gives the same bytes."""

from __future__ import annotations

import codecs
import functools
from pathlib import Path

from doxproof.outlines import without_comments

# Most of the examples of a project read the same files of it.
_without_comments = functools.lru_cache(maxsize=2048)(without_comments)


def content(path: Path) -> bytes | None:
    """Return a file as every checkout has it: text loses its BOM and its kind of line ending."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    # git's own test for a binary file, in which it leaves line endings alone.
    return data if b"\0" in data else data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def code(path: Path) -> bytes | None:
    """Return what counts in a dependency: all but its comments and docstrings."""
    data = content(path)
    return data and _without_comments(data, path.suffix.lower())
