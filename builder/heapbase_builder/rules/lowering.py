"""The rules of the model, turned into a Game: every option becomes guards and memory fields."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.rules import memory
from heapbase_builder.rules.expressions import FALSE, TRUE, Expr, Name, all_of, names, op
from heapbase_builder.rules.game import AMOUNT, Field, Game, Move
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.model import GameRules, NoMove, Seat, Winner, WinnerChoice
from heapbase_builder.rules.moves import MoveSpelling, spell_out, split_guard


def lower_game(
    rules: GameRules, spellings: Sequence[MoveSpelling], parameters: Sequence[str], unknowns: Iterable[str], ranges: Box
) -> Game:
    """A family's `parameters` become fields, as does an unknown that the rules name.

    `no_repeat` numbers the amounts of a ranged move by the parameters' `ranges`.
    """
    domain: Box = dict.fromkeys(rules.heaps, (0, limits.INT_MAX))
    guarded = [
        _guarded(move, rules.when, domain)
        for number, (rule, spelling) in enumerate(zip(rules.moves, spellings, strict=True), 1)
        for move in spell_out(rule, number, rules.targets, spelling)
    ]
    numbered = memory.restrict(guarded, rules, ranges)
    winner = _last_mover_wins(rules.winner)
    used = names(rules.end, winner, *(expr for _, move in numbered for expr in move.expressions()))
    kept = [
        *memory.automatic_fields(used, max(number for number, _ in numbered)),
        *memory.stock_fields([rule.uses for rule in rules.moves]),
    ]
    fields = (
        *(Field(name, "parameter") for name in parameters),
        *(Field(name, "unknown") for name in unknowns if name in used and name not in (*rules.fields, *parameters)),
        *(Field(name, "heap", 0) for name in rules.heaps),
        *(Field(name, "number") for name in rules.numbers),
        *(Field(name, "memory", initial=value) for name, value in rules.memory),
        *kept,
    )
    if len(fields) > limits.FIELDS or len(numbered) > limits.MOVES:
        raise LimitError(Message("rules.too_big", fields=limits.FIELDS, moves=limits.MOVES))
    moves = tuple(memory.remember(number, move, [field.name for field in kept]) for number, move in numbered)
    return Game(fields, moves, rules.end, winner, _stuck_loses(rules.no_move, winner), rules.losing_move_counts)


def _guarded(move: Move, guard: Expr, heaps: Box) -> Move:
    """With the guard of all moves, and the rule that no heap goes negative."""
    bounds = Bounds(heaps | ({AMOUNT: (Bounds(heaps)(move.amounts[0])[0], limits.INT_MAX)} if move.amounts else {}))
    floors = [op(">=", Name(f"to_{name}"), 0) for name, value in move.assigns if name in heaps and bounds(value)[0] < 0]
    when, allowed = split_guard(guard)
    return replace(move, when=all_of(when, move.when), allowed=all_of(*floors, move.allowed, allowed))


def _last_mover_wins(winner: Winner | WinnerChoice) -> Expr:
    """At a final position, where `player` is the one who would move next."""
    match winner:
        case Winner.LAST:
            return TRUE
        case Winner.OTHER:
            return FALSE
        case Winner.FIRST:
            return op("==", Name("player"), Seat.SECOND.value)
        case Winner.SECOND:
            return op("==", Name("player"), Seat.FIRST.value)
        case WinnerChoice(condition, then, otherwise):
            return op("if", condition, _last_mover_wins(then), _last_mover_wins(otherwise))
        case _:
            assert_never(winner)


def _stuck_loses(no_move: NoMove, last_mover_wins: Expr) -> Expr:
    match no_move:
        case NoMove.LOSES:
            return TRUE
        case NoMove.WINS:
            return FALSE
        case NoMove.ENDS:
            return last_mover_wins
        case _:
            assert_never(no_move)
