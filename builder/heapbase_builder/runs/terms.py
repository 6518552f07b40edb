"""A field as a function of the one unknown, and the values of the unknown at which it reaches a bound."""

from collections.abc import Callable
from functools import lru_cache
from math import gcd, inf, isqrt, lcm
from typing import NamedTuple

from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import OPERATIONS
from heapbase_builder.rules.intervals import Interval, operation_bounds
from heapbase_builder.runs.sets import (
    EVERY,
    LONGEST_PERIOD,
    NONE,
    Residues,
    RunSet,
    Stretch,
    TooManyRunsError,
    shortest,
)

# A term that rises as it repeats is taken residue by residue up to this period. Beyond it, bisection is cheaper.
_MOST_RESIDUES = 1_000
# Work is counted in steps of about the cost of one move.
_RESIDUES_A_STEP, _STEPS_A_SEARCH = 10, 3


class LinearTerm(NamedTuple):
    """slope * unknown + offset. The slope is never 0."""

    slope: int
    offset: int


class CompoundTerm(NamedTuple):
    """An operation on terms. Where one of the two is a number, it is the right one."""

    operation: str
    left: "LinearTerm | CompoundTerm"
    right: "Term"


Term = int | LinearTerm | CompoundTerm
UNKNOWN = LinearTerm(1, 0)


def apply(operation: str, left: Term, right: Term = 0) -> Term:
    """The term of an operation whose operands are not all numbers. Equal sums come out as equal terms."""
    if operation == "-":
        return _add(left, _multiply(right, -1))
    if operation == "+":
        return _add(left, right)
    if operation == "*":
        return _multiply(left, right)
    if isinstance(right, int) and not isinstance(left, int):
        if operation == "//" and right:
            return _divide(left, right)
        if operation == "&" and right >= 0 and (right + 1).bit_count() == 1:  # a mask of the low bits
            return CompoundTerm("%", left, right + 1)
        if operation == "isqrt" or (operation == "%" and right > 0) or (operation == "**" and 0 <= right <= 64):
            return CompoundTerm(operation, left, right)
    raise TooManyRunsError(Message("runs.irregular", operation=operation))


def _divide(dividend: LinearTerm | CompoundTerm, divisor: int) -> Term:
    if divisor < 0:
        return apply("//", _multiply(dividend, -1), -divisor)
    if isinstance(dividend, LinearTerm) and dividend.slope % divisor == 0:
        return LinearTerm(dividend.slope // divisor, dividend.offset // divisor)
    return CompoundTerm("//", dividend, divisor)


def _add(left: Term, right: Term) -> Term:
    if isinstance(left, int):
        return left + right if isinstance(right, int) else _add(right, left)
    if isinstance(left, LinearTerm) and not isinstance(right, CompoundTerm):
        slope, offset = (0, right) if isinstance(right, int) else right
        return LinearTerm(left.slope + slope, left.offset + offset) if left.slope + slope else left.offset + offset
    if isinstance(left, CompoundTerm) and left.operation == "+" and isinstance(left.right, int):
        return _add(left.left, left.right + right) if isinstance(right, int) else CompoundTerm("+", left, right)
    return CompoundTerm("+", left, right) if right else left


def _multiply(left: Term, right: Term) -> Term:
    if isinstance(left, int):
        return left * right if isinstance(right, int) else _multiply(right, left)
    if right in (0, 1):
        return left if right else 0
    if isinstance(left, LinearTerm) and isinstance(right, int):
        return LinearTerm(left.slope * right, left.offset * right)
    return CompoundTerm("**", left, 2) if left == right else CompoundTerm("*", left, right)


def at_least(term: Term, bound: int, among: RunSet, spend: Callable[[int], None]) -> RunSet:
    """The values of the unknown at which the term is `bound` or more. `spend` is told of each step of work."""
    if isinstance(term, int) or not among:
        return among if isinstance(term, int) and term >= bound else RunSet()
    if isinstance(term, LinearTerm):
        return linear_at_least(term, bound, among)
    match term:
        case ("+", inner, int(step)):
            return at_least(inner, bound - step, among, spend)
        case ("//", inner, int(divisor)):
            return at_least(inner, bound * divisor, among, spend)
        case ("*", inner, int(factor)) if factor > 0:
            return at_least(inner, -(-bound // factor), among, spend)
        case ("*", inner, int(factor)):
            return among - at_least(inner, bound // factor + 1, among, spend)
    low, high = among.bounds
    period, rise = _cycle(term) or (0, 0)
    if 0 < period <= min(high - low, _MOST_RESIDUES if rise else LONGEST_PERIOD):
        spend(period // _RESIDUES_A_STEP)
        return among & _by_residues(_first_values(term, period), rise, bound, low, high)
    return among & _by_bisection(term, bound, low, high, spend)


def linear_at_least(term: LinearTerm, bound: int, among: RunSet) -> RunSet:
    """The values `among` at which a linear term is `bound` or more."""
    if not among:
        return among
    first, last = low, high = among.bounds
    if term.slope > 0:
        first = -((term.offset - bound) // term.slope)
    else:
        last = (bound - term.offset) // term.slope
    if first > high or last < low:
        return RunSet()
    return among if first <= low and high <= last else among & RunSet.between(first, last)


@lru_cache(maxsize=4096)
def repeats_beyond(term: Term, bound: int, edge: int) -> bool:
    """Whether `term >= bound` is proved to repeat with a short period for ever, from `edge` on and away from 0."""
    side = 1 if edge > 0 else -1
    least, most = _bounds(term, min(edge, side * inf), max(edge, side * inf))
    if least >= bound or most < bound:
        return True
    period, rise = _cycle(term) or (0, 0)
    if not rise:
        return 0 < period <= LONGEST_PERIOD
    # By then it has risen or fallen, period by period, past the bound and past all that it varies within one.
    return (abs(edge) // period - 1) * abs(rise) > abs(bound) + max(map(abs, _bounds(term, 0, period)))


def _cycle(term: Term) -> tuple[int, int] | None:
    """A period and a rise, if the term rises by just that whenever the unknown grows by the period."""
    if not isinstance(term, CompoundTerm):
        return 1, 0 if isinstance(term, int) else term.slope
    if term.operation == "%" and isinstance(term.right, int):
        period = _period_modulo(term.left, term.right)
        return (period, 0) if period else None
    left, right = _cycle(term.left), _cycle(term.right)
    if left is None or right is None:
        return None
    period = lcm(left[0], right[0])
    left_rise, right_rise = left[1] * period // left[0], right[1] * period // right[0]
    match term:
        case ("+", _, _):
            return period, left_rise + right_rise
        case ("*", _, int(factor)):
            return period, left_rise * factor
        case ("//", _, int(divisor)):
            times = divisor // gcd(left_rise, divisor)
            return period * times, left_rise * times // divisor
    return None if left_rise or right_rise else (period, 0)


def _period_modulo(term: Term, modulus: int) -> int:
    """A period of the term's remainders, or 0 if none is known."""
    if cycle := _cycle(term):
        return cycle[0] * modulus // gcd(cycle[1], modulus)
    match term:
        case ("+" | "*" | "**", left, right):
            return lcm(_period_modulo(left, modulus), _period_modulo(right, modulus))
        case ("//", left, int(divisor)):
            return _period_modulo(left, modulus * divisor)
    return 0


@lru_cache(maxsize=256)
def _first_values(term: Term, count: int) -> list[int]:
    return list(map(_function(term), range(count)))


def _by_residues(values: list[int], rise: int, bound: int, low: int, high: int) -> RunSet:
    """Along each residue the term is linear, so it crosses the bound once at most."""
    period = len(values)
    if not rise:
        mask = int("".join("1" if value >= bound else "0" for value in reversed(values)), 2)
        return RunSet.between(low, high, shortest(Residues(period, mask)))
    if rise < 0:
        return RunSet.between(low, high) - _by_residues([-value for value in values], -rise, 1 - bound, low, high)
    crossings = sorted(residue - period * ((value - bound) // rise) for residue, value in enumerate(values))
    stretches: list[Stretch] = []
    mask = 0
    for crossing in crossings:
        mask |= 1 << crossing % period
        stretches.append((crossing, shortest(Residues(period, mask))))
    return RunSet([*stretches, (max(high, crossings[-1]) + 1, NONE)])


def _by_bisection(term: Term, bound: int, low: int, high: int, spend: Callable[[int], None]) -> RunSet:
    stretches: list[Stretch] = []
    pending = [(low, high)]
    while pending:
        spend(1)
        first, last = pending.pop()
        least, most = _bounds(term, first, last)
        if least >= bound or most < bound or first == last:
            stretches.append((first, EVERY if least >= bound else NONE))
        elif _never_falls(term, first):
            spend(_STEPS_A_SEARCH)
            crossing = _first_reaching(_function(term), bound, first, last)
            stretches += [(first, NONE), (crossing, EVERY)]
        else:
            middle = (first + last) // 2
            pending += [(middle + 1, last), (first, middle)]
    return RunSet([*stretches, (high + 1, NONE)])


def _never_falls(term: Term, first: int) -> bool:
    """Whether it is plain that the term is never negative and never falls, from this value of the unknown on."""
    if isinstance(term, int):
        return term >= 0
    if isinstance(term, LinearTerm):
        return term.slope > 0 and term.slope * first + term.offset >= 0
    return term.operation != "%" and _never_falls(term.left, first) and _never_falls(term.right, first)


def _first_reaching(value: Callable[[int], int], bound: int, first: int, last: int) -> int:
    end = last + 1
    while first < end:
        middle = isqrt(first * end) if 0 < 4 * first < end else (first + end) // 2
        first, end = (first, middle) if value(middle) >= bound else (middle + 1, end)
    return first


def _function(term: Term) -> Callable[[int], int]:
    """The term's value, given the unknown's."""
    if isinstance(term, int):
        return lambda _: term
    if isinstance(term, LinearTerm):
        slope, offset = term
        return lambda unknown: slope * unknown + offset
    operation, left, right = OPERATIONS[term.operation], _function(term.left), _function(term.right)
    if term.operation == "isqrt":
        return lambda unknown: operation(left(unknown))
    return lambda unknown: operation(left(unknown), right(unknown))


def _bounds(term: Term, first: float, last: float) -> Interval:
    if isinstance(term, int):
        return term, term
    if isinstance(term, LinearTerm):
        ends = term.slope * first + term.offset, term.slope * last + term.offset
        return min(ends), max(ends)
    operands = [term.left] if term.operation == "isqrt" else [term.left, term.right]
    return operation_bounds(term.operation, [_bounds(operand, first, last) for operand in operands])
