"""Expression trees as Python text, with no more brackets than a person would write."""

from collections.abc import Mapping

from heapbase_builder.rules.expressions import COMPARISONS, Const, Expr, Name

# From the loosest to the tightest.
_LEVELS = (("if",), ("or",), ("and",), ("not",), COMPARISONS, ("|",), ("^",), ("&",), ("+", "-"), ("*", "//", "%"))
_BINDING = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}
_NEGATIVE, _POWER, _ATOM = range(len(_LEVELS), len(_LEVELS) + 3)


def python_text(expr: Expr, names: Mapping[str, str]) -> str:
    """`names` gives other spellings of some names."""

    def within(expr: Expr, least: int) -> str:
        text, binding = written(expr)
        return text if binding >= least else f"({text})"

    def written(expr: Expr) -> tuple[str, int]:
        if isinstance(expr, Const):
            return str(expr.value), _NEGATIVE if expr.value < 0 else _ATOM
        if isinstance(expr, Name):
            return names.get(expr.name, expr.name), _ATOM
        sign, args = expr.op, expr.args
        if sign == "**":
            return f"{within(args[0], _ATOM)} ** {within(args[1], _NEGATIVE)}", _POWER
        if sign == "-" and args[0] == Const(0):
            return f"-{within(args[1], _POWER)}", _NEGATIVE
        if sign not in _BINDING:
            return f"{sign}({', '.join(within(arg, 0) for arg in args)})", _ATOM
        level = _BINDING[sign]
        if sign == "if":
            return f"{within(args[1], 1)} if {within(args[0], 1)} else {within(args[2], 0)}", level
        if sign == "not":
            return f"not {within(args[0], level)}", level
        # Comparisons would chain; the rest group from the left.
        first = within(args[0], level + (sign in COMPARISONS))
        return f" {sign} ".join([first, *(within(arg, level + 1) for arg in args[1:])]), level

    return within(expr, 0)
