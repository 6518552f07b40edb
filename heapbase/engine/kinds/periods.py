"""A table that `sweep --grundy` made: the values and periods of a family of one-heap games."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pyarrow as pa

from heapbase.engine.families.periodic import as_table, family_of, store_periods
from heapbase_builder.classics.tables import first_difference
from heapbase_builder.messages import Message
from heapbase_builder.periods.family import FamilyPeriods, FileColumns
from heapbase_builder.progress import Progress
from heapbase_builder.store.arrow_files import read_arrow
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store

if TYPE_CHECKING:
    from heapbase_queries.relations import Relations
    from heapbase_queries.session import Session


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    return store_periods(store, manifest.name, family_of(manifest), progress)


def first_fault(session: "Session", relations: "Relations", progress: Progress) -> str | None:
    """All rows are compared with ones computed anew."""
    periods = []

    def positions() -> Iterator[FileColumns]:
        for own_periods, own_positions in FamilyPeriods(family_of(relations.manifest)).groups(progress):
            periods.append(as_table(own_periods))
            yield own_positions

    if fault := first_difference(relations.manifest, relations.folder, positions()):
        return fault
    stored = read_arrow(relations.folder / relations.manifest.files_of("periods")[0].name)
    return None if stored.equals(pa.concat_tables(periods)) else Message("periods.differ")
