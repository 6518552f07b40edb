"""A task's table as a solution reads it: with the task's own words, and with few queries."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from heapbase.engine.solving import lookup
from heapbase.teaching.explaining.words import Narrator
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import Const, Expr, Op
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.task import Task
from heapbase_builder.store.store import Store
from heapbase_queries.strategies import Tablebase, Value


class TaskTable(Tablebase):
    """A table, with the words in which its task is told."""

    def __init__(self, table: Tablebase, task: Task) -> None:
        super().__init__(table.session, table.rules)
        self.narrator = Narrator(task)

    def holds(self, condition: Expr, positions: Sequence[Position], unknowns: Mapping[str, int]) -> list[bool | None]:
        """A class such as W2 is read off the values, which are mostly at hand; any other condition takes a query."""
        match condition:
            case Op("win" | "loss" as outcome, (Const(least), Const(most))):
                return [_is_in_class(value, outcome, least, most) for value in self.values(positions)]
        return super().holds(condition, positions, unknowns)


def _is_in_class(value: Value, outcome: str, least_plies: int, most_plies: int) -> bool | None:
    if value.plies is not None:
        return value.outcome == outcome and least_plies <= value.plies <= most_plies
    if value.outcome not in (outcome, "unknown") or (value.min_plies or 0) > most_plies:
        return False
    return None


@contextmanager
def stored(store: Store, name: str, task: Task) -> Iterator[TaskTable]:
    """The stored table of a task's game."""
    with lookup.stored(store, name, task) as table:
        yield TaskTable(table, task)


@contextmanager
def covering(table: TaskTable, task: Task, position: Position, progress: Progress) -> Iterator[TaskTable]:
    """The table itself if it settles the position; otherwise one built from there, if that knows more."""
    with lookup.covering(table, task, position, progress) as found:
        yield table if found is table else TaskTable(found, task)
