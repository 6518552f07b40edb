"""A session takes as long to open as a small task takes to answer, so one is kept from each task for the next."""

import atexit
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from heapbase_queries.session import Session
from heapbase_queries.translate import quote

_spare: list[Session] = []


@contextmanager
def borrowed_session(schema: str) -> Iterator[Session]:
    """A session for the relations of one table, which are removed at the end. An error closes it.

    It has one thread, which answers a small table sooner than several do.
    """
    try:
        session = _spare.pop()
    except IndexError:
        session = Session(threads=1, enable_external_file_cache=False)
    try:
        yield session
        session.execute(f"DROP SCHEMA IF EXISTS {quote(schema)} CASCADE")
    except BaseException:
        session.close()
        raise
    _spare.append(session)


@atexit.register
def _close_spare() -> None:
    with suppress(IndexError):
        while True:
            _spare.pop().close()


if hasattr(os, "register_at_fork"):
    # A child would inherit the session without its threads.
    os.register_at_fork(before=_close_spare)
