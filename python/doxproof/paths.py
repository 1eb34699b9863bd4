"""Find the file that a page, a docstring or a header comment names, and the folder that has it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import quote


@dataclass(frozen=True)
class Upstream:
    """A file that is not here, and is linked to instead."""

    url: str


def resolve(
    written: str, writer: Path, path_map: Mapping[str, str | Path], confdir: Path, srcdir: Path
) -> Path | Upstream:
    """Return what ``written`` means in the file ``writer``.

    A key of the map is a whole path as written or, when it ends in a slash, the start of one.
    The longest key wins. Its value is a URL, or a path that counts from ``confdir``.
    """
    if key := mapped_by(written, path_map):
        target, rest = os.fspath(path_map[key]), written[len(key) :]
        if target.startswith(("https://", "http://")):
            return Upstream(f"{target.rstrip('/')}/{quote(rest)}" if rest else target)
        return (confdir / target / rest).resolve()
    if written.startswith("/"):
        return (srcdir / written.lstrip("/")).resolve()
    return (writer.parent / written).resolve()


def mapped_by(written: str, path_map: Mapping[str, str | Path]) -> str:
    """Return the key that applies to a path, or the empty string."""
    keys = [k for k in path_map if k == written or (k.endswith("/") and written.startswith(k))]
    return max(keys, key=len, default="")


def is_within(path: PurePath, *folders: PurePath) -> bool:
    """Tell whether an absolute path is one of the folders, or lies below one.

    From Python 3.12 on, ``is_relative_to`` builds each parent, and is too slow for a run's files.
    """
    text = f"{path}{os.sep}"
    return any(text.startswith(str(folder).rstrip(os.sep) + os.sep) for folder in folders)


def under_nearest(path: Path, roots: Iterable[Path]) -> str:
    """Return the path from the deepest root that holds it, or else its bare name."""
    around = [root for root in roots if path.is_relative_to(root)]
    return path.relative_to(max(around)).as_posix() if around else path.name
