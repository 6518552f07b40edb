"""Solving many tasks on every core. The caller goes through them from the first, and worker processes from the last.

A worker is a plain child process that runs this module: multiprocessing would run the user's own script again in it.
Whatever a worker fails at is left to the caller, so errors are raised, and progress is shown, in one process only.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Self

from heapbase.engine.solving.solver import solve_source
from heapbase.results import Solution
from heapbase.tasks.sources import Entry
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

# A worker takes as long to start as a dozen tasks take to solve.
_TASKS_A_WORKER, _MOST_WORKERS = 24, 7
_POLL_SECONDS = 0.1


def solve_entry(entry: Entry, store: Store, progress: Progress = silent, name: str | None = None) -> Solution:
    """One task, stored as `name` or else under a name like its own."""
    return solve_source(entry.source, store, progress, label=entry.label, name=name, suggested_name=entry.name)


class TaskBatch:
    """Solves a list of tasks, on every core if it is long.

    Within `with`, ask for the `solution` of each task in order.
    """

    def __init__(self, entries: Sequence[Entry], store: Store, name: str | None = None) -> None:
        self._entries, self._store, self._name = entries, store, name
        self._lock = threading.Lock()
        # The caller has begun the tasks before `_first_free`, and the workers those in `_given`.
        self._first_free = 0
        self._given: dict[int, Future[Solution | None]] = {}
        self._workers: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []

    def __enter__(self) -> Self:
        count = min((os.cpu_count() or 1) - 1, len(self._entries) // _TASKS_A_WORKER, _MOST_WORKERS)
        with suppress(OSError):
            for _ in range(count):
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, self._store.root],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                )
                self._workers.append((process, threading.Thread(target=self._feed, args=(process,), daemon=True)))
                self._workers[-1][1].start()
        return self

    def __exit__(self, *_: object) -> None:
        for process, feeder in self._workers:
            with suppress(OSError), process:
                process.kill()
                feeder.join()
        if self._workers:
            self._store.tidy()

    def solution(self, place: int, progress: Progress) -> Solution:
        with self._lock:
            self._first_free, given = place + 1, self._given.get(place)
        while given and wait([given], _POLL_SECONDS).not_done:
            pass  # Windows delivers Ctrl-C only between waits
        return (given and given.result()) or solve_entry(self._entries[place], self._store, progress, self._name)

    def _feed(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        assert process.stdout
        with suppress(OSError, EOFError, pickle.PickleError):
            pickle.load(process.stdout)  # it is ready
            while (place := self._take_last()) is not None:
                solution = None
                try:
                    if not isinstance(self._entries[place].content, HeapbaseError):
                        pickle.dump(self._entries[place], process.stdin)
                        process.stdin.flush()
                        solution = pickle.load(process.stdout)
                finally:
                    self._given[place].set_result(solution)

    def _take_last(self) -> int | None:
        with self._lock:
            place = len(self._entries) - len(self._given) - 1
            if place < self._first_free:
                return None
            self._given[place] = Future()
            return place


def _work(store: Store) -> None:
    """Answer each task on stdin with its solution, or with None. The first None says that the worker is ready."""
    solution = None
    while True:
        pickle.dump(solution, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        solution, entry = None, pickle.load(sys.stdin.buffer)
        with suppress(HeapbaseError):
            solution = solve_entry(entry, store)


if __name__ == "__main__":
    _work(Store(sys.argv[1]))
