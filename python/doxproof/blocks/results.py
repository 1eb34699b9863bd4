"""Bring the result of every C, C++ and CUDA block up to date: use its record, or compile it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from doxproof.blocks.dependencies import Dependencies
from doxproof.blocks.languages import finds
from doxproof.blocks.model import Result, Task
from doxproof.blocks.store import Record, Store
from doxproof.digests import digest
from doxproof.examples.settings import Settings

if TYPE_CHECKING:
    from doxproof.blocks.compilers import Compilers

# Raise this whenever a block could now get another result: every record then goes stale.
BLOCK_RULES = 2


class Results:
    """The results that hold for the tasks as they stand."""

    def __init__(
        self, tasks: Sequence[Task], settings: Settings, dependencies: Dependencies
    ) -> None:
        self._tasks, self._settings, self._dependencies = tasks, settings, dependencies
        self._store = Store(settings.receipts)
        self._stored: dict[str, dict[str, Record]] = {}
        self._current: dict[Task, Record] = {}
        self._recipe = self._shared_recipe() if tasks else ""
        for task in tasks:
            source = self._source_of(task)
            if source not in self._stored:
                self._stored[source] = self._store.read(source)
            record = self._stored[source].get(self._key(task))
            if record and record.headers == self._dependencies.hash(task.text, record.extra):
                self._current[task] = record
        self.reused = set(self._current)
        self._dependencies.save()

    def of(self, task: Task) -> Result | None:
        record = self._current.get(task)
        return record.result if record else None

    def _source_of(self, task: Task) -> str:
        """Return the name of the task's file, as every checkout has it."""
        return self._dependencies.name(str(task.block.at.path))

    def compilers(self) -> Compilers:
        # Imported late: with current records, nothing of the runner is needed.
        from doxproof.blocks.compilers import Compilers

        return Compilers(self._settings, self._dependencies.include_dirs)

    def update(self, workers: int, rerun: bool = False) -> None:
        """Compile the tasks that have no current result, and store what comes of them."""
        due = [task for task in self._tasks if rerun or task not in self._current]
        due += self._with_new_dependency(due)
        if due:
            self._compile(due, workers)
        by_source: dict[str, dict[str, Record]] = defaultdict(dict)
        for task, record in self._current.items():
            by_source[self._source_of(task)][self._key(task)] = record
        for source, records in by_source.items():
            if records != self._stored[source]:
                self._store.write(source, records)

    def prune(self) -> None:
        self._store.prune(self._stored)

    def _compile(self, due: Sequence[Task], workers: int) -> None:
        from doxproof.blocks.compiling import compile_tasks

        dependencies = self._dependencies
        # Overloads often repeat a block word for word.
        distinct = {self._key(task): task for task in due}
        outcomes = compile_tasks(list(distinct.values()), self.compilers(), workers)
        records = {}
        for (key, task), compiled in zip(distinct.items(), outcomes, strict=True):
            result = compiled.result
            if dependencies.has_folder_of(result.missing):
                result = replace(result, missing="")
            extra = tuple(dependencies.unforeseen(task.text, compiled.files))
            records[key] = Record(result, dependencies.hash(task.text, extra), extra)
        for task in due:
            self._current[task] = records[self._key(task)]
            self.reused.discard(task)
        dependencies.save()

    def _with_new_dependency(self, due: Sequence[Task]) -> list[Task]:
        """Return the tasks that lacked a header which this machine has."""
        waiting = defaultdict(list)
        for task, record in self._current.items():
            if record.result.missing and task not in due:
                waiting[record.result.language, task.flags, record.result.missing].append(task)
        if not waiting:
            return []
        compilers, found = self.compilers(), []
        for (language, flags, header), tasks in waiting.items():
            if compilers.has(language) and finds(compilers, language, flags, header):
                found += tasks
        return found

    def _key(self, task: Task) -> str:
        flags = list(map(self._settings.project.masked, task.flags))
        return digest(self._recipe, task.block.language, task.text, task.block.error, flags)

    def _shared_recipe(self) -> str:
        """Hash all else that bears on a result. Nothing of this machine enters."""
        settings, project = self._settings, self._settings.project
        flags = {name: list(map(project.masked, words)) for name, words in settings.flags.items()}
        folders = [project.masked(f"-I{folder}") for folder in self._dependencies.folders]
        return digest(
            BLOCK_RULES,
            settings.architecture,
            sorted(flags.items()),
            [folder for folder in folders if "{project}" in folder],
            sorted(settings.libraries.items()),
            self._dependencies.of_build_system,
        )
