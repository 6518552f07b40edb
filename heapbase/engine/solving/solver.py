"""Solving one task: name its table, have the planner answer its questions, and store both."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from heapbase.engine.solving import planner
from heapbase.engine.solving.answers import Reply, in_a_row, notices, task_notices, worst, write_answers
from heapbase.engine.solving.naming import BUILT_FROM, NameTakenError, as_detail, candidate_names, is_built, own_table
from heapbase.engine.solving.request import Answered, Request
from heapbase.engine.solving.rivals import with_rivals_weighed
from heapbase.language.writing.english import EnglishSummary
from heapbase.results import Notice, Solution, Source, Status
from heapbase_builder.errors import InputError, StoreError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.task import Task, compile_task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store
from heapbase_queries.spare_sessions import borrowed_session


def solve_source(
    source: Source,
    store: Store,
    progress: Progress,
    *,
    label: str = "-",
    name: str | None = None,
    suggested_name: str | None = None,
    afresh: bool = False,
    built: bool = False,
) -> Solution:
    """Answer a task, and store its table as `name`, or else under the first free name that is like `suggested_name`.

    With `afresh` nothing stored is reused, and any table called `name` is replaced. `built` marks the table as one that
    the user asked for: it has rows wherever that is possible, and no later task replaces it.
    """
    source = with_rivals_weighed(source, partial(solve_source, progress=progress))
    task = compile_task(source.spec)
    if not task.questions:
        raise InputError(Message("solve.no_questions"))
    store.tidy()
    *first_choices, last_choice = candidate_names(task, name, suggested_name)
    solving = _Solving(source, task, store, progress, label, list(source.warnings), afresh=afresh, built=built)
    for choice in first_choices:
        try:
            return store.reading([choice], partial(solving.run, choice))
        except NameTakenError:
            pass
        except StoreError as error:
            if not _is_unreadable(store, choice):
                raise
            solving.warnings.append(Notice("damaged_table", error.args[0]))
    return store.reading([last_choice], partial(solving.run, last_choice))


def _is_unreadable(store: Store, name: str) -> bool:
    try:
        return name in store and not store.manifest(name)
    except StoreError:
        return True


def stored_source(manifest: Manifest) -> Source:
    """The task that a table answers."""
    if manifest.rules is None:
        raise InputError(Message("solve.no_rules", name=manifest.name))
    details = manifest.details
    return Source(manifest.rules, questions=tuple(details.get("questions", ())), doubts=details.get("doubts", {}))


@dataclass
class _Solving:
    """One call of `solve`, from a compiled task to its stored table and its Solution."""

    source: Source
    task: Task
    store: Store
    progress: Progress
    label: str
    warnings: list[Notice]
    afresh: bool
    built: bool

    def run(self, name: str) -> Solution:
        own = None if self.afresh else own_table(self.store, name, self.task)
        with borrowed_session(name) as session, ExitStack() as drafts:
            request = Request(
                task=self.task,
                wanted=self._wanted(name),
                own=own,
                afresh=self.afresh,
                store=self.store,
                session=session,
                drafts=drafts,
                progress=self.progress,
                warnings=self.warnings,
            )
            return self._finish(planner.answer(request))

    def _wanted(self, name: str) -> Manifest:
        source = self.source
        details = {"questions": list(source.questions), "doubts": source.doubts} if source.doubts else {}
        if self.built:
            details[BUILT_FROM] = as_detail(source.spec)
        return Manifest(name=name, kind="task", rules=source.spec, rules_key=self.task.game.key, details=details)

    def _finish(self, answered: Answered) -> Solution:
        manifest = answered.manifest
        asked: dict[str, list[Reply]] = {}
        answers = {}
        status: dict[str, Status] = {}
        for name in self.source.questions or self.task.questions:
            asked[name] = replies = [reply for reply in answered.replies if reply.question == name]
            answers[name] = in_a_row([reply.answer for reply in replies])
            status[name] = worst([self.source.doubts.get(name, "exact"), *(reply.status for reply in replies)])
        if answered.draft:
            write_answers(answered.draft, answers, status)
            self.store.commit(answered.draft, manifest, None if self.afresh else partial(self._check_name, manifest))
        found = [notice for own in asked.values() for reply in own for notice in notices(reply, manifest.rows)]
        found += task_notices(self.task, answers)
        return Solution(
            self.label,
            manifest.name,
            answers,
            status,
            (*self.warnings, *found),
            fits={name: [reply.fits for reply in own] for name, own in asked.items()},
            sql={name: ";\n\n".join(reply.sql for reply in own) for name, own in asked.items() if own},
            searched={name: [reply.searched for reply in own] for name, own in asked.items()},
            understood=self.source.understood or EnglishSummary(self.task.model).text,
        )

    def _check_name(self, manifest: Manifest) -> None:
        """Another process may have taken the name meanwhile."""
        now = own_table(self.store, manifest.name, self.task)
        if now is None or not is_built(now) or now.content_hash == manifest.content_hash:
            return
        if now.kind == "game" or now.details[BUILT_FROM] != manifest.details.get(BUILT_FROM):
            raise NameTakenError(manifest.name, Message("solve.other_ranges"))
