"""What a shard hands back: the bytes of its Parquet files. So a worker needs no disk."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from heapbase_builder.families.formulas import Mask, Members
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.content import hash_rows
from heapbase_builder.store.manifest import Ranges
from heapbase_builder.store.positions import FILE_ROWS, arrow_column, arrow_table

# Smaller groups compress worse, and larger ones need memory that the allocator does not keep for the next.
GROUP_ROWS = 1 << 19
# A group ends with a whole game, so it is mostly a little over GROUP_ROWS.
_MOST_GROUP_ROWS = 2 * GROUP_ROWS
# fastparquet misreads packed differences in a column whose values lie further apart.
_MOST_DELTA_SPREAD = 1 << 26
# A column that runs through its values more often than this in a group is left to zstd, which sees the repeats.
_MANY_REPEATS = 64
_WORTH_COMPILED_HASH = 1 << 16


@dataclass(frozen=True)
class ShardFile:
    """One Parquet file of a relation, with its `facts` for `Draft.add`."""

    relation: str
    data: bytes
    facts: dict[str, Any]


class ShardOutput:
    """Collects a shard's rows into files. All positions of one game go into one, which can so be checked alone."""

    def __init__(self, parameters: list[str]) -> None:
        self._parameters = parameters
        self._files: list[ShardFile] = []
        self._pending: dict[str, list[Any]] = defaultdict(list)
        self._invalid: list[tuple[Members, str]] = []

    def add(self, relation: str, rows: Any) -> None:
        """Add Rows to `positions`, or an Arrow table to another relation."""
        if len(rows):
            self._pending[relation].append(rows)
            if sum(map(len, self._pending[relation])) >= FILE_ROWS:
                self._flush(relation)

    def reject(self, members: Members, reason: str) -> None:
        if len(members):
            self._invalid.append((members, reason))

    def files(self) -> list[ShardFile]:
        if self._invalid:
            members = np.concatenate([members for members, _ in self._invalid])
            reasons = pa.array([reason for own, reason in self._invalid for _ in range(len(own))], pa.string())
            table = pa.table([*map(arrow_column, members.T), reasons], [*self._parameters, "reason"])
            self.add("invalid", table.take(np.lexsort(members.T[::-1])))
        for relation in sorted(self._pending):
            self._flush(relation)
        return self._files

    def _flush(self, relation: str) -> None:
        pieces = self._pending.pop(relation)
        if relation == "positions":
            self.write_rows(relation, [(_joined(pieces), None)])
        else:
            writer = _Writer(self._parameters, _members_encoding, level=3)
            writer.write(pa.concat_tables(pieces))
            self._files.append(ShardFile(relation, writer.finish(), {"rows": writer.rows}))

    def write_rows(self, relation: str, groups: Iterable[tuple[Rows, Mask | None]], spread: int = 0) -> None:
        """One file of positions, with their flags for `hb_unlucky`.

        If there are several groups, all rows are exact, and no field's values are further apart than `spread`.
        """
        writer = _Writer(self._parameters, partial(_positions_encoding, later_spread=spread), level=1)
        ranges, content, has_bounds = Ranges(), 0, False
        for rows, unlucky in groups:
            if not len(rows):
                continue
            if relation == "positions":
                content = (content + hash_rows(rows, many=len(rows) > _WORTH_COMPILED_HASH)) % 2**64
            for name, values in rows.fields.items():
                seen = (int(values.min()), int(values.max()), *ranges.get(name, ()))
                ranges[name] = (min(seen), max(seen))
            has_bounds = rows.exact is not None and bool((~rows.exact & (rows.min_plies >= 0)).any())
            writer.write(_with_unlucky(arrow_table(rows, has_bounds), unlucky))
        if writer.rows:
            facts = {"rows": writer.rows, "ranges": ranges, "content": content, "has_bounds": has_bounds}
            self._files.append(ShardFile(relation, writer.finish(), facts))


def _with_unlucky(table: Any, unlucky: Mask | None) -> Any:
    # Booleans are written three times more slowly than numbers.
    flags = pa.nulls(len(table), pa.int32()) if unlucky is None else arrow_column(unlucky.astype(np.int32))
    return table.append_column(pa.field("hb_unlucky", pa.int32(), nullable=unlucky is None), flags)


def _joined(pieces: list[Rows]) -> Rows:
    exact = np.concatenate([np.ones(len(rows), np.bool_) if rows.exact is None else rows.exact for rows in pieces])
    return Rows(
        {name: np.concatenate([rows.fields[name] for rows in pieces]) for name in pieces[0].fields},
        np.concatenate([rows.outcome for rows in pieces]),
        np.concatenate([rows.min_plies for rows in pieces]),
        None if exact.all() else exact,
    )


class _Encoding(StrEnum):
    """Those that DuckDB 1.0, pyarrow 15 and fastparquet all read."""

    PLAIN = "PLAIN"
    DELTAS = "DELTA_BINARY_PACKED"
    DICTIONARY = "RLE_DICTIONARY"


def _spread(column: Any) -> int | None:
    """How far apart the values of a column lie; None unless all are integers."""
    if not pa.types.is_integer(column.type) or column.null_count:
        return None
    values = column.to_numpy()
    return int(values.max()) - int(values.min())


def _members_encoding(name: str, column: Any) -> _Encoding:
    """For the relations about members, which are short: the smallest."""
    if pa.types.is_boolean(column.type):
        return _Encoding.PLAIN
    spread = _spread(column)
    return _Encoding.DELTAS if spread is not None and spread < _MOST_DELTA_SPREAD else _Encoding.DICTIONARY


def _positions_encoding(name: str, column: Any, later_spread: int) -> _Encoding:
    """Plain is the quickest to write, and small too where neighbouring games nearly repeat each other."""
    spread = _spread(column)
    if spread is not None and len(column) < _MANY_REPEATS * spread and max(spread, later_spread) < _MOST_DELTA_SPREAD:
        return _Encoding.DELTAS
    return _Encoding.DICTIONARY if name in ("outcome", "plies", "min_plies") else _Encoding.PLAIN


class _Writer:
    """Makes one Parquet file. `encoding_of` chooses each column's encoding from its values in the first table."""

    def __init__(self, parameters: list[str], encoding_of: Callable[[str, Any], _Encoding], *, level: int) -> None:
        self._parameters, self._encoding_of, self._level = parameters, encoding_of, level
        self._sink = pa.BufferOutputStream()
        self._parquet: Any = None
        self.rows = 0

    def write(self, table: Any) -> None:
        self._parquet = self._parquet or self._open(table)
        self._parquet.write_table(table, row_group_size=_MOST_GROUP_ROWS)
        self.rows += len(table)

    def finish(self) -> bytes:
        self._parquet.close()
        return bytes(self._sink.getvalue())

    def _open(self, table: Any) -> Any:
        encodings = {
            f"{name}.list.element" if pa.types.is_list(column.type) else name: self._encoding_of(name, column)
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
        return pq.ParquetWriter(
            self._sink,
            table.schema,
            compression="zstd",
            compression_level=self._level,
            use_dictionary=[name for name, own in encodings.items() if own is _Encoding.DICTIONARY],
            column_encoding={name: own.value for name, own in encodings.items() if own is not _Encoding.DICTIONARY},
            data_page_version="1.0",  # fastparquet reads lists in no other
            write_statistics=[name for name in self._parameters if name in table.column_names],
            write_batch_size=1 << 16,
            store_schema=False,
            data_page_size=1 << 24,
            max_rows_per_page=_MOST_GROUP_ROWS,
        )
