"""Expressions in school notation."""

from collections.abc import Mapping

from heapbase.wording.errors import UnwordableError
from heapbase_builder.rules.expressions import Const, Expr, Name, Op

SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
_STRENGTH = {"+": 1, "-": 1, "*": 2}


def formula(expr: Expr, letters: Mapping[str, str], place: str, around: int = 0) -> str:
    """Sums and products of numbers and of the names in `letters`. `around` is the strength of the outer operation."""
    match expr:
        case Const(value):
            return str(value) if value >= 0 else f"(−{-value})" if around else f"−{-value}"
        case Name(name) if name in letters:
            return letters[name]
        case Op("*", (Const(value), Name(name)) | (Name(name), Const(value))) if value > 0 and name in letters:
            return f"{value}{letters[name]}"
        case Op("-", (Const(0), right)):
            text = "−" + formula(right, letters, place, 2)
            return f"({text})" if around else text
        case Op(sign, (left, right)) if sign in _STRENGTH:
            strength = _STRENGTH[sign]
            one = formula(left, letters, place, strength)
            two = formula(right, letters, place, strength + (sign == "-"))
            text = f"{one} {sign.replace('-', '−').replace('*', '·')} {two}"
            return f"({text})" if strength < around else text
    raise UnwordableError(place, "this expression")


def point(values: tuple[Expr, ...], letters: Mapping[str, str], place: str) -> str:
    return f"({', '.join(formula(value, letters, place) for value in values)})"
