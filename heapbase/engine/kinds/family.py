"""A table that `sweep` made."""

import hashlib
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from heapbase.engine.families import runners
from heapbase.engine.families.plan import SweepPlan, compile_family, plan_sweep
from heapbase.engine.families.sweeping import run_sweep
from heapbase.engine.kinds.game import wrong_content
from heapbase.engine.solving.solver import stored_source
from heapbase_builder.families.stored import file_numbers, stored_branches
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.store.arrow_files import read_arrow
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store, file_name
from heapbase_queries import audit
from heapbase_queries.family_sql import tabled
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session

_COMPARED_ROWS = 10_000


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    plan = plan_sweep(stored_source(manifest).spec, manifest.details["answers_only"], progress)
    return run_sweep(store, manifest.name, plan, progress)[0]


def first_fault(session: Session, relations: Relations, progress: Progress) -> str | None:
    """Each position must follow from its successors, in SQL; and all else must be what a new sweep gives."""
    if relations.task is None:
        return Message("verifying.no_rules")
    manifest, done = relations.manifest, 0
    for stored in stored_branches(manifest).values():
        task = tabled(compile_family(stored.branch.spec), stored.shared)
        for file in stored.files_of("positions"):
            progress(Message("verifying.checking_rows"), done, manifest.rows)
            if fault := audit.wrong_row(session, relations, task, file, [file]):
                return fault
            done += file.rows
    return wrong_content(relations) or _unlike_new_sweep(manifest, relations.folder, progress)


def _plan_as_stored(manifest: Manifest, progress: Progress) -> SweepPlan:
    """The plan that cuts the family into the same shards as it has."""
    plan = plan_sweep(stored_source(manifest).spec, manifest.details["answers_only"], progress)
    for number, stored in stored_branches(manifest).items():
        if number in plan.plans:
            plan.plans[number] = replace(plan.plans[number], shared=stored.shared, games_each=stored.games_each)
    return plan


def _unlike_new_sweep(manifest: Manifest, folder: Path, progress: Progress) -> str | None:
    plan, stored = _plan_as_stored(manifest, progress), {file.name: file for file in manifest.files}
    with runners.threads() as runner:
        for shard, files in runner.run(plan.shards(), progress, total=plan.members):
            numbers = file_numbers(shard, (file.relation for file in files), plan.branch_count)
            for number, file in zip(numbers, files, strict=True):
                if (own := stored.pop(name := file_name(file.relation, number), None)) is None:
                    return Message("families.lacks_file", name=name)
                if own.sha256 != hashlib.sha256(file.data).hexdigest() and (
                    fault := _first_difference(name, read_arrow(folder / name), read_arrow(file.data))
                ):
                    return fault
    return Message("families.stray_file", name=min(stored)) if stored else None


def _first_difference(name: str, stored: Any, due: Any) -> str | None:
    for start in range(0, len(due), _COMPARED_ROWS):
        stored_piece, due_piece = stored.slice(start, _COMPARED_ROWS), due.slice(start, _COMPARED_ROWS)
        if stored_piece.equals(due_piece):
            continue
        for stored_row, due_row in zip(stored_piece.to_pylist(), due_piece.to_pylist(), strict=False):
            if stored_row != due_row:
                return Message("families.wrong_row", name=name, stored=stored_row, due=due_row)
    if len(stored) != len(due):
        return Message("families.wrong_count", name=name, stored=len(stored), due=len(due))
    return None
