"""What the planner gives each way of answering a task, and what it gets back."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from heapbase.engine.solving.answers import AskedPart, Reply, ask, ask_together
from heapbase.engine.solving.naming import BUILT_FROM, NameTakenError, as_detail, is_built
from heapbase.results import Notice
from heapbase_builder.errors import DamagedTableError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.reach import merge
from heapbase_builder.rules.search import Search
from heapbase_builder.rules.task import Part, Task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Draft, Store
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session
from heapbase_queries.steps import RulesSql

Searches = Mapping[Part, Search]
# Questions that are asked together keep their common steps in memory, so only these few are.
_FEW_MOVES, _FEW_PARTS = 200_000, 12


@dataclass(frozen=True)
class Answered:
    """The replies, and the table that gave them. It has no draft if it is stored just so already."""

    manifest: Manifest
    draft: Draft | None
    replies: list[Reply]


@dataclass
class Request:
    """One task that is to be answered and stored under one name.

    `wanted` is the manifest without a table. `own` is the table of the same game that has the name now. With `afresh`
    nothing stored is reused. A way that gives the task up may add its reason to `refusals`.
    """

    task: Task
    wanted: Manifest
    own: Manifest | None
    afresh: bool
    store: Store
    session: Session
    drafts: ExitStack
    progress: Progress
    warnings: list[Notice]
    refusals: list[Message] = field(default_factory=list)

    def new_draft(self) -> Draft:
        """A draft of the table, which is removed unless it is committed."""
        return self.drafts.enter_context(self.store.draft())

    def manifest(self, searches: Searches) -> Manifest:
        """The wanted manifest, with how far the task's own starts are searched."""
        start = self.task.start
        main = [search.ranges for part, search in searches.items() if part.start == start]
        if start is None or not main:
            return self.wanted
        return replace(self.wanted, starts=Search(merge(main), None).by_name(start))

    def _may_replace(self, own: Manifest) -> bool:
        """What `build` made from this very task would only be made again."""
        return not is_built(own) or own.details.get(BUILT_FROM) == as_detail(self.task.spec)

    def in_place_of_own(self, manifest: Manifest) -> Manifest:
        """The manifest of a new table under the name. Raises NameTakenError if the table there must be kept."""
        if self.own is None or not is_built(self.own):
            return manifest
        if not self._may_replace(self.own):
            raise NameTakenError(self.own.name, Message("solve.too_narrow"))
        return replace(manifest, details=manifest.details | {BUILT_FROM: self.own.details[BUILT_FROM]})

    def is_sound(self, own: Manifest) -> bool:
        """A damaged table is built again, with a warning, unless it is one that must be kept."""
        try:
            self.store.check(own, own.files)
        except DamagedTableError:
            if not self._may_replace(own) or self.store.manifest(own.name) != own:
                raise
            notice = Notice("rebuilt", Message("solve.rebuilt", name=own.name))
            if notice not in self.warnings:
                self.warnings.append(notice)
            return False
        return True

    def open(self, manifest: Manifest, folder: Path) -> RulesSql:
        """Make a table's stored relations in the session, all but its answers."""
        relations = Relations(manifest, folder, self.task)
        self.session.define(relations, [file for file in manifest.files if file.relation != "answers"], derived=False)
        return relations.rules(self.task)

    def replies(self, rules: RulesSql, searches: Searches, rows: int) -> list[Reply]:
        """What a table of so many positions says to the questions."""
        parts = [AskedPart(name, part, searches[part]) for name, own in self.task.questions.items() for part in own]
        moves = rules.game.moves
        is_small = rows * len(moves) <= _FEW_MOVES and not any(move.amounts for move in moves)
        if is_small and len(parts) <= _FEW_PARTS:
            self.progress(Message("solve.answering"), 0, len(parts))
            return ask_together(self.session, rules, parts)
        replies = []
        for done, part in enumerate(parts):
            self.progress(Message("solve.answering"), done, len(parts))
            replies.append(ask(self.session, rules, part))
        return replies
