"""Narrow a program's runs to the tests that a page shows, and judge those from its report."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from doxproof.runner.executables import Executable
from doxproof.runner.frameworks import selection
from doxproof.runner.frameworks.catch2 import Catch2, Catch3
from doxproof.runner.frameworks.doctest import Doctest
from doxproof.runner.frameworks.googletest import GoogleTest
from doxproof.runner.frameworks.model import Case, Framework, Result, State
from doxproof.runner.frameworks.selection import Definition, Selection
from doxproof.runner.invocations import Ending, Fault, Invocation
from doxproof.runner.job import Job
from doxproof.runner.processes import Finished

# GoogleTest comes last, as the others are sometimes used with its mocks.
_FRAMEWORKS: tuple[Framework, ...] = (Catch3(), Catch2(), Doctest(), GoogleTest())
_LONGEST_DETAIL = 300


@dataclass(frozen=True)
class _Start:
    """An invocation that has no filter and no reporter, and the filters that it had."""

    invocation: Invocation
    # Its arguments, without any launcher before the program.
    arguments: tuple[str, ...]
    filters: tuple[str, ...]
    original: Invocation


class Tests:
    """The tests of an example. Making one runs the program, to have them listed."""

    def __init__(self, job: Job, executable: Executable, framework: Framework) -> None:
        self._job, self._framework, self._binary = job, framework, str(executable.binary)
        self._reports: list[Path] = []
        self._starts = [self._start(invocation) for invocation in executable.invocations]
        report, printed = self._listing(self._starts[0], framework.everything)
        self._cases = framework.listed(report, printed)
        # Even an empty report shows that the arguments reached the framework.
        self._has_listed = bool(self._cases) or report is not None
        self._own_cases = _in_file(self._cases, job.example.path)
        self._selection = Selection([], [], frozenset())
        self._skipped_sections: set[int] = set()
        # What a reader runs. If the program lists nothing, its plain run may tell why.
        self.invocations = [each for each in executable.invocations if not each.refusal]

    @classmethod
    def of(cls, job: Job, executable: Executable) -> Tests | None:
        """Return None for a file that defines no tests, which is run as any program is."""
        used = [each for each in _FRAMEWORKS if each.headers & executable.header_names]
        if not used:
            return None
        text = job.example.path.read_text(encoding="utf-8-sig", errors="replace")
        parts = selection.definitions(text)
        # A project may wrap the framework's macros in its own.
        if not any(part.has_body and any(map(str.isupper, part.names)) for part in parts):
            return None
        tests = cls(job, executable, used[0])
        if not (tests._own_cases or any(part.looks_like_a_test for part in parts)):
            return None
        tests._narrow(parts)
        return tests

    def _narrow(self, parts: Sequence[Definition]) -> None:
        shown = self._job.example.lines_to_run
        if self._has_listed:
            self._selection = selection.select(parts, self._own_cases, shown)
            self.invocations = self._narrowed(self._starts)
        if not self.invocations:
            message = f"{self._framework.title} runs no test that has the shown lines"
            if self._has_listed and not self._own_cases:
                message += ": the program has none from this file, as when an #if leaves them out"
            raise self._job.failure(message, min(shown, default=None))

    @property
    def left_out(self) -> frozenset[int]:
        return self._selection.left_out | self._skipped_sections

    def reporting(self) -> list[Invocation]:
        """Return the invocations, each asked to write a report."""
        if not self._cases:
            return self.invocations
        asked = []
        for index, invocation in enumerate(self.invocations):
            self._reports.append(self._job.scratch / f"report{index}.xml")
            words = self._framework.reporting(self._reports[-1])
            asked.append(replace(invocation, command=(*invocation.command, *words)))
        return asked

    def judge(self, endings: Sequence[Ending], run: Finished) -> Fault | None:
        """Return None if all passed, or if the exit status tells as much as can be told."""
        results = []
        for index, ending in enumerate(endings):
            root = _take(self._reports[index]) if self._reports else None
            if root is not None:
                results += self._framework.results(root)
            elif name := self._framework.last_started(ending.output) if self._cases else "":
                return Fault(f"the program ended in the test {name}")
            elif ending.status:
                return None
            else:
                return Fault(
                    f"{self._framework.title} did not report its tests: the program must have "
                    "some, and main() and any script around it must pass on their arguments"
                )
        self._skipped_sections.update(*(result.section for result in results))
        # Catch2's report takes what a test prints, and that is the example's output.
        with run.stdout_file.open("a", encoding="utf-8") as stdout:
            stdout.writelines(result.printed for result in results)
        return self._first_fault(results)

    def _first_fault(self, results: Sequence[Result]) -> Fault | None:
        by_name = defaultdict(list)
        for result in results:
            by_name[result.name].append(result)
            if result.state is State.FAILED:
                return self._fault(result)
        for instances in self._selection.shown:
            own = [result for case in instances for result in by_name[case.name]]
            for result in own:
                if not self._job.example.lines_to_run.isdisjoint(result.section):
                    return self._fault(result)
            # Some types, values or sections may skip: the shown lines ran with the others.
            if any(result.state is State.PASSED for result in own):
                continue
            if own:
                return self._fault(own[0])
            return Fault(
                f"the test {_quoted(instances[0].name)} is filtered out", instances[0].line
            )
        if not any(result.state is State.PASSED for result in results):
            return self._fault(results[0]) if results else Fault("ran no test")
        return None

    def _fault(self, result: Result) -> Fault:
        message = f"the test {_quoted(result.name)} {result.state}"
        if result.detail:
            message += f": {result.detail[:_LONGEST_DETAIL]}"
        path = self._job.example.path
        if result.line and Path(result.file).name == path.name:
            return Fault(message, result.line)
        if result.line:
            message += f" ({result.file}:{result.line})"
        lines = [case.line for case in self._own_cases if case.name == result.name]
        return Fault(message, lines[0] if lines else None)

    def _start(self, invocation: Invocation) -> _Start:
        command = invocation.command
        # A script that takes the program's path inside a word would not pass on any argument.
        if self._binary not in command:
            command = (self._binary, *self._job.expand(self._job.rule.args))
        after = command.index(self._binary) + 1
        env = dict(invocation.env) | dict(self._job.rule.env)
        parsed = self._framework.parse(command[after:], env)
        # The report says what was skipped and what passed, and says it for each test.
        bare = Invocation((*command[:after], *parsed.others), invocation.cwd, invocation.env)
        if invocation.fail_patterns:
            bare = replace(bare, name=invocation.name, fail_patterns=invocation.fail_patterns)
        return _Start(bare, parsed.others, parsed.filters, invocation)

    def _list(self, start: _Start, filters: Sequence[str]) -> list[Case]:
        return self._framework.listed(*self._listing(start, filters))

    def _listing(
        self, start: _Start, filters: Sequence[str]
    ) -> tuple[ElementTree.Element | None, str]:
        """Ask the program for its tests. Return its report, and what it printed."""
        job, report = self._job, self._job.scratch / "listing.xml"
        command = [self._binary, *start.arguments, *filters, *self._framework.listing(report)]
        # The lines that run while it lists do not count.
        env = dict(start.invocation.env) | {"GCOV_PREFIX": str(job.scratch / "listing")}
        run = job.run(command, start.invocation.cwd, env, job.rule.timeout)
        return _take(report), run.whole_stdout()

    def _narrowed(self, starts: Sequence[_Start]) -> list[Invocation]:
        shown = [case for instances in self._selection.shown for case in instances]
        wanted = [case for case in shown + self._selection.supporting if not case.is_disabled]
        groups: dict[Invocation, list[Case]] = defaultdict(list)
        timeouts: dict[Invocation, float] = defaultdict(float)
        refusals = {case: "is disabled" for case in shown if case.is_disabled}
        for start in starts:
            ask = functools.partial(self._list, start)
            names = self._framework.selected(start.filters, self._cases, ask)
            chosen = [case for case in wanted if case.name in names]
            if start.original.refusal:
                refusals |= dict.fromkeys(chosen, start.original.refusal)
            elif chosen:
                groups[start.invocation] += chosen
                timeouts[start.invocation] += start.original.timeout

        running = set[Case]().union(*groups.values())
        for instances in self._selection.shown:
            if running.isdisjoint(instances):
                why = refusals.get(instances[0], "is hidden or filtered out")
                raise self._job.failure(
                    f"the test {_quoted(instances[0].name)} {why}", instances[0].line
                )
        narrowed = []
        for invocation, cases in groups.items():
            command = (*invocation.command, *self._framework.selecting(cases, self._cases))
            narrowed.append(replace(invocation, command=command, timeout=timeouts[invocation]))
        return narrowed


def _quoted(name: str) -> str:
    return f'"{name}"' if " " in name else name


def _in_file(cases: Sequence[Case], path: Path) -> list[Case]:
    """A case's file is what __FILE__ was, which a flag may have shortened or mapped."""
    files = {case.file for case in cases if PurePosixPath(case.file).name == path.name}
    if not files:
        return []
    best = max(sorted(files), key=lambda file: _common_end(PurePosixPath(file).parts, path.parts))
    return [case for case in cases if case.file == best]


def _common_end(first: Sequence[str], second: Sequence[str]) -> int:
    count = 0
    while count < min(len(first), len(second)) and first[-1 - count] == second[-1 - count]:
        count += 1
    return count


def _take(report: Path) -> ElementTree.Element | None:
    """Read a report and remove it, so that no later run is judged by it."""
    try:
        return ElementTree.fromstring(report.read_text(encoding="utf-8", errors="replace"))
    except (OSError, ElementTree.ParseError):
        return None
    finally:
        report.unlink(missing_ok=True)
