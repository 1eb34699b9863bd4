"""The commands that preprocess a file, and that check it without making a program of it."""

from __future__ import annotations

import functools
import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from doxproof.examples.recipe import names_architecture
from doxproof.examples.settings import Settings
from doxproof.findings import Finding, StopBuild, UsageError
from doxproof.runner import tools
from doxproof.runner.cmake import usage
from doxproof.runner.cmake.configuring import CannotConfigure

_SUFFIXES = {"c": ".c", "c++": ".cpp", "cuda": ".cu"}
_NAMES = {"c": "C", "c++": "C++", "cuda": "CUDA"}
# C has had these as errors since C99 or ever, and older compilers only warn.
_STRICT_C = ("implicit-function-declaration", "implicit-int", "int-conversion")
_INCLUDE_DIR = re.compile(r"(?m)^(?:-I|-isystem|-iquote|-idirafter|--include-path)[=\n]?(.+)")
# For one run, which may hold hundreds of blocks on a busy machine.
_MOST_SECONDS = 3600


@dataclass(frozen=True)
class Output:
    """How a compiler ended."""

    has_failed: bool
    messages: str
    # The preprocessed text, if that was asked for.
    text: str = ""


@dataclass(frozen=True)
class Compiler:
    language: str
    # The program and the project's flags.
    words: tuple[str, ...]
    folder: Path
    # Such as "nvcc 13.0".
    name: str
    architecture: str

    @property
    def include_dirs(self) -> tuple[str, ...]:
        """The folders that the flags name, spelt as the names of their headers begin."""
        return tuple(_INCLUDE_DIR.findall("\n".join(self.words)))

    def preprocess(self, text: str, for_host: bool = False) -> Output:
        """The output also has every #include and #define that was reached.

        nvcc preprocesses for the device, unless it is asked for what the host sees.
        """
        more = ["-Xcompiler=-U__CUDA_ARCH__"] if for_host else []
        with self._file(text) as source:
            return self._run([*self._preprocessing(source), *more])

    def shows(self, text: str, pattern: re.Pattern[str]) -> Output | None:
        """Preprocess until a line matches, and return None if one did."""
        with self._file(text) as source, tempfile.TemporaryFile("w+", errors="replace") as messages:
            with subprocess.Popen(
                self._preprocessing(source),
                cwd=self.folder,
                env=_environment(),
                stdout=subprocess.PIPE,
                stderr=messages,
                encoding="utf-8",
                errors="replace",
            ) as process:
                assert process.stdout
                # Closing the pipe ends the preprocessor.
                if any(map(pattern.search, process.stdout)):
                    return None
            messages.seek(0)
            return Output(process.returncode != 0, messages.read())

    def check(self, text: str, listing: Path | None = None) -> Output:
        """Check a translation unit. nvcc writes its cross-references to ``listing``."""
        with self._file(text) as source:
            options = self._nvcc_options(source) if self.language == "cuda" else self._options()
            if listing:
                options += ["-Xcudafe", f"--xref={listing}"]
            return self._run([*self.words, *options, str(source)])

    def _options(self) -> list[str]:
        options = ["-fsyntax-only", "-fdiagnostics-color=never"]
        options.append("-ferror-limit=0" if "clang" in self.name else "-fmax-errors=0")
        if self.language == "c":
            options += [f"-Werror={name}" for name in _STRICT_C]
        return options

    def _nvcc_options(self, source: Path) -> list[str]:
        options = ["-c", "-o", str(source.with_suffix(".o")), "-Xcompiler=-fsyntax-only"]
        return [*options, *self._target(), "-Xcudafe", "--error_limit=100000"]

    def _target(self) -> list[str]:
        if self.language != "cuda" or names_architecture(self.words):
            return []
        # Calls from device code are checked only on the way to code. Since 13.0, nvcc can stop
        # at its intermediate form without changing what the source means.
        is_recent = int(re.findall(r"\d+|$", self.name)[0] or 0) >= 13
        return [f"-arch={self.architecture.replace('sm', 'lto' if is_recent else 'compute')}"]

    def _preprocessing(self, source: Path) -> list[str]:
        shown = ["-Xcompiler=-dI,-dD"] if self.language == "cuda" else ["-dI", "-dD"]
        target = [word.replace("lto_", "compute_") for word in self._target()]
        return [*self.words, *target, "-E", *shown, str(source)]

    @contextmanager
    def _file(self, text: str) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="doxproof-") as scratch:
            source = Path(scratch, "doxproof_blocks").with_suffix(_SUFFIXES[self.language])
            source.write_text(text, encoding="utf-8", errors="replace")
            yield source

    def _run(self, command: list[str]) -> Output:
        try:
            done = subprocess.run(
                command,
                cwd=self.folder,
                env=_environment(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_MOST_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            message = f"{self.name} took more than {_MOST_SECONDS} s over some code blocks"
            raise UsageError(message) from error
        if done.returncode < 0:
            raise UsageError(f"{self.name} was ended by signal {-done.returncode} over code blocks")
        return Output(done.returncode != 0, done.stderr, done.stdout)


class Compilers:
    """Finds each language's compiler when a block first needs it. Safe to share between threads."""

    def __init__(self, settings: Settings, include_dirs: Sequence[Path]) -> None:
        self._settings = settings
        self._include_dirs = include_dirs
        self._found: dict[str, tuple[list[str], list[str]]] = {}
        self._lock = threading.Lock()

    def has(self, language: str) -> bool:
        try:
            tools.compiler(language)
        except UsageError:
            return False
        return True

    def of(self, language: str, flags: Sequence[str] = ()) -> Compiler:
        settings = self._settings
        with self._lock:
            if language not in self._found:
                self._found[language] = self._find(language)
        program, from_cmake = self._found[language]
        words = [f"-I{folder}" for folder in settings.include_dirs]
        words += [*from_cmake, *settings.flags.get(language, ()), *flags]
        words += [f"-I{folder}" for folder in self._include_dirs]
        if language == "cuda":
            # Without it, nvcc refuses a lambda that is marked __device__.
            words.append("--extended-lambda")
        command = (*program, *map(self._filled, _lenient(words)))
        name = _name(tuple(program))
        return Compiler(language, command, settings.docs, name, settings.architecture)

    def _find(self, language: str) -> tuple[list[str], list[str]]:
        try:
            program, flags = usage.compile_flags(self._settings, language)
        except CannotConfigure as error:
            problem = error.problem
            finding = Finding(problem.location, "setting", problem.message, problem.output)
            raise StopBuild(finding) from error
        try:
            return program or tools.compiler(language), flags
        except UsageError as error:
            raise UsageError(
                f"cannot compile the code blocks in {_NAMES[language]}: {error}\n"
                "Or bring the receipts of a machine that can, or set doxproof_blocks = False."
            ) from error

    def _filled(self, word: str) -> str:
        word = word.replace("{project}", str(self._settings.project.root))
        return word.replace("{architecture}", self._settings.architecture)


def _lenient(words: Sequence[str]) -> list[str]:
    """Leave out -Werror: a fragment has variables that are never set or never used."""
    kept: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        # nvcc takes the kinds of warning as a word of their own.
        if before in ("-Werror", "--Werror") and re.fullmatch(r"[a-z][a-z,-]+", word):
            continue
        parts = [part for part in word.split(",") if not re.search(r"(^|=)--?Werror\b", part)]
        if len(parts) == word.count(",") + 1:
            kept.append(word)
        elif parts and parts[0] == word.split(",")[0]:
            kept.append(",".join(parts))
        elif before == "-Xcompiler":
            kept.pop()
    return kept


@functools.cache
def _name(program: tuple[str, ...]) -> str:
    """Return the compiler's own name, whatever it is called on this machine, and its version."""
    command = [*program, "--version"]
    said = subprocess.run(command, env=_environment(), capture_output=True, text=True).stdout
    if found := re.search(r"Cuda compilation tools, release (\d+\.\d+)", said):
        return f"nvcc {found[1]}"
    if found := re.search(r"clang version (\d+\.\d+)", said):
        return f"clang {found[1]}"
    version = re.search(r"\) (\d+\.\d+)|$", said)[1] or ""  # type: ignore[index]
    name = "GCC" if "Free Software Foundation" in said else Path(program[0]).name
    return f"{name} {version}".strip()


def _environment() -> dict[str, str]:
    # Messages are parsed, and known findings quote them.
    return os.environ | {"LC_ALL": "C", "CCACHE_DISABLE": "1"}
