"""Expressions and moves as machine code. Only operations that the box does not prove safe are checked."""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from heapbase_builder import limits
from heapbase_builder.rules.expressions import Const, Expr, Name, Op, involves, op
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.reach import cap_overflows, image, with_amounts
from heapbase_builder.solvers.jit import JitValue, Kernel, Label, Operand

Values = Mapping[str, JitValue]

_CHECKED = {"+": "sadd_with_overflow", "-": "ssub_with_overflow", "*": "smul_with_overflow"}
_PLAIN: dict[str, Callable[[JitValue, JitValue], JitValue]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne},
}
LOOPING_OPERATIONS = ("prime", "gcd", "isqrt", "digit_sum", "**")


class Scope:
    """Emits expressions over a position, whose `values` lie in `box`. `fail` emits the way out of the kernel.

    Values may be vectors, if `lanes.lane_bits` accepts the expressions.
    """

    def __init__(self, kernel: Kernel, values: Values, box: Box, fail: Callable[[], None]) -> None:
        self.kernel, self.values, self.box, self.fail = kernel, values, box, fail
        self.bounds = Bounds(box)

    def at(self, values: Values, box: Box) -> "Scope":
        return Scope(self.kernel, values, box, self.fail)

    def __call__(self, expr: Expr) -> JitValue:
        kernel = self.kernel
        if isinstance(expr, Const):
            return kernel.constant(expr.value)
        if isinstance(expr, Name):
            return self.values[expr.name]
        low, high = self.bounds(expr)
        if low == high and not self.bounds.may_fail(expr):
            return kernel.constant(int(low))
        if expr.op in ("and", "or", "if"):
            return self._lazy(expr)
        args = [self(arg) for arg in expr.args]
        if expr.op in _CHECKED and not self.bounds.fits(expr):
            return self._checked(expr.op, *args)
        if expr.op in _PLAIN:
            return _PLAIN[expr.op](*args)
        if expr.op in ("//", "%"):
            return self._divide(expr, *args)
        if expr.op == "abs" and self.bounds.fits(expr):
            return kernel.max(args[0], -args[0])
        functions: dict[str, Callable[..., JitValue]] = {
            "not": lambda value: value.eq(0),
            "min": kernel.min,
            "max": kernel.max,
            "abs": self._abs,
            "**": self._power,
            "gcd": self._gcd,
            "isqrt": self._isqrt,
            "digit_sum": self._digit_sum,
            "prime": self._prime,
        }
        return functions[expr.op](*args)

    def fail_if(self, condition: JitValue) -> None:
        with self.kernel.when(self.kernel.some(condition), likely=False):
            self.fail()

    def _lazy(self, expr: Op) -> JitValue:
        kernel, first, rest = self.kernel, expr.args[0], expr.args[1:]
        slow = any(involves(arg, *LOOPING_OPERATIONS) for arg in rest)
        if not slow and not any(map(self.bounds.may_fail, rest)):
            if expr.op == "if":
                return kernel.select(*map(self, expr.args))
            joined = self(first).ne(0)
            for arg in rest:
                joined = joined & self(arg).ne(0) if expr.op == "and" else joined | self(arg).ne(0)
            return joined
        result = kernel.variable(expr.op == "or")
        with kernel.block() as done:
            if expr.op == "if":
                with kernel.when(self(first)):
                    result.value = self(rest[0])
                    done.jump()
                result.value = self(rest[1])
            else:
                for arg in expr.args:
                    done.jump(self(arg).ne(0) if expr.op == "or" else self(arg).eq(0))
                result.value = expr.op == "and"
        return result.value

    def _checked(self, sign: str, left: Operand, right: Operand) -> JitValue:
        kernel = self.kernel
        pair = getattr(kernel.builder, _CHECKED[sign])(kernel.integer(left), kernel.integer(right))
        self.fail_if(JitValue(kernel, kernel.builder.extract_value(pair, 1)))
        return JitValue(kernel, kernel.builder.extract_value(pair, 0))

    def _divide(self, expr: Op, dividend: JitValue, divisor: JitValue) -> JitValue:
        kernel, (lowest, _), (least_divisor, _) = self.kernel, self.bounds(expr.args[0]), self.bounds(expr.args[1])
        if lowest >= 0 and least_divisor > 0:
            divide = kernel.builder.udiv if expr.op == "//" else kernel.builder.urem
            return JitValue(kernel, divide(*kernel.alike(dividend, divisor)))
        if least_divisor <= 0:
            self.fail_if(divisor.eq(0))
            if expr.op == "%":
                divisor = kernel.select(divisor.eq(-1), 1, divisor)
            elif lowest < -limits.INT_MAX:
                self.fail_if(divisor.eq(-1) & dividend.eq(-limits.INT_MAX - 1))
        remainder = dividend % divisor
        # The machine rounds towards zero, and Python downwards.
        rounded_up = remainder.ne(0) & ((remainder ^ divisor) < 0)
        return (
            dividend // divisor - rounded_up if expr.op == "//" else remainder + kernel.select(rounded_up, divisor, 0)
        )

    def _abs(self, number: JitValue) -> JitValue:
        return self.kernel.max(number, self._checked("-", 0, number))

    def _power(self, base: JitValue, exponent: JitValue) -> JitValue:
        kernel = self.kernel
        self.fail_if(exponent < 0)
        result = kernel.variable(1)
        # Past 64 only the parity matters: any base but 0, 1 and -1 has overflowed by then.
        with kernel.range(0, kernel.min(exponent, 64 + (exponent & 1))):
            result.value = self._checked("*", result.value, base)
        return result.value

    def _gcd(self, left: JitValue, right: JitValue) -> JitValue:
        first, second = self.kernel.variable(self._abs(left)), self.kernel.variable(self._abs(right))
        with self.kernel.loop() as leave:
            leave.jump(second.value.eq(0))
            first.value, second.value = second.value, first.value % second.value
        return first.value

    def _isqrt(self, number: JitValue) -> JitValue:
        kernel = self.kernel
        self.fail_if(number < 0)
        root = kernel.variable(0)
        with kernel.range(31, -1, -1) as bit:
            trial = root.value + (1 << bit)
            root.value = kernel.select(trial <= number // trial, trial, root.value)
        return root.value

    def _digit_sum(self, number: JitValue) -> JitValue:
        rest, total = self.kernel.variable(self._abs(number)), self.kernel.variable(0)
        with self.kernel.loop() as leave:
            leave.jump(rest.value.eq(0))
            rest.value, total.value = rest.value // 10, total.value + rest.value % 10
        return total.value

    def _prime(self, number: JitValue) -> JitValue:
        self.fail_if(number > limits.PRIME_ARGUMENT)
        divisor = self.kernel.variable(2)
        with self.kernel.loop() as leave:
            leave.jump(divisor.value * divisor.value > number)
            leave.jump((number % divisor.value).eq(0))
            divisor.value += 1
        return (number > 1) & (divisor.value * divisor.value > number)


def prepare(game: Game, box: Box) -> tuple[Game, Box]:
    """The game and the box as a kernel sees them: all in 64 bits."""
    box = {name: (max(low, -limits.INT_MAX - 1), min(high, limits.INT_MAX)) for name, (low, high) in box.items()}
    return cap_overflows(game, box), box


def playable_moves(game: Game, box: Box) -> list[Move]:
    """The moves that need any code."""
    return [
        move
        for move in game.moves
        if image(game, move, box) or any(map(Bounds(with_amounts(move, box)).may_fail, move.expressions()))
    ]


@contextmanager
def each_result(game: Game, move: Move, here: Scope) -> Iterator[tuple[Scope, Label]]:
    """Code that runs at each position that the move reaches. The label skips the move's remaining amounts."""
    kernel = here.kernel
    with kernel.block() as enough:
        if move.amounts is None:
            with _result(game, move, here) as there:
                yield there, enough
            return
        low, high = map(here, move.amounts)
        enough.jump(high < low)
        span = here(op("-", move.amounts[1], move.amounts[0]))
        here.fail_if(span >= limits.RANGED_AMOUNTS)
        box = with_amounts(move, here.box)
        box[AMOUNT] = (box[AMOUNT][0], max(box[AMOUNT]))
        with kernel.range(0, span + 1) as offset:
            with _result(game, move, here.at({**here.values, AMOUNT: low + offset}, box)) as there:
                yield there, enough


@contextmanager
def _result(game: Game, move: Move, here: Scope) -> Iterator[Scope]:
    with here.kernel.when(here(move.when)):
        allowed, there = arrive(game, move, here)
        with here.kernel.when(allowed):
            yield there


def arrive(game: Game, move: Move, here: Scope) -> tuple[JitValue, Scope]:
    """Whether the move's result is allowed, and that result. Its box holds it only if both guards hold."""
    values = {name: here.kernel.constant(here(move.result(name))) for name in game.names}
    box = {name: here.bounds(move.result(name)) for name in game.names}
    both = here.at(
        {**here.values, **{f"to_{name}": value for name, value in values.items()}},
        here.box | {f"to_{name}": ends for name, ends in box.items()},
    )
    return both(move.allowed), here.at(values, image(game, move, here.box) or box)
