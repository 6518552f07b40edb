"""Expression trees as Python text and as spreadsheet formulas, with no more brackets than a person would write."""

from collections.abc import Mapping

from heapbase_builder.rules.expressions import COMPARISONS, TRUE, Const, Expr, Name, Op, is_condition, op

# From the loosest to the tightest.
_LEVELS = (("if",), ("or",), ("and",), ("not",), COMPARISONS, ("|",), ("^",), ("&",), ("+", "-"), ("*", "//", "%"))
_BINDING = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}
_NEGATIVE, _POWER, _ATOM = range(len(_LEVELS), len(_LEVELS) + 3)


def as_truth(expr: Expr) -> Expr:
    """`1 if c else 0` as c."""
    if isinstance(expr, Op) and expr.op == "if" and {*expr.args[1:]} == {Const(0), Const(1)}:
        return expr.args[0] if expr.args[1] == TRUE else op("not", expr.args[0])
    return expr


def python_text(expr: Expr, names: Mapping[str, str]) -> str:
    """A formula as Python. `names` gives other spellings of some names."""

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
        first = within(args[0], level + 1 if sign in COMPARISONS else level)
        return f" {sign} ".join([first, *(within(arg, level + 1) for arg in args[1:])]), level

    return within(expr, 0)


_CELL_COMPARISON, _CELL_SUM, _CELL_PRODUCT, _CELL_POWER, _CELL_ATOM = range(5)
_CELL_SIGNS = {
    **{sign: (sign, _CELL_COMPARISON) for sign in COMPARISONS},
    "==": ("=", _CELL_COMPARISON),
    "!=": ("<>", _CELL_COMPARISON),
    "+": ("+", _CELL_SUM),
    "-": ("-", _CELL_SUM),
    "*": ("*", _CELL_PRODUCT),
    "**": ("^", _CELL_POWER),
}
_CELL_FUNCTIONS = {name: name.upper() for name in ("and", "or", "not", "min", "max", "abs")} | {"%": "MOD"}
CELL_OPERATIONS = {*_CELL_SIGNS, *_CELL_FUNCTIONS, "//", "if", "isqrt"}


def cell_condition(expr: Expr) -> str:
    """A condition of CELL_OPERATIONS as a spreadsheet writes it. A name stands as it is, so it may be any formula."""
    match expr:
        case Const(value):
            return "TRUE" if value else "FALSE"
        case Op("if", arguments):
            return f"IF({','.join(map(cell_condition, arguments))})"
        case Op("and" | "or" | "not" as function, arguments):
            return f"{_CELL_FUNCTIONS[function]}({','.join(map(cell_condition, arguments))})"
        case Op(sign, (left, right)) if sign in COMPARISONS:
            return cell_value(left, _CELL_SUM) + _CELL_SIGNS[sign][0] + cell_value(right, _CELL_SUM)
    return cell_value(expr)


def cell_value(expr: Expr, least: int = _CELL_COMPARISON) -> str:
    """In brackets if it binds less tightly than `least`."""
    text, binding = _cell_value(expr)
    return text if binding >= least else f"({text})"


def _cell_value(expr: Expr) -> tuple[str, int]:
    match expr:
        case Const(value):
            return str(value), _CELL_ATOM if value >= 0 else _CELL_COMPARISON
        case Name(name):
            return name, _CELL_ATOM
        case _ if is_condition(expr):
            return f"IF({cell_condition(expr)},1,0)", _CELL_ATOM
        case Op("if", (condition, yes, no)):
            return f"IF({cell_condition(condition)},{cell_value(yes)},{cell_value(no)})", _CELL_ATOM
        case Op("//", (dividend, divisor)):
            return f"INT({cell_value(dividend, _CELL_PRODUCT)}/{cell_value(divisor, _CELL_POWER)})", _CELL_ATOM
        case Op("isqrt", (number,)):
            return f"INT(SQRT({cell_value(number)}))", _CELL_ATOM
        case Op(sign, (left, right)) if sign in _CELL_SIGNS:
            shown, binding = _CELL_SIGNS[sign]
            return cell_value(left, binding) + shown + cell_value(right, binding + 1), binding
    return f"{_CELL_FUNCTIONS[expr.op]}({','.join(map(cell_value, expr.args))})", _CELL_ATOM
