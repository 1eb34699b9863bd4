"""Compile many blocks in one file, and give each the verdict that it would get alone.

Reading the headers is most of a compiler's work, so blocks with the same includes share a file.
A block passes only in a file with no error at all, since a compiler reports a faulty instantiation
once, and skips later checks after any error. Where nvcc has many blocks, those with different
includes share a file too, and ``lending`` sends away each one that gained by that.
"""

from __future__ import annotations

import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from doxproof.blocks import diagnostics, units
from doxproof.blocks.compilers import Compiler, Output
from doxproof.blocks.completion import Completed
from doxproof.blocks.diagnostics import Error
from doxproof.blocks.lending import Lending
from doxproof.blocks.preprocessed import Preprocessed
from doxproof.findings import UsageError

# With no more blocks than this, too little time is saved to be worth the check for lending.
_FEW = 12
_MOST = 500
_PLAIN_INCLUDE = re.compile(r'#\s*include\s*[<"]')
# Errors that no instantiation, here or in another block, can lead to.
_PLAIN_ERROR = re.compile(r'is undefined$|not declared|undeclared|^expected |^namespace "')
# Errors that a further header can lead to.
_CONFLICT = re.compile(r"ambiguous|more than one|already been|redefinition|conflict")


@dataclass(eq=False)
class Job:
    """One block's way to its verdict."""

    block: Completed
    compiler: Compiler
    # The verdict: the first error, if any, and the index of the line that led to it.
    error: Error | None = None
    line: int | None = None
    # The headers that it includes, at any depth.
    files: frozenset[str] = frozenset()
    # The headers that it has borrowed from. One of its own is here if it came out of order.
    lenders: set[str] = field(default_factory=set)
    # Is called after an error, and may return another way to read the block.
    reread: Callable[[Job], Job | None] = lambda _: None

    @property
    def directives(self) -> tuple[str, ...]:
        return tuple(piece.text.strip() for piece in self.block.prelude)


@dataclass(frozen=True)
class Batch:
    jobs: list[Job]
    # The directives at the top of the file. Its blocks may have fewer.
    directives: tuple[str, ...]
    # What an earlier batch has shown of these headers, and perhaps of more.
    headers: Preprocessed | None = None
    # Its one block is at file scope, in no namespace.
    is_alone: bool = False


def compile_all(jobs: Sequence[Job], workers: int, tick: Callable[[], None]) -> None:
    """Give every job its verdict."""
    with ThreadPoolExecutor(workers) as pool:
        running: set[Future[list[Batch]]] = set()
        waiting = _first_batches(jobs)
        try:
            while waiting or running:
                waiting.sort(key=lambda batch: -len(batch.jobs))
                running |= {pool.submit(_advance, batch) for batch in waiting}
                done, running = wait(running, timeout=5, return_when=FIRST_COMPLETED)
                waiting = [batch for future in done for batch in future.result()]
                tick()
        finally:
            pool.shutdown(cancel_futures=True)


def alone(job: Job) -> Batch:
    return Batch([job], job.directives, is_alone=True)


def _first_batches(jobs: Iterable[Job]) -> list[Batch]:
    batches, mixable, unmixed = [], defaultdict(list), []
    for job in jobs:
        language = job.compiler.language
        # C has no namespaces, and its headers are small.
        if job.block.needs_own_file or language == "c":
            batches.append(alone(job))
        elif language == "cuda" and all(map(_PLAIN_INCLUDE.match, job.directives)):
            mixable[job.compiler].append(job)
        else:
            unmixed.append(job)
    for group in mixable.values():
        if len(group) > _FEW:
            batches += _mixed(group)
        else:
            unmixed += group
    return batches + _unmixed(unmixed)


def _unmixed(jobs: Iterable[Job]) -> list[Batch]:
    groups = defaultdict(list)
    for job in jobs:
        groups[job.compiler, job.directives].append(job)
    return [batch for group in groups.values() for batch in _mixed(group)]


def _mixed(jobs: Sequence[Job], headers: Preprocessed | None = None) -> list[Batch]:
    # After unpaired brackets a parser may be lost for good, so those blocks come last.
    ordered = sorted(jobs, key=lambda job: not job.block.is_balanced)
    batches = []
    for start in range(0, len(ordered), _MOST):
        part = ordered[start : start + _MOST]
        directives = tuple(dict.fromkeys(each for job in part for each in job.directives))
        if len({job.directives for job in part}) == 1:
            directives = part[0].directives
        batches.append(Batch(part, directives, headers) if part[1:] else alone(part[0]))
    return batches


def _halves(jobs: Sequence[Job]) -> list[Batch]:
    ordered = sorted(jobs, key=lambda job: job.directives)
    return _mixed(ordered[: len(jobs) // 2]) + _mixed(ordered[len(jobs) // 2 :])


def _advance(batch: Batch) -> list[Batch]:
    """Compile a batch. A block's next reading joins what is left of it, where it can."""
    left = _compile(batch)
    others = [other for job in batch.jobs if job.error and (other := job.reread(job))]
    apart = []
    for other in others:
        if joined := next((each for each in left if _has_room_for(each, other)), None):
            joined.jobs.append(other)
        else:
            apart.append(other)
    return left + _first_batches(apart)


def _has_room_for(batch: Batch, job: Job) -> bool:
    if batch.is_alone or job.block.needs_own_file or job.compiler != batch.jobs[0].compiler:
        return False
    return any(job.directives == other.directives for other in batch.jobs)


def _compile(batch: Batch) -> list[Batch]:
    """Give the verdicts that one run of the compiler allows, and return what is left to do."""
    if batch.is_alone:
        _compile_alone(batch.jobs[0])
        return []
    compiler, headers = batch.jobs[0].compiler, batch.headers
    if not headers:
        prelude = units.prelude_text(batch.directives)
        output = compiler.preprocess(prelude)
        texts = [output.text]
        if not output.has_failed and any(job.directives != batch.directives for job in batch.jobs):
            # Who lends to whom is read from the pass for the host, or from that for the device.
            texts.append(compiler.preprocess(prelude, for_host=True).text)
        headers = Preprocessed(texts, compiler.folder)
        if output.has_failed:
            return _after_bad_headers(batch, _errors(output, compiler)[0], headers)
    return _Round(batch, headers).run()


def _compile_alone(job: Job) -> None:
    compiler = job.compiler
    if not job.files:
        output = compiler.preprocess(units.prelude_text(job.block.directives))
        headers = Preprocessed([output.text], compiler.folder)
        job.files = headers.paths(headers.files())
    output = compiler.check(units.alone(job.block))
    if output.has_failed:
        job.error = _errors(output, compiler)[0]
        job.line = job.error.block[1] if job.error.block else None


def _errors(output: Output, compiler: Compiler) -> list[Error]:
    errors = diagnostics.errors(output.messages)
    if not errors:
        # No line is to blame, so the compiler or its flags are.
        said = "\n".join(output.messages.strip().splitlines()[-10:])
        raise UsageError(f"{compiler.name} cannot check the code blocks:\n{said}")
    return errors


def _after_bad_headers(batch: Batch, error: Error, headers: Preprocessed) -> list[Batch]:
    """The includes fail with no block below them."""
    places = [place for place in error.places if place.file == units.PRELUDE]
    if all(job.directives == batch.directives for job in batch.jobs):
        for job in batch.jobs:
            job.error, job.files = error, headers.paths(headers.files())
            job.line = job.block.prelude[places[0].line - 1].line if places else None
        return []
    faulty = {batch.directives[place.line - 1] for place in places[:1]}
    if error.missing:
        faulty |= _all_missing(batch)
    blamed = []
    for job in batch.jobs:
        if faulty.intersection(job.directives) or error.at.file in headers.files(job.directives):
            blamed.append(job)
    if not blamed or len(blamed) == len(batch.jobs):
        return _unmixed(batch.jobs)
    return _unmixed(blamed) + _mixed([job for job in batch.jobs if job not in blamed])


def _all_missing(batch: Batch) -> set[str]:
    """A preprocessor stops at the first header that it misses, so ask it about all at once."""
    probes = []
    for number, directive in enumerate(batch.directives, 1):
        header = directive.partition("include")[2]
        probes.append(f'#if !__has_include({header})\n#line {number} "{units.PRELUDE}"\n#error no')
    output = batch.jobs[0].compiler.preprocess("".join(f"{probe}\n#endif\n" for probe in probes))
    missing = set()
    for error in diagnostics.errors(output.messages):
        if error.at.file == units.PRELUDE and error.text.endswith("no"):
            missing.add(batch.directives[error.at.line - 1])
    return missing


class _Round:
    """One run of the compiler over a batch."""

    def __init__(self, batch: Batch, headers: Preprocessed) -> None:
        self._batch, self._jobs, self._headers = batch, batch.jobs, headers
        self._compiler = batch.jobs[0].compiler
        self._names = sorted({name for job in batch.jobs for name in job.block.declares})
        is_plain = all(map(_PLAIN_INCLUDE.match, batch.directives))
        for job in batch.jobs:
            job.files = headers.paths(headers.files(job.directives if is_plain else None))
        own = [headers.order(job.directives) for job in batch.jobs]
        shared = headers.order(batch.directives)
        self._has_own_headers = [order == shared for order in own]
        self._lending = None
        if not all(self._has_own_headers):
            self._lending = Lending(own, shared, headers, self._compiler.include_dirs)

    def run(self) -> list[Batch]:
        """Compile the batch, unless its headers already show that some blocks must leave."""
        hooks = {name for job in self._jobs for name in job.block.hooks}
        called = set(filter(self._headers.may_call, hooks))
        apart, rest, loans = [], [], {}
        lenders = self._lending.before_compiling() if self._lending else None
        for number, job in enumerate(self._jobs):
            if job.block.hooks & called:
                apart.append(alone(job))
            elif lenders and lenders[number]:
                loans[job] = lenders[number]
            else:
                rest.append(job)
        if len(rest) == len(self._jobs):
            return self._compile()
        # Without a loan, a header may include other files. So those are preprocessed anew.
        return apart + _mixed(rest, self._headers) + self._regrouped(loans, None)

    def _compile(self) -> list[Batch]:
        errors, lenders = self._check()
        if errors and not self._is_traced(errors[0]):
            return self._after_untraced(errors[0])
        first_errors, clashing = self._first_errors(errors), self._clashing(errors)
        apart, conflicting, again = [], [], []
        loans = {}
        for number, job in enumerate(self._jobs):
            error = first_errors.get(number)
            if job.block.declares & clashing:
                apart.append(job)
            elif lenders[number]:
                loans[job] = lenders[number]
            elif error and not self._has_own_headers[number] and _CONFLICT.search(error.text):
                conflicting.append(job)
            elif error and error.block:
                job.error, job.line = error, error.block[1]
            elif errors:
                again.append(job)
        if len(again) == len(self._jobs):
            return _halves(again)
        left = _mixed(again, self._headers) + self._regrouped(loans, self._headers)
        return [*left, *map(alone, apart), *_unmixed(conflicting)]

    def _regrouped(self, loans: dict[Job, set[str]], headers: Preprocessed | None) -> list[Batch]:
        """Part the blocks from their lenders. One that borrows the same twice mixes no more."""
        borrowers, repeaters = [], []
        for job, lenders in loans.items():
            new = self._headers.paths(lenders) - job.lenders
            job.lenders |= new
            if new:
                borrowers.append(job)
            else:
                repeaters.append(job)
        groups = _away_from_lenders(borrowers)
        return [batch for group in groups for batch in _mixed(group, headers)] + _unmixed(repeaters)

    def _check(self) -> tuple[list[Error], list[set[str]]]:
        blocks = [job.block for job in self._jobs]
        text = units.together(self._batch.directives, blocks, self._names)
        lenders: list[set[str]] = [set() for _ in blocks]
        with tempfile.TemporaryDirectory(prefix="doxproof-") as scratch:
            listing = Path(scratch, "references")
            output = self._compiler.check(text, listing if self._lending else None)
            errors = _errors(output, self._compiler) if output.has_failed else []
            if self._lending and (listing.exists() or not errors):
                lenders = self._lending.after_compiling(blocks, listing)
        return errors, lenders

    def _is_traced(self, error: Error) -> bool:
        return bool(error.block) or error.at.number_after(units.NAME) is not None

    def _after_untraced(self, error: Error) -> list[Batch]:
        output = self._compiler.check(units.prelude_text(self._batch.directives))
        if not output.has_failed:
            return _halves(self._jobs)
        return _after_bad_headers(self._batch, _errors(output, self._compiler)[0], self._headers)

    def _first_errors(self, errors: Sequence[Error]) -> dict[int, Error | None]:
        """Return each block's first error, or None if that may follow from another block's."""
        guards = (error.at.number_after(units.GUARD) for error in errors)
        lost_at = min((number for number in guards if number is not None), default=len(self._jobs))
        first: dict[int, Error | None] = {}
        has_broken_template = False
        for error in errors:
            if not error.block or error.block[0] >= lost_at:
                continue
            is_in_header = error.at.number_after(units.BLOCK) is None
            is_sure = is_in_header or not has_broken_template or _PLAIN_ERROR.search(error.text)
            first.setdefault(error.block[0], error if is_sure else None)
            has_broken_template = has_broken_template or is_in_header
        return first

    def _clashing(self, errors: Iterable[Error]) -> set[str]:
        numbers = (error.at.number_after(units.NAME) for error in errors)
        return {self._names[number] for number in numbers if number is not None}


def _away_from_lenders(jobs: Sequence[Job]) -> list[list[Job]]:
    """Put the blocks into few groups, of which none has a header that one of them borrowed."""
    groups: list[list[Job]] = []
    for job in jobs:
        for group in groups:
            if not any(_lends(other, job) or _lends(job, other) for other in group):
                group.append(job)
                break
        else:
            groups.append([job])
    return groups


def _lends(job: Job, borrower: Job) -> bool:
    return not job.files.isdisjoint(borrower.lenders - borrower.files)
