"""What a shard hands back: the bytes of its Parquet files. So a worker needs no disk."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from heapbase_builder.families.formulas import Members
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.positions import FILE_ROWS, arrow_column, encode_positions

_GROUP_ROWS = 1 << 20
_TEXTS = ("question", "status", "outcome", "reason")


@dataclass(frozen=True)
class ShardFile:
    """`facts` are for `Draft.add`."""

    relation: str
    data: bytes
    facts: dict[str, Any]


class Output:
    """Collects rows. All positions of one game go into one file, which can therefore be checked alone."""

    def __init__(self, parameters: list[str]) -> None:
        self._parameters = parameters
        self._files: list[ShardFile] = []
        self._pending: dict[str, list[Any]] = defaultdict(list)
        self._invalid: list[tuple[Members, str]] = []

    def add(self, relation: str, rows: Any) -> None:
        """Rows of positions, or an Arrow table."""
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
        data, facts = _positions(pieces) if relation == "positions" else _table(pa.concat_tables(pieces))
        self._files.append(ShardFile(relation, data.to_pybytes(), facts))


def _positions(pieces: list[Rows]) -> tuple[Any, dict[str, Any]]:
    rows = pieces[0]
    if len(pieces) > 1:
        rows = Rows(
            {name: np.concatenate([piece.fields[name] for piece in pieces]) for name in rows.fields},
            np.concatenate([piece.outcome for piece in pieces]),
            np.concatenate([piece.min_plies for piece in pieces]),
            np.concatenate([np.ones(len(one), np.bool_) if one.exact is None else one.exact for one in pieces]),
        )
    if rows.exact is not None and rows.exact.all():
        rows = replace(rows, exact=None)
    bounds = rows.exact is not None and bool((~rows.exact & (rows.min_plies >= 0)).any())
    size = -(-len(rows) // -(-len(rows) // _GROUP_ROWS))
    return encode_positions((rows[start : start + size] for start in range(0, len(rows), size)), bounds=bounds)


def _table(table: Any) -> tuple[Any, dict[str, Any]]:
    numbers, sink = [field.name for field in table.schema if pa.types.is_integer(field.type)], pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=[field.name for field in table.schema if field.name in _TEXTS],
        column_encoding=dict.fromkeys(numbers, "BYTE_STREAM_SPLIT"),
        write_statistics=numbers,
        write_batch_size=1 << 16,
        store_schema=False,
        data_page_size=1 << 24,
        max_rows_per_page=_GROUP_ROWS,
    )
    return sink.getvalue(), {"rows": len(table)}
