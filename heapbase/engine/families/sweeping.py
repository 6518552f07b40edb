"""A whole sweep: the shards that are still to do, into a draft that becomes the table once all are done."""

from collections.abc import Callable
from typing import Any

from heapbase.engine.families import runners
from heapbase.engine.families.plan import Plan, SweepPlan
from heapbase_builder.errors import InputError
from heapbase_builder.families.stored import file_numbers
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.choices import choices_of, member_label, numbered_texts
from heapbase_builder.store.arrow_files import read_arrow
from heapbase_builder.store.manifest import Manifest, Ranges
from heapbase_builder.store.resumable import ResumableDraft, resumable_draft
from heapbase_builder.store.store import Store


def run_sweep(
    store: Store,
    name: str,
    plan: SweepPlan,
    progress: Progress,
    *,
    scheduler: str | None = None,
    guard: Callable[[], None] | None = None,
) -> tuple[Manifest, int]:
    """The stored table, and how many of its members an interrupted run had done. `guard` is as in `Store.commit`."""
    with (
        runners.threads() if scheduler is None else runners.cluster(scheduler) as runner,
        resumable_draft(store, name, plan.key) as draft,
    ):
        earlier = set(draft.done)
        resumed = sum(file.rows for file in draft.files if file.relation in ("games", "invalid"))
        todo = (shard for shard in plan.shards() if shard.number not in earlier)
        for shard, files in runner.run(todo, progress, total=plan.members, done=resumed):
            numbers = file_numbers(shard, (file.relation for file in files), plan.branch_count)
            numbered = zip(numbers, files, strict=True)
            draft.finish(shard, [draft.add(file.relation, own, file.data, **file.facts) for own, file in numbered])
        if any(file.relation == "games" for file in draft.files):
            return store.commit(draft, _manifest(name, plan, draft), guard), resumed
        refusal = _none_valid(plan, draft)
    raise InputError(refusal)  # out here, so that the draft is not kept


def _manifest(name: str, plan: SweepPlan, draft: ResumableDraft) -> Manifest:
    boxes = [own.parameters for own in plan.plans.values()]
    boxes += [file.ranges for file in draft.files if file.relation == "positions"]
    ranges: Ranges = {}
    for box in boxes:
        for field, ends in box.items():
            seen = (*ends, *ranges.get(field, ()))
            ranges[field] = (min(seen), max(seen))
    for choice in choices_of(plan.spec):
        del ranges[choice]  # its numbers mean nothing to a user
    cuts = [_cut_of(plan.plans.get(number)) for number in range(plan.branch_count)]
    return Manifest(
        name=name,
        kind="family",
        rules=plan.spec,
        ranges=ranges,
        reachable_only=True,
        solver="sweep",
        details={"answers_only": plan.answers_only, **({"branches": cuts} if len(cuts) > 1 else cuts[0])},
    )


def _cut_of(plan: Plan | None) -> dict[str, Any]:
    return {"shared": list(plan.shared), "games_each": plan.games_each} if plan else {}


def _none_valid(plan: SweepPlan, draft: ResumableDraft) -> Message:
    first = read_arrow(draft.folder / min(file.name for file in draft.files)).slice(0, 1).to_pylist()[0]
    reason = first.pop("reason")
    first |= {name: numbered_texts(plan.spec)[first[name]] for name in choices_of(plan.spec)}
    return Message("families.none_valid", member=member_label(first), reason=reason)
