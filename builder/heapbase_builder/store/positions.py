"""Solved rows as Parquet files, written on other threads while the solver goes on."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress
from heapbase_builder.solvers.rows import OUTCOMES, Rows
from heapbase_builder.store.content import hash_rows
from heapbase_builder.store.manifest import Ranges
from heapbase_builder.store.store import Draft

FILE_ROWS = 1 << 22
_GROUP_ROWS = 1 << 20
_MOST_THREADS = 8
_LONG_RUN = 1000


def arrow_column(values: NDArray[Any], valid: NDArray[np.bool_] | None = None) -> Any:
    # pa.array() would import pandas wherever that is installed.
    mask = None if valid is None or valid.all() else pa.py_buffer(np.packbits(valid, bitorder="little"))
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [mask, data])


def _outcome_names() -> Any:
    offsets = np.cumsum([0, *map(len, OUTCOMES)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(OUTCOMES), pa.py_buffer(offsets), pa.py_buffer("".join(OUTCOMES).encode()))


def arrow_table(rows: Rows, bounds: bool) -> Any:
    columns = {name: arrow_column(values) for name, values in rows.fields.items()}
    columns["outcome"] = pa.DictionaryArray.from_arrays(arrow_column(rows.outcome), _outcome_names(), safe=False)
    columns["plies"] = arrow_column(rows.min_plies, rows.exact)
    if bounds:
        columns["min_plies"] = arrow_column(rows.min_plies, rows.min_plies >= 0)
    if rows.grundy is not None:
        columns["grundy"] = arrow_column(rows.grundy)
    optional = () if rows.exact is None else ("plies", "min_plies")
    schema = pa.schema([pa.field(name, column.type, name in optional) for name, column in columns.items()])
    return pa.Table.from_arrays(list(columns.values()), schema=schema)


def _encoding(rows: Rows, name: str) -> str:
    """A field in very long runs compresses as well when it is left plain, and is written four times faster."""
    sample = rows.fields[name][: _LONG_RUN * 16] if name in rows.fields else ()
    runs = 1 + np.count_nonzero(np.diff(sample))
    return "PLAIN" if runs * _LONG_RUN <= len(sample) else "DELTA_BINARY_PACKED"


def encode_positions(groups: Iterable[Rows], *, bounds: bool) -> tuple[Any, dict[str, Any]]:
    """The bytes of one file, and its facts for `Draft.add`. With `bounds` it has the column min_plies."""
    sink, writer = pa.BufferOutputStream(), None
    ranges: Ranges = {}
    count = content = 0
    for rows in groups:
        table = arrow_table(rows, bounds)
        writer = writer or pq.ParquetWriter(
            sink,
            table.schema,
            compression="zstd",
            use_dictionary=["outcome"],
            column_encoding={name: _encoding(rows, name) for name in table.column_names if name != "outcome"},
            write_statistics=list(rows.fields),
            store_schema=False,
            data_page_size=1 << 24,
            max_rows_per_page=_GROUP_ROWS,
            write_batch_size=1 << 16,
        )
        writer.write_table(table, row_group_size=_GROUP_ROWS)
        count, content = count + len(rows), (content + hash_rows(rows)) % 2**64
        for name, values in rows.fields.items() if len(rows) else ():
            seen = (int(values.min()), int(values.max()), *ranges.get(name, ()))
            ranges[name] = (min(seen), max(seen))
    if writer:
        writer.close()
    return sink.getvalue(), {"rows": count, "ranges": ranges, "content": content, "has_bounds": bounds}


class PositionsWriter:
    """Writes slabs of `total` rows into a draft. Leaving it waits for them all, or on an error removes them."""

    def __init__(
        self, draft: Draft, rows: Callable[[int, int], Rows], total: int, progress: Progress, *, bounds: bool = False
    ) -> None:
        self._draft, self._rows, self._total, self._progress, self._bounds = draft, rows, total, progress, bounds
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        self._slabs: dict[Future[None], int] = {}
        self._abandoned = threading.Event()

    def write(self, start: int, stop: int) -> None:
        def groups() -> Iterator[Rows]:
            for first in range(start, stop, _GROUP_ROWS):
                if not self._abandoned.is_set():
                    yield self._rows(first, min(first + _GROUP_ROWS, stop))

        def job() -> None:
            data, facts = encode_positions(groups(), bounds=self._bounds)
            if facts["rows"]:
                self._draft.add("positions", start // FILE_ROWS, data, **facts)

        self._slabs[self._pool.submit(job)] = stop - start

    def report(self, solved: int) -> None:
        """Show progress, and raise what a slab has raised."""
        written = sum(slab.result() or count for slab, count in self._slabs.items() if slab.done())
        self._progress("building", (solved + 3 * written) // 4, self._total)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        whole = False
        try:
            while kind is None and not whole:
                waiting = wait(self._slabs, timeout=0.1, return_when=FIRST_EXCEPTION).not_done
                self.report(self._total)
                whole = not waiting
        finally:
            self._abandoned.set()
            self._pool.shutdown(cancel_futures=True)
            if not whole:
                self._draft.clear()
        if whole and not self._draft.files:
            raise InputError("the game is already over at every position in the range; check the end and the ranges")
