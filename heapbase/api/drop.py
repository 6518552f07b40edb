"""`drop`: remove a stored table."""

import os

from heapbase_builder.store.store import Dropped, Store


def drop(name: str, *, store: str | os.PathLike[str] | None = None) -> bool:
    """Remove a stored table, sound or damaged, and say whether nothing of that name is left.

    If a sweep or a build of that name was interrupted, only its unfinished work is removed, and the table that was
    there before it stays. A second `drop` removes that too.
    """
    return Store(store).drop(name) is Dropped.ALL
