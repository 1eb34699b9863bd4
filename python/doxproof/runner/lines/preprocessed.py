"""Ask the preprocessor what it left out: branches of ``#if``, and the arguments of macros."""

from __future__ import annotations

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from doxproof.cpp import lexer
from doxproof.cpp.lexer import Token
from doxproof.outlines import cpp
from doxproof.outlines.cpp import directives
from doxproof.outlines.model import Branch
from doxproof.receipts.lines import LineRecord
from doxproof.runner.job import Job

# What the preprocessor made of each line of one file. A line that gave nothing is absent.
Output = Mapping[int, str]

# With the newline before it: "^" would be tried at each of ten million characters.
_MARKER = re.compile(r'\n# (\d+) "(.*)".*')
_MACRO = re.compile(r"assert|_*[A-Z][A-Z\d_]+")
# All that is left of a macro that does nothing.
_INERT = frozenset("( ) { } < > ; 0 do while false void static_cast".split())  # noqa: SIM905
# With -dD and -dI these directives show in the output, as code does. #error would have stopped it.
_TELLING = ("define", "include", "error")


@dataclass(frozen=True)
class Pass:
    """One run of the preprocessor. nvcc makes one for the host and one for each GPU."""

    command: list[str]

    @property
    def is_for_device(self) -> bool:
        return any(word.startswith("-D__CUDA_ARCH__=") for word in self.command)


def passes(job: Job, compiler: Sequence[str], cwd: Path) -> list[Pass]:
    """Return the passes that ``compiler``, with its flags, makes over the example."""
    source = str(job.example.path)
    if not any(Path(word).name == "nvcc" for word in compiler[:2]):
        return [Pass([*compiler, "-E", source])]
    plan = job.compile([*compiler, "--dryrun", "-c", source], cwd).stderr
    found = []
    for step in re.findall(r"^#\$ (.* -E .*) -o \S.*$", plan, re.MULTILINE):
        found.append(Pass(shlex.split(step)))
    return sorted(found, key=lambda each: each.is_for_device)


def records(
    job: Job, all_passes: Sequence[Pass], cwd: Path, is_wanted: Callable[[Path], bool]
) -> dict[Path, LineRecord]:
    """Return a record for each wanted file that was compiled, or none if that cannot be told."""
    on_host: dict[Path, dict[int, str]] = defaultdict(dict)
    on_device: dict[Path, dict[int, str]] = defaultdict(dict)
    file = job.scratch / "preprocessed"
    for each in all_passes:
        if job.compile([*each.command, "-dD", "-dI", "-w", "-o", str(file)], cwd).failure:
            return {}
        text = file.read_text(encoding="utf-8", errors="surrogateescape")
        _share_out(text, cwd, is_wanted, on_device if each.is_for_device else on_host)
    has_device = any(each.is_for_device for each in all_passes)
    return {
        path: _record(path, on_host[path], on_device[path] if has_device else None)
        for path in {*on_host, *on_device}
    }


def _share_out(
    text: str, cwd: Path, is_wanted: Callable[[Path], bool], outputs: dict[Path, dict[int, str]]
) -> None:
    """Give each line of output to the line of source that the marker before it tells."""
    wanted: dict[str, dict[int, str] | None] = {}
    parts = _MARKER.split(f"\n{text}")[1:]
    for first, name, rows in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if name not in wanted:
            path = Path(cwd, _unescaped(name)).resolve()
            wanted[name] = outputs[path] if is_wanted(path) else None
        if (output := wanted[name]) is not None:
            for number, row in enumerate(rows.split("\n")[1:], int(first)):
                if row.strip():
                    output[number] = f"{output.get(number, '')} {row}"


def _unescaped(name: str) -> str:
    """Clang writes the bytes of an accented letter in octal."""
    escaped = name.encode(errors="surrogateescape")
    return escaped.decode("unicode_escape").encode("latin-1").decode(errors="surrogateescape")


def _record(path: Path, on_host: Output, on_device: Output | None) -> LineRecord:
    lines = list(lexer.logical_lines(cpp.read(path)))
    off_host = _dropped(lines, on_host)
    record = LineRecord(dropped=off_host, emptied=_emptied(lines, {**(on_device or {}), **on_host}))
    if on_device is None:
        return record
    off_device = _dropped(lines, on_device)
    return replace(
        record,
        dropped=off_host & off_device,
        host_only=off_device - off_host,
        device_only=off_host - off_device,
    )


def _dropped(lines: Sequence[list[Token]], output: Output) -> frozenset[int]:
    """A branch was dropped if it gave no output, though another did or it has lines that would."""
    branches = directives.branches(lines)
    silent = [branch for branch in branches if not any(n in output for n in branch.lines)]
    decided_ifs = {branch.if_line for branch in set(branches).difference(silent)}
    innermost: dict[int, Branch] = {}
    for branch in branches:
        innermost.update(dict.fromkeys(branch.lines, branch))
    telling = set()
    for line in lines:
        if line[0].text != "#" or directives.name_of(line) in _TELLING:
            telling.add(innermost.get(line[0].line))
    return frozenset(b.line for b in silent if b.if_line in decided_ifs or b in telling)


def _emptied(lines: Sequence[list[Token]], output: Output) -> frozenset[int]:
    """Return the lines that begin a call of a macro which left nothing that acts."""
    tokens = [token for line in lines if line[0].text != "#" for token in line]
    on_line = defaultdict(list)
    for token in tokens:
        on_line[token.line].append(token.text)
    emptied = set()
    for call in _macro_calls(tokens):
        span = range(call[0].line, call[-1].line + 1)
        made = " ".join(output.get(number, "") for number in span)
        if not made.strip():
            continue
        if call[0].text == "assert":
            # The C library's calls __assert_fail, unless NDEBUG is defined.
            is_emptied = "assert" not in made
        else:
            beside = Counter(text for number in span for text in on_line[number])
            beside -= Counter(token.text for token in call)
            words = Counter(token.text for line in lexer.logical_lines(made) for token in line)
            is_emptied = _INERT.issuperset(words - beside)
        if is_emptied:
            emptied.add(call[0].line)
    return frozenset(emptied)


def _macro_calls(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Yield each statement's outermost call whose name is written as those of macros are."""
    start, depth = None, 0
    for index, token in enumerate(tokens):
        if token.text == "(":
            if start is None and index and _MACRO.fullmatch(tokens[index - 1].text):
                start, depth = index - 1, 0
            depth += 1
        elif token.text == ")":
            depth -= 1
            if start is not None and depth == 0:
                # Not the macro in "API(void) f();", which stands for a type.
                if [later.text for later in tokens[index + 1 : index + 2]] == [";"]:
                    yield tokens[start : index + 1]
                start = None
