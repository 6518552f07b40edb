"""The proof that a game's rules are the same all along its heap, which is what makes a repeated window a period."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd, inf, lcm
from typing import NamedTuple

from heapbase_builder.rules.expressions import COMPARISONS, Expr, Name, Op, op
from heapbase_builder.rules.game import Game, Move
from heapbase_builder.rules.intervals import Bounds, Box, Interval, hull, is_finite
from heapbase_builder.rules.reach import with_amounts

_LARGEST_MODULUS = 10_000
# How many heaps next to the end of the game may have rules of their own.
_LONGEST_EXCEPTION = 1 << 20


@dataclass(frozen=True)
class Repetition:
    """Heaps are counted from `first`, the nearest to the end of the game, in steps of `step` (1 or -1).

    From the count `regular` on, the rules at heaps that are `modulus` apart are the same, and no move goes more than
    `reach` heaps back, or any forward. `heap` is the field's name.
    """

    heap: str
    first: int
    step: int
    regular: int
    modulus: int
    reach: int

    def count_of(self, heap: int) -> int:
        return (heap - self.first) * self.step

    def heap_at(self, count: int) -> int:
        return self.first + count * self.step

    def nearest_alike(self, heap: int) -> int:
        """The heap nearest to the end of the game that has the same moves as this one."""
        beyond = self.count_of(heap) - self.regular
        return heap if beyond < 0 else self.heap_at(self.regular + beyond % self.modulus)


class _Drift(NamedTuple):
    """An expression grows by `gain` whenever the heap grows by `modulus`."""

    modulus: int
    gain: int

    def over(self, modulus: int) -> int:
        return self.gain * (modulus // self.modulus)


class _IrregularError(Exception):
    """An expression does not repeat along the heap, or is not known to."""


def only_heap(game: Game) -> str | None:
    """The name of the game's heap (or number), if it has just one."""
    heaps = game.named("heap", "number")
    return heaps[0] if len(heaps) == 1 else None


def repetition_of(game: Game, box: Box) -> Repetition | None:
    """How the rules repeat in a box that holds play, if they are proved to. It may be open on the heap's far side."""
    heap = only_heap(game)
    if heap is None or not is_finite({name: ends for name, ends in box.items() if name != heap}):
        return None
    low, high = box[heap]
    for first, step in ((low, 1), (high, -1)):
        if abs(first) < inf and (repetition := _repetition_from(game, box, heap, int(first), step)):
            return repetition
    return None


def _repetition_from(game: Game, box: Box, heap: str, first: int, step: int) -> Repetition | None:
    """Going from the `first` heap by `step`: the rules must turn regular, and moves lead only back, a bounded way."""
    low, high = box[heap]
    for regular in _doubling(min(high - low, _LONGEST_EXCEPTION)):
        region = box | {heap: (low + regular, high) if step > 0 else (low, high - regular)}
        try:
            modulus = _modulus(game, heap, region)
        except _IrregularError:
            continue
        one_cycle = [first + step * (regular + count) for count in range(modulus)]
        least, most = _changes(game, heap, region, one_cycle)
        back, forward = (-least, most) if step > 0 else (most, -least)
        if forward > 0 or back == inf:
            return None
        return Repetition(heap, first, step, regular=regular, modulus=modulus, reach=max(1, int(back)))
    return None


def _doubling(most: float) -> Iterator[int]:
    number = 0
    while number <= most:
        yield number
        number = max(2 * number, 8)


def _modulus(game: Game, heap: str, region: Box) -> int:
    """A shift of the heap that changes nothing else: no guard, no amount, no memory, and no verdict."""
    steady = [(region, expr) for expr in (game.end, game.last_mover_wins, game.stuck_loses)]
    for move in game.moves:
        steady += [(with_amounts(move, region), expr) for expr in _steady_parts(game, move, heap)]
    modulus = 1
    for box, expr in steady:
        drift = _drift(expr, heap, Bounds(box))
        modulus = lcm(modulus, drift.modulus)
        if drift.gain or modulus > _LARGEST_MODULUS:
            raise _IrregularError
    return modulus


def _steady_parts(game: Game, move: Move, heap: str) -> list[Expr]:
    others = [move.result(name) for name in game.names if name != heap]
    change = op("-", move.result(heap), Name(heap))
    return [game.needs(move), change, *others, *(move.amounts or ())]


def _changes(game: Game, heap: str, region: Box, one_cycle: list[int]) -> Interval:
    """The least and the most that a move adds to the heap. One cycle of heaps shows all that it can."""
    changes: list[Interval] = [(0, 0)]
    for size in one_cycle:
        for move in game.moves:
            bounds = Bounds(with_amounts(move, region | {heap: (size, size)}))
            if bounds.truth(move.when) is not False:
                changes.append(bounds(op("-", move.result(heap), size)))
    return hull(*changes)


def _drift(expr: Expr, heap: str, bounds: Bounds) -> _Drift:
    """How the expression changes as the heap grows. Raises _IrregularError if it follows no period."""
    low, high = bounds(expr)
    if expr == Name(heap):
        return _Drift(1, 1)
    if low == high or not isinstance(expr, Op):
        return _Drift(1, 0)
    if (chosen := _chosen_operand(expr, bounds)) is not None:
        return _drift(chosen, heap, bounds)
    drifts = [_drift(arg, heap, bounds) for arg in expr.args]
    modulus = lcm(*(drift.modulus for drift in drifts))
    gains = [drift.over(modulus) for drift in drifts]
    if (gain := _combined_gain(expr.op, gains)) is not None:
        return _Drift(modulus, gain)
    if len(gains) != 2:
        raise _IrregularError
    operand, other = expr.args[::-1] if expr.op == "*" and gains[1] else expr.args
    low, high = bounds(other)
    if low != high:
        raise _IrregularError
    return _by_constant(expr.op, _drift(operand, heap, bounds), int(low))


def _combined_gain(operation: str, gains: list[int]) -> int | None:
    """What an operation gains over a period in which its operands gain so much, if their gains alone tell."""
    if not any(gains):
        return 0
    match operation, gains:
        case "+", [left, right]:
            return left + right
        case "-", [left, right]:
            return left - right
        case ("if", [0, left, right]) | ("min" | "max", [left, right]) if left == right:
            return left
        case sign, [left, right] if sign in COMPARISONS and left == right:
            return 0
    return None


def _by_constant(operation: str, drift: _Drift, constant: int) -> _Drift:
    if operation == "*":
        return _Drift(drift.modulus, drift.gain * constant)
    if operation == "&" and constant >= 0:
        operation, constant = "%", 1 << constant.bit_length()
    if operation not in ("%", "//") or not constant:
        raise _IrregularError
    times = abs(constant) // gcd(drift.gain, constant)
    return _Drift(drift.modulus * times, 0 if operation == "%" else drift.gain * times // constant)


def _chosen_operand(expr: Op, bounds: Bounds) -> Expr | None:
    """The operand that an `if`, a `min` or a `max` gives all over the box."""
    if expr.op == "if":
        condition, yes, no = expr.args
    elif expr.op in ("min", "max"):
        condition, yes, no = Op("<=" if expr.op == "min" else ">=", expr.args), *expr.args
    else:
        return None
    truth = bounds.truth(condition)
    return None if truth is None else yes if truth else no
