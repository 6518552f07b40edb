"""The whole review of a draft."""

from dataclasses import dataclass

from heapbase.engine.scratch import scratch_store
from heapbase.engine.solving.solver import solve_source
from heapbase.results import Source
from heapbase.tasks.sources import Entry
from heapbase.teaching.checking.answers import about_counts, about_methods
from heapbase.teaching.checking.draft import DraftTask, Finding
from heapbase.teaching.checking.ranges import about_ranges
from heapbase.teaching.checking.readings import about_words
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.store.store import Store

_CHECKS = (about_words, about_ranges, about_counts, about_methods)


@dataclass(frozen=True)
class Review:
    """What `check` found in a `task`, the gravest first, and the `answers` of its likeliest reading."""

    task: str
    answers: dict[str, list[int]]
    findings: tuple[Finding, ...]

    @property
    def clean(self) -> bool:
        return not self.findings


def review(entry: Entry, progress: Progress, store: Store | None = None) -> Review:
    """Solve a draft task and run every check on it.

    Only the draft's own table is kept, and only if a `store` is given.
    """
    source = entry.source
    if source.spec.is_family:
        raise InputError(Message("check.of_family", task=entry.label))
    if not source.spec.questions and not source.doubts:
        raise InputError(Message("lesson.task_without_questions", task=entry.label))
    findings: list[Finding] = []
    with scratch_store() as scratch:
        solution = solve_source(Source(source.spec), store or scratch, progress, suggested_name=entry.name)
        draft = DraftTask(source, solution, scratch)
        for done, check in enumerate(_CHECKS):
            progress(Message("check.checking"), done, len(_CHECKS))
            findings += check(draft)
    return Review(entry.label, {name: list(draft.answer(name)) for name in source.spec.questions}, tuple(findings))
