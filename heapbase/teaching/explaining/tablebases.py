"""A task's table as a solution reads it: with the task's own words, and with few queries."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from heapbase.engine.solving import lookup
from heapbase.teaching.explaining.words import Narrator
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.expressions import Const, Expr, Op
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.task import Task
from heapbase_builder.runs.by_period import box_of_period
from heapbase_builder.solvers.outcomes import OUTCOMES
from heapbase_builder.store.store import Store
from heapbase_queries.strategies import Tablebase, Value

if TYPE_CHECKING:
    from heapbase_builder.periods.line import Line


class TaskTable(Tablebase):
    """A table, with the words in which its task is told."""

    def __init__(self, table: Tablebase, task: Task) -> None:
        super().__init__(table.session, table.rules)
        self.narrator, self._task = Narrator(task), task

    @cached_property
    def periodic(self) -> "Line | None":
        """The outcomes of all heaps, if it is by their period that the task was answered."""
        if (box := box_of_period(self._task)) is None:
            return None
        from heapbase_builder.periods.search import periodic_line

        return periodic_line(self.game, box, silent, grundy=False)

    def values(self, positions: Sequence[Position]) -> list[Value]:
        """The period gives an outcome that the rows lack, though not the number of moves."""
        for position, value in zip(positions, super().values(positions), strict=True):
            if value.outcome == "unknown" and self.periodic:
                # The period says nothing of a state of memory that play never reaches.
                with suppress(ValueError):
                    number = self.periodic.outcome_at(dict(zip(self.game.names, position, strict=True)))
                    if number is not None:
                        self._values[position] = replace(value, outcome=cast(Any, OUTCOMES[number]))
        return [self._values[position] for position in positions]

    def holds(self, condition: Expr, positions: Sequence[Position], unknowns: Mapping[str, int]) -> list[bool | None]:
        """A class such as W2 is read off the values, which are mostly at hand; any other condition takes a query."""
        match condition:
            case Op("win" | "loss" as outcome, (Const(least), Const(most))):
                return [_is_in_class(value, outcome, least, most) for value in self.values(positions)]
            case Op("win" | "loss" as outcome, ()):
                return [None if one.outcome == "unknown" else one.outcome == outcome for one in self.values(positions)]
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
