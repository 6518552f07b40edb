import os

from heapbase_builder.store.store import Store


def drop(name: str, *, store: str | os.PathLike[str] | None = None) -> None:
    """Remove a stored table, sound or damaged."""
    Store(store).drop(name)
