"""Printing the result of a script, for `heapbase sql` and its shell."""

import io
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING

from heapbase.cli.output import print_json, print_table, progress_bar, say
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from heapbase.engine.querying.scripts import Fetch, PendingQuery, ScriptResult
    from heapbase.results import Notice

_TABLE_ROWS = 10_000


class ResultFormat(StrEnum):
    """The values of `sql --format`."""

    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def print_script(run: "Callable[[Fetch[None], Progress], ScriptResult[None]]", format: ResultFormat) -> None:
    """Print the result of `run`, and then its warnings. There is a progress bar until the first row is printed."""
    printers = {ResultFormat.TABLE: _print_table, ResultFormat.CSV: _print_csv, ResultFormat.JSON: _print_json}
    with ExitStack() as bar:
        progress = bar.enter_context(progress_bar())

        def fetch(query: "PendingQuery") -> None:
            columns, cursor = query.start()
            bar.close()
            printers[format](columns, cursor)

        notices = run(fetch, progress).notices
    say_notices(notices)


def say_notices(notices: "Iterable[Notice]") -> None:
    sys.stdout.flush()
    for notice in notices:
        say(Message("sql.warning", warning=notice.message))


def _print_csv(columns: list[str], cursor: "DuckDBPyConnection") -> None:
    from heapbase.documents.query_result import write_csv

    # Redirected output on Windows would be cp1251.
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    write_csv(columns, cursor, sys.stdout)


def _print_json(columns: list[str], cursor: "DuckDBPyConnection") -> None:
    plain = ([float(value) if isinstance(value, Decimal) else value for value in row] for row in cursor.fetchall())
    print_json([dict(zip(columns, row, strict=True)) for row in plain])


def _print_table(columns: list[str], cursor: "DuckDBPyConnection") -> None:
    rows = cursor.fetchmany(_TABLE_ROWS + 1)
    if columns == ["explain_key", "explain_value"]:
        print(*(plan for _, plan in rows), sep="\n")
        return
    print_table(columns, rows[:_TABLE_ROWS])
    if len(rows) > _TABLE_ROWS:
        say(Message("sql.rows_cut", rows=_TABLE_ROWS))
