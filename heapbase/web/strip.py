"""The strip: a task's starts in a row, with their values and the answers among them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from heapbase.results import Solution
from heapbase.teaching.explaining.places import spelled
from heapbase.teaching.explaining.tablebases import TaskTable
from heapbase.teaching.plotting.chart import FINISHED, settled_values
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, evaluate
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.model import PickKind, Unknown
from heapbase_builder.rules.task import Start, Task
from heapbase_builder.runs.listing import as_runs

MOST_CELLS = 1000
# A strip of up to _WHOLE cells is shown whole; a longer one, within _AROUND cells of each answer.
_WHOLE, _AROUND, _MOST_ANSWERS = 300, 12, 4
_TOTALS = {PickKind.COUNT, PickKind.SUM, PickKind.PRODUCT}


@dataclass(frozen=True)
class StripCell:
    """One start. `at` is its position as `parse_position` reads it, and `answers` the questions that it answers."""

    number: int
    at: str
    code: str
    answers: tuple[str, ...]

    @property
    def mark(self) -> str:
        """«№20,21». A question that has a name, and no number, would not fit a cell."""
        return f"№{','.join(self.answers)}" if all(name[:1].isdecimal() for name in self.answers) else "ответ"


class Strip:
    """A row of starts along the task's one unknown; with more or fewer, along one `field` through an `anchor`."""

    def __init__(self, task: Task, solution: Solution, searched: Start | None, anchor: Position, field: str) -> None:
        self._task, self.answers = task, {}
        if task.start and searched and len(task.start.unknowns) == 1:
            self.start, self.answers = task.start, _answers_on(task.start, task, solution)
            ((low, high),) = searched.ranges().values()
            self._searched = range(int(low), int(high) + 1)
        else:
            unknown, fields = Unknown(field, None, None), dict(zip(task.game.names, anchor, strict=True))
            line: list[Expr] = [Name(unknown.key) if name == field else Const(at) for name, at in fields.items()]
            self.start = Start((unknown,), tuple(line), TRUE)
            self._searched = range(fields[field] - 3 * _AROUND, fields[field] + 3 * _AROUND)
        (self.unknown,) = self.start.unknowns

    @property
    def landmarks(self) -> dict[str, list[int]]:
        """By question, the values that answer it; of many, the ends of their first runs."""
        marks = {}
        for name, values in self.answers.items():
            ends = [end for run in as_runs(values).runs[:_MOST_ANSWERS] for end in (run[0], run[-1])]
            marks[name] = list(dict.fromkeys(ends))[:_MOST_ANSWERS]
        return marks

    @property
    def is_whole(self) -> bool:
        return len(self._searched) <= _WHOLE

    def usual_stretches(self) -> list[range]:
        if self.is_whole:
            return [self._searched]
        stretches: list[range] = []
        for middle in sorted(value for values in self.landmarks.values() for value in values) or [self._searched[0]]:
            first = middle - _AROUND
            if stretches and first <= stretches[-1].stop + _AROUND:
                first = stretches.pop().start
            stretches.append(range(first, middle + _AROUND + 1))
        return stretches

    def at(self, number: int) -> str:
        return spelled(self._task.game, self._position(number))

    def cells(self, stretch: range, table: TaskTable, progress: Progress) -> list[StripCell]:
        """Those of its numbers that give a start."""
        numbers = [number for number in stretch if self._is_start(number)]
        if not numbers:
            return []
        positions = [self._position(number) for number in numbers]
        starts = self.start.within({self.unknown.key: (numbers[0], numbers[-1])})
        values = settled_values(lambda each: each.values(positions), table, self._task, starts, progress)
        return [
            StripCell(
                number,
                self.at(number),
                FINISHED if value.finished else value.code,
                tuple(name for name, answer in self.answers.items() if number in answer),
            )
            for number, value in zip(numbers, values, strict=True)
        ]

    def _position(self, number: int) -> Position:
        return tuple(evaluate(field, {self.unknown.key: number}) for field in self.start.position)

    def _is_start(self, number: int) -> bool:
        low, high = self.start.ranges()[self.unknown.key]
        with suppress(ArithmeticError):
            self._position(number)
            return low <= number <= high and bool(
                evaluate(self.start.admits(self._task.game), {self.unknown.key: number})
            )
        return False


def _answers_on(start: Start, task: Task, solution: Solution) -> dict[str, Sequence[int]]:
    """The values of the unknown that each question's answer names, or else counts."""
    answers: dict[str, Sequence[int]] = {}
    for name, (part, *further) in task.questions.items():
        is_about_unknown = part.start == start and part.of == (Name(start.unknowns[0].key),) and not further
        if is_about_unknown and part.picks[0].kind is not PickKind.WINNER:
            is_total = any(pick.kind in _TOTALS for pick in part.picks)
            answers[name] = cast(Sequence[int], solution.fits[name][0]) if is_total else solution.answers[name]
    return {name: values for name, values in answers.items() if values}
