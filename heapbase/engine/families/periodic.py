"""`sweep --grundy`: a family's values and periods, computed and stored."""

import hashlib
from collections.abc import Callable

import msgspec
import pyarrow as pa

from heapbase.engine.solving.naming import NameTakenError
from heapbase_builder.classics.tables import add_positions
from heapbase_builder.messages import Message
from heapbase_builder.periods.family import FamilyPeriods, FileColumns
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import TaskSpec, convert_spec
from heapbase_builder.store.arrow_files import parquet_bytes
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.names import check_name
from heapbase_builder.store.store import Store


def stored_periods(
    store: Store, spec: TaskSpec, *, name: str | None, suggested_name: str | None, progress: Progress
) -> Manifest:
    """The table of a family's periods.

    Only a `name` replaces the periods of another family, and nothing replaces a table of another kind.
    """

    def may_take(candidate: str) -> bool:
        stored = store.manifest(candidate) if candidate in store else None
        return stored is None or (stored.kind == "periods" and (name is not None or family_of(stored) == spec))

    def check_free() -> None:
        if not may_take(chosen):
            raise NameTakenError(chosen, Message("periods.something_else"))

    if name is not None:
        chosen = check_name(name)
    elif suggested_name and may_take(suggested_name):
        chosen = suggested_name
    else:
        chosen = f"periods_{hashlib.sha256(msgspec.json.encode(spec)).hexdigest()[:8]}"
    check_free()
    return store_periods(store, chosen, spec, progress, check_free)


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
            periods.append(as_table(own_periods))
            add_positions(draft, number, positions)
        table = pa.concat_tables(periods)
        draft.add("periods", 0, parquet_bytes(table), len(table))
        details = {"game": spec.title or name, "family": msgspec.to_builtins(spec)}
        return store.commit(draft, Manifest(name=name, kind="periods", grundy=True, details=details), guard)


def as_table(columns: FileColumns) -> pa.Table:
    return pa.table({name: pa.array(values, pa.int64()) for name, values in columns.items()})
