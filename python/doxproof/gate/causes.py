"""Tell when examples fail for one cause, and which setting mends it."""

from __future__ import annotations

import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path

from doxproof.examples.model import Problem
from doxproof.examples.project import Project
from doxproof.examples.settings import Settings

_NO_HEADER = re.compile(
    r"error: (\S+): No such file or directory|error: '(\S+)' file not found"
    r'|cannot open source file "(\S+)"'
)
_NO_SYMBOL = re.compile(r"[Uu]ndefined (?:reference to [`'‘]|symbol: )([^'’\n]+)")  # noqa: RUF001
_NO_LIBRARY = re.compile(r"cannot find (-l[^\s:]+)")
_NOT_LOADED = re.compile(r"error while loading shared libraries: ([^\s:]+)")
_GLIBC_TOO_NEW = re.compile(r'mathcalls\.h.*exception specification is incompatible.*"rsqrt')
_NO_MODULE = re.compile(r"^ModuleNotFoundError: No module named '([^']+)'")
# These name their cause and what mends it, and that lies in no one example.
_OF_THE_SETUP = re.compile(r"the installed |reads .* too far outside|its fixture |ImportError: ")


@dataclass(frozen=True)
class Cause:
    """Examples with equal causes are reported together."""

    text: str
    advice: str = ""


def cause_of(problem: Problem, settings: Settings) -> Cause | None:
    """Return None for a problem that is the example's own."""
    message = problem.message
    if found := _NO_MODULE.match(message):
        advice = 'install it, add its folder to sys.path in conf.py, or list it under "requires"'
        return Cause(f"the module {found[1]} is not found", advice)
    if message.startswith("CMake cannot"):
        return Cause(message, 'its options go in doxproof_cmake, under "options" or "preset"')
    if found := _NOT_LOADED.search(problem.output):
        advice = "add -Wl,-rpath,FOLDER to doxproof_flags"
        return Cause(f"the library {found[1]} is not found at run time", advice)
    if _OF_THE_SETUP.match(message):
        return Cause(message)
    if "does not compile" not in message:
        return None
    if _GLIBC_TOO_NEW.search(problem.output):
        advice = "use nvcc 13.2 or later, as the nox sessions do on a machine with no toolkit"
        return Cause("this nvcc cannot compile against glibc 2.42 or later", advice)
    if "does not compile in the CMake build" in message:
        # The project's own files say how it is built, so no flag of ours would mend it.
        if found := _NO_HEADER.search(message):
            return Cause(_header_is_missing(found))
        if found := _NO_SYMBOL.search(message):
            return Cause(f"the CMake build does not link {found[1]}")
        return Cause(message)
    if found := _NO_HEADER.search(message):
        return Cause(_header_is_missing(found), _for_header(found[found.lastindex or 0], settings))
    if found := _NO_LIBRARY.search(problem.output):
        return Cause(f"the linker cannot find {found[1]}", "add -LFOLDER to doxproof_flags")
    if symbols := _NO_SYMBOL.findall(problem.output):
        if "main" in symbols:
            return Cause("there is no main()", _for_main(settings))
        return Cause("functions that are called are not linked in", _for_symbols(settings))
    # The same words name the same line, which then lies in a file that they share.
    return Cause(message)


def _header_is_missing(error: re.Match[str]) -> str:
    return f"the header {error[error.lastindex or 0]} is not found"


def _for_header(header: str, settings: Settings) -> str:
    if settings.cmake:
        return (
            'no target compiles the file; in doxproof_cmake, turn its target on under "options", '
            'or name the target that has the header under "link"'
        )
    for path in _sources(settings.project):
        if path.as_posix().endswith(f"/{header}"):
            folder = os.path.relpath(path.as_posix().removesuffix(header), settings.docs)
            return f'add "{folder}" to doxproof_include_dirs{_or_cmake(settings)}'
    return f"install it, add its folder to doxproof_include_dirs{_or_cmake(settings)}"


def _for_main(settings: Settings) -> str:
    if settings.cmake:
        return 'no target compiles the file; turn its target on under "options" in doxproof_cmake'
    return f"link one, as with -lgtest_main in doxproof_flags{_or_cmake(settings)}"


def _for_symbols(settings: Settings) -> str:
    if settings.cmake:
        return 'name the library\'s target under "link" in doxproof_cmake'
    return f'add the library to doxproof_flags, or its files to "sources"{_or_cmake(settings)}'


def _or_cmake(settings: Settings) -> str:
    root = settings.project.root
    if not (root / "CMakeLists.txt").is_file():
        return ""
    source = os.path.relpath(root, settings.docs)
    return f', or let CMake tell: doxproof_cmake = {{"source": "{source}"}}'


@functools.cache
def _sources(project: Project) -> list[Path]:
    return sorted(project.sources(), key=lambda path: (len(path.parts), path))
