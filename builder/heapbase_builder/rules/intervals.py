"""Interval arithmetic: what an expression can be anywhere in a box of positions."""

from collections.abc import Callable, Mapping
from math import inf, isqrt

from heapbase_builder import limits
from heapbase_builder.rules.expressions import (
    MIRRORED,
    OPERATIONS,
    OPPOSITE,
    PROBES,
    Const,
    Expr,
    Name,
    Op,
    operands,
    substitute,
    walk,
)

# Both ends are included; they are exact integers, or infinite.
Interval = tuple[float, float]
Box = dict[str, Interval]

ANY: Interval = (-inf, inf)
MAYBE: Interval = (0, 1)
_HUGE = 2**200
_MOST_CASES = 12
_GREATEST_DIGIT_SUM = 9 * 19  # of a 64-bit number


class Bounds:
    """Intervals of expressions over one box. `probe` gives those of a question's functions."""

    def __init__(self, box: Mapping[str, Interval], probe: Callable[[Op], Interval] | None = None) -> None:
        self.box, self._probe = box, probe
        self._known: dict[Op, Interval] = {}

    def __call__(self, expr: Expr) -> Interval:
        if isinstance(expr, Const):
            return expr.value, expr.value
        if isinstance(expr, Name):
            return self.box.get(expr.name, ANY)
        if expr not in self._known:
            low, high = self._compute(expr)
            self._known[expr] = (-inf if low < -_HUGE else min(low, _HUGE), inf if high > _HUGE else max(high, -_HUGE))
        return self._known[expr]

    def truth(self, condition: Expr) -> bool | None:
        """True or False if the condition is so all over the box."""
        low, high = self(condition)
        if low > 0 or high < 0:
            return True
        return False if low == high else None

    def fits(self, expr: Expr) -> bool:
        low, high = self(expr)
        return low >= -limits.INT_MAX and high <= limits.INT_MAX

    def may_fail(self, expr: Expr) -> bool:
        """Whether evaluating it can overflow or leave an operation's domain."""
        return any(isinstance(node, Op) and self._fails(node) for node in walk(expr))

    def _fails(self, node: Op) -> bool:
        if node.op in ("//", "%") and not self.truth(node.args[1]):
            return True
        if node.op in ("**", "isqrt") and self(node.args[-1])[0] < 0:
            return True
        if node.op == "prime":
            return self(node.args[0])[1] > limits.PRIME_ARGUMENT
        return not self.fits(node)

    def _compute(self, expr: Op) -> Interval:
        if expr.op in PROBES:
            return self._probe(expr) if self._probe else (0, inf)
        if expr.op in ("and", "or"):
            return self._connective(expr)
        if expr.op == "if":
            truth = self.truth(expr.args[0])
            return hull(*map(self, expr.args[1:])) if truth is None else self(expr.args[1 if truth else 2])
        return self._of_related_operands(expr) or operation_bounds(expr.op, [self(arg) for arg in expr.args])

    def _connective(self, expr: Op) -> Interval:
        """One true operand decides an `or`, and one false operand an `and`."""
        decisive, undecided = expr.op == "or", False
        for arg in expr.args:
            truth = self.truth(arg)
            if truth is decisive:
                return from_truth(decisive)
            if truth is None:
                undecided = True
        return MAYBE if undecided else from_truth(not decisive)

    def _of_related_operands(self, expr: Op) -> Interval | None:
        """A tighter interval than the operands' own give, where one operand is made of the other."""
        if expr.op == "*" and expr.args[0] == expr.args[1]:
            return _power(self(expr.args[0]), (2, 2))
        if expr.op == "-" and isinstance(share := expr.args[1], Op) and share.op == "//":
            whole, divisor = self(expr.args[0]), self(share.args[1])
            if share.args[0] == expr.args[0] and whole[0] >= 0 and divisor[0] >= 1:
                # x - x // k grows with both x and k, which its parts taken apart do not show.
                return whole[0] - _floor(whole[0], divisor[0]), _less_share(whole[1], divisor[1])
        if expr.op in OPPOSITE:
            # A result against its source, as in the guard `to_s != s`: their ranges overlap, yet they differ.
            for sign, (result, source) in ((expr.op, expr.args), (MIRRORED[expr.op], expr.args[::-1])):
                gain = _gain(result, source)
                if gain is not None and (truth := _compare(sign, self(gain), (0, 0))) is not None:
                    return from_truth(truth)
        return None


def _gain(result: Expr, source: Expr) -> Expr | None:
    """`result - source`, in a form whose interval is tight, if the result is one operation on the source."""
    if not isinstance(result, Op) or result.args[:1] != (source,):
        return None
    match result.op:
        case "+" | "-":
            return Op(result.op, (Const(0), result.args[1]))
        case "*":
            return Op("*", (source, Op("-", (result.args[1], Const(1)))))
        case "//":
            return Op("-", (Const(0), Op("-", (source, result))))
    return None


def from_truth(truth: bool | None) -> Interval:
    """The interval of a condition that is true, false, or (None) either."""
    return MAYBE if truth is None else (int(truth), int(truth))


def hull(*intervals: Interval) -> Interval:
    """The least interval that holds them all."""
    return min(low for low, _ in intervals), max(high for _, high in intervals)


def is_finite(box: Box) -> bool:
    return all(-inf < low and high < inf for low, high in box.values())


def is_inside(box: Box, outer: Mapping[str, Interval]) -> bool:
    return all(name in outer and outer[name][0] <= low and high <= outer[name][1] for name, (low, high) in box.items())


def cells(box: Box) -> float:
    """How many positions a box holds. An endless box gives a huge but finite number."""
    count: float = 1
    for low, high in box.values():
        count = min(count * (high - low + 1), 1e200)
    return count


def operation_bounds(name: str, args: list[Interval]) -> Interval:
    """The interval of one operation, from those of its operands."""
    (low, high), (other_low, other_high) = args[0], args[-1]
    if low == high and other_low == other_high and name != "prime":
        try:
            exact = int(OPERATIONS[name](*(arg[0] for arg in args)))
            return exact, exact
        except ArithmeticError:
            pass
    if name in OPPOSITE:
        return from_truth(_compare(name, args[0], args[1]))
    if len(args) == 1:
        return _of_one_operand(name, args[0])
    return _of_two_operands(name, args[0], args[1])


def _of_one_operand(name: str, operand: Interval) -> Interval:
    low, high = operand
    match name:
        case "abs":
            return max(low, -high, 0), max(-low, high)
        case "isqrt":
            return isqrt(int(max(low, 0))), inf if high == inf else isqrt(int(max(high, 0)))
        case "digit_sum":
            fits = low >= -limits.INT_MAX and high <= limits.INT_MAX
            return 0, _GREATEST_DIGIT_SUM if fits else inf
        case "prime":
            return MAYBE
        case "not":
            return from_truth(_compare("==", operand, (0, 0)))
    raise ValueError(name)


def _of_two_operands(name: str, left: Interval, right: Interval) -> Interval:
    (low, high), (other_low, other_high) = left, right
    match name:
        case "+":
            return low + other_low, high + other_high
        case "-":
            return low - other_high, high - other_low
        case "*":
            return _product(left, right)
        case "//":
            return _quotient(left, right)
        case "%":
            return _remainder(left, right)
        case "**":
            return _power(left, right)
        case "&" | "|" | "^":
            return (0, high + other_high) if low >= 0 and other_low >= 0 else ANY
        case "min":
            return min(low, other_low), min(high, other_high)
        case "max":
            return max(low, other_low), max(high, other_high)
        case "gcd":
            return 0, max(-low, high, -other_low, other_high)
    raise ValueError(name)


def _product(left: Interval, right: Interval) -> Interval:
    corners = [x * y if x and y else 0 for x in left for y in right]  # 0 * inf would be nan
    return min(corners), max(corners)


def _quotient(dividend: Interval, divisor: Interval) -> Interval:
    positive, negative = (max(divisor[0], 1), divisor[1]), (divisor[0], min(divisor[1], -1))
    corners = []
    for low, high in (positive, negative):
        if low <= high:
            corners += [_floor(x, y) for y in (low, high) for x in dividend]
    return (min(corners), max(corners)) if corners else ANY


def _remainder(dividend: Interval, divisor: Interval) -> Interval:
    low, high = dividend
    if low >= 0 and high < divisor[0]:
        return dividend
    return min(0, divisor[0] + 1), max(0, min(divisor[1] - 1, high if low >= 0 else inf))


def _compare(sign: str, left: Interval, right: Interval) -> bool | None:
    if sign in ("==", "!="):
        return sign == "!=" if left[1] < right[0] or right[1] < left[0] else None
    outcomes = {bool(OPERATIONS[sign](left[0], right[1])), bool(OPERATIONS[sign](left[1], right[0]))}
    return outcomes.pop() if len(outcomes) == 1 else None


def _floor(dividend: float, divisor: float) -> float:
    if abs(dividend) == inf:
        return dividend if divisor > 0 else -dividend
    if abs(divisor) == inf:
        return 0 if dividend == 0 or (dividend > 0) == (divisor > 0) else -1
    return dividend // divisor


def _less_share(whole: float, divisor: float) -> float:
    return inf if whole == inf else whole - _floor(whole, divisor)


def _power(base: Interval, exponent: Interval) -> Interval:
    def raised(number: float, times: float) -> float:
        times = max(times, 0)
        if number <= 1 or times == 0:
            return number if times else 1
        return inf if number == inf or times > 200 else number**times

    smallest, biggest = operation_bounds("abs", [base])
    corners = [raised(x, y) for x in (smallest, biggest) for y in exponent]
    if base[0] >= 0 or (exponent[0] == exponent[1] and exponent[0] % 2 == 0):
        return min(*corners, _HUGE), max(corners)
    return -max(corners), max(corners)


def assume(condition: Expr, box: Box) -> Box | None:
    """A box that holds every position of `box` where the condition is true; None if there is none."""
    box = dict(box)
    for part in operands("and", condition):
        bounds = Bounds(box)
        if bounds.truth(part) is False:
            return None
        if not (isinstance(part, Op) and part.op in OPPOSITE):
            continue
        for subject, sign, limit in (
            (part.args[0], part.op, part.args[1]),
            (part.args[1], MIRRORED[part.op], part.args[0]),
        ):
            if isinstance(subject, Name) and sign != "!=":
                (low, high), (least, most) = bounds(subject), bounds(limit)
                if sign in (">", ">=", "=="):
                    low = max(low, least + 1 if sign == ">" else least)
                if sign in ("<", "<=", "=="):
                    high = min(high, most - 1 if sign == "<" else most)
                if low > high:
                    return None
                box[subject.name] = (low, high)
    return box


def surely(condition: Expr, box: Box, splits: int = 3) -> bool:
    """Whether it holds all over the box, going through the cases of a remainder, a comparison or a small field."""
    bounds = Bounds(box)
    if (truth := bounds.truth(condition)) is not None or not splits:
        return bool(truth)
    undecided = [node for node in walk(condition) if 0 < bounds(node)[1] - bounds(node)[0] < _MOST_CASES]
    terms = [node for node in undecided if isinstance(node, Name) or (isinstance(node, Op) and node.op == "%")]
    for term in terms[:1]:
        low, high = map(int, bounds(term))
        cases = (substitute(condition, {term: Const(value)}) for value in range(low, high + 1))
        return all(surely(case, box, splits - 1) for case in cases)
    for node in undecided:
        if isinstance(node, Op) and node.op in OPPOSITE:
            return all(
                surely(substitute(condition, _ordered(node.args[0], node.args[1], order)), box, splits - 1)
                for order in (-1, 0, 1)
            )
    return False


def _ordered(left: Expr, right: Expr, order: int) -> dict[Expr, Expr]:
    """The value of every comparison of two terms, given which is the greater."""
    return {
        Op(spelling, args): Const(int(OPERATIONS[sign](order, 0)))
        for sign in OPPOSITE
        for spelling, args in ((sign, (left, right)), (MIRRORED[sign], (right, left)))
    }
