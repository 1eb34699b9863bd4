"""Bring every example up to date: use its receipt, or run it."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from doxproof import progress
from doxproof.cores import cores
from doxproof.examples.model import Example, Status
from doxproof.examples.settings import Settings
from doxproof.gate import verdicts
from doxproof.gate.verdicts import Verdict
from doxproof.receipts.store import Store

if TYPE_CHECKING:
    from doxproof.runner.runner import Outcome, Runner


def verify(
    examples: Sequence[Example], settings: Settings, jobs: int | None = None, rerun: bool = False
) -> list[Verdict]:
    known = {
        verdict.example.name: verdict for verdict in verdicts.from_receipts(examples, settings)
    }
    due = [v for v in known.values() if v.status is Status.UNVERIFIED or (rerun and v.receipt)]
    if not due:
        return list(known.values())
    # Imported late: with current receipts, nothing of the runner is needed.
    from doxproof.runner.runner import Runner

    runner = Runner(settings, rerun=rerun)
    runner.builds.expect(examples, [verdict.example for verdict in due], jobs)
    # The slowest go first, so that none is left to run alone at the end.
    store = Store(settings.receipts)
    due.sort(key=lambda verdict: _effort(verdict.example, store), reverse=True)
    with closing(_outcomes(due, runner, jobs or cores())) as outcomes:
        for done, (before, outcome) in enumerate(outcomes, 1):
            verdict = known[before.example.name] = _record(before, outcome, settings)
            progress.say(f"[{done}/{len(due)}] {verdict.status}: {verdict.example.name}")
    return list(known.values())


def _effort(example: Example, store: Store) -> tuple[bool, bool, int]:
    """Guess from its last receipt, current or not. A benchmark is slowest, and then nvcc."""
    last = store.read(example.name)
    is_timed = bool(last and any(figure.timed for figure in last.figures))
    return is_timed, example.language == "cuda", sum(last.kernels.values()) if last else 0


def _outcomes(
    due: Sequence[Verdict], runner: Runner, jobs: int
) -> Generator[tuple[Verdict, Outcome]]:
    """Run side by side, and time last: each timed run would wait for all the cores to drain."""
    from concurrent.futures import ThreadPoolExecutor, as_completed

    timed = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures = {pool.submit(runner.run, verdict.example): verdict for verdict in due}
            for future in as_completed(futures):
                if rest := future.result().rest:
                    timed.append((futures[future], rest))
                else:
                    yield futures[future], future.result()
            yield from ((verdict, rest()) for verdict, rest in timed)
        finally:
            runner.interrupt.set()
            pool.shutdown(cancel_futures=True)


def run_one(before: Verdict, runner: Runner, settings: Settings) -> Verdict:
    """Run an example, and store its receipt."""
    outcome = runner.run(before.example)
    return _record(before, outcome.rest() if outcome.rest else outcome, settings)


def _record(before: Verdict, outcome: Outcome, settings: Settings) -> Verdict:
    example, store = before.example, Store(settings.receipts)
    if outcome.receipt:
        store.write(outcome.receipt)
        verdict = verdicts.judge(example, outcome.receipt, reused=False)
    elif outcome.problem:
        # A receipt must not vouch for content that has since been seen to fail.
        if before.receipt:
            store.remove(example.name)
        verdict = Verdict(example, Status.FAILED, problems=(outcome.problem,))
    else:
        verdict = (
            before if before.receipt else replace(before, note=outcome.note, files=outcome.files)
        )
    return replace(verdict, seconds=outcome.seconds)
