"""All that is wrong with a run of Doxygen: what it warned of, and what it lost in silence."""

from __future__ import annotations

from doxproof.doxygen.copies import Copies
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.macros import Macro
from doxproof.findings import Finding, StopBuild
from doxproof.symbols import doxygen_findings, lost_comments
from doxproof.symbols.headers import Headers
from doxproof.symbols.library import Library


def complete(
    warnings: list[Finding],
    copies: Copies,
    library: Library,
    headers: Headers,
    settings: Settings,
    macros: dict[str, Macro],
) -> list[Finding]:
    """Return Doxygen's true warnings and what it missed. Stop the build if it read nothing."""
    if not library.compounds:
        where = settings.written_at(r"^[ \t]*INPUT\b")
        message = f"INPUT matches no file: {settings.text('INPUT') or '(empty)'}"
        hint = "paths count from the Doxyfile's folder; see RECURSIVE, FILE_PATTERNS and EXCLUDE"
        raise StopBuild(Finding(where, "doxyfile", message, hint))
    files = [library.symbols[key] for key in library.files.values()]
    findings = doxygen_findings.sifted(warnings, library, headers)
    # Doxygen has not read the headers that it excludes.
    read = {headers.places(file)[0].path for file in files}
    findings += [slip for slip in copies.slips if slip.location.path in read]
    lost = lost_comments.find(library, headers, settings, macros, copies.comments_in, findings)
    return [*findings, *lost]
