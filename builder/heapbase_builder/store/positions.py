"""Solved rows as Parquet files, written on other threads while the solver goes on."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.solvers import slabs
from heapbase_builder.solvers.outcomes import OUTCOMES
from heapbase_builder.solvers.pages import reuse_freed_memory
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.solvers.stretches import LineFields
from heapbase_builder.store.content import hash_rows
from heapbase_builder.store.manifest import Ranges
from heapbase_builder.store.parquet import ParquetColumn, ParquetEncoder
from heapbase_builder.store.resumable import ResumableDraft
from heapbase_builder.store.store import Draft, file_name

FILE_ROWS = slabs.SLAB_CELLS
_GROUP_ROWS = 1 << 20
# A sweep with groups this large has enough of them for a compiled hash to pay.
_MANY_ROWS = 1 << 16
THREADS = min(os.cpu_count() or 1, 8)


def arrow_column(values: NDArray[Any], valid: NDArray[np.bool_] | None = None) -> Any:
    """An Arrow array over the same numbers, with NULL wherever `valid` is false."""
    # pa.array() would import pandas wherever that is installed.
    mask = None if valid is None or valid.all() else pa.py_buffer(np.packbits(valid, bitorder="little"))
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [mask, data])


def _outcome_names() -> Any:
    offsets = np.cumsum([0, *map(len, OUTCOMES)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(OUTCOMES), pa.py_buffer(offsets), pa.py_buffer("".join(OUTCOMES).encode()))


def arrow_table(rows: Rows, bounds: bool) -> Any:
    """The rows as an Arrow table with the stored columns. `bounds` adds min_plies."""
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


def _parquet_columns(rows: Rows, *, bounds: bool, recurring: bool) -> Iterator[ParquetColumn]:
    fields = rows.fields.stretches if isinstance(rows.fields, LineFields) else rows.fields
    for name, values in fields.items():
        yield ParquetColumn(name, values, ends=(int(values.min()), int(values.max())), recurring=recurring)
    yield ParquetColumn("outcome", rows.outcome, labels=OUTCOMES)
    yield ParquetColumn("plies", rows.min_plies, rows.exact, recurring=recurring)
    if bounds:
        yield ParquetColumn("min_plies", rows.min_plies, rows.min_plies >= 0)
    if rows.grundy is not None:
        yield ParquetColumn("grundy", rows.grundy)


class PositionsEncoder:
    """Makes one file of positions, a row group at a time.

    `bounds` adds the column min_plies, and `recurring` is as in ParquetColumn. Unless `hashed`, its content is 0.
    """

    def __init__(self, *, bounds: bool, recurring: bool = False, hashed: bool = True) -> None:
        self._bounds, self._recurring, self._hashed = bounds, recurring, hashed
        self._encoder, self._ranges = ParquetEncoder(), Ranges()
        self._count = self._content = 0

    def add_group(self, rows: Rows, *further: ParquetColumn) -> None:
        if not len(rows):
            return
        columns = list(_parquet_columns(rows, bounds=self._bounds, recurring=self._recurring))
        self._encoder.add_group([*columns, *further])
        self._count += len(rows)
        if self._hashed:
            many = self._recurring and len(rows) > _MANY_ROWS
            self._content = (self._content + hash_rows(rows, many=many)) % 2**64
        for column in columns:
            if column.ends:
                seen = (*column.ends, *self._ranges.get(column.name, ()))
                self._ranges[column.name] = (min(seen), max(seen))

    def finish(self) -> tuple[bytes, dict[str, Any]] | None:
        """The file's bytes and its facts for `Draft.add`, if it has rows."""
        facts = {"rows": self._count, "ranges": self._ranges, "content": self._content, "has_bounds": self._bounds}
        return (self._encoder.finish(), facts) if self._count else None


def read_positions(path: Path, names: Sequence[str] | None = None) -> Iterator[Rows]:
    """The row groups of a file of positions, with the fields in `names` or else all."""
    with path.open("rb") as data:
        file = pq.ParquetFile(data, read_dictionary=["outcome"])
        names = file.schema.names[: file.schema.names.index("outcome")] if names is None else names
        values = [name for name in ("outcome", "plies", "min_plies", "grundy") if name in file.schema.names]
        for group in range(file.num_row_groups):
            if file.metadata.row_group(group).num_rows:
                yield _rows_of(file.read_row_group(group, [*names, *values], use_threads=False).combine_chunks(), names)


def _rows_of(table: Any, names: Sequence[str]) -> Rows:
    columns = {name: table[name].chunk(0) for name in table.column_names}
    outcome, plies = columns["outcome"], columns["plies"]
    codes = [OUTCOMES.index(label) for label in outcome.dictionary.to_pylist()]
    outcomes = _numbers(outcome.indices).astype(np.int8)
    min_plies, exact = _numbers(plies), _valid(plies) if plies.null_count else None
    if "min_plies" in columns:
        # A row whose plies and min_plies disagree gets neither, so that no check passes it.
        agree = (min_plies < 0) | (min_plies == _numbers(columns["min_plies"]))
        min_plies = np.where(agree, _numbers(columns["min_plies"]), -1)
    return Rows(
        fields={name: _numbers(columns[name]) for name in names},
        outcome=outcomes if codes == list(range(len(codes))) else np.array(codes, np.int8)[outcomes],
        min_plies=min_plies,
        exact=exact,
        grundy=_numbers(columns["grundy"]) if "grundy" in columns else None,
    )


def _numbers(array: Any) -> NDArray[Any]:
    """An Arrow array of integers, with -1 for NULL. `to_numpy` would import pandas wherever that is installed."""
    values = np.frombuffer(array.buffers()[1], f"i{array.type.byte_width}", len(array))
    return np.where(_valid(array), values, -1) if array.null_count else values


def _valid(array: Any) -> NDArray[np.bool_]:
    bits = np.frombuffer(array.buffers()[0], np.uint8)
    return np.unpackbits(bits, count=len(array), bitorder="little").view(np.bool_)


class PositionsWriter:
    """Writes the slabs of `total` cells into a draft, a file for each. Leaving it waits for them all."""

    def __init__(self, draft: Draft, total: int, progress: Progress, *, bounds: bool = False) -> None:
        self._draft, self._total, self._progress, self._bounds = draft, total, progress, bounds
        reuse_freed_memory()
        self._pool = ThreadPoolExecutor(THREADS)
        self._written = set(draft.done) if isinstance(draft, ResumableDraft) else set()
        self._writing: dict[int, Future[None]] = {}
        self._journal_lock, self._abandoned = threading.Lock(), threading.Event()
        self._stage = Message("building.building")

    def has(self, number: int) -> bool:
        """Whether a slab is written, or is being written."""
        return number in self._written or number in self._writing

    def is_writing(self, number: int) -> bool:
        return number in self._writing and not self._writing[number].done()

    def write(self, number: int, rows: Callable[[int, int], Rows]) -> None:
        """Start on a slab. `rows` gives those of a run of cells, and must serve until the slab is written."""
        start, stop = slabs.slab_cells(number, self._total)

        def groups() -> Iterator[Rows]:
            for first in range(start, stop, _GROUP_ROWS):
                if self._abandoned.is_set():
                    raise CancelledError
                yield rows(first, min(first + _GROUP_ROWS, stop))

        def job() -> None:
            encoder = PositionsEncoder(bounds=self._bounds)
            for group in groups():
                encoder.add_group(group)
            encoded = encoder.finish()
            files = [self._draft.add("positions", number, encoded[0], **encoded[1])] if encoded else []
            if isinstance(self._draft, ResumableDraft):
                with self._journal_lock:
                    self._draft.finish(number, files)

        self._writing[number] = self._pool.submit(job)

    def wait_for(self, number: int) -> None:
        while number in self._writing:
            wait([self._writing[number]], timeout=0.1)
            self.report()

    def wait_for_all(self) -> None:
        for number in list(self._writing):
            self.wait_for(number)

    def clear(self) -> None:
        """Start again, with nothing written."""
        self.wait_for_all()
        self._draft.clear()
        self._written.clear()

    def read(self, number: int, names: Sequence[str]) -> Iterator[Rows]:
        """The rows of a slab that it has. They come with their fields only if some cells of the slab have no row."""
        self.wait_for(number)
        start, stop = slabs.slab_cells(number, self._total)
        name = file_name("positions", number)
        for file in list(self._draft.files):
            if file.name == name:
                yield from read_positions(self._draft.folder / name, () if file.rows == stop - start else names)

    def report(self, solved: int = 0) -> None:
        """Show progress, with so many cells `solved` in a slab not yet handed over. Raises what writing has raised."""
        for number, slab in list(self._writing.items()):
            if slab.done():
                slab.result()
                self._written.add(number)
                del self._writing[number]
        done = (len(self._written) + len(self._writing) / 2) * slabs.SLAB_CELLS + solved / 2
        self._progress(self._stage, min(int(done), self._total), self._total)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.wait_for_all()
        finally:
            self._abandoned.set()
            self._pool.shutdown(cancel_futures=True)
        if kind is None and not self._draft.files:
            raise InputError(Message("building.all_over"))
