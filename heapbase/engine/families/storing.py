"""Getting a family into the store: under which name, and whether an earlier sweep serves."""

import hashlib
import time

import msgspec

from heapbase.engine.solving.naming import NameTakenError
from heapbase_builder.errors import DamagedTableError, StoreError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.names import check_name
from heapbase_builder.store.resumable import replacing_table
from heapbase_builder.store.store import Store

_PAUSE_SECONDS = 0.3


def stored_sweep(
    store: Store,
    spec: TaskSpec,
    *,
    name: str | None = None,
    suggested_name: str | None = None,
    answers_only: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> tuple[Manifest, int]:
    """The family's table, swept now unless it has been; and how many of its combinations an earlier run had done.

    Only a `name` replaces another family. The `suggested_name` is taken if it is free.
    """
    chosen = _free_name(store, spec, suggested_name) if name is None else check_name(name)
    stored = _replaceable(store, chosen)
    if stored and _serves(store, stored, spec, answers_only):
        return stored, stored.rows_of("games", "invalid")

    def name_is_still_free() -> None:
        if (now := _replaceable(store, chosen)) and name is None and now.rules != spec:
            raise NameTakenError(chosen, Message("families.another_family"))

    with replacing_table(store, chosen):
        from heapbase.engine.families.compiled import compile_ahead
        from heapbase.engine.families.plan import plan_sweep

        plan = plan_sweep(spec, answers_only, progress)
        if scheduler is None:
            compile_ahead(next(iter(plan.plans.values())))  # while DuckDB and pyarrow load
        from heapbase.engine.families.sweeping import run_sweep

        store.tidy()
        return run_sweep(store, chosen, plan, progress, scheduler=scheduler, guard=name_is_still_free)


def awaited_sweep(
    store: Store, spec: TaskSpec, suggested_name: str | None, progress: Progress, *, answers_only: bool
) -> Manifest:
    """The family's table, for a command to which its name is nothing: it waits while another process sweeps there."""
    while True:
        name = _free_name(store, spec, suggested_name)
        try:
            return stored_sweep(
                store, spec, suggested_name=suggested_name, answers_only=answers_only, progress=progress
            )[0]
        except NameTakenError:
            if _free_name(store, spec, suggested_name) == name:
                raise
        except StoreError as error:
            if error.code != "unfinished.claimed_by_sweep":
                raise
        progress(Message("like.waiting"), 0, 1)
        time.sleep(_PAUSE_SECONDS)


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
        raise NameTakenError(name, Message("families.not_a_family"))
    return stored


def _serves(store: Store, stored: Manifest, spec: TaskSpec, answers_only: bool) -> bool:
    # Unlike ==, the encoding tells apart two orders of the parameters or the questions.
    if msgspec.json.encode(stored.rules) != msgspec.json.encode(spec):
        return False
    if stored.details["answers_only"] and not answers_only:
        return False
    try:
        store.check(stored, stored.files)
    except DamagedTableError:
        return False
    return True
