"""Solving many tasks on every core."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from heapbase.engine.sharing import SharedJobs
from heapbase.engine.solving.solver import solve_source
from heapbase.results import Solution
from heapbase.tasks.sources import Entry
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

# A worker takes as long to start as a dozen tasks take to solve.
_TASKS_A_WORKER = 24


def solve_entry(entry: Entry, store: Store, progress: Progress = silent, name: str | None = None) -> Solution:
    """One task, stored as `name` or else under a name like its own."""
    return solve_source(entry.source, store, progress, label=entry.label, name=name, suggested_name=entry.name)


def _job(entry: Entry, store: Store) -> Callable[[], Solution] | None:
    return None if isinstance(entry.content, HeapbaseError) else partial(solve_entry, entry, store)


class TaskBatch(SharedJobs[Solution]):
    """Solves a list of tasks, on every core if it is long.

    Within `with`, ask for the `solution` of each task in order.
    """

    def __init__(self, entries: Sequence[Entry], store: Store, name: str | None = None) -> None:
        self._entries, self._store, self._name = entries, store, name
        super().__init__(len(entries), module=__name__, jobs_a_worker=_TASKS_A_WORKER)

    def __enter__(self) -> Self:
        super().__enter__()
        self.share([_job(entry, self._store) for entry in self._entries])
        return self

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        if self.has_workers:
            self._store.tidy()

    def solution(self, place: int, progress: Progress) -> Solution:
        return self.claim(place) or solve_entry(self._entries[place], self._store, progress, self._name)
