"""The result of a query as a Polars frame, or as a CSV, Parquet or Excel file."""

import csv
import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TextIO

from heapbase.files import replacing
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

if TYPE_CHECKING:
    import polars
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_BATCH_ROWS = 100_000


class RunnableQuery(Protocol):
    """Gives its columns and a cursor, or else a relation."""

    def start(self) -> "tuple[list[str], DuckDBPyConnection]": ...
    def relation(self) -> "DuckDBPyRelation": ...


def frame_of(query: RunnableQuery) -> "polars.DataFrame":
    """A repeated column name gets its place as a suffix."""
    import polars

    table: Any = query.relation().to_arrow_table()
    names = table.column_names
    distinct = [name if name not in names[:place] else f"{name}_{place + 1}" for place, name in enumerate(names)]
    try:
        return polars.DataFrame(table.rename_columns(distinct))
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException):
        raise InputError(Message("sql.no_frame")) from None


def write_csv(columns: list[str], cursor: "DuckDBPyConnection", stream: TextIO) -> None:
    rows: list[Any] = [columns, *cursor.fetchmany(_BATCH_ROWS)]
    while rows:
        batch = io.StringIO()
        cells = ([str(value).lower() if isinstance(value, bool) else value for value in row] for row in rows)
        csv.writer(batch, lineterminator="\n").writerows(cells)
        stream.write(batch.getvalue())
        rows = cursor.fetchmany(_BATCH_ROWS)


def saver(out: Path) -> Callable[[RunnableQuery], Path]:
    """A function that streams a result into `out`, in the format of its suffix. The file appears only once whole."""
    writers = {".csv": _save_csv, ".parquet": _save_parquet, ".xlsx": _save_xlsx}
    if out.suffix.lower() not in writers:
        raise InputError(Message("sql.out_suffix", path=out, suffixes=", ".join(writers)))

    def save(query: RunnableQuery) -> Path:
        with replacing(out) as partial:
            writers[out.suffix.lower()](query, partial)
        return out

    return save


def _save_csv(query: RunnableQuery, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        write_csv(*query.start(), stream)


def _save_parquet(query: RunnableQuery, path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    batches: Any = query.relation().to_arrow_reader(_BATCH_ROWS)
    try:
        with path.open("wb") as stream, pq.ParquetWriter(stream, batches.schema, compression="zstd") as writer:
            for batch in batches:
                writer.write_batch(batch)
    except (pa.ArrowException, OSError) as error:
        if getattr(error, "errno", None):
            raise
        raise InputError(Message("common.at", place="SQL", problem=str(error))) from None


def _save_xlsx(query: RunnableQuery, path: Path) -> None:
    """NULL is an empty cell. Lists, and numbers too long for Excel to keep, are text. Nothing is cut short."""
    from heapbase.documents.workbook import ROW_LIMIT, Worksheet, render_xlsx

    frame = frame_of(query)
    if frame.height >= ROW_LIMIT:
        raise LimitError(Message("sql.too_many_for_excel", rows=frame.height, limit=ROW_LIMIT - 1))
    path.write_bytes(render_xlsx([Worksheet("result", frame.columns, frame.rows(), ruled=False)]))
