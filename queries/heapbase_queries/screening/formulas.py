"""Expression trees on numpy arrays. Nothing here is shared with the kernels."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from heapbase_builder.rules.expressions import OPERATIONS, Const, Expr, Name, Op
from heapbase_builder.rules.intervals import Bounds, Box, cells

# An array with a value for each position, or one number that is the same for them all.
Numbers = Any

_FUNCTIONS: dict[str, Callable[..., Numbers]] = {
    **{sign: OPERATIONS[sign] for sign in ("+", "-", "*", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=")},
    **{"//": np.floor_divide, "%": lambda left, right: left - np.floor_divide(left, right) * right},
    **{"not": np.logical_not, "min": np.minimum, "max": np.maximum, "abs": np.abs, "gcd": np.gcd},
}
_SURELY_FITS = 2.0**63 * 0.999
_COUNTED_AT_ONCE = 1 << 18


class ArrayScope:
    """Evaluates expressions at many positions, whose `columns` lie in `box`.

    `doubtful` marks the positions at which something that was `wanted` may have overflowed or divided by zero.
    """

    def __init__(self, columns: Mapping[str, Numbers], box: Box) -> None:
        self.columns, self.bounds = columns, Bounds(box)
        self.doubtful: Numbers = np.False_

    def holds(self, condition: Expr, wanted: Numbers = np.True_) -> Numbers:
        value = np.asarray(self._value(condition, wanted))
        return value if value.dtype == np.bool_ else value != 0

    def number(self, expr: Expr, wanted: Numbers = np.True_) -> Numbers:
        value = np.asarray(self._value(expr, wanted))
        return value.astype(np.int32) if value.dtype == np.bool_ else value

    def _value(self, expr: Expr, wanted: Numbers) -> Numbers:
        if isinstance(expr, Name):
            return self.columns[expr.name]
        low, high = self.bounds(expr)
        if isinstance(expr, Const) or (low == high and not self.bounds.may_fail(expr)):
            return np.int32(low) if abs(low) < 2**31 else np.int64(low)
        if expr.op == "if":
            chosen = self.holds(expr.args[0], wanted)
            yes, no = self.number(expr.args[1], both(wanted, chosen)), self.number(expr.args[2], both(wanted, ~chosen))
            return np.where(chosen, yes, no)
        if expr.op in ("and", "or"):
            undecided = np.True_
            for part in expr.args:
                truth = self.holds(part, both(wanted, undecided))
                undecided = both(undecided, truth if expr.op == "and" else ~truth)
            return undecided if expr.op == "and" else ~undecided
        operands = [self.number(arg, wanted) for arg in expr.args]
        if max(-low, high) >= 2**31:
            operands = [operand.astype(np.int64) for operand in operands]
        return self._operation(expr, operands, wanted)

    def _operation(self, expr: Op, operands: list[Numbers], wanted: Numbers) -> Numbers:
        if expr.op not in _FUNCTIONS:
            return self._one_by_one(expr, operands, wanted)
        with np.errstate(all="ignore"):
            if self.bounds.may_fail(expr):
                roughly = [operand.astype(np.float64) for operand in operands]
                size = _FUNCTIONS[expr.op](*roughly) if expr.op in ("+", "-", "*", "//", "%") else roughly[0]
                self.doubtful = self.doubtful | (wanted & ~(np.abs(size) < _SURELY_FITS))
            return _FUNCTIONS[expr.op](*operands)

    def _one_by_one(self, expr: Op, operands: list[Numbers], wanted: Numbers) -> Numbers:
        """A function that numpy lacks, worked out in Python once for each distinct argument."""
        *arguments, wanted = np.broadcast_arrays(*operands, wanted)
        distinct, places = zip(
            *(np.unique(argument[wanted], return_inverse=True) for argument in arguments), strict=True
        )
        sizes = [max(1, len(values)) for values in distinct]
        cases, case_of = np.unique(np.ravel_multi_index(places, sizes), return_inverse=True)
        columns = [values[at].tolist() for values, at in zip(distinct, np.unravel_index(cases, sizes), strict=True)]
        result = np.zeros(wanted.shape, np.int64)
        try:
            result[wanted] = np.array(list(map(OPERATIONS[expr.op], *columns)), np.int64)[case_of]
        except ArithmeticError:
            self.doubtful = self.doubtful | wanted
        return result


def both(*conditions: Numbers) -> Numbers:
    """`&`, which numpy does many times slower for an array and a single truth than for two arrays."""
    if not all(condition.ndim or condition for condition in conditions):
        return np.False_
    return reduce(np.logical_and, [condition for condition in conditions if condition.ndim] or [np.True_])


def count_where(condition: Expr, box: Box) -> int | None:
    """At how many positions of the box the condition holds; None if it may fail to evaluate at one."""
    bounds = Bounds(box)
    if (truth := bounds.truth(condition)) is not None and not bounds.may_fail(condition):
        return int(cells(box)) if truth else 0
    if cells(box) > _COUNTED_AT_ONCE:
        low, high = (
            count_where(condition, half) for half in halves(box, max(box, key=lambda name: cells({name: box[name]})))
        )
        return None if low is None or high is None else low + high
    axes = np.ix_(*(int(low) + np.arange(int(high - low) + 1) for low, high in box.values()))
    scope = ArrayScope(dict(zip(box, axes, strict=True)), box)
    holds = np.broadcast_to(scope.holds(condition), [axis.size for axis in axes])
    return None if scope.doubtful.any() else int(np.count_nonzero(holds))


def halves(box: Box, name: str) -> tuple[Box, Box]:
    low, high = box[name]
    middle = (low + high) // 2
    return box | {name: (low, middle)}, box | {name: (middle + 1, high)}
