"""What a shard hands back: the bytes of its Parquet files. So a worker needs no disk."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from heapbase_builder.families.formulas import Mask, Members
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.encodings import WIDEST_DIFFERENCE_BITS
from heapbase_builder.store.parquet import ParquetColumn
from heapbase_builder.store.positions import FILE_ROWS, PositionsEncoder, arrow_column

# Smaller groups compress worse, and larger ones need memory that the allocator does not keep for the next.
GROUP_ROWS = 1 << 19
# fastparquet misreads packed differences that are wider.
_MOST_DELTA_SPREAD = 1 << (WIDEST_DIFFERENCE_BITS - 1)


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
            rows = _joined(pieces)
            bounds = rows.exact is not None and bool((~rows.exact & (rows.min_plies >= 0)).any())
            self.write_rows(relation, [(rows, None)], bounds=bounds)
        else:
            table = pa.concat_tables(pieces)
            self._files.append(ShardFile(relation, _encode(table, self._parameters), {"rows": len(table)}))

    def write_rows(self, relation: str, groups: Iterable[tuple[Rows, Mask | None]], *, bounds: bool = False) -> None:
        """One file of positions, with their flags for `hb_unlucky`. `bounds` says that some are not exact."""
        encoder = PositionsEncoder(bounds=bounds, recurring=True, hashed=relation == "positions")
        for rows, unlucky in groups:
            encoder.add_group(rows, _unlucky_column(len(rows), unlucky))
        if encoded := encoder.finish():
            self._files.append(ShardFile(relation, *encoded))


def _unlucky_column(count: int, unlucky: Mask | None) -> ParquetColumn:
    if unlucky is None:
        return ParquetColumn("hb_unlucky", np.zeros(count, np.int32), valid=np.zeros(count, np.bool_))
    return ParquetColumn("hb_unlucky", unlucky.view(np.int8), recurring=True)


def _joined(pieces: list[Rows]) -> Rows:
    exact = np.concatenate([np.ones(len(rows), np.bool_) if rows.exact is None else rows.exact for rows in pieces])
    return Rows(
        {name: np.concatenate([rows.fields[name] for rows in pieces]) for name in pieces[0].fields},
        np.concatenate([rows.outcome for rows in pieces]),
        np.concatenate([rows.min_plies for rows in pieces]),
        None if exact.all() else exact,
    )


def _suits_deltas(column: Any) -> bool:
    if not pa.types.is_integer(column.type) or column.null_count:
        return False
    values = column.to_numpy()
    return int(values.max()) - int(values.min()) < _MOST_DELTA_SPREAD


def _encode(table: Any, parameters: list[str]) -> bytes:
    """A relation about members, which has texts and lists, in a form that old Parquet readers know."""
    deltas = [name for name in table.column_names if _suits_deltas(table[name])]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        compression_level=3,
        column_encoding=dict.fromkeys(deltas, "DELTA_BINARY_PACKED"),
        use_dictionary=[*(name for name in table.column_names if name not in deltas), "answer.list.element"],
        data_page_version="1.0",  # fastparquet reads lists in no other
        write_statistics=parameters,
        store_schema=False,
    )
    return bytes(sink.getvalue())
