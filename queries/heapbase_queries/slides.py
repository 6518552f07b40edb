"""Moves whose results are a stretch of one field, such as -1..1000. A question counts along them, listing none."""

from dataclasses import dataclass

from msgspec.structs import replace

from heapbase_builder.rules.expressions import Expr, Name, Op, all_of, names, op, operands
from heapbase_builder.rules.game import AMOUNT, Move
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.reach import with_amounts

# Fewer amounts are listed faster than they are counted.
_FEWEST_AMOUNTS = 32


@dataclass(frozen=True)
class Slide:
    """A move of any distance along one field.

    `field` takes every value from `low` to `high`. `rest` is the move without that: its guards and other fields.
    """

    field: str
    low: Expr
    high: Expr
    rest: Move


def as_slide(move: Move, box: Box) -> Slide | None:
    """The move as a slide, if it is one and has many amounts somewhere in the box."""
    changed = [(name, value) for name, value in move.assigns if AMOUNT in names(value)]
    if move.amounts is None or len(changed) != 1 or move.caps or AMOUNT in names(move.when):
        return None
    fewest, most = with_amounts(move, box)[AMOUNT]
    if most - fewest < _FEWEST_AMOUNTS or any(map(Bounds(box).may_fail, move.amounts)):
        return None
    field, value = changed[0]
    here, result = Name(field), Name(f"to_{field}")
    if value == op("+", here, Name(AMOUNT)):
        low, high = op("+", here, move.amounts[0]), op("+", here, move.amounts[1])
    elif value == op("-", here, Name(AMOUNT)):
        low, high = op("-", here, move.amounts[1]), op("-", here, move.amounts[0])
    else:
        return None
    guards = []
    for guard in operands("and", move.allowed):
        match guard:
            case _ if not names(guard) & {AMOUNT, result.name}:
                guards.append(guard)
            case Op(">=", (subject, limit)) if subject == result and not names(limit):
                low = op("max", low, limit)
            case Op("<=", (subject, limit)) if subject == result and not names(limit):
                high = op("min", high, limit)
            case _:
                return None
    others = tuple(assign for assign in move.assigns if assign[0] != field)
    rest = replace(move, label=(move.name,), assigns=others, allowed=all_of(*guards), amounts=None)
    return Slide(field, low, high, replace(rest, when=all_of(move.when, op("<=", low, high))))
