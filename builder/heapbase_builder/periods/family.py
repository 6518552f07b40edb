"""The Grundy values and periods of every member of a family of one-heap games."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.families.formulas import Formulas, Members, box_around
from heapbase_builder.families.grid import ParameterGrid
from heapbase_builder.messages import Message
from heapbase_builder.periods.line import Line
from heapbase_builder.periods.repetition import Repetition, only_heap, repetition_of
from heapbase_builder.periods.search import LineSolver, every_heap
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box, is_finite
from heapbase_builder.rules.reach import enclose, start_box
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import Task, compile_task
from heapbase_builder.solvers.outcomes import OUTCOMES

PERIOD_COLUMNS = ("period", "preperiod", "outcome_period", "outcome_preperiod", "largest_grundy")
_MOST_MEMBERS = 1_000_000
# Members are solved in groups of about this many heaps, and at most this many members.
_GROUP_HEAPS, _GROUP_MEMBERS = 2_000_000, 256

FileColumns = dict[str, Any]


def _heap_of(game: Game) -> str:
    """The one heap of a game whose periods can be stored."""
    heap = only_heap(game)
    if heap is None or game.named("unknown"):
        raise InputError(Message("periods.family_of_one_heap"))
    if taken := set(game.names) & set(PERIOD_COLUMNS):
        raise InputError(Message("periods.name_taken", name=min(taken)))
    return heap


class FamilyPeriods:
    """Where the rules of all members repeat, heaps are solved until each has a period. Otherwise the starts are."""

    def __init__(self, spec: TaskSpec) -> None:
        task = compile_task(spec, family=True)
        grid = ParameterGrid(task.model)
        game, heap = task.game, _heap_of(task.game)
        self.members = _members(grid)
        self._game, self._heap, self._parameters = game, heap, grid.names
        parameters = box_around(grid.names, self.members)
        starts, box = _starts(task, parameters), every_heap(game, heap, parameters)
        repetition = repetition_of(game, box)
        if repetition is not None and repetition.step > 0:
            self._asked = repetition.count_of(int(starts[heap][1])) + 1 if starts and is_finite(starts) else 0
        elif starts and is_finite(box := enclose(game, starts)):
            low, high = map(int, box[heap])
            self._asked = high - low + 1
            repetition = Repetition(heap, low, step=1, regular=self._asked, modulus=1, reach=1)  # nothing repeats
        else:
            raise InputError(Message("periods.needs_starts"))
        self._solver = LineSolver(game, box, repetition, grundy=True)
        if self._asked > self._solver.most_heaps:
            raise LimitError(Message("periods.too_many_heaps", heaps=self._asked, limit=self._solver.most_heaps))
        self._initial = Formulas(grid.names, [field.initial for field in game.fields if field.initial is not None])

    def groups(self, progress: Progress) -> Iterator[tuple[FileColumns, FileColumns]]:
        """For each group of members, the columns of their periods and of their positions."""
        size = max(1, min(_GROUP_MEMBERS, _GROUP_HEAPS // max(1, self._asked)))
        for start in range(0, len(self.members), size):
            progress(Message("periods.finding"), start, len(self.members))
            members = self.members[start : start + size]
            lines = self._solver.lines(members, silent, self._asked)
            memories = self._initial(members)[0].tolist()
            solved = [self._solved(line, memory) for line, memory in zip(lines, memories, strict=True)]
            periods = {name: [facts.get(name) for facts, _ in solved] for name in PERIOD_COLUMNS}
            heaps, outcomes, values = (
                np.concatenate(column) for column in zip(*(own for _, own in solved), strict=True)
            )
            owners = np.repeat(members, [len(own[0]) for _, own in solved], axis=0)
            positions = {
                self._heap: heaps,
                "outcome": pa.array(OUTCOMES).take(outcomes),
                "grundy": pa.array(values, mask=values < 0),
            }
            yield self._named(members) | periods, self._named(owners) | positions

    def _named(self, members: Members) -> FileColumns:
        return dict(zip(self._parameters, members.T, strict=True))

    def _solved(self, line: Line | None, memory: list[int]) -> tuple[dict[str, int], tuple[Any, Any, Any]]:
        """What is proved of one member, and its heaps, outcomes and values (-1 for none), with memory as at the start.

        The heaps are those of the starts, and at least one whole period.
        """
        if line is None:
            return {}, (np.zeros(0, np.int64),) * 3
        state, heap_at = line.state(dict(zip(line.memory, memory, strict=True))), line.repetition.heap_at
        outcomes, values = line.own_periods(state)
        facts: dict[str, int] = {}
        if outcomes:
            facts |= {"outcome_period": outcomes.length, "outcome_preperiod": heap_at(outcomes.start)}
        if values and line.grundy is not None:
            largest = int(line.grundy[:, state].max())
            facts |= {"period": values.length, "preperiod": heap_at(values.start), "largest_grundy": largest}
        count = min(len(line.outcomes), max(self._asked, sum(values or outcomes or (0, 0))))
        grundy = np.full(count, -1) if line.grundy is None else line.grundy[:count, state]
        return facts, (np.arange(heap_at(0), heap_at(count)), line.outcomes[:count, state], grundy)


def _members(grid: ParameterGrid) -> Members:
    blocks, count = [], 0
    for block in grid.blocks() if grid.names else ():
        blocks.append(block[~grid.undecidable(block)])
        if (count := count + len(blocks[-1])) > _MOST_MEMBERS:
            raise LimitError(Message("periods.too_many_members", limit=_MOST_MEMBERS))
    if not count:
        raise InputError(Message("periods.no_members"))
    return np.concatenate(blocks)


def _starts(task: Task, parameters: Box) -> Box | None:
    if task.start is None:
        return None
    return start_box(task.game, task.start, parameters | task.start.ranges(parameters))
