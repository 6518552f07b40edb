"""A class set of a family's members."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from heapbase.language.writing.statement import word_task
from heapbase.results import Notice, Source
from heapbase.teaching.explaining.document import solution_blocks
from heapbase.teaching.lesson.choosing import Candidate, choose
from heapbase.teaching.lesson.class_set import ClassSet, SetOrigin, SetTask, solve_with_slips, write_set
from heapbase.teaching.lesson.folder import NewFolder
from heapbase.teaching.lesson.handouts import PageLayout
from heapbase.teaching.lesson.members import SweptFamily
from heapbase.teaching.sheets.answer_sheet import Item
from heapbase_builder.errors import HeapbaseError, InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.store.store import Store


def family_set(
    family: SweptFamily,
    target: NewFolder,
    *,
    count: int,
    seed: int | None,
    where: str | None,
    layout: PageLayout,
    progress: Progress,
) -> ClassSet:
    if not family.spec.questions:
        raise InputError(Message("lesson.family_without_questions"))
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    chosen = _chosen(family, where, count, seed)
    for candidate in chosen:
        word_task(family.member(candidate.values))  # refuses rules that the exam has no words for
    tasks = []
    with TemporaryDirectory(prefix="heapbase-", ignore_cleanup_errors=True) as scratch:
        for done, candidate in enumerate(chosen):
            progress(Message("lesson.solving"), done, count)
            tasks.append(_solved(family, candidate, Store(Path(scratch, str(done))), layout))
    warnings = []
    if guessable := sum(candidate.guessable for candidate in chosen):
        warnings.append(Notice("guessable", Message("lesson.guessable", count=guessable)))
    origin = SetOrigin(family.name, seed, where)
    return write_set(tasks, target, origin=origin, layout=layout, warnings=warnings, progress=progress)


def _chosen(family: SweptFamily, where: str | None, count: int, seed: int) -> list[Candidate]:
    candidates = family.candidates(where)
    if not candidates and not where:
        raise InputError(Message("lesson.none_well_formed", family=family.name))
    if (keys := len({one.key for one in candidates})) < count:
        facts = {"count": count, "family": family.name, "tasks": len(candidates), "keys": keys}
        if where:
            raise InputError(Message("lesson.too_few_where", where=where, **facts))
        raise InputError(Message("lesson.too_few", **facts))
    return choose(candidates, count, seed)


def _solved(family: SweptFamily, candidate: Candidate, store: Store, layout: PageLayout) -> SetTask:
    """The member solved afresh, which must give the key that the sweep found."""
    source, label = Source(family.member(candidate.values)), family.label(candidate.values)
    solution, records = solve_with_slips(source, store)
    answers = dict(zip(family.questions, candidate.key, strict=True))
    for name, answer in answers.items():
        if (solution.answers[name], solution.status[name]) != (list(answer), "exact"):
            found = {"swept": list(answer), "solved": solution.answers[name], "status": solution.status[name]}
            raise HeapbaseError(Message("lesson.keys_differ", member=label, question=name, family=family.name, **found))
    item = Item(label, source.spec, answers, dict.fromkeys(answers, "exact"))
    blocks = solution_blocks(source, store, compact=layout.compact)
    return SetTask(item, records, blocks, family.named(candidate.values))
