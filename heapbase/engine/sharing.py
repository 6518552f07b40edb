"""A list of jobs, shared among the cores. The caller goes through them from the first, and workers from the last.

A worker is a plain child process that runs this module: multiprocessing would run the user's own script again in it.
Whatever a worker fails at is left to the caller, so errors are raised, and progress is shown, in one process only.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from importlib import import_module
from typing import Generic, Self, TypeVar

from heapbase_builder.errors import HeapbaseError

Result = TypeVar("Result")
_MOST_WORKERS = 7
_POLL_SECONDS = 0.1


class SharedJobs(Generic[Result]):
    """Within `with`, `share` about `count` jobs, and then `claim` each in order.

    A worker is started at once for every `jobs_a_worker` jobs, and takes none until it has imported the `module`.
    """

    def __init__(self, count: int, *, module: str, jobs_a_worker: int) -> None:
        self._jobs: Sequence[Callable[[], Result] | None] = ()
        self._module = module
        self._wanted_workers = min((os.cpu_count() or 1) - 1, count // jobs_a_worker, _MOST_WORKERS)
        self._lock = threading.Lock()
        # The caller has begun the jobs before `_first_free`, and the workers those in `_given`.
        self._first_free = 0
        self._given: dict[int, Future[Result | None]] = {}
        self._workers: list[subprocess.Popen[bytes]] = []
        self._feeders: list[threading.Thread] = []

    @property
    def has_workers(self) -> bool:
        return bool(self._workers)

    def __enter__(self) -> Self:
        with suppress(OSError):
            for _ in range(self._wanted_workers):
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, self._module],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                )
                self._workers.append(process)
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._workers:
            with suppress(OSError):
                process.kill()
        for feeder in self._feeders:
            feeder.join()
        for process in self._workers:
            with suppress(OSError), process:
                pass  # leaving it closes its pipes

    def share(self, jobs: Sequence[Callable[[], Result] | None]) -> None:
        """A job must pickle; one that is None is the caller's in any case."""
        self._jobs = jobs
        for process in self._workers:
            feeder = threading.Thread(target=self._feed, args=(process,), daemon=True)
            feeder.start()
            self._feeders.append(feeder)

    def claim(self, place: int) -> Result | None:
        """The job's result if a worker has it. With None, the job is now the caller's to do."""
        with self._lock:
            self._first_free, given = place + 1, self._given.get(place)
        while given and wait([given], _POLL_SECONDS).not_done:
            pass  # Windows delivers Ctrl-C only between waits
        return given.result() if given else None

    def _feed(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        assert process.stdout
        with suppress(OSError, EOFError, pickle.PickleError):
            pickle.load(process.stdout)  # it is ready
            while (place := self._take_last()) is not None:
                result = None
                try:
                    if job := self._jobs[place]:
                        pickle.dump(job, process.stdin)
                        process.stdin.flush()
                        result = pickle.load(process.stdout)
                finally:
                    self._given[place].set_result(result)

    def _take_last(self) -> int | None:
        with self._lock:
            place = len(self._jobs) - len(self._given) - 1
            if place < self._first_free:
                return None
            self._given[place] = Future()
            return place


def _work() -> None:
    """Answer each job on stdin with its result, or with None. The first None says that the worker is ready."""
    result = None
    while True:
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        result, job = None, pickle.load(sys.stdin.buffer)
        with suppress(HeapbaseError):
            result = job()


if __name__ == "__main__":
    gc.set_threshold(100_000)  # as on the command line
    import_module(sys.argv[1])
    _work()
