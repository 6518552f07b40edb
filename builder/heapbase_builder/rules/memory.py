"""Options that need the past (no repeats, limited uses, whose turn it is), turned into fields and guards."""

from collections.abc import Sequence
from typing import assert_never

from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Const, Expr, Name, all_of, names, op, substitute
from heapbase_builder.rules.game import AMOUNT, Field, Move
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.model import GameRules, MoveTime, NoRepeat, UseLimit

AUTOMATIC = ("player", "started", "last_move", "previous_move")


def stock_fields(limits_of_moves: Sequence[UseLimit | None]) -> list[Field]:
    """The fields that count the uses left of each move that has a limit."""
    fields = []
    for number, uses in enumerate(limits_of_moves, 1):
        if uses is not None:
            owners = ["left", "rival_left"] if uses.each else ["left"]
            fields += [Field(f"{owner}_{number}", "memory", 0, uses.count, Const(uses.count)) for owner in owners]
    return fields


def restrict(moves: list[Move], rules: GameRules, parameters: Box) -> list[tuple[int, Move]]:
    """Each move with the guards that its options ask for, and the number by which it is remembered."""
    numbers: dict[tuple[int, int], int] = {}
    restricted = []
    for written in moves:
        for amount, move in _each_amount(written, parameters) if rules.no_repeat else [(0, written)]:
            number, rule = numbers.setdefault((move.rule, amount), len(numbers) + 1), rules.moves[move.rule - 1]
            guards = [op("!=", Name(field), number) for field in _banned_by(rules.no_repeat)]
            if rule.player:
                guards.append(op("==", Name("player"), rule.player.value))
            if rule.turn:
                guards.append(_guard_of(rule.turn))
            if rule.uses:
                guards.append(op(">", Name(f"left_{move.rule}"), 0))
            restricted.append((number, replace(move, when=all_of(*guards, move.when))))
    return restricted


def _banned_by(no_repeat: NoRepeat | None) -> list[str]:
    match no_repeat:
        case None:
            return []
        case NoRepeat.OPPONENT:
            return ["last_move"]
        case NoRepeat.OWN:
            return ["previous_move"]
        case NoRepeat.BOTH:
            return ["last_move", "previous_move"]
        case _:
            assert_never(no_repeat)


def _guard_of(turn: MoveTime) -> Expr:
    match turn:
        case MoveTime.FIRST:
            return op("==", Name("started"), 0)
        case MoveTime.LATER:
            return op("==", Name("started"), 1)
        case _:
            assert_never(turn)


def _each_amount(move: Move, parameters: Box) -> list[tuple[int, Move]]:
    if move.amounts is None:
        return [(0, move)]
    low, high = move.amounts
    least, most = Bounds(parameters)(low)[0], Bounds(parameters)(high)[1]
    if not (names(low, high) <= parameters.keys() and most - least < limits.MOVES):
        place = Message("rules.move", number=move.rule)
        raise InputError(Message("rules.no_repeat_range", place=place, limit=limits.MOVES))
    # In a family these are the amounts of all members, and each member is held to its own.
    held = replace(move, when=all_of(op("<=", low, Name(AMOUNT)), op("<=", Name(AMOUNT), high), move.when))
    fixed = move if isinstance(low, Const) and isinstance(high, Const) else held
    return [(amount, with_amount(fixed, Const(amount))) for amount in range(int(least), int(most) + 1)]


def with_amount(move: Move, amount: Expr) -> Move:
    """The plain move that a ranged one is for one amount."""
    fixed: dict[Expr, Expr] = {Name(AMOUNT): amount}
    return replace(
        move,
        label=((str(amount.value) if isinstance(amount, Const) else "k").join(move.label),),
        when=substitute(move.when, fixed),
        assigns=tuple((name, substitute(value, fixed)) for name, value in move.assigns),
        allowed=substitute(move.allowed, fixed),
        amounts=None,
    )


def automatic_fields(used: set[str], move_count: int) -> list[Field]:
    """The fields of memory that the `used` names call for, each with its range and its first value."""
    if "previous_move" in used:
        used = used | {"last_move"}
    ends = {"player": (1, 2), "started": (0, 1), "last_move": (0, move_count), "previous_move": (0, move_count)}
    return [Field(name, "memory", *ends[name], Const(ends[name][0])) for name in AUTOMATIC if name in used]


def remember(number: int, move: Move, kept: list[str]) -> Move:
    """The move with the assignments that keep these fields up to date."""
    updates: dict[str, Expr] = {
        "player": op("-", 3, Name("player")),
        "started": Const(1),
        "last_move": Const(number),
        "previous_move": Name("last_move"),
    }
    for name in kept:
        if name.startswith("left_"):
            left = op("-", Name(name), 1) if name == f"left_{move.rule}" else Name(name)
            rival = f"rival_{name}"
            updates |= {name: Name(rival), rival: left} if rival in kept else {name: left}
    return replace(move, assigns=(*move.assigns, *((name, updates[name]) for name in kept)))
