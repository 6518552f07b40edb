"""A table that `sweep --grundy` made: the values and periods of a family of one-heap games."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from heapbase_builder.classics.tables import add_positions, first_difference
from heapbase_builder.messages import Message
from heapbase_builder.periods.family import Columns, FamilyPeriods
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import TaskSpec, convert_spec
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store

if TYPE_CHECKING:
    from heapbase_queries.relations import Relations
    from heapbase_queries.session import Session


def family_of(manifest: Manifest) -> TaskSpec:
    """The rules are kept among the details, since no `moves` or `starts` are to be derived from them."""
    return convert_spec(manifest.details["family"])


def store_periods(
    store: Store, name: str, spec: TaskSpec, progress: Progress, guard: Callable[[], None] | None = None
) -> Manifest:
    """Solve the family and store it, replacing any table of that name unless the `guard` raises."""
    periods = []
    with store.draft() as draft:
        for number, (own_periods, positions) in enumerate(FamilyPeriods(spec).groups(progress)):
            periods.append(_numbers(own_periods))
            add_positions(draft, number, positions)
        table, sink = pa.concat_tables(periods), pa.BufferOutputStream()
        pq.write_table(table, sink, compression="zstd")
        draft.add("periods", 0, sink.getvalue(), len(table))
        details = {"game": spec.title or name, "family": msgspec.to_builtins(spec)}
        return store.commit(draft, Manifest(name=name, kind="periods", grundy=True, details=details), guard)


def _numbers(columns: Columns) -> "pa.Table":
    return pa.table({name: pa.array(values, pa.int64()) for name, values in columns.items()})


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    return store_periods(store, manifest.name, family_of(manifest), progress)


def first_fault(session: "Session", relations: "Relations", progress: Progress) -> str | None:
    """All rows are compared with ones computed anew."""
    periods = []

    def positions() -> Iterator[Columns]:
        for own_periods, own_positions in FamilyPeriods(family_of(relations.manifest)).groups(progress):
            periods.append(_numbers(own_periods))
            yield own_positions

    if fault := first_difference(relations.manifest, relations.folder, positions()):
        return fault
    with (relations.folder / relations.manifest.files_of("periods")[0].name).open("rb") as data:
        return None if pq.ParquetFile(data).read().equals(pa.concat_tables(periods)) else Message("periods.differ")
