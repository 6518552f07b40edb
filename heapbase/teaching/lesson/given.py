"""The family that a user's argument stands for: a family as it is written, or the one that is like a task."""

from collections.abc import Mapping
from dataclasses import dataclass

from heapbase.results import Notice
from heapbase.tasks import flags
from heapbase.tasks.sources import Entry
from heapbase.teaching.lesson.edges import threshold_of
from heapbase.teaching.lesson.like import family_like
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import spec_of
from heapbase_builder.store.names import derive_name

# A sweep lists every start of every member, where `solve` has runs.
_LARGEST_GOAL = 5_000_000


@dataclass(frozen=True)
class GivenFamily:
    """The family that a user named, or that a task stands for.

    `name` suggests its table's. A family that was made from a task has that task as its `original` member.
    """

    spec: TaskSpec
    name: str | None
    original: tuple[int, ...] | None = None
    warnings: tuple[Notice, ...] = ()


def given_family(entry: Entry, ranges: Mapping[str, str], spread: int = 1) -> GivenFamily:
    """The family that a task is, or one like it, with the user's `ranges`. `spread` is as in `family_like`."""
    source = entry.source
    if source.spec.parameter_names:
        return GivenFamily(flags.with_ranges(source.spec, dict(ranges)), entry.name)
    task = compile_task(source.spec).model
    threshold = threshold_of(task.rules.end)
    if threshold and threshold.goal > _LARGEST_GOAL and "goal" not in ranges:
        raise LimitError(Message("like.goal_too_large", limit=_LARGEST_GOAL))
    model, original = family_like(task, spread)
    warnings = [
        Notice("unread_question", Message("like.unread_question", question=name))
        for name, doubt in source.doubts.items()
        if doubt == "unread"
    ]
    if doubtful := [name for name, doubt in source.doubts.items() if doubt == "ambiguous"]:
        warnings.append(Notice("ambiguous", Message("like.ambiguous", questions=", ".join(doubtful))))
    spec = flags.with_ranges(spec_of(model), dict(ranges))
    if spread > 1:
        widened = ", ".join(f"{name}={spec.parameters[name]}" for name in spec.parameter_names)
        warnings.append(Notice("widened", Message("like.widened", ranges=widened)))
    return GivenFamily(spec, derive_name(f"like_{entry.name or 'task'}"), original, tuple(warnings))
