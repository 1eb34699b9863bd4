"""Compare the verdicts on a site's code blocks, and their time, with compiling each block alone.

    python benchmarks/blocks.py [DOCS] [--alone FILE] [--seconds S] [--seed N]

All blocks are compiled as a build compiles them, with no stored result. Then they are compiled one
to a file, at file scope, by the same command, until S seconds of CPU time are spent. The order is
random, and leans to the blocks that sharing a file could harm most.

FILE keeps what the compiler said of each block alone, and how long it took, so that a later run
goes on where this one ended. Delete it when a header or the compiler's options change.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from doxproof.blocks import batches, diagnostics, units
from doxproof.blocks.batches import Job
from doxproof.blocks.compilers import Compiler, Compilers, Output
from doxproof.blocks.compiling import compile_tasks
from doxproof.blocks.model import Result, Task
from doxproof.cores import cores
from doxproof.digests import digest
from doxproof.sphinxext.documentation import read_documentation


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", nargs="?", type=Path, default=Path("docs"))
    parser.add_argument("--alone", type=Path, metavar="FILE")
    parser.add_argument("--seconds", type=float, default=math.inf)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    docs = options.docs.resolve()
    with read_documentation(docs, docs) as documentation:
        blocks = documentation.blocks
        documentation.finish_without_pages()
    # A block that is repeated word for word is compiled once on both sides.
    tasks = list({task.text: task for task in blocks.for_compiler}.values())
    compilers = blocks.results.compilers()

    jobs: list[Job] = []

    def compile_and_keep(given: Sequence[Job], workers: int, tick: Callable[[], None]) -> None:
        jobs.extend(given)
        batches.compile_all(given, workers, tick)

    wall, cpu = time.monotonic(), _cpu_seconds()
    results = [each.result for each in compile_tasks(tasks, compilers, cores(), compile_and_keep)]
    wall, together = time.monotonic() - wall, _cpu_seconds() - cpu
    failed = sum(bool(result.error) for result in results)
    print(f"{len(blocks.for_compiler)} blocks, {len(tasks)} distinct, of which {failed} fail")
    print(f"together: {together:.0f} CPU s, {wall:.0f} s on {cores()} cores", flush=True)

    order = _by_risk(jobs, results, random.Random(options.seed))
    alone = _Alone(compilers, options.alone, options.seconds)
    seconds, differences = _compare(order, tasks, results, alone)
    passing, failing = seconds[False], seconds[True]
    print(f"alone: {len(passing)} that compile and {len(failing)} that fail, {differences} differ")
    total = sum(passing) + sum(failing)
    if len(passing) + len(failing) < len(tasks):
        print("the time of the others is estimated from each kind's mean")
        total = statistics.mean(passing or [0]) * (len(tasks) - failed)
        total += statistics.mean(failing or [0]) * failed
    print(f"all alone: {total:.0f} CPU s, {total / together:.1f} times as long")
    return 1 if differences else 0


def _by_risk(jobs: Sequence[Job], results: Sequence[Result], chance: random.Random) -> list[int]:
    most_files = max(len(job.files) for job in jobs)
    keys = {}
    for number, (job, result) in enumerate(zip(jobs, results, strict=True)):
        risks = [
            # It may have failed through a neighbour, or borrowed from one.
            bool(result.error),
            bool(job.lenders),
            len(job.files) < 0.8 * most_files,
            # A namespace may have changed what it means.
            bool(job.block.declares),
            not job.block.is_balanced,
        ]
        keys[number] = chance.expovariate(1 + 2 * sum(risks))
    return sorted(keys, key=keys.__getitem__)


class _OutOfTime(Exception):
    pass


class _Alone:
    """Runs the compiler once for each reading of a block, and does nothing else."""

    def __init__(self, compilers: Compilers, file: Path | None, budget: float) -> None:
        self._compilers, self._file, self._end = compilers, file, _cpu_seconds() + budget
        self._runs: dict[str, tuple[Output, float]] = {}
        self._seconds = 0.0
        for line in file.read_text().splitlines() if file and file.exists() else []:
            key, has_failed, messages, seconds = json.loads(line)
            self._runs[key] = Output(has_failed, messages), seconds

    def compile(self, task: Task) -> tuple[Result, float]:
        """Return a block's result, and the CPU seconds of the compiler."""
        self._seconds = 0.0
        (compiled,) = compile_tasks([task], self._compilers, 1, self._compile_each)
        return compiled.result, self._seconds

    def _compile_each(self, jobs: Sequence[Job], _workers: int, _tick: Callable[[], None]) -> None:
        pending = list(jobs)
        for job in pending:
            output, seconds = self._run(job.compiler, units.alone(job.block))
            self._seconds += seconds
            if output.has_failed:
                job.error = diagnostics.errors(output.messages)[0]
                job.line = job.error.block[1] if job.error.block else None
                if other := job.reread(job):
                    pending.append(other)

    def _run(self, compiler: Compiler, text: str) -> tuple[Output, float]:
        key = digest(compiler.name, compiler.words, compiler.architecture, text)
        if key in self._runs:
            return self._runs[key]
        start = _cpu_seconds()
        if start >= self._end:
            raise _OutOfTime
        output = compiler.check(text)
        seconds = _cpu_seconds() - start
        if self._file:
            with self._file.open("a") as file:
                print(json.dumps([key, output.has_failed, output.messages, seconds]), file=file)
        return output, seconds


def _compare(
    order: Sequence[int], tasks: Sequence[Task], results: Sequence[Result], alone: _Alone
) -> tuple[dict[bool, list[float]], int]:
    """Return the times of those that fail and of those that do not, and how many differ."""
    seconds: dict[bool, list[float]] = {False: [], True: []}
    differences = 0
    for number in order:
        try:
            result, spent = alone.compile(tasks[number])
        except _OutOfTime:
            continue
        seconds[bool(result.error)].append(spent)
        is_same = result == results[number]
        differences += not is_same
        verdict = "same" if is_same else f"DIFFERS from {results[number]}"
        said = result.error or "compiles"
        print(f"{tasks[number].block.at}: {spent:.1f} s: {verdict}: {said}", flush=True)
    return seconds, differences


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


if __name__ == "__main__":
    sys.exit(main())
