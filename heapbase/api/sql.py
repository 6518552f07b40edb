import csv
import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from heapbase.files import decode_text, read_bytes, replacing
from heapbase_builder import limits
from heapbase_builder.errors import InputError
from heapbase_builder.store.store import Store
from heapbase_queries.user_sql import run_admitted

if TYPE_CHECKING:
    import duckdb
    import polars

_BATCH_ROWS = 100_000


def sql(
    query: str | None = None,
    *,
    file: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    store: str | os.PathLike[str] | None = None,
) -> "polars.DataFrame":
    """The result of one reading query, given as text or in a `file`; `out` also saves it as .csv, .parquet or .xlsx.

    >>> _ = heapbase.solve("demo-2021")
    >>> sql("SELECT S FROM demo_2021.starts WHERE outcome = 'win' AND depth = 2")["S"].to_list()
    [31, 34]
    """
    text, tables = query_text(query, file), Store(store)
    if out is not None:
        save(text, Path(out), tables)
    return run_admitted(tables, text, lambda connection: frame_of(connection.sql(text)))


def frame_of(result: "duckdb.DuckDBPyRelation") -> "polars.DataFrame":
    import polars

    table: Any = result.to_arrow_table()
    try:
        return polars.DataFrame(table.rename_columns(_distinct(table.column_names)))
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException):
        raise InputError("SQL: the result has a type that a Polars frame cannot hold; cast it to VARCHAR") from None


def _distinct(names: list[str]) -> list[str]:
    return [name if name not in names[:place] else f"{name}_{place + 1}" for place, name in enumerate(names)]


def query_text(query: str | None, file: str | os.PathLike[str] | None) -> str:
    if (query is None) == (file is None):
        raise InputError("give the query either as text or as a file")
    return query if query is not None else decode_text(read_bytes(os.fspath(file or ""), limits.TASK_FILE_BYTES))


def save(query: str, out: Path, store: Store) -> None:
    """Stream the result into a file, which appears only once it is whole."""
    writers = {".csv": _save_csv, ".parquet": _save_parquet, ".xlsx": _save_xlsx}
    if out.suffix.lower() not in writers:
        raise InputError(f"--out: '{out}' must end in {', '.join(writers)}")
    if store.owns(out):
        raise InputError(f"--out: '{out}' is inside the store, which `sql` never changes; choose another folder")
    with replacing(out) as partial:
        run_admitted(store, query, lambda connection: writers[out.suffix.lower()](connection, query, partial))


def write_csv(result: "duckdb.DuckDBPyConnection", stream: Any) -> None:
    rows: list[Any] = [[column[0] for column in result.description], *result.fetchmany(_BATCH_ROWS)]
    while rows:
        batch = io.StringIO()
        cells = ([str(value).lower() if isinstance(value, bool) else value for value in row] for row in rows)
        csv.writer(batch, lineterminator="\n").writerows(cells)
        stream.write(batch.getvalue())
        rows = result.fetchmany(_BATCH_ROWS)


def _save_csv(connection: "duckdb.DuckDBPyConnection", query: str, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        write_csv(connection.execute(query), stream)


def _save_parquet(connection: "duckdb.DuckDBPyConnection", query: str, path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    batches: Any = connection.sql(query).to_arrow_reader(_BATCH_ROWS)
    try:
        with path.open("wb") as stream, pq.ParquetWriter(stream, batches.schema, compression="zstd") as writer:
            for batch in batches:
                writer.write_batch(batch)
    except (pa.ArrowException, OSError) as error:
        if getattr(error, "errno", None):
            raise
        raise InputError(f"SQL: {error}") from None


def _save_xlsx(connection: "duckdb.DuckDBPyConnection", query: str, path: Path) -> None:
    from heapbase.documents.query_result import write_result

    write_result(frame_of(connection.sql(query)), path)
