"""Remove what an earlier build wrote and this one would not. Nobody else's file is touched."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from doxproof.digests import file_digest
from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.linkcheck.scanning import Scan

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_FORMAT = "doxproof-written 1"
_LIST = "doxproof.written"


def name_of_site(app: Sphinx) -> str:
    """Tell one output folder from another, also after the project has moved."""
    return build_of(app).checkout.digest(str(app.outdir))


def paths_in_site(app: Sphinx) -> Iterator[str]:
    """Yield each file of the output folder, by its relative path."""
    root = str(app.outdir)
    for folder, subfolders, names in os.walk(root):
        # Sphinx's default place for its cache is a hidden folder in the site.
        subfolders[:] = [
            name for name in subfolders if name[0] != "." and Path(folder, name) != app.doctreedir
        ]
        for name in names:
            yield f"{folder}/{name}"[len(root) + 1 :]


def hash_site(app: Sphinx) -> dict[str, str]:
    root = str(app.outdir)
    return {path: file_digest(f"{root}/{path}") for path in paths_in_site(app)}


def remove(app: Sphinx, paths: Iterable[str], written: dict[str, str]) -> None:
    """Delete the files that still have the hash in ``written``, and drop all from that."""
    for path in paths:
        file = Path(app.outdir, path)
        if written.pop(path, None) == file_digest(file):
            file.unlink()
            _remove_empty_folders(file.parent, Path(app.outdir))


def _remove_empty_folders(folder: Path, root: Path) -> None:
    while folder != root and _is_empty(folder):
        folder.rmdir()
        folder = folder.parent


def _is_empty(folder: Path) -> bool:
    # iterdir would list all of it, for each file that is removed.
    with os.scandir(folder) as entries:
        return not any(entries)


def pictures_of(scans: Mapping[str, Scan]) -> set[str]:
    """Return the files under _images that these pages show. Each scan is by its page's path."""
    pictures = set()
    for page, scan in scans.items():
        for address in scan.addresses.split("\n"):
            if "_images/" in address:
                folder = posixpath.dirname(page)
                pictures.add(posixpath.normpath(posixpath.join(folder, unquote(address))))
    return pictures


def keep_list(app: Sphinx, written: Mapping[str, str]) -> None:
    """Keep each file's hash as text, which a later release can read when it cannot the cache."""
    lines = [_FORMAT, *(f"{ours} {path}" for path, ours in written.items())]
    file = Path(app.doctreedir, f"{_LIST}.{name_of_site(app)}")
    file.write_text("\n".join(lines), encoding="utf-8", errors="surrogateescape")


def remove_listed(app: Sphinx) -> None:
    """A file that has the path and the content of one that we wrote is ours, in any site."""
    listed = set()
    for file in Path(app.doctreedir).glob(f"{_LIST}.*"):
        listed.update(file.read_text(encoding="utf-8", errors="surrogateescape").split("\n"))
    if listed:
        files = hash_site(app)
        remove(app, [path for path, found in files.items() if f"{found} {path}" in listed], files)
