"""The formulas of the sheet of positions. A step looks up only earlier steps, so no game makes a circular reference."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xlsxwriter.utility import xl_col_to_name

from heapbase.teaching.explaining.formulas import as_truth, cell_condition, cell_value
from heapbase.teaching.explaining.lines import (
    LetterMove,
    LetterPosition,
    Stage,
    at_position,
    axis_of,
    letter_moves,
    stage_of,
)
from heapbase.teaching.explaining.method import class_codes
from heapbase.teaching.explaining.spreadsheet.settings import LiveRules
from heapbase.teaching.plotting.board import GAME_OVER
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import COMPARISONS, FALSE, TRUE, Const, Expr, Name, Op, names, op, substitute
from heapbase_builder.rules.task import Start

# What stands for the number of a formula's own row, and for the heap in that row.
ROW = "{row}"
SIZE = Name(f"$A{ROW}")
_MOST_COLUMNS = 400


@dataclass(frozen=True)
class StepColumn:
    """The classes of one line's positions that are known after one stage."""

    line: LetterPosition
    stage: Stage


class Address(NamedTuple):
    """Where the sheet has a position: in the columns of a `line`, and the row of a `size`."""

    line: LetterPosition
    size: Expr


class ColumnFormulas:
    """The steps that some questions need. `places` numbers their columns from 0, and `paths` tells each line's moves.

    Column 0 has the unknown, and the questions' columns follow those of the starts' own line. A position such as
    (S + 7, S) is on no line: it has columns of its own, as in a tree of moves, and is looked up in the same row.
    """

    def __init__(self, rules: LiveRules, start: Start, last: Stage, questions: Sequence[Expr]) -> None:
        self._rules, self._game, self._axis = rules, rules.game, axis_of(start)
        self.start = tuple(substitute(size, {Name(start.unknowns[0].key): SIZE}) for size in rules.position(start))
        self.places: dict[StepColumn, int] = {}
        self.paths: dict[LetterPosition, tuple[int, ...]] = {self.start: ()}
        self._width = 1
        self._place(self.start, last)
        self.question_places = range(self._width, self._width + len(questions))
        self._width += len(questions)
        self.steps: dict[StepColumn, str] = {}
        self._write_steps()
        self.questions = [f'IF({cell_condition(self._holds(one, self.start))},{SIZE.name},"")' for one in questions]
        self._write_steps()

    def _write_steps(self) -> None:
        """The latest first, so that the columns of one line come together."""
        while waiting := [column for column in self.places if column not in self.steps]:
            column = max(waiting, key=lambda column: column.stage)
            self.steps[column] = self._step(column.line, column.stage)

    def _place(self, line: LetterPosition, stage: Stage) -> str:
        """The letter of a column, which is added, with the earlier steps of its line, if it is new."""
        for number in range(self._first_stage(line).number, stage.number + 1):
            if StepColumn(line, Stage(number)) not in self.places:
                self.places[StepColumn(line, Stage(number))] = self._width
                self._width += 1
        if self._width > _MOST_COLUMNS:
            raise InputError(Message("explain.sheet_too_wide", limit=_MOST_COLUMNS))
        return str(xl_col_to_name(self.places[StepColumn(line, stage)]))

    def _first_stage(self, line: LetterPosition) -> Stage:
        return Stage(1) if self._game.is_normal_play and self._can_move(line) == TRUE else Stage(0)

    def _can_move(self, position: LetterPosition) -> Expr:
        guards = [move.guard for move in self.moves(position)]
        return TRUE if _cover_all_cases(guards) else _joined("or", guards)

    def moves(self, position: LetterPosition) -> list[LetterMove]:
        moves = letter_moves(self._game, self._rules.moves, position)
        path, numbers = (
            self.paths[self.address(position).line],
            {move.label[0]: move.rule for move in self._rules.moves},
        )
        for move in moves:
            self.paths.setdefault(self.address(move.after).line, (*path, numbers[move.label]))
        return moves

    def address(self, position: LetterPosition) -> Address:
        if self._axis is not None:
            before, after = position[: self._axis], position[self._axis + 1 :]
            if SIZE.name not in names(*before, *after):
                return Address((*before, SIZE, *after), position[self._axis])
        return Address(position, SIZE)

    def _step(self, line: LetterPosition, stage: Stage) -> str:
        game = self._game
        # In normal play, a position with a move that ends the game is W1, so later steps never meet such a move.
        may_end = stage.number <= 1 or not game.is_normal_play
        results = [(move.guard, self._is_in(stage.target, move.after, may_end=may_end)) for move in self.moves(line)]
        test = _some(results) if stage.is_winning else _every(results)
        formula = '""' if test == FALSE else f'IF({cell_condition(test)},"{stage.code}","")'
        if stage > self._first_stage(line):
            earlier = self._place(line, Stage(stage.number - 1)) + ROW
            return f'IF({earlier}<>"",{earlier},{formula})'
        if (can_move := self._can_move(line)) != TRUE:
            won = Name('"W1"' if game.losing_move_counts else '"W0"')
            stuck = op("if", at_position(game, game.stuck_loses, line), Name('"L0"'), won)
            formula = f"IF({cell_condition(can_move)},{formula},{cell_value(stuck)})"
        if (end := at_position(game, game.end, line)) != FALSE:
            formula = f'IF({cell_condition(end)},"{GAME_OVER}",{formula})'
        return formula

    def _is_in(self, claim: Op, position: LetterPosition, *, may_end: bool) -> Expr:
        """Whether a position is of the claim's classes. The rules judge a finished one: it may have no row."""
        game, (least, most) = self._game, (arg.value for arg in claim.args if isinstance(arg, Const))
        unfinished = self._is_marked(claim, position)
        if not may_end:
            return unfinished
        lost = as_truth(at_position(game, game.last_mover_wins, position))
        finished: Expr = FALSE
        if claim.op == "loss" and least == 0:
            finished = lost
        elif claim.op == "win" and least <= (1 if game.losing_move_counts else 0) <= most:
            finished = op("not", lost)
        return _chosen(at_position(game, game.end, position), finished, unfinished)

    def _is_marked(self, claim: Op, position: LetterPosition) -> Expr:
        (line, size), stage = self.address(position), stage_of(claim)
        assert stage is not None
        if stage < self._first_stage(line):
            return FALSE
        if claim == Stage(0).target:
            return self._wins_without_moving(position)
        letter, mark = self._place(line, stage), "W" if claim.op == "win" else "L"
        cell = letter + ROW if size == SIZE else f"INDEX({letter}:{letter},MATCH({cell_value(size)},$A:$A,0))"
        if claim.args[0] == Const(0):
            return Op("==", (Name(f"LEFT({cell},1)"), Name(f'"{mark}"')))
        return _joined("or", (Op("==", (Name(cell), Name(f'"{code}"'))) for code in class_codes(claim)))

    def _wins_without_moving(self, position: LetterPosition) -> Expr:
        """The first step cannot look this up, since no step comes before it."""
        if self._game.losing_move_counts:
            return FALSE
        stuck_loses = as_truth(at_position(self._game, self._game.stuck_loses, position))
        return _joined("and", [op("not", self._can_move(position)), op("not", stuck_loses)])

    def _holds(self, condition: Expr, position: LetterPosition) -> Expr:
        """A question's condition."""
        match condition:
            case Op("win" | "loss"):
                return self._is_in(condition, position, may_end=position != self.start)
            case Op("some_move" | "every_move" as quantifier, (inner,)):
                results = [(move.guard, self._holds(inner, move.after)) for move in self.moves(position)]
                can_move = self._can_move(position)
                test = _some(results) if quantifier == "some_move" else _joined("and", [can_move, _every(results)])
                return _chosen(at_position(self._game, self._game.end, position), FALSE, test)
            case Op("finished"):
                return at_position(self._game, self._game.end, position)
            case Op("and" | "or" as joiner, parts):
                return _joined(joiner, (self._holds(part, position) for part in parts))
            case Op(sign, parts):
                return op(sign, *(self._holds(part, position) for part in parts))
        return substitute(condition, dict(zip(map(Name, self._game.names), position, strict=True)))


def _cover_all_cases(guards: Sequence[Expr]) -> bool:
    """Whether one of them must hold, since they allow every order of the same two numbers: a ≥ b, and b ≥ a."""
    orders: defaultdict[tuple[Expr, Expr], set[int]] = defaultdict(set)
    for guard in guards:
        if isinstance(guard, Op) and guard.op in COMPARISONS:
            left, right = guard.args
            allowed = {order for order in (-1, 0, 1) if op(guard.op, Const(order), 0) == TRUE}
            orders[left, right] |= allowed
            orders[right, left] |= {-order for order in allowed}
    return {-1, 0, 1} in orders.values()


def _chosen(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    """IF looks only at the branch that it takes, where AND and OR would look up a position that is not in the sheet."""
    if then == otherwise:
        return then
    return condition if (then, otherwise) == (TRUE, FALSE) else op("if", condition, then, otherwise)


def _some(results: Sequence[tuple[Expr, Expr]]) -> Expr:
    return _joined("or", (_chosen(guard, test, FALSE) for guard, test in results))


def _every(results: Sequence[tuple[Expr, Expr]]) -> Expr:
    return _joined("and", (_chosen(guard, test, TRUE) for guard, test in results))


def _joined(joiner: str, conditions: Iterable[Expr]) -> Expr:
    """Unlike `all_of` and `any_of`, it takes an IF for a condition as it is."""
    deciding, neutral = (FALSE, TRUE) if joiner == "and" else (TRUE, FALSE)
    parts = tuple(dict.fromkeys(part for part in conditions if part != neutral))
    if deciding in parts:
        return deciding
    return Op(joiner, parts) if len(parts) > 1 else next(iter(parts), neutral)
