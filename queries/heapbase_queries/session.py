"""A DuckDB connection that never touches the network, and sees only files whose hashes were checked."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import duckdb

from heapbase_builder.errors import HeapbaseError, InputError, LimitError, RuleError, StoreError
from heapbase_builder.messages import Message
from heapbase_builder.store.manifest import DataFile, Manifest
from heapbase_builder.store.store import Store
from heapbase_queries.relations import Relations
from heapbase_queries.translate import uses_macros

_MACRO_FOLDER = Path(__file__).parent / "sql"


@contextmanager
def translated(kind: type[InputError], place: str) -> Iterator[None]:
    """DuckDB's errors as ours."""
    try:
        yield
    except duckdb.InterruptException:
        raise HeapbaseError(Message("sql.stopped")) from None
    except duckdb.OutOfMemoryException:
        raise LimitError(Message("sql.out_of_memory", place=place)) from None
    except duckdb.Error as error:
        message = re.sub(r"^[\w ]+ Error: ", "", str(error)).strip()
        if isinstance(error, duckdb.IOException) and kind is RuleError:
            raise StoreError(Message("sql.unreadable", problem=message)) from None
        problem = _rule_fault(message.splitlines()[0]) if kind is RuleError else message
        raise kind(Message("common.at", place=place, problem=problem)) from None
    except RuntimeError as error:
        if "interrupted" not in str(error):  # how DuckDB passes on Ctrl-C
            raise
        raise KeyboardInterrupt from None


def _rule_fault(message: str) -> str:
    if overflow := re.match(r"Overflow in (\w+) of INT64(.*)", message):
        return Message("sql.overflow", operation=overflow[1], operands=overflow[2])
    return Message("formula.division_by_zero") if message == "division by zero" else message


class Session:
    """One in-memory database, in which tables are defined as views of their files."""

    def __init__(self, **settings: Any) -> None:
        spill = Path(tempfile.gettempdir()) / f"heapbase-{os.urandom(6).hex()}"
        config = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
        self.connection = duckdb.connect(config={**config, "temp_directory": str(spill), **settings})
        self.connection.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
        self._macro_files: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with suppress(duckdb.ConnectionException):  # closed already
            self.connection.interrupt()
        self.connection.close()

    def load_macros(self, pattern: str = "*") -> None:
        for path in sorted(_MACRO_FOLDER.glob(f"{pattern}.sql")):
            if path.name not in self._macro_files:
                self.connection.execute(path.read_text(encoding="utf-8"))
                self._macro_files.add(path.name)

    def execute(self, sql: str) -> duckdb.DuckDBPyConnection:
        """Run SQL of our own making."""
        if uses_macros(sql):
            self.load_macros("arithmetic")
        return self.connection.execute(sql)

    def rows(self, sql: str, place: str) -> list[tuple[Any, ...]]:
        """The result of our own SQL. A fault in the user's rules is reported at `place`."""
        with translated(RuleError, place):
            return self.execute(sql).fetchall()

    def define(self, relations: Relations, files: Sequence[DataFile], *, derived: bool = True) -> None:
        """Make a table's relations from files that are known to be sound."""
        with translated(RuleError, Message("verifying.table", name=relations.manifest.name)):
            for statement in relations.views(files, derived):
                self.execute(statement)

    def attach(
        self, store: Store, manifest: Manifest, files: Sequence[DataFile] | None = None, *, derived: bool = True
    ) -> Relations:
        """Check a stored table's files (by default all) and make its relations from them."""
        files = manifest.files if files is None else files
        store.check(manifest, files)
        relations = Relations(manifest, store.folder(manifest))
        self.define(relations, files, derived=derived)
        return relations
