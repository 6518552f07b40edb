"""Limits for the page's SQL, which may see nothing but the store and may not run for long."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path

from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_queries.session import Session
from heapbase_queries.translate import literal

_WATCH_SECONDS = 0.05


@dataclass
class Confinement:
    """How long one script may run, and in how much memory."""

    seconds: float
    memory_bytes: int
    _deadline: float = inf

    def session(self) -> Session:
        return Session(memory_limit=f"{self.memory_bytes}B", temp_directory="")

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise LimitError(Message("sql.too_long", seconds=self.seconds))

    @contextmanager
    def enforced(self, session: Session, folders: Iterable[Path], progress: Progress) -> Iterator[None]:
        """Hold the session to these folders for good, and stop it when time is up or `progress` raises."""
        session.execute(f"SET allowed_directories = [{', '.join(literal(folder.as_posix()) for folder in folders)}]")
        session.execute("SET enable_external_access = false; SET lock_configuration = true")
        self._deadline = time.monotonic() + self.seconds
        done = threading.Event()
        reasons: list[Exception] = []

        def watch() -> None:
            while not done.wait(_WATCH_SECONDS):
                try:
                    progress(Message("sql.running"), 0, 0)
                    self.check_time()
                except Exception as reason:
                    reasons.append(reason)
                    # Again and again: an interrupt that comes between two fetches is lost.
                    session.connection.interrupt()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        except Exception:
            if reasons:
                raise reasons[0] from None
            raise
        finally:
            done.set()
            watcher.join()
