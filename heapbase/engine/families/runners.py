"""Running shards: on this machine's threads, or on a Dask cluster. Only a few are in hand at any time."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from heapbase.engine.families.output import ShardFile
from heapbase.engine.families.plan import Plan, Shard
from heapbase.engine.families.shard import solve_shard
from heapbase_builder.errors import HeapbaseError, InputError
from heapbase_builder.families.formulas import Members
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress

_POLL_SECONDS = 0.1
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Runner:
    """Somewhere to run shards. `width` says how many shards keep it busy; it is 0 while there is nobody to run them."""

    submit: Callable[[Plan, Members], Future[list[ShardFile]]]
    width: Callable[[], int]

    def run(
        self, shards: Iterator[Shard], progress: Progress, *, total: int, done: int = 0
    ) -> Iterator[tuple[int, list[ShardFile]]]:
        """The number and the files of each shard, as they come. Of the `total` members, `done` need no work."""
        running: dict[Future[list[ShardFile]], tuple[int, int]] = {}
        while True:
            width = self.width()
            progress(Message("families.sweeping") if width else Message("families.waiting"), done, total)
            for shard in islice(shards, max(0, 2 * max(1, width) - len(running))):
                running[self.submit(shard.plan, shard.members)] = shard.number, len(shard.members)
            if not running:
                return
            for future in sorted(wait(running, _POLL_SECONDS, FIRST_COMPLETED).done, key=running.__getitem__):
                number, count = running.pop(future)
                yield number, future.result()
                done += count


@contextmanager
def threads() -> Iterator[Runner]:
    """A thread for each core: kernels, DuckDB and the Parquet writer all release the GIL."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    pool, abandoned = ThreadPoolExecutor(cores), threading.Event()

    def check(*_: object) -> None:
        if abandoned.is_set():
            raise CancelledError

    try:
        yield Runner(lambda plan, members: pool.submit(solve_shard, plan, members, check), lambda: cores)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[Runner]:
    """The Dask cluster at an address. A shard whose worker dies is run again by the scheduler."""
    try:
        import distributed
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise InputError(Message("families.needs_dask")) from None
    try:
        # Given no address, a client would start a cluster of its own.
        get_address_host_port(address)
    except ValueError:
        raise InputError(Message("families.bad_address", address=address)) from None
    with _quiet("distributed.client"):
        try:
            client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(Message("families.no_scheduler", address=address, cause=str(error))) from None
        executor = client.get_executor(pure=False)
        try:
            yield Runner(partial(executor.submit, solve_shard), lambda: sum(client.nthreads().values()))
        except _cluster_failures() as error:
            cause = str(error) or Message("families.connection_lost")
            raise HeapbaseError(Message("families.cluster_failed", address=address, cause=cause)) from None
        finally:
            executor.shutdown(wait=False)
            client.close()


def _cluster_failures() -> tuple[type[BaseException], ...]:
    """The errors that mean that the cluster failed. A worker that lacks heapbase gives one of the last two."""
    import asyncio

    from distributed import KilledWorker
    from distributed.comm.core import CommClosedError

    return KilledWorker, CommClosedError, CancelledError, asyncio.CancelledError, ImportError, RuntimeError


@contextmanager
def _quiet(name: str) -> Iterator[None]:
    """Silence a logger: Dask logs a traceback for each error that it also raises."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
