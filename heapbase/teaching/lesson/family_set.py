"""A class set of a family's members."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from heapbase.engine.mistakes.trials import WrongAnswers
from heapbase.engine.sharing import SharedJobs
from heapbase.engine.solving.solver import solve_source
from heapbase.language.morphology import capital
from heapbase.language.task_file import to_toml
from heapbase.results import Source
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.explaining.document import solution_blocks
from heapbase.teaching.lesson.choosing import Candidate
from heapbase.teaching.lesson.class_set import ClassSet, SetOrigin, SetTask, question_records, write_set
from heapbase.teaching.lesson.folder import NewFolder
from heapbase.teaching.lesson.handouts import PageLayout
from heapbase.teaching.lesson.members import SweptFamily
from heapbase.teaching.lesson.selection import SetRequest, passing_notices, select
from heapbase.teaching.sheets.answer_sheet import Item
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Language, Message, worded
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

# A worker takes as long to start as four variants take to solve and explain.
_VARIANTS_A_WORKER = 8


def family_set(
    argument: TaskArgument, request: SetRequest, store: Store, target: NewFolder, layout: PageLayout, progress: Progress
) -> ClassSet:
    """Choose the members, solve and explain each, and write the set. The workers start up during the choice."""
    with (
        TemporaryDirectory(prefix="heapbase-", ignore_cleanup_errors=True) as scratch,
        SharedJobs[SetTask](request.count, module=__name__, jobs_a_worker=_VARIANTS_A_WORKER) as shared,
    ):
        selection = select(argument, request, store, progress)
        family, tasks = selection.family, []
        jobs = [
            partial(_solved, family, member, wrong, Store(Path(scratch, str(place))), layout)
            for place, (member, wrong) in enumerate(selection.chosen.items())
        ]
        shared.share(jobs)
        for done, job in enumerate(jobs):
            progress(Message("lesson.solving"), done, len(jobs))
            tasks.append(shared.claim(done) or job())
    origin = SetOrigin(
        family=family.name,
        seed=selection.seed,
        where=request.where,
        family_file=to_toml(family.spec) if selection.is_made else None,
        remarks=[f"{capital(worded(notice.message, Language.RUSSIAN))}." for notice in passing_notices(selection)],
    )
    return write_set(tasks, target, origin=origin, layout=layout, warnings=selection.warnings, progress=progress)


def _solved(family: SweptFamily, member: Candidate, wrong: WrongAnswers, store: Store, layout: PageLayout) -> SetTask:
    """The worked solution needs the member's own table, which must give the key that the sweep found."""
    source, label = Source(family.member(member.values)), family.label(member.values)
    solution = solve_source(source, store, silent)
    for name, answer in wrong.key.items():
        if (solution.answers[name], solution.status[name]) != (list(answer), "exact"):
            found = {"swept": list(answer), "solved": solution.answers[name], "status": solution.status[name]}
            raise HeapbaseError(Message("lesson.keys_differ", member=label, question=name, family=family.name, **found))
    item = Item(label, source.spec, wrong.key, dict.fromkeys(wrong.key, "exact"))
    blocks = solution_blocks(source, store, compact=layout.compact, solution=solution)
    return SetTask(item, question_records(solution, wrong), blocks, family.named(member.values))
