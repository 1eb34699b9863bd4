"""Run Doxygen with the user's Doxyfile, and the few settings that doxproof needs on top."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from doxproof.doxygen import inputs, messages
from doxproof.doxygen.copies import Copies
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.sources import Sources
from doxproof.doxygen.tool import Doxygen
from doxproof.findings import Finding, UsageError

_OTHER_OUTPUTS = "HTML LATEX RTF MAN DOCBOOK AUTOGEN_DEF PERLMOD SQLITE3"
_FROM_BODIES = (
    "VERBATIM_HEADERS SOURCE_BROWSER INLINE_SOURCES REFERENCES_RELATION REFERENCED_BY_RELATION "
    "CALL_GRAPH CALLER_GRAPH"
)
XML_ONLY = {
    **{f"GENERATE_{output}": "NO" for output in _OTHER_OUTPUTS.split()},
    "GENERATE_TAGFILE": "",
    "GENERATE_XML": "YES",
    "XML_OUTPUT": ".",
    "HAVE_DOT": "NO",
    "QUIET": "YES",
    "WARN_AS_ERROR": "NO",
    "WARN_LOGFILE": "",
}
_OURS = {
    **XML_ONLY,
    "XML_PROGRAMLISTING": "NO",
    "CREATE_SUBDIRS": "NO",
    "SEPARATE_MEMBER_PAGES": "NO",
    "FULL_PATH_NAMES": "YES",
    # Each of these makes Doxygen parse every function's body, which grows faster than the library.
    **dict.fromkeys(_FROM_BODIES.split(), "NO"),
    "WARN_FORMAT": f'"{messages.FORMAT}"',
    "WARN_LINE_FORMAT": '"at line $line of file $file"',
}
# Doxygen misreads declarations that have these. They are read from the header instead.
_KEYWORDS = (
    "__host__ __device__ __global__ __shared__ __constant__ __managed__ __forceinline__ "
    "__noinline__ __launch_bounds__(...) __maxnreg__(...) __cluster_dims__(...) __align__(...) "
    "__attribute__(...) __attribute(...) __declspec(...) _Noreturn"
)
_LEAVE_NOTHING_OUT = ["EXCLUDE =", "EXCLUDE_PATTERNS =", "EXCLUDE_SYMBOLS =", "EXTRACT_ALL = YES"]
# An input of ours that declares nothing; see _primer.
PRIMER = "macros.primer"


class Run:
    """A Doxygen that works in the background until its findings are asked for.

    With ``keeps_ids`` it gets no help with CUDA, which would change the ids of CUDA functions.
    With ``only`` it reads just these files, and leaves none of their symbols out.
    """

    def __init__(
        self,
        doxygen: Doxygen,
        settings: Settings,
        xml: Path,
        sources: Sources,
        *,
        keeps_ids: bool = False,
        only: Sequence[Path] = (),
    ) -> None:
        self._settings = settings
        self._headers = {file: sources.content(file) for file in only or sources.files}
        former = _set_aside(xml)
        xml.mkdir(parents=True)
        configuration = xml.with_name("Doxyfile")
        parsed = self._headers if only else inputs.without_excluded(self._headers, settings)
        self.copies = Copies(
            xml.with_name("mended"), parsed, settings, sources.macros, keeps_ids=keeps_ids
        )
        lines = _configuration(settings, xml, self.copies.filters)
        files = list(map(str, only)) or settings.items("INPUT") or ["."]
        files[:0] = _primer(settings, sources.definitions.redefining, xml.with_name(PRIMER))
        lines.append(f"INPUT = {' '.join(map(quoted, files))}")
        if not keeps_ids:
            lines += _cuda(settings)
            lines.append(f"EXPAND_AS_DEFINED += {' '.join(sorted(self.copies.declaring))}")
        if only:
            lines += _LEAVE_NOTHING_OUT
        configuration.write_text("\n".join(lines) + "\n", encoding="utf-8")
        # A file, since a pipe that nobody reads yet would fill and stall Doxygen.
        self._printed = tempfile.TemporaryFile()  # noqa: SIM115 - closed in findings()
        self._process = subprocess.Popen(
            [doxygen.program, configuration],
            cwd=settings.doxyfile.parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._printed,
        )
        self.copies.save()
        shutil.rmtree(former, ignore_errors=True)

    def findings(self) -> list[Finding]:
        """Wait for Doxygen, and return its warnings."""
        status = self._process.wait()
        with self._printed as file:
            file.seek(0)
            printed = file.read().decode(errors="replace")
        if status:
            how = f"crashed (signal {-status})" if status < 0 else f"failed (exit status {status})"
            last = printed.strip().rpartition("\n")[2] or "it printed nothing"
            raise UsageError(f"Doxygen {how} on {self._settings.doxyfile}: {last}")
        return sorted(set(messages.findings(printed, self._settings, self._headers)))


def _set_aside(xml: Path) -> Path:
    """On some disks, deleting the last run's files takes as long as Doxygen does."""
    former = xml.with_suffix(".former")
    shutil.rmtree(former, ignore_errors=True)
    if xml.exists():
        xml.rename(former)
    return former


def _configuration(settings: Settings, xml: Path, filters: list[str]) -> list[str]:
    return [
        f"@INCLUDE = {quoted(settings.stand_in or settings.doxyfile)}",
        f"OUTPUT_DIRECTORY = {quoted(xml)}",
        *(f"{option} = {value}" for option, value in _OURS.items() if option in settings.values),
        f"STRIP_FROM_PATH = {' '.join(map(quoted, settings.roots))}",
        f"EXCLUDE += {quoted(xml.parent.parent)}",
        f"EXTENSION_MAPPING += {PRIMER.rpartition('.')[2]}=C++",
        f"FILTER_PATTERNS += {' '.join(map(quoted, filters))}",
    ]


def _primer(settings: Settings, redefining: set[str], path: Path) -> list[str]:
    """Return an input that must go first, so that PREDEFINED holds in every header.

    Doxygen 1.18 lets a header's own definition win in the first file that includes the header.
    So that file is one of ours.
    """
    if not (redefining and settings.expands_all):
        return []
    path.write_bytes(
        b"".join(b'#include "%s"\n' % os.fsencode(name) for name in sorted(redefining))
    )
    return [str(path)]


def _cuda(settings: Settings) -> list[str]:
    """Return the settings with which Doxygen finds CUDA headers, and reads them right."""
    defined = {re.split(r"\W", macro)[0] for macro in settings.items("PREDEFINED")}
    keywords = [f'"{k}="' for k in _KEYWORDS.split() if k.partition("(")[0] not in defined]
    mapped = {item.partition("=")[0].strip(".") for item in settings.items("EXTENSION_MAPPING")}
    mappings = [f"{suffix}=C++" for suffix in ("cu", "cuh") if suffix not in mapped]
    lines = [f"PREDEFINED += {' '.join(keywords)}", f"EXTENSION_MAPPING += {' '.join(mappings)}"]
    if not settings.flag("MACRO_EXPANSION"):
        lines += ["MACRO_EXPANSION = YES", "EXPAND_ONLY_PREDEF = YES"]
    if patterns := inputs.added_patterns(settings):
        lines.append(f"FILE_PATTERNS = {' '.join([*settings.items('FILE_PATTERNS'), *patterns])}")
    return lines


def quoted(value: Path | str) -> str:
    return '"' + str(value).replace('"', '\\"') + '"'
