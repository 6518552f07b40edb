import sys
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import print_json, print_table, say
from heapbase_builder.errors import InputError

if TYPE_CHECKING:
    import duckdb

_TABLE_ROWS = 10_000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def command(
    query: Annotated[
        str | None, Argument(help="The query, the path of a .sql file, or - for stdin (the default).")
    ] = None,
    file: Annotated[Path | None, Option("--file", "-f", help="Read the query from this file.")] = None,
    format: Annotated[Format, Option("--format", help="How to print the result.")] = Format.TABLE,
    out: Annotated[Path | None, Option("--out", help="Write the result to a .csv, .parquet or .xlsx file.")] = None,
    store: StoreOption = None,
) -> None:
    """Run a reading SQL query over the stored tables."""
    from heapbase.api.sql import query_text, save, write_csv
    from heapbase_builder.store.store import Store
    from heapbase_queries.user_sql import run_query

    if query is None and file is None and sys.stdin.isatty():
        raise InputError('give a query, as in: heapbase sql "SELECT * FROM demo_2021.answers"')
    if file is None and (query in (None, "-") or str(query).lower().endswith(".sql")):
        text = query_text(None, query or "-")
    else:
        text = query_text(query, file)
    if out is not None:
        save(text, out, Store(store))
        say(f"wrote {out}")
    elif format is Format.CSV:
        run_query(Store(store), text, lambda result: write_csv(result, sys.stdout))
    else:
        run_query(Store(store), text, _print_json if format is Format.JSON else _print_table)


def _print_json(result: "duckdb.DuckDBPyConnection") -> None:
    names = [column[0] for column in result.description]
    plain = ([float(value) if isinstance(value, Decimal) else value for value in row] for row in result.fetchall())
    print_json([dict(zip(names, row, strict=True)) for row in plain])


def _print_table(result: "duckdb.DuckDBPyConnection") -> None:
    rows = result.fetchmany(_TABLE_ROWS + 1)
    print_table([column[0] for column in result.description], rows[:_TABLE_ROWS])
    if len(rows) > _TABLE_ROWS:
        say(f"only the first {_TABLE_ROWS:,} rows are shown; use --format csv or --out for all")
