import hashlib
import os
from dataclasses import dataclass

import msgspec

from heapbase.engine.solving.naming import NameTakenError
from heapbase.tasks import flags, sources
from heapbase.tasks.flags import RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase_builder.errors import DamagedTableError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.names import check_name
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class Sweep:
    """A stored family: `name` is the schema to query.

    It has so many valid `tasks`, `invalid` combinations and stored `positions`, in `size` bytes. `reused` counts the
    combinations that an earlier run had done.
    """

    name: str
    tasks: int
    invalid: int
    positions: int
    size: int
    answers_only: bool
    reused: int


def sweep(
    family: TaskArgument,
    name: str | None = None,
    *,
    answers_only: bool = False,
    scheduler: str | None = None,
    range: RangesArgument = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Solve every combination of a family's parameters, and store them as one table.

    `family` is a catalogue name or a task file, and `range` gives some parameters other ranges. A finished sweep of
    the same family is reused, and an interrupted one is resumed. Only a `name` that is given replaces another family.
    With `answers_only` no positions are kept. `scheduler` is the address of a Dask cluster to run on.

    >>> sweep("one-heap", range={"goal": (40, 49)}).tasks
    540
    """
    tables, entry = Store(store), sources.load_one(family)
    spec = flags.with_ranges(entry.source.spec, flags.parse_ranges(range))
    chosen = _free_name(tables, spec, entry.name) if name is None else check_name(name)
    if (stored := _replaceable(tables, chosen)) and _serves(tables, stored, spec, answers_only):
        return _result(stored, None)
    from heapbase.engine.families.kernels import compile_ahead
    from heapbase.engine.families.plan import plan_sweep

    plan = plan_sweep(spec, answers_only, progress)
    if scheduler is None:
        compile_ahead(plan)  # while DuckDB and pyarrow load
    from heapbase.engine.families.sweeping import run_sweep

    def guard() -> None:
        if (now := _replaceable(tables, chosen)) and name is None and now.rules != spec:
            raise NameTakenError(chosen, "another family")

    tables.tidy()
    return _result(*run_sweep(tables, chosen, plan, scheduler, progress, guard))


def _free_name(store: Store, spec: TaskSpec, suggested: str | None) -> str:
    """The name that this family has already, or else the first that is free."""
    own = f"{suggested or 'family'}_{hashlib.sha256(msgspec.json.encode(spec)).hexdigest()[:8]}"
    return suggested if suggested and own not in store and not _holds_another(store, suggested, spec) else own


def _holds_another(store: Store, name: str, spec: TaskSpec) -> bool:
    try:
        return name in store and store.manifest(name).rules != spec
    except DamagedTableError:
        return True


def _replaceable(store: Store, name: str) -> Manifest | None:
    stored = store.manifest(name) if name in store else None
    if stored and stored.kind != "family":
        raise NameTakenError(name, "a game that is no family")
    return stored


def _serves(store: Store, stored: Manifest, spec: TaskSpec, answers_only: bool) -> bool:
    # Unlike ==, the encoding tells apart two orders of the parameters or the questions.
    if msgspec.json.encode(stored.rules) != msgspec.json.encode(spec) or stored.details["answers_only"] > answers_only:
        return False
    try:
        store.check(stored, stored.files)
    except DamagedTableError:
        return False
    return True


def _result(manifest: Manifest, reused: int | None) -> Sweep:
    tasks, invalid = (sum(file.rows for file in manifest.files_of(relation)) for relation in ("games", "invalid"))
    size, lean = sum(file.size for file in manifest.files), manifest.details["answers_only"]
    return Sweep(
        manifest.name, tasks, invalid, manifest.rows, size, lean, tasks + invalid if reused is None else reused
    )
