"""Whole Parquet files as Arrow tables, and back: for answers and other small relations."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def read_arrow(source: Path | bytes) -> pa.Table:
    """A file or its content. Python opens the file, so that any letters in its path will do."""
    with source.open("rb") if isinstance(source, Path) else pa.BufferReader(source) as data:
        return pq.ParquetFile(data).read()


def parquet_bytes(table: pa.Table) -> pa.Buffer:
    """Old readers need these pages for lists, and a dictionary for a list of texts. For numbers one is only slow."""
    texts = [f"{field.name}.list.element" for field in table.schema if field.type == pa.list_(pa.string())]
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", use_dictionary=texts, data_page_version="1.0")
    return sink.getvalue()
