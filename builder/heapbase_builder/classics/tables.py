"""Stores the table of a classic game that has no rules file, and compares a stored one with a fresh one."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from heapbase_builder.messages import Message
from heapbase_builder.store.arrow_files import read_arrow
from heapbase_builder.store.content import hash_columns
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Draft, Store

# One file's rows: lists or numpy arrays. The position's own columns come first, then any of _VALUES.
FileColumns = Mapping[str, Any]
FILE_ROWS = 1 << 20
_VALUES = ("outcome", "plies", "grundy")


def _arrow(columns: FileColumns) -> Any:
    """The outcome follows from the Grundy value where it is not given; plies are NULL where they are not."""
    arrays = {name: pa.array(values) for name, values in columns.items()}
    if "outcome" not in arrays:
        arrays["outcome"] = pc.if_else(pc.equal(arrays["grundy"], 0), "loss", "win")
    arrays.setdefault("plies", pa.nulls(len(arrays["outcome"])))
    order = [*(name for name in arrays if name not in _VALUES), *(name for name in _VALUES if name in arrays)]
    return pa.table(
        {name: arrays[name] if arrays[name].type == pa.string() else arrays[name].cast("int64") for name in order}
    )


def _content(table: Any) -> int:
    def numbers(column: Any) -> Any:
        if column.type != pa.string():
            return column.fill_null(-1).to_numpy()
        coded = column.combine_chunks().dictionary_encode()
        return np.array([zlib.crc32(text.encode()) for text in coded.dictionary.to_pylist()])[coded.indices.to_numpy()]

    return hash_columns([numbers(column) for column in table.columns])


def store_table(store: Store, manifest: Manifest, files: Iterable[FileColumns]) -> Manifest:
    """Store the positions, replacing any table of the manifest's name."""
    with store.draft() as draft:
        for number, columns in enumerate(files):
            add_positions(draft, number, columns)
        return store.commit(draft, manifest)


def add_positions(draft: Draft, number: int, columns: FileColumns) -> None:
    """Write these columns into a draft as one file of positions."""
    table, sink = _arrow(columns), pa.BufferOutputStream()
    keys = [field.name for field in table.schema if field.name not in _VALUES and field.type != pa.string()]
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=[name for name in table.column_names if name not in keys],
        column_encoding=dict.fromkeys(keys, "DELTA_BINARY_PACKED"),
        data_page_version="1.0",  # fastparquet misreads 64-bit deltas in the newer pages
    )
    draft.add("positions", number, sink.getvalue(), len(table), content=_content(table))


def stored_tables(manifest: Manifest, folder: Path) -> Iterator[Any]:
    return (read_arrow(folder / file.name) for file in manifest.files_of("positions"))


def first_difference(manifest: Manifest, folder: Path, files: Iterable[FileColumns]) -> str | None:
    """Where a stored table differs from the `files` computed afresh, or from its hash; None if nowhere."""
    content = 0
    for stored, fresh in zip_longest(stored_tables(manifest, folder), map(_arrow, files)):
        if stored is None or fresh is None or stored.shape != fresh.shape:
            return Message("classics.other_positions")
        if not stored.equals(fresh):
            for found, right in zip(stored.to_pylist(), fresh.to_pylist(), strict=True):
                if found != right:
                    return Message("classics.wrong_row", found=_show(found), right=_show(right))
        content += _content(stored)
    return None if f"{content % 2**64:016x}" == manifest.content_hash else Message("verifying.wrong_hash")


def _show(row: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in row.items() if value is not None)
