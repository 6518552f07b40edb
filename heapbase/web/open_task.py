"""A task that is open on the page: how it was read, how it was mended, and its answers or why it has none."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from heapbase.engine.solving.batch import solve_entry
from heapbase.language.reading.errors import UnreadStatementError
from heapbase.results import Solution, Source
from heapbase.tasks.sources import Entry
from heapbase.web.doubts import Doubt, Settled, doubts_of
from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import FALSE, Const, walk
from heapbase_builder.rules.model import TaskModel
from heapbase_builder.rules.task import Task, compile_task
from heapbase_builder.store.store import Store

_HEAPS = {1: "one_heap", 2: "two_heaps", 3: "three_heaps"}


@dataclass(frozen=True)
class OpenTask:
    """One task. `read` is the model that was first made of it, whole or in part, and `model` that as it is mended."""

    title: str
    entry: Entry
    outcome: Solution | InputError
    read: TaskModel | None
    model: TaskModel | None
    doubts: tuple[Doubt, ...]
    settled: Settled = field(default_factory=dict)

    @property
    def solution(self) -> Solution:
        if isinstance(self.outcome, InputError):
            raise self.outcome
        return self.outcome

    @property
    def is_solved(self) -> bool:
        return isinstance(self.outcome, Solution)

    @property
    def is_no_game(self) -> bool:
        """Whether it is a text with no rule or question in it, and no words that might be one."""
        if self.model is None or self.model.rules.moves or self.model.questions:
            return False
        return self.model.rules.end == FALSE and not any(doubt.quote for doubt in self.doubts)

    @property
    def open_doubts(self) -> int:
        return len(set(range(len(self.doubts))) - set(self.settled))

    @property
    def task(self) -> Task:
        return compile_task(self.entry.source.spec)


def open_task(title: str, entry: Entry, store: Store, progress: Progress) -> OpenTask:
    """Solve an entry for the page. A task that cannot be read or solved is opened too, with its error."""
    model = entry.content.model if isinstance(entry.content, UnreadStatementError) else None
    with suppress(InputError):
        model = compile_task(entry.source.spec).model
        entry = replace(entry, name=entry.name or _table_name(model))
    outcome: Solution | InputError
    try:
        outcome = solve_entry(entry, store, progress)
    except InputError as error:
        outcome = error
    return OpenTask(title, entry, outcome, model, model, doubts_of(entry))


def mended(opened: OpenTask, source: Source, settled: Settled, store: Store, progress: Progress) -> OpenTask:
    """The task with the user's corrections. Raises if it cannot be solved, so that a bad correction loses nothing."""
    model = compile_task(source.spec).model
    entry = replace(opened.entry, name=_table_name(model), content=source)
    return replace(opened, entry=entry, outcome=solve_entry(entry, store, progress), model=model, settled=settled)


def _table_name(model: TaskModel) -> str:
    """Such as two_heaps_77, by the greatest number in the end of the game."""
    numbers = [abs(node.value) for node in walk(model.rules.end) if isinstance(node, Const)]
    return f"{_HEAPS.get(len(model.rules.heaps), 'game')}_{max(numbers, default=0)}"
