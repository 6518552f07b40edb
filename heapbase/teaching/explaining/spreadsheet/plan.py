"""What a task's spreadsheet holds: its rows, its questions, and the value that each formula has when it is saved."""

from collections.abc import Iterator, Sequence
from math import inf

from heapbase.teaching.explaining.derivation import stages_in
from heapbase.teaching.explaining.formulas import CELL_OPERATIONS
from heapbase.teaching.explaining.lines import (
    FAR,
    LetterPlay,
    LetterPosition,
    Stage,
    axis_of,
    between,
    letter_moves,
    single_moves,
    stage_of,
)
from heapbase.teaching.explaining.spreadsheet.columns import SIZE, ColumnFormulas, StepColumn
from heapbase.teaching.explaining.spreadsheet.settings import LiveRules
from heapbase.teaching.plotting.board import GAME_OVER
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import Wins
from heapbase_builder.rules.expressions import QUANTIFIERS, Const, Expr, Name, Op, all_of, op, substitute, walk
from heapbase_builder.rules.model import PickKind
from heapbase_builder.rules.task import Part, Task
from heapbase_builder.runs.sets import RunSet, TooManyRunsError

_MOST_ROWS, _MOST_CELLS, _SPARE_ROWS = 10_000, 200_000, 60
_UNFINISHED = Op("not", (Op("finished"),))
_LAST_STAGE = Stage(10)
_PICKS = set(PickKind) - {PickKind.PRODUCT, PickKind.WINNER}


class SheetPlan:
    """For those of the questions that formulas can answer. Raises InputError, with the reason, if there is none."""

    def __init__(self, task: Task, questions: Sequence[str]) -> None:
        game, moves = task.game, single_moves(task.game)
        operations = {node.op for expr in game.expressions() for node in walk(expr) if isinstance(node, Op)}
        if moves is None or not operations <= CELL_OPERATIONS:
            raise InputError(Message("explain.sheet_unusual_rules"))
        suitable = {name: task.questions[name][0] for name in questions if _suits(task.questions.get(name, ()))}
        if not suitable:
            raise InputError(Message("explain.sheet_unusual_questions"))
        start = next(iter(suitable.values())).start
        self.parts = {name: part for name, part in suitable.items() if part.start == start}
        self.play, self._moves = LetterPlay(game, start), moves
        self.rules = LiveRules(game, moves, start)
        try:
            self._lay_out()
        except (TooManyRunsError, ArithmeticError):
            raise InputError(Message("explain.sheet_unusual_rules")) from None

    def _lay_out(self) -> None:
        play, parts = self.play, self.parts.values()
        assert play.axis is not None
        last = max([Stage(1), *(stage for part in parts for stage in stages_in(part.where))])
        is_start = all_of(*self._range_limits(), play.start.filter)
        conditions = [
            substitute(all_of(is_start, _if_unfinished(part.where)), {Name(play.key): SIZE}) for part in parts
        ]
        self.formulas = ColumnFormulas(self.rules, play.axis, last, conditions)
        self._marks = {column: self._marks_of(column) for column in self.formulas.places}
        self.fitting = [play.holds(part.where, play.start.position, play.starts) for part in parts]
        self.rows = self._rows()
        if self.rows[_MOST_ROWS:] or len(self.rows) * len(self._marks) > _MOST_CELLS:
            raise InputError(Message("explain.sheet_too_long", rows=self.rows.stop - self.rows.start))
        if self._leaves_the_rows() or not all(map(self._is_answered, parts, self.fitting)):
            raise InputError(Message("explain.sheet_endless"))

    def _range_limits(self) -> Iterator[Expr]:
        """An end of the range beyond which the game is over anyway gets no cell, so it follows a change of the goal."""
        play, letter = self.play, self.play.letter
        low, high = play.start.ranges()[play.key]
        unfinished = play.unfinished(play.start.position)
        if unfinished - between(low, inf):
            yield op(">=", Name(play.key), self.rules.setting("low", "от", f"Наименьшее {letter}", int(low)))
        if unfinished - between(-inf, high):
            yield op("<=", Name(play.key), self.rules.setting("high", "до", f"Наибольшее {letter}", int(high)))

    def in_numbers(self, line: LetterPosition) -> LetterPosition:
        """A line of the sheet, with the task's own numbers for the settings."""
        values: dict[Expr, Expr] = {Name(one.name): Const(one.value) for one in self.rules.settings}
        return tuple(substitute(field, values | {SIZE: Name(self.play.key)}) for field in line)

    def _marks_of(self, column: StepColumn) -> dict[str, RunSet]:
        play, line = self.play, self.in_numbers(column.line)
        unfinished = play.unfinished(line)
        marks = {GAME_OVER: play.universe - unfinished, "W0": play.holds(Wins(0).condition, line, unfinished)}
        for stage in map(Stage, range(column.stage.number + 1)):
            marks[stage.code] = play.holds(stage.condition, line, unfinished)
        return marks

    def _rows(self) -> range:
        """All that is marked, and as much again, so that the goal can be doubled."""
        sets = [*self.fitting, *(values for marks in self._marks.values() for values in marks.values())]
        ends = [end for values in sets for run in values.runs() for end in (run[0], run[-1]) if abs(end) < FAR] or [0]
        spare = max(map(abs, ends)) + _SPARE_ROWS
        first, last = self.play.universe.bounds
        return range(max(first, min(ends) - spare), min(last, max(ends) + spare) + 1)

    def _leaves_the_rows(self) -> bool:
        """Whether a move leads from an unfinished position of the sheet to one beyond it."""
        play, inside = self.play, between(self.rows[0], self.rows[-1])
        for line in {self.in_numbers(column.line) for column in self.formulas.places}:
            for move in letter_moves(play.game, self._moves, line):
                possible = play.true(move.guard, inside & play.unfinished(line))
                going_on = possible - play.holds(play.game.end, move.after, possible)
                size = move.after[play.axis or 0]
                if going_on - play.true(all_of(op(">=", size, self.rows[0]), op("<=", size, self.rows[-1])), going_on):
                    return True
        return False

    def _is_answered(self, part: Part, fitting: RunSet) -> bool:
        """Whether the values beyond the last row cannot change the answer."""
        beyond = fitting - between(self.rows[0], self.rows[-1])
        if not beyond:
            return True
        found = len(self.values(fitting))
        are_least = all(pick.kind in (PickKind.MIN, PickKind.SMALLEST) and found > pick.count for pick in part.picks)
        return are_least and beyond.bounds[0] > self.rows[0]

    def values(self, among: RunSet) -> set[int]:
        """Those that have a row."""
        return {value for run in (among & between(self.rows[0], self.rows[-1])).runs() for value in run}

    def marks(self, column: StepColumn) -> dict[int, str]:
        """What a column shows, by the size of the heap."""
        return {value: mark for mark, values in self._marks[column].items() for value in self.values(values)}


def _if_unfinished(where: Expr) -> Expr:
    """A class, or a condition on the moves, fails at a finished position of itself."""
    return where if isinstance(where, Op) and where.op in ("win", "loss", *QUANTIFIERS) else all_of(_UNFINISHED, where)


def _suits(parts: Sequence[Part]) -> bool:
    """Whether a question lists values of the one unknown by a condition on the first few classes."""
    if len(parts) != 1 or axis_of(parts[0].start) is None:
        return False
    (part,) = parts
    if part.first_move is not None or part.by or part.descending or part.of != (Name(part.start.unknowns[0].key),):
        return False
    nodes = [node for expr in (part.where, part.start.filter) for node in walk(expr) if isinstance(node, Op)]
    return all(pick.kind in _PICKS for pick in part.picks) and all(map(_has_formula, nodes))


def _has_formula(node: Op) -> bool:
    if stage := stage_of(node):
        return stage <= _LAST_STAGE
    return node.op in (*CELL_OPERATIONS, "some_move", "every_move", "finished") and not node.labels
