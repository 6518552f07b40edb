"""The family that a user's argument stands for: a family as it is written, or the one that is like a task."""

from collections.abc import Mapping
from dataclasses import dataclass

from heapbase.results import Notice
from heapbase.tasks import flags
from heapbase.tasks.sources import Entry
from heapbase.teaching.lesson.like import family_like
from heapbase_builder.messages import Message
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import spec_of
from heapbase_builder.store.names import derive_name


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
    """With the user's `ranges`. `spread` is as in `family_like`."""
    source = entry.source
    if source.spec.parameters.keys() - {"constraint"}:
        return GivenFamily(flags.with_ranges(source.spec, dict(ranges)), entry.name)
    model, original = family_like(compile_task(source.spec).model, spread)
    warnings = [
        Notice("unread_question", Message("like.unread_question", question=name))
        for name, doubt in source.doubts.items()
        if doubt == "unread"
    ]
    if "ambiguous" in source.doubts.values():
        warnings.append(Notice("ambiguous", Message("like.ambiguous")))
    spec = flags.with_ranges(spec_of(model), dict(ranges))
    if spread > 1:
        widened = ", ".join(f"{name}={ends}" for name, ends in spec.parameters.items() if name != "constraint")
        warnings.append(Notice("widened", Message("like.widened", ranges=widened)))
    return GivenFamily(spec, derive_name(f"like_{entry.name or 'task'}"), original, tuple(warnings))
