"""Where a game ends: its goal, and the last value of an unknown from which it is not yet over."""

from typing import NamedTuple

from heapbase_builder.rules.expressions import Const, Expr, Name, Op, involves, names, op, operands, substitute
from heapbase_builder.rules.model import GameRules, StartSet, Unknown

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
# «The heap is empty» and «one stone is left» are kinds of game, not numbers to change.
_LEAST_GOAL = 2


class Threshold(NamedTuple):
    """A `condition` that says `measure sign goal`, such as a + b >= 77."""

    condition: Expr
    measure: Expr
    sign: str
    goal: int

    @property
    def is_reached_from_below(self) -> bool:
        return self.sign in (">", ">=", "==")


def threshold_of(condition: Expr) -> Threshold | None:
    """The first comparison of a size with a number that the condition is, or has among its alternatives."""
    for one in operands("or", condition):
        match one:
            case Op(sign, (measure, Const(goal))) if sign in _MIRRORED:
                found = Threshold(one, measure, sign, goal)
            case Op(sign, (Const(goal), measure)) if sign in _MIRRORED:
                found = Threshold(one, measure, _MIRRORED[sign], goal)
            case _:
                continue
        if goal >= _LEAST_GOAL and not involves(measure, "%"):
            return found
    return None


def last_unfinished(unknown: Unknown, start: StartSet, rules: GameRules) -> Expr | None:
    """A family's formula for the value next to the finished starts, with the other unknowns at their least.

    None unless the end is a sum, a product, a square or the like of the heaps, against the parameters.
    """
    others: dict[Expr, Expr] = {Name(one.key): one.low for one in start.unknowns if one != unknown and one.low}
    fields: dict[Expr, Expr] = dict(zip(map(Name, rules.targets), start.position, strict=True))
    for condition in operands("or", substitute(substitute(rules.end, fields), others)):
        if not isinstance(condition, Op) or condition.op not in _MIRRORED:
            continue
        measure, goal = condition.args
        if unknown.key not in names(measure) or not names(goal) or unknown.key in names(goal):
            continue
        most = goal if condition.op in (">", "<=") else op("-", goal, 1)
        edge = _greatest(Name(unknown.key), measure, most)
        if edge is not None and not names(edge) & {*rules.fields, *(one.key for one in start.unknowns)}:
            return op("+", edge, 1) if condition.op in ("<", "<=") else edge
    return None


def _greatest(unknown: Name, measure: Expr, most: Expr) -> Expr | None:
    """The greatest value of the unknown with which the measure is at most `most`."""
    if times := _multiple(unknown, measure):
        return op("//", most, times) if times > 1 else most
    if not isinstance(measure, Op):
        return None
    parts = _terms(measure) if measure.op == "+" else measure.args
    own = [part for part in parts if unknown.name in names(part)]
    rest = [part for part in parts if part not in own]
    match measure.op, own, rest:
        case "+", [first, *further], [_, *_]:
            for term in further:
                first = op("+", first, term)
            for term in rest:
                most = op("-", most, term)
            return _greatest(unknown, first, most)
        case "*", [part], [factor]:
            return _greatest(unknown, part, op("//", most, factor))
        case "**", [part], [Const(2)]:
            return _greatest(unknown, part, op("isqrt", most))
        case "max" | "min", [part, *_], _:
            return _greatest(unknown, part, most)
    return None


def _terms(formula: Expr) -> tuple[Expr, ...]:
    if isinstance(formula, Op) and formula.op == "+":
        return tuple(term for part in formula.args for term in _terms(part))
    return (formula,)


def _multiple(unknown: Name, formula: Expr) -> int | None:
    """How many times the unknown a formula is, as in S + 2*S."""
    total = 0
    for term in _terms(formula):
        match term:
            case Op("*", (Const(times), other)) | Op("*", (other, Const(times))) if other == unknown:
                total += times
            case _ if term == unknown:
                total += 1
            case _:
                return None
    return total if total > 0 else None
