"""A table that `solve` made as wide as its questions need, of rows or of runs."""

import msgspec

from heapbase.engine.kinds import game
from heapbase.engine.solving.naming import BUILT_FROM
from heapbase.engine.solving.runs_audit import first_wrong_run
from heapbase.engine.solving.solver import solve_source, stored_source
from heapbase.results import Source
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    """Solve the stored task again, under the same name."""
    source, name, built = stored_source(manifest), manifest.name, BUILT_FROM in manifest.details
    if built and (original := msgspec.convert(manifest.details[BUILT_FROM], TaskSpec)) != source.spec:
        # Its positions are those of the task that was built, and its answers those of a later one.
        solve_source(Source(original), store, progress, name=name, afresh=True, built=True)
        solve_source(source, store, progress, name=name)
    else:
        solve_source(source, store, progress, name=name, afresh=True, built=built)
    return store.manifest(name)


def first_fault(session: Session, relations: Relations, progress: Progress) -> str | None:
    """What is wrong with the table's positions or its runs, if anything."""
    fault = game.first_fault(session, relations, progress)
    if fault is None and relations.task and relations.manifest.files_of("runs"):
        return first_wrong_run(session, relations, relations.task, progress)
    return fault
