"""The expression tree, and its meaning in exact integers. A condition is a number: 1 or 0."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from heapbase_builder import limits
from heapbase_builder.messages import Message


class Const(Struct, frozen=True, tag=True):
    """A whole number; as a condition, 0 is false."""

    value: int


class Name(Struct, frozen=True, tag=True):
    """A field, an unknown or a parameter."""

    name: str


class Op(Struct, frozen=True, tag=True, cache_hash=True):
    """An operation on expressions.

    `op` is a key of OPERATIONS, "and", "or", "if" (condition, yes, no), or one of the question's PROBES.
    """

    op: str
    args: tuple[Expr, ...] = ()
    labels: tuple[str, ...] = ()


Expr = Const | Name | Op
TRUE, FALSE = Const(1), Const(0)

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
# The same comparison with its sides swapped.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
# "win" and "loss" take the least and the most plies, or nothing for any depth.
QUANTIFIERS = ("some_move", "every_move", "count_moves")
PROBES = ("win", "loss", "draws", "finished", "winner", "plies", "depth", *QUANTIFIERS)
_CONDITIONS = (*COMPARISONS, "and", "or", "not", "prime", "win", "loss", "draws", "finished", "some_move", "every_move")


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError(Message("formula.negative_exponent"))
    if abs(base) > 1 and exponent > 64:
        raise OverflowError
    return int(base**exponent)


def _isqrt(number: int) -> int:
    if number < 0:
        raise ArithmeticError(Message("formula.negative_root"))
    return math.isqrt(number)


def _prime(number: int) -> bool:
    if number > limits.PRIME_ARGUMENT:
        raise ArithmeticError(Message("formula.large_prime", limit=limits.PRIME_ARGUMENT))
    return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))


OPERATIONS: dict[str, Callable[..., int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "not": operator.not_,
    "min": min,
    "max": max,
    "abs": abs,
    "gcd": lambda left, right: math.gcd(_fit(abs(left)), _fit(abs(right))),
    "isqrt": _isqrt,
    "digit_sum": lambda number: sum(map(int, str(_fit(abs(number))))),
    "prime": _prime,
}


def _fit(number: int) -> int:
    if not -limits.INT_MAX - 1 <= number <= limits.INT_MAX:
        raise OverflowError
    return int(number)


def evaluate(expr: Expr, values: Mapping[str, int]) -> int:
    """The value of one expression. Raises ArithmeticError where compiled code would stop."""
    if isinstance(expr, Const):
        return expr.value
    if isinstance(expr, Name):
        return values[expr.name]
    if expr.op == "and":
        return int(all(evaluate(arg, values) for arg in expr.args))
    if expr.op == "or":
        return int(any(evaluate(arg, values) for arg in expr.args))
    if expr.op == "if":
        return evaluate(expr.args[1 if evaluate(expr.args[0], values) else 2], values)
    return _fit(OPERATIONS[expr.op](*(evaluate(arg, values) for arg in expr.args)))


def fault_text(error: ArithmeticError) -> str:
    """What went wrong in `evaluate`, for a message."""
    if isinstance(error, OverflowError):
        return Message("formula.fault_overflow")
    return Message("formula.division_by_zero") if isinstance(error, ZeroDivisionError) else error.args[0]


def op(name: str, *args: Expr | int) -> Expr:
    """A node, or its value where the operands are constants."""
    nodes = tuple(Const(arg) if isinstance(arg, int) else arg for arg in args)
    if name == "if" and isinstance(nodes[0], Const):
        return nodes[1 if nodes[0].value else 2]
    if name == "not" and isinstance(nodes[0], Op) and nodes[0].op in OPPOSITE:
        return Op(OPPOSITE[nodes[0].op], nodes[0].args)
    if name not in PROBES and all(isinstance(node, Const) for node in nodes):
        try:
            return Const(evaluate(Op(name, nodes), {}))
        except ArithmeticError:
            pass  # an error only if play gets there
    return Op(name, nodes)


def ceil_div(dividend: Expr, divisor: Expr) -> Expr:
    return op("-", 0, op("//", op("-", 0, dividend), divisor))


def _join(name: str, neutral: Expr, conditions: tuple[Expr, ...]) -> Expr:
    parts = [as_condition(part) for whole in conditions for part in operands(name, whole)]
    parts = [part for part in parts if part != neutral]
    if not parts:
        return neutral
    return parts[0] if len(parts) == 1 or isinstance(parts[0], Const) else Op(name, tuple(parts))


def all_of(*conditions: Expr) -> Expr:
    return _join("and", TRUE, conditions)


def any_of(*conditions: Expr) -> Expr:
    return _join("or", FALSE, conditions)


def operands(name: str, expr: Expr) -> tuple[Expr, ...]:
    """The parts of an "and" or an "or"; anything else is its own only part."""
    return expr.args if isinstance(expr, Op) and expr.op == name else (expr,)


def is_condition(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.op in _CONDITIONS


def as_condition(expr: Expr) -> Expr:
    """The expression as a condition: a number is true unless it is 0."""
    return expr if is_condition(expr) else op("!=", expr, 0)


def walk(expr: Expr) -> Iterator[Expr]:
    """Every node of the expression, each before its operands."""
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Op):
            pending.extend(reversed(node.args))


def involves(expr: Expr, *operations: str) -> bool:
    """Whether one of the operations stands anywhere in the expression."""
    return any(isinstance(node, Op) and node.op in operations for node in walk(expr))


def names(*exprs: Expr) -> set[str]:
    """The names that stand anywhere in the expressions."""
    return {node.name for expr in exprs for node in walk(expr) if isinstance(node, Name)}


def substitute(expr: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    """The expression with these parts replaced, and with what becomes constant worked out."""
    if expr in replacements:
        return replacements[expr]
    if not isinstance(expr, Op):
        return expr
    args = tuple(substitute(arg, replacements) for arg in expr.args)
    return Op(expr.op, args, expr.labels) if expr.labels else op(expr.op, *args)
