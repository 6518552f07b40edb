"""A whole sweep: the shards that are still to do, into a draft that becomes the table once all are done."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import pyarrow.parquet as pq

from heapbase.engine.families import runners
from heapbase.engine.families.output import ShardFile
from heapbase.engine.families.plan import Plan, shards
from heapbase_builder.errors import InputError
from heapbase_builder.families.formulas import Members
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.reach import merge
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.resumable import ResumableDraft, resumable_draft
from heapbase_builder.store.store import Store

_FURTHER_FILES = 10**9


def file_numbers(shard: int, files: Sequence[ShardFile]) -> Iterator[int]:
    """A shard's first file of a relation has the shard's number; the rare further ones are clear of all others."""
    seen = Counter[str]()
    for file in files:
        yield shard + _FURTHER_FILES * seen[file.relation]
        seen[file.relation] += 1


def run_sweep(
    store: Store,
    name: str,
    plan: Plan,
    progress: Progress,
    *,
    scheduler: str | None = None,
    guard: Callable[[], None] | None = None,
) -> tuple[Manifest, int]:
    """The stored table, and how many of its members an interrupted run had done."""
    with (
        runners.threads() if scheduler is None else runners.cluster(scheduler) as runner,
        resumable_draft(store, name, plan.key) as draft,
    ):
        earlier = set(draft.done)
        resumed = sum(file.rows for file in draft.files if file.relation in ("games", "invalid"))
        todo: Iterator[tuple[int, Members]] = (shard for shard in enumerate(shards(plan)) if shard[0] not in earlier)
        for number, files in runner.run(plan, todo, progress, resumed):
            numbered = zip(file_numbers(number, files), files, strict=True)
            draft.finish(number, [draft.add(file.relation, own, file.data, **file.facts) for own, file in numbered])
        refusal = None if any(file.relation == "games" for file in draft.files) else _none_valid(draft)
        manifest = None if refusal else store.commit(draft, _manifest(name, plan, draft), guard)
    if manifest is None:
        raise InputError(refusal)
    return manifest, resumed


def _manifest(name: str, plan: Plan, draft: ResumableDraft) -> Manifest:
    boxes: list[Box] = [dict(file.ranges) for file in draft.files if file.relation == "positions"]
    ranges = {field: (int(low), int(high)) for field, (low, high) in (merge(boxes) if boxes else {}).items()}
    return Manifest(
        name=name,
        kind="family",
        rules=plan.spec,
        ranges=plan.parameters | {field: ends for field, ends in ranges.items() if field not in plan.parameters},
        reachable_only=True,
        solver="sweep",
        details={"answers_only": plan.answers_only, "shared": list(plan.shared), "games_each": plan.games_each},
    )


def _none_valid(draft: ResumableDraft) -> Message:
    with (draft.folder / min(file.name for file in draft.files)).open("rb") as data:
        first = pq.ParquetFile(data).read().slice(0, 1).to_pylist()[0]
    reason = first.pop("reason")
    member = ", ".join(f"{name}={value}" for name, value in first.items())
    return Message("families.none_valid", member=member, reason=reason)
