"""Share documents out over the cores: one process a core, each taking the next when it is free."""

from __future__ import annotations

import multiprocessing
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from sphinx.util.parallel import ParallelTasks

Result = TypeVar("Result")
# Below this, forking and merging cost more than they save.
_FEWEST_A_WORKER = 4


def share(
    label: str,
    docnames: Sequence[str],
    cores: int,
    here: Callable[[Iterable[str]], object],
    there: Callable[[Iterable[str]], Result],
) -> list[Result]:
    """Call ``here`` in this process and ``there`` in each worker, whose results are returned."""
    workers = min(cores, len(docnames) // _FEWEST_A_WORKER) - 1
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

    results: list[Result] = []
    tasks = ParallelTasks(max(workers, 1))
    for _ in range(workers):
        tasks.add_task(lambda: there(next_ones(False)), None, lambda _, r: results.append(r))
    try:
        here(next_ones(sys.stderr.isatty()))
        tasks.join()
    finally:
        tasks.terminate()
        print("\r\x1b[K" if sys.stderr.isatty() else "", end="", file=sys.stderr)
    return results
