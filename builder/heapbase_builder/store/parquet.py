"""Writing Parquet files of integers and labels.

pyarrow encodes a value at a time, which takes several times as long as solving it. This writer uses only what the
oldest readers know: version 1 pages, zstd, and the encodings in encodings.py. The numbers that key each struct are
those of the format's parquet.thrift.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from heapbase_builder.solvers.stretches import Stretches
from heapbase_builder.store import thrift
from heapbase_builder.store.encodings import (
    WIDEST_DIFFERENCE_BITS,
    bit_packed,
    delta_packed,
    delta_packed_stretches,
    packed_run_header,
    repeated_run,
    run_lengths,
)
from heapbase_builder.store.thrift import Long, ThriftValue

_MAGIC = b"PAR1"
_INT32, _INT64, _BYTE_ARRAY = 1, 2, 6
_REQUIRED, _OPTIONAL = 0, 1
_PLAIN, _RLE, _DELTA_BINARY_PACKED, _RLE_DICTIONARY = 0, 3, 5, 8
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_UTF8, _ZSTD = 0, 6
# zstd's quickest levels miss the period of a pattern in bits, so short pages, as of labels, get a slower one.
_ZSTD_LEVEL, _SHORT_PAGE_ZSTD_LEVEL, _SHORT_PAGE_BYTES = 1, 7, 300_000
_SHORTEST_PAGE = 1000
_MANY_RECURRENCES = 64


@dataclass(frozen=True)
class ParquetColumn:
    """One column of a row group: integers, or numbers of up to four `labels`.

    With `valid`, integers may be NULL. With `ends`, its least and greatest values, a reader can skip the group.
    `recurring` says that its stretches nearly repeat each other, as the games of a family do.
    """

    name: str
    values: NDArray[Any] | Stretches
    valid: NDArray[np.bool_] | None = None
    labels: Sequence[str] = ()
    ends: tuple[int, int] | None = None
    recurring: bool = False

    @property
    def physical_type(self) -> int:
        if self.labels:
            return _BYTE_ARRAY
        return _INT32 if self.values.itemsize <= 4 else _INT64

    def plain(self, values: Any) -> bytes:
        return np.asarray(values, "<i4" if self.physical_type == _INT32 else "<i8").tobytes()


class _DataPage(NamedTuple):
    """A run of one column's rows, encoded but not yet compressed."""

    rows: int
    encoding: int
    body: bytes


class _EncodedColumn(NamedTuple):
    """The pages of a column, and the values of its dictionary, each as it is written, if it has one."""

    pages: Sequence[_DataPage]
    dictionary: bytes = b""
    dictionary_size: int = 0


class ParquetEncoder:
    """Makes the bytes of one file. It needs at least one row group; all have the same columns, and none is empty."""

    def __init__(self) -> None:
        self._data = bytearray(_MAGIC)
        self._schema: list[ThriftValue] = []
        self._groups: list[ThriftValue] = []
        self._rows = self._uncompressed = 0

    def add_group(self, columns: Sequence[ParquetColumn]) -> None:
        self._schema = [{4: b"schema", 5: len(columns)}, *map(_schema_element, columns)]
        rows, before = len(columns[0].values), self._uncompressed
        chunks = [self._add_chunk(column) for column in columns]
        self._groups.append({1: chunks, 2: Long(self._uncompressed - before), 3: Long(rows)})
        self._rows += rows

    def finish(self) -> bytes:
        signed_order: ThriftValue = {1: {}}
        orders = [signed_order for _ in self._schema[1:]]
        footer = thrift.encode({1: 1, 2: self._schema, 3: Long(self._rows), 4: self._groups, 6: b"heapbase", 7: orders})
        return bytes(self._data + footer + len(footer).to_bytes(4, "little") + _MAGIC)

    def _add_chunk(self, column: ParquetColumn) -> ThriftValue:
        start, before, encodings = len(self._data), self._uncompressed, {_RLE}
        pages, dictionary, dictionary_size = _encoded(column)
        if dictionary:
            self._add_page(_DICTIONARY_PAGE, {7: {1: dictionary_size, 2: _PLAIN}}, dictionary)
            encodings.add(_PLAIN)
        first_data_page = len(self._data)
        for count, encoding, body in pages:
            self._add_page(_DATA_PAGE, {5: {1: count, 2: encoding, 3: _RLE, 4: _RLE}}, body)
            encodings.add(encoding)
        facts: dict[int, ThriftValue | None] = {
            1: column.physical_type,
            2: sorted(encodings),
            3: [column.name.encode()],
            4: _ZSTD,
            5: Long(len(column.values)),
            6: Long(self._uncompressed - before),
            7: Long(len(self._data) - start),
            9: Long(first_data_page),
            11: Long(start) if dictionary else None,
            12: column.ends and {3: Long(0), 5: column.plain(column.ends[1]), 6: column.plain(column.ends[0])},
        }
        return {2: Long(0), 3: facts}

    def _add_page(self, kind: int, details: dict[int, ThriftValue], body: bytes) -> None:
        level = _SHORT_PAGE_ZSTD_LEVEL if len(body) < _SHORT_PAGE_BYTES else _ZSTD_LEVEL
        compressed = pa.Codec("zstd", level).compress(body, asbytes=True)
        header = thrift.encode({1: kind, 2: len(body), 3: len(compressed), **details})
        self._data += header + compressed
        self._uncompressed += len(header) + len(body)


def _schema_element(column: ParquetColumn) -> ThriftValue:
    repetition = _REQUIRED if column.valid is None else _OPTIONAL
    as_text: dict[int, ThriftValue] = {6: _UTF8, 10: {1: {}}} if column.labels else {}
    return {1: column.physical_type, 3: repetition, 4: column.name.encode(), **as_text}


def _with_length(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data


def _encoded(column: ParquetColumn) -> _EncodedColumn:
    values = column.values
    if isinstance(values, Stretches):
        if encoded := _encoded_stretches(column, values):
            return encoded
        values = values.spelled()
    if column.labels:
        labels = b"".join(_with_length(label.encode()) for label in column.labels)
        return _EncodedColumn(_pages(column, values), labels, len(column.labels))
    if column.recurring and column.valid is None:
        least, most = column.ends or (int(values.min()), int(values.max()))
        if (most - least + 1) * _MANY_RECURRENCES < len(values):
            return _encoded_recurring(column, values, range(least, most + 1))
    return _EncodedColumn(_pages(column, values if values.itemsize >= 4 else values.astype(np.int32)))


def _encoded_stretches(column: ParquetColumn, values: Stretches) -> _EncodedColumn | None:
    """None if they must be spelled out."""
    if not column.recurring:
        packed = delta_packed_stretches(values)
        return _EncodedColumn([_DataPage(len(values), _DELTA_BINARY_PACKED, packed)]) if packed else None
    if values.step or values.max() - values.min() >= 1 << 16:
        return None
    dictionary, indices = np.unique(values.heads, return_inverse=True)
    width = 8 if len(dictionary) <= 1 << 8 else 16
    page = _DataPage(len(values), _RLE_DICTIONARY, bytes([width]) + run_lengths(indices, values.lengths, width))
    return _EncodedColumn([page], column.plain(dictionary), len(dictionary))


def _encoded_recurring(column: ParquetColumn, values: NDArray[Any], dictionary: range) -> _EncodedColumn:
    """Equal values are written alike wherever they stand, unlike differences, so zstd finds the repeats."""
    count = len(values)
    if len(dictionary) > 256:
        return _EncodedColumn([_DataPage(count, _PLAIN, column.plain(values))])
    if len(dictionary) == 1:
        run = repeated_run(count, 0)
    else:
        indices = values.astype(np.uint8)
        indices -= np.uint8(dictionary.start % 256)
        run = packed_run_header(count) + indices.tobytes() + bytes(-count % 8)
    page = _DataPage(count, _RLE_DICTIONARY, bytes([8]) + run)  # indices are 8 bits wide
    return _EncodedColumn([page], column.plain(dictionary), len(dictionary))


def _pages(column: ParquetColumn, values: NDArray[Any]) -> list[_DataPage]:
    """There is one, unless a few far jumps call for more."""
    whole = _page(column, values, slice(0, len(values)))
    if whole.encoding == _PLAIN:
        jumps = 1 + np.flatnonzero(np.abs(np.diff(values)) >> (WIDEST_DIFFERENCE_BITS - 1))
        if len(jumps) * _SHORTEST_PAGE < len(values):
            return [_page(column, values, slice(*ends)) for ends in pairwise([0, *jumps.tolist(), len(values)])]
    return [whole]


def _page(column: ParquetColumn, all_values: NDArray[Any], rows: slice) -> _DataPage:
    values, count, levels = all_values[rows], rows.stop - rows.start, b""
    if column.valid is not None:
        valid = column.valid[rows]
        levels = _with_length(bit_packed(valid, 1))
        if not valid.all():
            values = values[valid]
    if column.labels:
        width = 1 if values.max(initial=0) < 2 else 2
        return _DataPage(count, _RLE_DICTIONARY, levels + bytes([width]) + bit_packed(values, width))
    if packed := delta_packed(values):
        return _DataPage(count, _DELTA_BINARY_PACKED, levels + packed)
    return _DataPage(count, _PLAIN, levels + column.plain(values))
