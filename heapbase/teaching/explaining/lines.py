"""The game played with a letter in place of a heap: positions such as (7, S), and the values of S at which things hold.

A line is such a position in which one field is the letter itself and the others are numbers. It is a row of a map.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from heapbase_builder.rules.claims import Loses, Wins
from heapbase_builder.rules.expressions import (
    FALSE,
    TRUE,
    Const,
    Expr,
    Name,
    Op,
    all_of,
    any_of,
    op,
    substitute,
)
from heapbase_builder.rules.game import Game, Move
from heapbase_builder.rules.intervals import Bounds
from heapbase_builder.rules.memory import with_amount
from heapbase_builder.rules.task import Start
from heapbase_builder.runs.induction import RunInduction
from heapbase_builder.runs.listing import as_runs
from heapbase_builder.runs.sets import RunSet
from heapbase_builder.runs.terms import UNKNOWN

LetterPosition = tuple[Expr, ...]
# An open range is followed to ENDLESS, and a run that passes FAR is written as one with no end.
ENDLESS, FAR = 2**256, 2**64
MOST_MOVES = 12
_EFFORT = 30_000


@dataclass(frozen=True, order=True)
class Stage:
    """A class of positions, numbered in the order in which they are found: L0, W1, L1, W2, L2 and so on."""

    number: int

    @property
    def is_winning(self) -> bool:
        return self.number % 2 == 1

    @property
    def depth(self) -> int:
        return (self.number + 1) // 2

    @property
    def code(self) -> str:
        return f"{'W' if self.is_winning else 'L'}{self.depth}"

    @property
    def condition(self) -> Op:
        return (Wins if self.is_winning else Loses)(self.depth).condition

    @property
    def target(self) -> Op:
        """Where some move leads from a winning position of this class, and every move from a losing one."""
        return Loses(self.depth - 1).condition if self.is_winning else Wins(self.depth, within=True).condition


def stage_of(probe: Op) -> Stage | None:
    """The last class that a probe such as wins_within(2) is about. None for any other probe."""
    match probe:
        case Op("win" | "loss" as outcome, (Const(), Const(most))):
            depth = most // 2
            return Stage(max(0, 2 * depth - 1) if outcome == "win" else 2 * depth)
    return None


@dataclass(frozen=True)
class LetterMove:
    """A move from a position with a letter in it. It can be made where `guard` holds."""

    label: str
    guard: Expr
    after: LetterPosition


def single_moves(game: Game) -> list[Move] | None:
    """The moves, with a ranged one spelled out. None if they are too many, or their number varies."""
    moves: list[Move] = []
    for move in game.moves:
        match move.amounts:
            case None:
                moves.append(move)
            case (Const(low), Const(high)) if high - low < MOST_MOVES:
                moves += [with_amount(move, Const(amount)) for amount in range(low, high + 1)]
            case _:
                return None
    return moves if len(moves) <= MOST_MOVES else None


def at_position(game: Game, expr: Expr, position: LetterPosition) -> Expr:
    """An expression over the game's fields, at one position."""
    return _folded(substitute(expr, dict(zip(map(Name, game.names), position, strict=True))))


def letter_moves(game: Game, moves: Sequence[Move], position: LetterPosition) -> list[LetterMove]:
    """Those of `single_moves` that the position's numbers do not rule out."""
    found = []
    for move in moves:
        guard = at_position(game, game.needs(move), position)
        if guard != FALSE:
            after = tuple(at_position(game, move.result(name), position) for name in game.names)
            found.append(LetterMove(move.label[0], guard, after))
    return found


def _folded(expr: Expr) -> Expr:
    """Without the parts of an "and" or an "or" that have become constant."""
    if not isinstance(expr, Op) or expr.labels:
        return expr
    args = [_folded(arg) for arg in expr.args]
    if expr.op == "and":
        return FALSE if FALSE in args else all_of(*args)
    if expr.op == "or":
        return TRUE if TRUE in args else any_of(*args)
    return op(expr.op, *args)


def axis_of(start: Start) -> int | None:
    """The field that is the one unknown itself, if the starts are a line."""
    varying = [place for place, field in enumerate(start.position) if not isinstance(field, Const)]
    if len(start.unknowns) == len(varying) == 1 and start.position[varying[0]] == Name(start.unknowns[0].key):
        return varying[0]
    return None


class LetterPlay:
    """The game from starts with one unknown, for all its values at once.

    Its methods raise TooManyRunsError or ArithmeticError where the rules are too irregular for that.
    """

    def __init__(self, game: Game, start: Start) -> None:
        self.game, self.start, self.axis = game, start, axis_of(start)
        (unknown,) = start.unknowns
        self.key, self.letter = unknown.key, unknown.name
        self._range = between(*start.ranges()[self.key])
        self.universe = self._range if self.axis is None else self._whole_line(game.names[self.axis])
        self._induction = RunInduction(game, self.universe, _EFFORT)

    def _whole_line(self, field: str) -> RunSet:
        """Play may leave the range of the starts. Values below it are left out if no move can lead there."""
        game, first = self.game, self.start.ranges()[self.key][0]
        low, high = game.domain[field]
        bounds = Bounds(game.domain | {field: (first, high)})
        moves = single_moves(game)
        if moves and first > low and all(bounds(move.result(field))[0] >= first for move in moves):
            low = first
        return between(low, high)

    @property
    def starts(self) -> RunSet:
        return self.true(self.start.admits(self.game), self._range & self.universe)

    def true(self, condition: Expr, among: RunSet) -> RunSet:
        """Where a condition on the letter alone holds."""
        return self._induction.holds(condition, {self.key: UNKNOWN}, among)

    def holds(self, condition: Expr, position: LetterPosition, among: RunSet) -> RunSet:
        """Where a condition of the rules or of a question holds at a position."""
        letter = {self.key: UNKNOWN}
        return RunSet.union(
            self._induction.holds(condition, dict(zip(self.game.names, terms, strict=True)) | letter, part)
            for part, terms in self._induction.terms(position, letter, among)
        )

    def unfinished(self, position: LetterPosition) -> RunSet:
        among = self.starts if self.axis is None else self.universe
        return among - self.holds(self.game.end, position, among)

    def line_of(self, position: LetterPosition) -> LetterPosition | None:
        """The line on which a position lies, if it is the same one for every value of the letter."""
        if self.axis is None:
            return None
        line = (*position[: self.axis], Name(self.key), *position[self.axis + 1 :])
        return line if sum(not isinstance(field, Const) for field in line) == 1 else None


def between(low: float, high: float) -> RunSet:
    """The values from `low` to `high`. An infinite end stops at ENDLESS."""
    return RunSet.between(int(max(low, -ENDLESS)), int(min(high, ENDLESS)))


def run_set(values: Sequence[int]) -> RunSet:
    """Of an ascending list."""
    return RunSet.union(map(RunSet.of_run, as_runs(values).runs))
