"""Options that need the past (no repeats, limited uses, whose turn it is), turned into fields and guards."""

from collections.abc import Sequence

from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import Const, Expr, Name, all_of, names, op, substitute
from heapbase_builder.rules.game import AMOUNT, Field, Move
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.spec import MoveSpec

AUTOMATIC = ("player", "started", "last_move", "previous_move")
_BANNED_BY = {"opponent": ["last_move"], "own": ["previous_move"], "both": ["last_move", "previous_move"]}


def stock_fields(specs: Sequence[MoveSpec]) -> list[Field]:
    fields = []
    for rule, spec in enumerate(specs, 1):
        given = [uses for uses in (spec.uses, spec.uses_each) if uses is not None]
        if len(given) > 1 or not all(0 <= uses < 2**31 for uses in given):
            raise InputError(f"move {rule}: give either 'uses' or 'uses_each', as a number from 0")
        for uses in given:
            owners = ["left"] if spec.uses is not None else ["left", "rival_left"]
            fields += [Field(f"{owner}_{rule}", "memory", 0, uses, Const(uses)) for owner in owners]
    return fields


def restrict(
    moves: list[Move], specs: Sequence[MoveSpec], no_repeat: str | None, parameters: Box
) -> list[tuple[int, Move]]:
    """Each move with the guards that its options ask for, and the number by which it is remembered."""
    numbers: dict[tuple[int, int], int] = {}
    restricted = []
    for written in moves:
        for amount, move in _each_amount(written, parameters) if no_repeat else [(0, written)]:
            number, spec = numbers.setdefault((move.rule, amount), len(numbers) + 1), specs[move.rule - 1]
            guards = [op("!=", Name(field), number) for field in _BANNED_BY.get(no_repeat or "", [])]
            if spec.player:
                guards.append(op("==", Name("player"), spec.player))
            if spec.turn:
                guards.append(op("==", Name("started"), int(spec.turn == "later")))
            if spec.uses is not None or spec.uses_each is not None:
                guards.append(op(">", Name(f"left_{move.rule}"), 0))
            restricted.append((number, replace(move, when=all_of(*guards, move.when))))
    return restricted


def _each_amount(move: Move, parameters: Box) -> list[tuple[int, Move]]:
    if move.amounts is None:
        return [(0, move)]
    low, high = move.amounts
    least, most = Bounds(parameters)(low)[0], Bounds(parameters)(high)[1]
    if not (names(low, high) <= parameters.keys() and most - least < limits.MOVES):
        raise InputError(
            f"move {move.rule}: no_repeat needs a range of at most {limits.MOVES} plain numbers;"
            " otherwise keep the last amount in a `memory` field"
        )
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
