"""Share documents out over the cores: one process a core, each taking the next when it is free."""

from __future__ import annotations

import gc
import multiprocessing
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from sphinx.util.parallel import ParallelTasks

from doxproof import memory
from doxproof.findings import StopBuild, UsageError
from doxproof.sphinxext.stops import Stopped

Result = TypeVar("Result")
# Below this, forking and merging cost more than they save.
_FEWEST_A_WORKER = 4
_OBJECTS_A_ROUND = 200_000


def share(
    label: str,
    docnames: Sequence[str],
    cores: int,
    here: Callable[[Iterable[str]], object],
    there: Callable[[Iterable[str]], Result],
) -> list[Result]:
    """Call ``here`` in this process and ``there`` in each worker, whose results are returned."""
    workers = min(cores, len(docnames) // _FEWEST_A_WORKER) - 1
    if "fork" not in multiprocessing.get_all_start_methods():
        here(docnames)
        return []
    taken = multiprocessing.get_context("fork").Value("i", 0)

    def next_ones(shows_progress: bool) -> Iterator[str]:
        while True:
            with taken.get_lock():
                index, taken.value = taken.value, taken.value + 1
            if index >= len(docnames):
                return
            if shows_progress:
                print(f"\r\x1b[K{label} {index + 1} of {len(docnames)}", end="", file=sys.stderr)
            yield docnames[index]

    def work() -> Result | StopBuild | UsageError:
        # Sphinx would make a traceback of these.
        try:
            return there(next_ones(False))
        except StopBuild as stop:
            return stop
        except Stopped as stop:
            return stop.cause

    results: list[Result] = []

    def collect(_: None, result: Result | StopBuild | UsageError) -> None:
        if isinstance(result, StopBuild | UsageError):
            raise Stopped(result)
        results.append(result)

    memory.return_freed()
    tasks = ParallelTasks(max(workers, 1))
    for _ in range(workers):
        tasks.add_task(work, None, collect)
    try:
        here(next_ones(sys.stderr.isatty()))
        tasks.join()
    finally:
        tasks.terminate()
        print("\r\x1b[K" if sys.stderr.isatty() else "", end="", file=sys.stderr)
    return results


def collected(docnames: Iterable[str]) -> Iterator[str]:
    """Run the cyclic collector between documents only, when the last one's tree is garbage.

    Left to itself it scans each tree many times while it is built, which is half of Sphinx's time.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    # What exists by now lasts, and a worker that scanned it would have to copy its memory.
    gc.freeze()
    made = 0
    try:
        for docname in docnames:
            made += gc.get_count()[0]
            # At once, while the tree is in the processor's cache.
            gc.collect(0)
            if made > _OBJECTS_A_ROUND:
                # Caches held on to a tree or two, which must be looked at again.
                gc.collect(1)
                made = 0
            yield docname
    finally:
        gc.unfreeze()
        if was_enabled:
            gc.enable()
