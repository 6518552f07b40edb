"""A table that `solve` made as wide as its questions need."""

from heapbase.engine.kinds.game import first_fault
from heapbase.engine.solving.solver import solve_source, stored_source
from heapbase_builder.progress import Progress
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store

__all__ = ["first_fault", "rebuild"]


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    solve_source(stored_source(manifest), store, progress, name=manifest.name, afresh=True)
    return store.manifest(manifest.name)
