"""What can happen in a game. A rule that never applies is left unsaid; whatever is in doubt is said."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from heapbase.language.writing.conditions import covers
from heapbase_builder.rules.expressions import (
    FALSE,
    TRUE,
    Const,
    Expr,
    Name,
    Op,
    all_of,
    any_of,
    evaluate,
    op,
    substitute,
)
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Bounds, assume, cells, surely
from heapbase_builder.rules.model import Add, GameRules, HeapChoice, MoveRule, NoMove, Winner, WinnerChoice
from heapbase_builder.rules.plain import plain_move
from heapbase_builder.rules.task import Start

_MOST_STARTS_TRIED = 5000


@dataclass(frozen=True)
class Traits:
    """What may happen in a game, and so must be said of it.

    `can_stick`: a player may have no move. `can_overdraw`: a heap may be too small for a move.
    `can_foul`: a last move may lose, with no move counted for the winner; `must_foul`: there may be no other move.
    """

    grows: bool
    can_stick: bool
    stuck_may_win: bool
    can_overdraw: bool
    can_foul: bool
    must_foul: bool


def traits_of(game: Game, rules: GameRules) -> Traits:
    """Which of the rules' special cases can arise in play."""
    playing = assume(op("not", game.end), game.domain) or game.domain
    bounds, heaps = Bounds(playing), game.named("heap")
    results = [(name, value, move) for move in game.moves for name, value in move.assigns if name in heaps]
    largest = [(name, _at_amount(value, move, 1)) for name, value, move in results]
    can_stick = not surely(any_of(*map(_available, game.moves)), playing)
    can_foul = game.last_mover_wins != TRUE and game.end != FALSE and not game.losing_move_counts
    return Traits(
        grows=any(_grows(name, value) for name, value in largest),
        can_stick=can_stick,
        stuck_may_win=can_stick and game.stuck_loses != TRUE,
        can_overdraw=any(bounds(value)[0] < 0 and not _takes_all(name, value) for name, value in largest),
        can_foul=can_foul,
        must_foul=can_foul and not _has_safe_step(rules),
    )


def _at_amount(expr: Expr, move: Move, end: int) -> Expr:
    return substitute(expr, {Name(AMOUNT): move.amounts[end]}) if move.amounts else expr


def _takes_all(name: str, value: Expr) -> bool:
    return value == op("-", Name(name), Name(name))


def _grows(name: str, value: Expr) -> bool:
    return isinstance(value, Op) and value.op in ("+", "*", "**") and Name(name) in value.args


def _available(move: Move) -> Expr:
    allowed = substitute(move.allowed, {Name(f"to_{name}"): value for name, value in move.assigns})
    some_amount = op("<=", *move.amounts) if move.amounts else TRUE
    return _at_amount(all_of(some_amount, move.when, allowed), move, 0)


def loser_may_move_last(rules: GameRules) -> bool:
    """Whether best play may end with the loser's move, so that «выигрывает вторым ходом» would mislead."""
    if rules.no_move is NoMove.WINS:
        return True
    return rules.winner is not Winner.LAST and not (rules.losing_move_counts or _has_safe_step(rules))


def _has_safe_step(rules: GameRules) -> bool:
    """In a race to a goal under a ceiling: whether some move is always there and never passes the ceiling."""
    if rules.when != TRUE or rules.no_repeat:
        return False
    match rules.end, rules.winner:
        case Op(">=", (total, Const(goal))), WinnerChoice(Op("<=", (same, Const(ceiling))), Winner.LAST, Winner.OTHER):
            if total == same and (isinstance(total, Name) or covers("+", total, rules.heaps)):
                return any(goal - 1 + amount <= ceiling for amount in _free_steps(rules))
    return False


def _free_steps(rules: GameRules) -> Iterator[int]:
    """The amounts that can always be added to one heap."""
    for move in (plain_move(move, rules) for move in rules.moves):
        match move:
            case MoveRule(Add(Const(amount)), on, player=None, turn=None, uses=None) if move.when == TRUE:
                if amount and on is not HeapChoice.ALL:
                    yield amount


def may_be_finished(start: Start, game: Game) -> bool:
    """Whether the ranges of a start take in a position where the game is already over."""
    over = all_of(start.filter, substitute(game.end, dict(zip(map(Name, game.names), start.position, strict=True))))
    box = start.ranges()
    if Bounds(box).truth(over) is False:
        return False
    if cells(box) > _MOST_STARTS_TRIED:
        return True
    grid = product(*(range(int(low), int(high) + 1) for low, high in box.values()))
    try:
        return any(evaluate(over, dict(zip(box, values, strict=True))) for values in grid)
    except ArithmeticError:
        return True
