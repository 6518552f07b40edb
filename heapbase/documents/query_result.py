"""The result of `sql` as a workbook."""

from pathlib import Path
from typing import TYPE_CHECKING

from heapbase.documents.workbook import ROW_LIMIT, Worksheet, render_xlsx
from heapbase_builder.errors import LimitError

if TYPE_CHECKING:
    import polars


def write_result(frame: "polars.DataFrame", path: Path) -> None:
    """NULL is an empty cell. Lists, and numbers too long for Excel to keep, are text. Nothing is cut short."""
    if frame.height >= ROW_LIMIT:
        raise LimitError(
            f"the result has {frame.height:,} rows, and an Excel sheet holds {ROW_LIMIT - 1:,};"
            " add a LIMIT, or write a .csv or .parquet file"
        )
    path.write_bytes(render_xlsx([Worksheet("result", frame.columns, frame.rows(), ruled=False)]))
