"""The copies that Doxygen reads in place of some inputs. No content is scanned twice."""

from __future__ import annotations

import fnmatch
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from doxproof.digests import content_digest, digest, load_intact, save_intact
from doxproof.doxygen import inputs, markdown, plain_comments, statements
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.macros import Macros
from doxproof.doxygen.repairs import Mended, Mender
from doxproof.findings import Finding


class Copies:
    """Writes the copies into a folder, and keeps beside it what the scans found."""

    def __init__(
        self,
        folder: Path,
        files: Mapping[Path, bytes],
        settings: Settings,
        macros: Macros,
        *,
        keeps_ids: bool,
    ) -> None:
        self._settings, self._macros = settings, macros
        self._mender = Mender(settings, macros, keeps_ids=keeps_ids)
        self._store = folder.with_suffix(".scans")
        stored = load_intact(self._store)
        self._earlier: dict[str, Mended] = stored if isinstance(stored, dict) else {}
        self._scans: dict[str, Mended] = {}
        self._shared = digest(settings.values, macros, keeps_ids, self._mender.examples)
        # The items for FILTER_PATTERNS that make Doxygen read the copies.
        self.filters: list[str] = []
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for number, (path, content) in enumerate(files.items()):
            if not self._is_filtered(path) and (shown := self._shown(path, content)) != content:
                (copy := folder / str(number)).write_bytes(shown)
                # Doxygen matches byte by byte, and no byte beyond ASCII matches itself.
                pattern = re.sub(rb"[^\w/. -]", b"?", path.as_posix().encode()).decode()
                # Doxygen adds the header's name to the command; the "#" makes that a comment.
                self.filters.append(f"{pattern}=cat {shlex.quote(str(copy))} #")
        self._earlier.clear()
        self._comments = {scan.scanned: scan.comments for scan in self._scans.values()}

    @property
    def declaring(self) -> set[str]:
        """The macros that Doxygen must expand to find what some comment is about."""
        return {name for scan in self._scans.values() for name in scan.declaring}

    @property
    def slips(self) -> list[Finding]:
        return [finding for scan in self._scans.values() for finding in scan.findings]

    def comments_in(self, text: str) -> list[statements.Comment]:
        """Return a header's comments. Unless decoding has changed its text, they are known."""
        known = self._comments.get(content_digest(text.encode()))
        return statements.outline(text, self._macros).comments if known is None else known

    def save(self) -> None:
        save_intact(self._store, self._scans)

    def _is_filtered(self, path: Path) -> bool:
        patterns = [item.partition("=")[0] for item in self._settings.items("FILTER_PATTERNS")]
        matches = any(fnmatch.fnmatch(path.as_posix(), pattern) for pattern in patterns)
        return matches or bool(self._settings.items("INPUT_FILTER"))

    def _shown(self, path: Path, content: bytes) -> bytes:
        if path.suffix.lower() in markdown.SUFFIXES:
            return markdown.with_plain_links(path, content)
        if not inputs.is_c_family(path, self._settings):
            return content
        promotes = self._settings.plain_comments
        key = digest(self._shared, promotes, path.resolve(), content_digest(content))
        if key not in self._earlier:
            scan = self._mender.mend(
                path, plain_comments.promoted(content) if promotes else content
            )
            # Most headers need no mending, and need not be stored.
            self._earlier[key] = replace(scan, content=b"") if scan.content == content else scan
        self._scans[key] = self._earlier[key]
        return self._scans[key].content or content
