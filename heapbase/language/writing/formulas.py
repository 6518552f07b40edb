"""Expressions in school notation."""

from collections.abc import Iterable, Mapping

from heapbase.language.writing.errors import UnwordableError
from heapbase_builder.rules.expressions import Const, Expr, Name, Op

SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
_OPERATIONS = {"+": ("+", 1), "-": ("−", 1), "*": ("·", 2)}


def formula(expr: Expr, letters: Mapping[str, str], place: str, around: int = 0) -> str:
    """Sums and products of numbers and of the names in `letters`. `around` is the strength of the outer operation."""
    match expr:
        case Const(value):
            return str(value) if value >= 0 else f"(−{-value})" if around else f"−{-value}"
        case Name(name) if name in letters:
            return letters[name]
        case Op("*", (Const(value), Name(name)) | (Name(name), Const(value))) if value > 0 and name in letters:
            return f"{value}{letters[name]}"
        case Op("abs", (inner,)):
            return f"|{formula(inner, letters, place)}|"
        case Op("-", (Const(0), right)):
            text = "−" + formula(right, letters, place, 2)
            return f"({text})" if around else text
        case Op(sign, (left, right)) if sign in _OPERATIONS:
            shown, strength = _OPERATIONS[sign]
            one = formula(left, letters, place, strength)
            two = formula(right, letters, place, strength + (sign == "-"))
            return f"({one} {shown} {two})" if strength < around else f"{one} {shown} {two}"
    raise UnwordableError(place, "this expression")


def point(values: Iterable[Expr], letters: Mapping[str, str], place: str) -> str:
    return f"({', '.join(formula(value, letters, place) for value in values)})"
