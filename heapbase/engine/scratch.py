"""A store for tables that the user did not ask to keep."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from heapbase_builder.store.store import Store


@contextmanager
def scratch_store() -> Iterator[Store]:
    """An empty store, removed afterwards. A file that Windows still holds is left, rather than fail the command."""
    with TemporaryDirectory(prefix="heapbase-", ignore_cleanup_errors=True) as folder:
        yield Store(folder)
