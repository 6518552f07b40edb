"""`connect`: the store as a DuckDB connection."""

import os
import warnings

import duckdb

from heapbase.engine.querying.connection import open_connection
from heapbase.engine.querying.ready import tables_named
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store


def connect(
    *names: str, store: str | os.PathLike[str] | None = None, progress: Progress = silent
) -> duckdb.DuckDBPyConnection:
    """A DuckDB connection with the relations and macros of the stored tables, all_tasks and all_answers.

    With `names` ("demo-2025", "kp-*") it has those tables alone, and the catalogue's are built. Files are checked now,
    so further queries are quick; connect again to see tables that are stored later.

    >>> with connect("demo-2021") as connection:
    ...     connection.execute("FROM demo_2021.wins_in(?)", [2]).fetchall()
    [(31,), (34,)]
    """
    tables = Store(store)
    return open_connection(
        tables, tables_named(tables, names), progress, lambda notice: warnings.warn(notice.message, stacklevel=2)
    )
