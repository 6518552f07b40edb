"""A bare DuckDB connection to the store, for programs and notebooks."""

from collections.abc import Callable, Sequence

import duckdb

from heapbase.engine.querying.database import StoreDatabase
from heapbase.engine.querying.ready import ensure_table
from heapbase.results import Notice
from heapbase_builder.errors import InputError, StoreError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.store.store import Store
from heapbase_queries.session import Session


def open_connection(
    store: Store, names: Sequence[str], progress: Progress, warn: Callable[[Notice], None]
) -> duckdb.DuckDBPyConnection:
    """A connection with the named tables, built if need be; with none named, every sound table of the store."""
    database = StoreDatabase(store, Session(), progress, warn)
    for name in names:
        ensure_table(store, name, progress)
        database.define_whole(name)
        database.define_mistakes(name)
    for name in () if names else store.names():
        try:
            database.define_whole(name)
            database.define_mistakes(name)
        except StoreError as error:
            warn(Notice("damaged_table", Message("sql.left_out", error=error)))
        except InputError:  # dropped meanwhile, or a folder that is not ours
            continue
    database.define_overview()
    # A frame may be named in a query by its variable, as on any connection.
    return database.session.connection.execute("SET python_enable_replacements = true")
