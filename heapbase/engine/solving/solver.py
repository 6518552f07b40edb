"""Solving one task: find or build its table, widen it until the answers stand, and store both."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from heapbase.engine.solving.answers import Reply, ask, notices, task_notices, worst, write_answers
from heapbase.engine.solving.naming import NameTakenError, candidate_names, own_table
from heapbase.engine.solving.tables import TablePlan
from heapbase.language.describing.description import describe_task
from heapbase.results import Notice, Solution, Source, Status
from heapbase_builder.errors import DamagedTableError, InputError, StoreError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.proofs import Prover
from heapbase_builder.rules.reach import merge
from heapbase_builder.rules.search import FIRST_EFFORT, LAST_EFFORT, Search, plan_search
from heapbase_builder.rules.task import Part, Task, compile_task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Draft, Store
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session


def solve_source(
    source: Source,
    store: Store,
    progress: Progress,
    *,
    label: str = "-",
    name: str | None = None,
    suggested_name: str | None = None,
    afresh: bool = False,
) -> Solution:
    """With `afresh` nothing stored is reused, and any table called `name` is replaced."""
    task = compile_task(source.spec)
    if not task.questions:
        raise InputError('there are no starts to solve; add [start] with a range such as S = "1..69", or use `build`')
    store.tidy()
    *first_choices, last_choice = candidate_names(task, name, suggested_name)
    job = _Job(source, task, store, progress, label, afresh, list(source.warnings))
    for choice in first_choices:
        try:
            return store.reading([choice], lambda: job.run(choice))  # noqa: B023
        except NameTakenError:
            pass
        except StoreError as error:
            if not _is_unreadable(store, choice):
                raise
            job.warnings.append(Notice("damaged_table", str(error)))
    return store.reading([last_choice], lambda: job.run(last_choice))


def _is_unreadable(store: Store, name: str) -> bool:
    try:
        return name in store and not store.manifest(name)
    except StoreError:
        return True


def stored_source(manifest: Manifest) -> Source:
    if manifest.rules is None:
        raise InputError(f"table '{manifest.name}' was not built from a task's rules")
    details = manifest.details
    return Source(manifest.rules, questions=tuple(details.get("questions", ())), doubts=details.get("doubts", {}))


@dataclass
class _Job:
    source: Source
    task: Task
    store: Store
    progress: Progress
    label: str
    afresh: bool
    warnings: list[Notice]

    def run(self, name: str) -> Solution:
        own = None if self.afresh else own_table(self.store, name, self.task)
        prover, effort = Prover(self.task.game), FIRST_EFFORT
        efforts = dict.fromkeys(self.task.parts(), effort)
        while True:
            searches = {part: plan_search(self.task.game, part, prover, spent) for part, spent in efforts.items()}
            with Session() as session, ExitStack() as drafts:
                manifest, draft, replies = self._settle(session, drafts, name, own, searches)
                short = [reply.part for reply in replies if reply.needs_longer_search]
                if not short or effort >= LAST_EFFORT:
                    return self._finish(manifest, draft, replies)
            effort *= 10
            efforts |= dict.fromkeys(short, effort)

    def _settle(
        self, session: Session, drafts: ExitStack, name: str, own: Manifest | None, searches: dict[Part, Search]
    ) -> tuple[Manifest, Draft | None, list[Reply]]:
        """The cheapest table that decides the questions, or else the widest. It has no draft if it is stored."""
        starts = dict.fromkeys(part.start.within(search.ranges) for part, search in searches.items())
        plan, wanted = TablePlan(self.task, list(starts), session, self.progress), self._manifest(name, searches)

        def replies_of(manifest: Manifest, folder: Path) -> list[Reply]:
            relations = Relations(manifest, folder, self.task)
            session.define(relations, manifest.files_of("positions"), derived=False)
            rules, replies = relations.rules(self.task), []
            for done, (title, parts) in enumerate(self.task.questions.items()):
                self.progress("answering", done, len(self.task.questions))
                replies += [ask(session, rules, title, part, searches[part]) for part in parts]
            return replies

        stored = (
            self._sound(own)
            if own and (own.kind == "game" or own.rules == wanted.rules or plan.is_served_by(own))
            else None
        )
        if stored := stored or (None if self.afresh else plan.reusable(self.store)):
            kind = stored.kind if stored == own else "task"
            manifest = replace(
                stored, name=name, kind=kind, rules=wanted.rules, starts=wanted.starts, details=wanted.details
            )
            replies = replies_of(manifest, self.store.folder(stored))
            if not any(reply.needs_wider_table for reply in replies):
                if stored is own and manifest == stored and stored.files_of("answers"):
                    return stored, None, replies
                draft = drafts.enter_context(self.store.draft())
                draft.adopt(self.store.folder(stored), stored.files_of("positions"))
                return manifest, draft, replies
            if kind == "game":
                raise NameTakenError(name, "this game, in ranges too narrow for these questions")
        draft = drafts.enter_context(self.store.draft())
        for manifest in plan.fill(draft, wanted):
            replies = replies_of(manifest, draft.folder)
            if not any(reply.needs_wider_table for reply in replies):
                break
        return manifest, draft, replies

    def _sound(self, own: Manifest) -> Manifest | None:
        try:
            self.store.check(own, own.files)
        except DamagedTableError:
            if own.kind == "game" or self.store.manifest(own.name) != own:
                raise
            notice = Notice("rebuilt", f"table '{own.name}' was damaged, so it was built again")
            self.warnings += [notice] * (notice not in self.warnings)
            return None
        return own

    def _manifest(self, name: str, searches: dict[Part, Search]) -> Manifest:
        main = [search.ranges for part, search in searches.items() if part.start == self.task.start]
        searched = merge(main)
        unknowns = self.task.start.unknowns if self.task.start else ()
        starts = {unknown.name: (int(searched[unknown.key][0]), int(searched[unknown.key][1])) for unknown in unknowns}
        details = {"questions": list(self.source.questions), "doubts": self.source.doubts} if self.source.doubts else {}
        return Manifest(
            name=name, kind="task", rules=self.task.spec, rules_key=self.task.game.key, starts=starts, details=details
        )

    def _finish(self, manifest: Manifest, draft: Draft | None, replies: list[Reply]) -> Solution:
        asked = {
            name: [reply for reply in replies if reply.question == name]
            for name in self.source.questions or self.task.questions
        }
        answers = {name: [value for reply in own for value in reply.answer] for name, own in asked.items()}
        status: dict[str, Status] = {
            name: worst([self.source.doubts.get(name, "exact"), *(reply.status for reply in own)])
            for name, own in asked.items()
        }
        if draft:
            write_answers(draft, answers, status)
            self.store.commit(draft, manifest, None if self.afresh else lambda: self._check_name(manifest))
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
            understood=self.source.understood or describe_task(self.task),
        )

    def _check_name(self, manifest: Manifest) -> None:
        """Another process may have taken the name meanwhile."""
        now = own_table(self.store, manifest.name, self.task)
        if now and now.kind == "game" and now.content_hash != manifest.content_hash:
            raise NameTakenError(manifest.name, "this game, in other ranges")
