"""Work that runs on a thread of its own, reports its progress, and can be cancelled."""

import asyncio
import logging
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from heapbase.language.morphology import capital
from heapbase.web.rendering import error_html
from heapbase.web.wording import in_russian
from heapbase_builder.errors import HeapbaseError, InputError, LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress

Item = TypeVar("Item")
Reply = dict[str, Any]
Work = Callable[[Progress], Reply]
_MOST_RUNNING = 64
_MOST_KEPT = 200
_PATIENCE_SECONDS = 0.4


class Shelf(Generic[Item]):
    """The items last used, by tokens that cannot be guessed. `gone` is what the user is told of an older one."""

    def __init__(self, size: int, gone: Message) -> None:
        self._size, self._gone = size, gone
        self._items: OrderedDict[str, Item] = OrderedDict()
        self._lock = threading.Lock()

    def put(self, item: Item) -> str:
        token = secrets.token_hex(12)
        with self._lock:
            self._items[token] = item
            while len(self._items) > self._size:
                self._items.popitem(last=False)
        return token

    def get(self, token: str) -> Item:
        with self._lock:
            if token not in self._items:
                raise InputError(self._gone)
            self._items.move_to_end(token)
            return self._items[token]

    def discard(self, token: str) -> None:
        with self._lock:
            self._items.pop(token, None)


class _CancelledError(Exception):
    """Stops the work of a job that the user has cancelled."""

    pass


class _PageJob:
    """One piece of work. It is cancelled when it next reports its progress."""

    def __init__(self) -> None:
        self.cancelled = False
        self.stage: tuple[str, int, int] = (Message("page.working"), 0, 0)
        self.reply: Future[Reply] = Future()

    def report(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise _CancelledError
        self.stage = (stage, done, total)

    def run(self, work: Work) -> Reply:
        try:
            return {"state": "done", **work(self.report)}
        except _CancelledError:
            return {"state": "cancelled"}
        except Exception as error:
            if not isinstance(error, HeapbaseError | MemoryError):
                logging.getLogger("heapbase").exception("a job of the page failed")
            return {"state": "failed", "html": error_html(error)}


class Jobs:
    """The work in hand. A reply's `state` is "running" (ask again by its `id`), "done", "failed" or "cancelled"."""

    def __init__(self) -> None:
        self._jobs: Shelf[_PageJob] = Shelf(_MOST_KEPT, Message("page.job_forgotten"))
        self._running: dict[_PageJob, threading.Thread] = {}

    async def start(self, work: Work) -> Reply:
        if len(self._running) >= _MOST_RUNNING:
            raise LimitError(Message("page.too_many_jobs"))
        job = _PageJob()

        def run() -> None:
            job.reply.set_result(job.run(work))
            del self._running[job]

        self._running[job] = thread = threading.Thread(target=run, daemon=True)
        thread.start()
        token = self._jobs.put(job)
        reply = await self.poll(token)
        if reply["state"] != "running":
            self._jobs.discard(token)
        return reply

    async def poll(self, token: str) -> Reply:
        """A reply can be had again, since the page that asked for it may have been reloaded meanwhile."""
        job = self._jobs.get(token)
        await asyncio.wait([asyncio.wrap_future(job.reply)], timeout=_PATIENCE_SECONDS)
        if job.reply.done():
            return job.reply.result()
        stage, done, total = job.stage
        return {"state": "running", "id": token, "stage": capital(in_russian(stage)), "done": done, "total": total}

    def cancel(self, token: str) -> None:
        self._jobs.get(token).cancelled = True

    def stop(self, seconds: float) -> None:
        """Cancel all, and give them time to clear their drafts away."""
        running = self._running.copy()
        for job in running:
            job.cancelled = True
        for thread in running.values():
            thread.join(seconds / len(running))
