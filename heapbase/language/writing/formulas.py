"""Expressions and conditions in school notation, with Russian words for what has no sign there."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from heapbase.language.morphology import listed
from heapbase.language.writing.errors import UnwordableError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import COMPARISONS, Const, Expr, Name, Op, is_condition, names, walk
from heapbase_builder.rules.notation import members_of

SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
# How tightly a text binds. A choice («1, если ...») has no clear end, so it is always in brackets.
_CHOICE, _PHRASE, _SUM, _PRODUCT, _POWER, _ATOM = range(6)
_OPERATORS = {"+": ("+", _SUM), "-": ("−", _SUM), "*": ("·", _PRODUCT)}
_PHRASES = {
    "%": "остаток от деления {} на {}",
    "**": "{} в степени {}",
    "digit_sum": "сумма цифр числа {}",
    "&": "поразрядное И чисел {} и {}",
    "|": "поразрядное ИЛИ чисел {} и {}",
    "^": "поразрядное исключающее ИЛИ чисел {} и {}",
    "winner": "номер победителя (1 — тот, чей ход; 2 — его соперник)",
    "plies": "число ходов обоих игроков при правильной игре",
    "depth": "число ходов победителя при правильной игре",
}
_FUNCTIONS = {"min": "min", "max": "max", "gcd": "НОД"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Notation:
    """Writes expressions as a schoolbook does.

    `letters` spells some names. `special` may word a whole expression itself, and otherwise gives None.
    """

    letters: Mapping[str, str]
    special: Callable[[Expr], str | None] = lambda _: None

    def value(self, expr: Expr, least: int = _PHRASE) -> str:
        """An expression as text, in brackets if it binds less tightly than `least`."""
        text, strength = self._value(expr)
        return f"({text})" if strength < least else text

    def operand(self, expr: Expr) -> str:
        """What follows a sign such as ×."""
        return self.value(expr, _POWER)

    def amount(self, expr: Expr) -> str:
        """What follows a word that would put a phrase in another case."""
        return self.value(expr, _SUM)

    def upper_bound(self, expr: Expr) -> str:
        """A whole number is at most n/2 just where it is at most the whole part of that."""
        return self._unrounded(expr) or self.amount(expr)

    def point(self, values: Iterable[Expr]) -> str:
        return f"({', '.join(map(self.value, values))})"

    def between(self, letter: str, low: Expr | None, high: Expr | None) -> str:
        """«1 ≤ S ≤ 28»"""
        if low is None:
            return f"{letter} — любое целое число" if high is None else f"{letter} ≤ {self.upper_bound(high)}"
        if high is None:
            return f"{letter} ≥ {self.value(low)}"
        if low == high:
            return f"{letter} = {self.value(low)}"
        return f"{self.amount(low)} ≤ {letter} ≤ {self.upper_bound(high)}"

    def condition(self, expr: Expr) -> str:
        if words := self.special(expr):
            return words
        match expr:
            case Const(value):
                return "0 = 0" if value else "0 = 1"
            case Op("or") if members := members_of(expr):
                subject, values = self.value(members[0]), listed([self.amount(one) for one in members[1]], "или")
                # A phrase has a gender of its own, which «равно» would have to follow.
                return f"{subject} {'равно' if self._value(members[0])[1] > _PHRASE else '—'} {values}"
            case Op("and" | "or" as joiner, parts):
                return (" и " if joiner == "and" else " или ").join(map(self.nested, parts))
            case Op("prime", (number,)):
                return f"{self.value(number)} — простое число"
            case Op("not", (Op("prime", (number,)),)):
                return f"{self.value(number)} не является простым числом"
            case Op("not", (inner,)):
                return f"неверно, что {self.nested(inner)}"
            case Op("==" | "!=" as sign, (Op("%", (number, divisor)), Const(rest))):
                return f"{self.value(number)} {remainder_words(self.amount(divisor), rest, equal=sign == '==')}"
            case Op(sign, (left, right)) if sign in COMPARISONS:
                return f"{self.value(left)} {SIGNS[sign]} {self.value(right)}"
        return f"{self.value(expr)} ≠ 0"

    def nested(self, expr: Expr) -> str:
        """A condition as a part of another."""
        is_compound = isinstance(expr, Op) and expr.op in ("and", "or", "not", "some_move", "every_move")
        return f"({self.condition(expr)})" if is_compound else self.condition(expr)

    def _unrounded(self, expr: Expr) -> str | None:
        match expr:
            case Op("//", (dividend, divisor)):
                return f"{self.value(dividend, _PRODUCT)}/{self.operand(divisor)}"
            case Op("isqrt", (number,)):
                return f"√{self.value(number, _ATOM)}"
        return None

    def _value(self, expr: Expr) -> tuple[str, int]:
        """The text, and how tightly it binds."""
        if is_condition(expr):
            return f"1, если {self.condition(expr)}, иначе 0", _CHOICE
        if words := self.special(expr):
            return words, _PHRASE
        if unrounded := self._unrounded(expr):
            return f"целая часть {unrounded}", _PHRASE
        match expr:
            case Const(value):
                return (str(value), _ATOM) if value >= 0 else (f"−{-value}", _SUM)
            case Name(name):
                letter = self.letters.get(name, name)
                return letter, _PHRASE if " " in letter else _ATOM
            case Op("-", (Const(0), Op("//", (Op("-", (Const(0), dividend)), divisor)))):
                return f"{self._unrounded(Op('//', (dividend, divisor)))} с округлением вверх", _PHRASE
            case Op("*", (Const(factor), Name() as name) | (Name() as name, Const(factor))) if (
                factor > 0 and len(self.value(name)) == 1
            ):
                return f"{factor}{self.value(name)}", _PRODUCT
            case Op("*", (left, right)) if left == right:
                return self._value(Op("**", (left, Const(2))))
            case Op("-", (Const(0), right)):
                return "−" + self.value(right, _PRODUCT), _SUM
            case Op("**", (base, Const(exponent))) if exponent >= 0:
                return self.value(base, _ATOM) + str(exponent).translate(_RAISED), _POWER
            case Op("abs", (inner,)):
                return f"|{self.value(inner)}|", _ATOM
            case Op("if", (condition, yes, no)):
                return f"{self.amount(yes)}, если {self.condition(condition)}, иначе {self.amount(no)}", _CHOICE
            case Op(sign, (left, right)) if sign in _OPERATORS:
                shown, strength = _OPERATORS[sign]
                is_signed = sign == "-" or self._value(right)[0].startswith("−")
                second = self.value(right, _PRODUCT if is_signed else strength)
                return f"{self.value(left, strength)} {shown} {second}", strength
            case Op(function, arguments) if function in _FUNCTIONS:
                return _FUNCTIONS[function] + self.point(terms(function, expr)), _ATOM
            case Op(function, arguments):
                return _PHRASES[function].format(*(self.value(one, _ATOM) for one in arguments)), _PHRASE


def terms(sign: str, expr: Expr) -> list[Expr]:
    """The operands of a whole chain of one operation."""
    if isinstance(expr, Op) and expr.op == sign:
        return [term for arg in expr.args for term in terms(sign, arg)]
    return [expr]


def remainder_words(divisor: str, rest: int, *, equal: bool, ending: str = "но") -> str:
    """«делится на 3». `ending` makes «чётно» agree with its subject."""
    if divisor == "2" and rest in (0, 1):
        return ("чёт" if equal == (rest == 0) else "нечёт") + ending
    if rest == 0:
        return f"делится на {divisor}" if equal else f"не делится на {divisor}"
    return f"{'даёт остаток' if equal else 'не даёт остатка'} {rest} при делении на {divisor}"


def formula(expr: Expr, letters: Mapping[str, str], place: str) -> str:
    """What a statement may hold: sums and products of numbers and of the names in `letters`."""
    operations = {node.op for node in walk(expr) if isinstance(node, Op)}
    if not (operations <= {*_OPERATORS, "abs"} and names(expr) <= letters.keys()):
        raise UnwordableError(place, Message("writing.expression"))
    return Notation(letters).value(expr)


def point(values: Iterable[Expr], letters: Mapping[str, str], place: str) -> str:
    return f"({', '.join(formula(value, letters, place) for value in values)})"
