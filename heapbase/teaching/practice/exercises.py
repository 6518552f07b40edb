"""Which tasks a practice file has: those given, members of a family, or one task and others like it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from heapbase.engine.mistakes.trials import WrongAnswers
from heapbase.engine.scratch import scratch_store
from heapbase.engine.solving.solver import solve_source
from heapbase.results import Notice, Source
from heapbase.tasks import sources
from heapbase.tasks.sources import Entry, TaskArgument
from heapbase.teaching.lesson.class_set import question_records, solve_with_slips
from heapbase.teaching.lesson.members import stored_family
from heapbase.teaching.lesson.selection import SetRequest, select
from heapbase.teaching.practice.page import Exercise, exercise_of
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

USUAL_COUNT, MOST_TASKS = 10, 200


@dataclass
class PracticeTasks:
    """Gathers the tasks, then solves them. `seed` is that by which members of a family were chosen, if any were."""

    store: Store
    progress: Progress
    count: int | None
    seed: int | None
    where: str | None
    warnings: list[Notice] = field(default_factory=list)

    def exercises(self, arguments: Sequence[TaskArgument]) -> list[Exercise]:
        tasks, exercises = list(self._tasks(arguments)), []
        for done, (entry, wrong) in enumerate(tasks):
            self.progress(Message("practice.solving"), done, len(tasks))
            try:
                with scratch_store() as scratch:
                    exercises.append(self._exercise(entry, wrong, scratch))
            except InputError as error:
                raise entry.located(error) from None
        return exercises

    def _tasks(self, arguments: Sequence[TaskArgument]) -> Iterator[tuple[Entry, WrongAnswers | None]]:
        """Each with what wrong methods give on it, if choosing it has shown that."""
        if len(arguments) == 1 and stored_family(arguments[0], self.store):
            yield from self._members(arguments[0], self.count or USUAL_COUNT)
            return
        entries = [entry for argument in arguments for entry in sources.load(argument)]
        if len(entries) != 1:
            yield from ((entry, None) for entry in self._own(entries))
        elif entries[0].source.spec.is_family:
            yield from self._members(arguments[0], self.count or USUAL_COUNT)
        else:
            yield entries[0], None
            yield from self._likes(arguments[0])

    def _own(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        if self.where:
            raise InputError(Message("practice.where_needs_one"))
        if not 1 <= len(entries := entries[: self.count]) <= MOST_TASKS:
            raise InputError(Message("practice.bad_count", most=MOST_TASKS, given=len(entries)))
        return entries

    def _likes(self, task: TaskArgument) -> list[tuple[Entry, WrongAnswers]]:
        """Unless a number of them was asked for, a task that has no likes is practised alone."""
        try:
            return [] if self.count == 1 else self._members(task, (self.count or USUAL_COUNT) - 1)
        except InputError as error:
            if self.count or self.where:
                raise
            self.warnings.append(Notice("no_similar_tasks", Message("practice.alone", reason=error)))
            return []

    def _members(self, family: TaskArgument, count: int) -> list[tuple[Entry, WrongAnswers]]:
        selection = select(family, SetRequest(count=count, seed=self.seed, where=self.where), self.store, self.progress)
        self.seed, swept = selection.seed, selection.family
        return [
            (Entry(swept.label(member.values), None, Source(swept.member(member.values))), wrong)
            for member, wrong in selection.chosen.items()
        ]

    def _exercise(self, entry: Entry, wrong: WrongAnswers | None, store: Store) -> Exercise:
        if wrong is None:
            solution, records = solve_with_slips(entry.source, store)
        else:
            solution = solve_source(entry.source, store, silent)
            records = question_records(solution, wrong)
        for notice in solution.warnings:
            self.warnings.append(Notice(notice.code, Message("common.at", place=entry.label, problem=notice.message)))
        return exercise_of(entry.source, solution, records, store)
