"""What a task's spreadsheet holds: its rows, its questions, and the value that each formula has when it is saved."""

from collections.abc import Iterator, Sequence
from math import inf

from msgspec.structs import replace

from heapbase.teaching.explaining.derivation import stages_in
from heapbase.teaching.explaining.formulas import CELL_OPERATIONS
from heapbase.teaching.explaining.lines import (
    FAR,
    LetterPlay,
    LetterPosition,
    Stage,
    between,
    single_moves,
    stage_of,
)
from heapbase.teaching.explaining.spreadsheet.columns import SIZE, ColumnFormulas, StepColumn
from heapbase.teaching.explaining.spreadsheet.settings import LiveRules
from heapbase.teaching.plotting.board import GAME_OVER
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import Wins
from heapbase_builder.rules.expressions import FALSE, QUANTIFIERS, Expr, Name, Op, all_of, names, op, substitute, walk
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.model import PickKind, mapped
from heapbase_builder.rules.task import Part, Start, Task
from heapbase_builder.runs.sets import RunSet, TooManyRunsError

_MOST_ROWS, _MOST_CELLS, _SPARE_ROWS = 10_000, 200_000, 60
_UNFINISHED = Op("not", (Op("finished"),))
_LAST_STAGE = Stage(10)
_PICKS = set(PickKind) - {PickKind.PRODUCT, PickKind.WINNER}


def plan_sheets(task: Task, questions: Sequence[str]) -> list["SheetPlan"]:
    """A sheet for each set of starts whose questions formulas can answer. With none, InputError gives the reason."""
    game, moves = task.game, single_moves(task.game)
    operations = {node.op for expr in game.expressions() for node in walk(expr) if isinstance(node, Op)}
    if moves is None or not operations <= CELL_OPERATIONS:
        raise InputError(Message("explain.sheet_unusual_rules"))
    by_start: dict[Start, dict[str, Part]] = {}
    for name in questions:
        match task.questions.get(name):
            case (only,) if _suits(part := _pinned(only)):
                by_start.setdefault(part.start, {})[name] = part
    rules, plans, refusals = LiveRules(game, moves), [], []
    for start, parts in by_start.items():
        settings = dict(rules.settings)
        try:
            plans.append(SheetPlan(game, rules, start, parts))
            continue
        except (TooManyRunsError, ArithmeticError):
            refusals.append(InputError(Message("explain.sheet_unusual_rules")))
        except InputError as error:
            refusals.append(error)
        rules.settings = settings
    if not plans:
        raise refusals[0] if refusals else InputError(Message("explain.sheet_unusual_questions"))
    return plans


class SheetPlan:
    """One sheet of positions, for the `parts` that have one start. Its rows go on beyond the range of the starts."""

    def __init__(self, game: Game, rules: LiveRules, start: Start, parts: dict[str, Part]) -> None:
        self.rules, self.parts, self._start = rules, parts, start
        self.play = play = LetterPlay(game, replace(start, unknowns=(replace(start.unknowns[0], high=None),)))
        last = max([Stage(1), *(stage for part in parts.values() for stage in stages_in(part.where))])
        # A row on a line is a heap that exists; the heaps of any other row may be negative.
        is_legal = start.admits(replace(game, end=FALSE)) if play.axis is None else start.filter
        is_start = all_of(*self._range_limits(), is_legal)
        conditions = [
            substitute(all_of(is_start, _if_unfinished(part.where)), {Name(play.key): SIZE}) for part in parts.values()
        ]
        self.formulas = ColumnFormulas(rules, start, last, conditions)
        self._marks = {column: self._marks_of(column) for column in self.formulas.places}
        starts = play.starts & between(*start.ranges()[play.key])
        self.fitting = [play.holds(part.where, start.position, starts) for part in parts.values()]
        self.rows = self._rows()
        if self.rows[_MOST_ROWS:] or len(self.rows) * len(self._marks) > _MOST_CELLS:
            raise InputError(Message("explain.sheet_too_long", rows=self.rows.stop - self.rows.start))
        if self._leaves_the_rows() or not all(map(self._is_answered, parts.values(), self.fitting)):
            raise InputError(Message("explain.sheet_endless"))

    @property
    def has_starts_beyond_rows(self) -> bool:
        """Then larger numbers can move an answer out of the rows with no look-up failing."""
        return bool(self._unfinished(self._start.position) - between(self.rows[0], self.rows[-1]))

    def _unfinished(self, line: LetterPosition) -> RunSet:
        return self.play.universe - self.play.holds(self.play.game.end, line, self.play.universe)

    def _range_limits(self) -> Iterator[Expr]:
        """An end of the range beyond which the game is over anyway gets no cell, so it follows a change of the goal."""
        key, letter, start = self.play.key, self.play.letter, self._start
        (low, high), unfinished = start.ranges()[key], self._unfinished(start.position)
        if unfinished - between(low, inf):
            yield op(">=", Name(key), self.rules.setting((letter, "from", low), "от", f"Наименьшее {letter}", int(low)))
        if unfinished - between(-inf, high):
            yield op("<=", Name(key), self.rules.setting((letter, "to", high), "до", f"Наибольшее {letter}", int(high)))

    def _in_numbers(self, *exprs: Expr) -> tuple[Expr, ...]:
        """Formulas of the sheet, with the task's own numbers and letter."""
        return tuple(substitute(self.rules.in_numbers(expr), {SIZE: Name(self.play.key)}) for expr in exprs)

    def _marks_of(self, column: StepColumn) -> dict[str, RunSet]:
        play, line = self.play, self._in_numbers(*column.line)
        unfinished = self._unfinished(line)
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
        for line in {column.line for column in self.formulas.places}:
            among = inside & self._unfinished(self._in_numbers(*line))
            for move in self.formulas.moves(line):
                guard, size = self._in_numbers(move.guard, self.formulas.address(move.after).size)
                possible = play.true(guard, among)
                going_on = possible - play.holds(play.game.end, self._in_numbers(*move.after), possible)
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


def _pinned(part: Part) -> Part:
    """With its number in the place of each unknown that has only one."""
    fixed: dict[Expr, Expr] = {Name(one.key): one.low for one in part.start.unknowns if one.low and one.low == one.high}
    free = tuple(one for one in part.start.unknowns if Name(one.key) not in fixed)
    # Inside a quantifier such a name would be a field's.
    if names(part.where) & names(*fixed):
        return part
    return mapped(replace(part, start=replace(part.start, unknowns=free)), lambda expr: substitute(expr, fixed))


def _suits(part: Part) -> bool:
    """Whether a question lists values of the one unknown by a condition on the first few classes."""
    unknowns = tuple(Name(one.key) for one in part.start.unknowns)
    if len(unknowns) != 1 or part.of != unknowns or part.first_move is not None or part.by:
        return False
    if part.descending and any(pick.kind is PickKind.ALL for pick in part.picks):
        return False
    nodes = [node for expr in (part.where, part.start.filter) for node in walk(expr) if isinstance(node, Op)]
    return all(pick.kind in _PICKS for pick in part.picks) and all(map(_has_formula, nodes))


def _has_formula(node: Op) -> bool:
    if stage := stage_of(node):
        return stage <= _LAST_STAGE
    return node.op in (*CELL_OPERATIONS, "some_move", "every_move", "finished") and not node.labels
