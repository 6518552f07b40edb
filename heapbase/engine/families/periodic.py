"""`sweep --grundy`: under which name a family's periods are stored."""

import hashlib

import msgspec

from heapbase.engine.kinds.periods import family_of, store_periods
from heapbase.engine.solving.naming import NameTakenError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.names import check_name
from heapbase_builder.store.store import Store


def stored_periods(
    store: Store, spec: TaskSpec, *, name: str | None, suggested_name: str | None, progress: Progress
) -> Manifest:
    """Only a `name` replaces the periods of another family, and nothing replaces a table of another kind."""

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
