"""Expression trees back to the text of a task file: the inverse of parser.py."""

from collections.abc import Mapping

from heapbase_builder.rules.claims import Loses, Unlucky, Wins, claim_of
from heapbase_builder.rules.expressions import COMPARISONS, Const, Expr, Name, Op

# Python's operators, from the loosest to the tightest. "neg" is the sign of a negative.
_LEVELS = (("if",), ("or",), ("and",), ("not",), COMPARISONS, ("|",), ("^",), ("&",), ("+", "-"), ("*", "//", "%"))
STRENGTH = {sign: level for level, signs in enumerate((*_LEVELS, ("neg",), ("**",), ("atom",))) for sign in signs}


def members_of(expr: Expr) -> tuple[Expr, list[Expr]] | None:
    """The `x` and the list of `x in (1, 2)`."""
    if not (isinstance(expr, Op) and expr.op == "or"):
        return None
    pairs = [part.args for part in expr.args if isinstance(part, Op) and part.op == "=="]
    if len(pairs) < len(expr.args) or len({subject for subject, _ in pairs}) > 1:
        return None
    return pairs[0][0], [value for _, value in pairs]


def formula_text(expr: Expr, spelling: Mapping[str, str], *, tight: bool = False, least: int = 0) -> str:
    """An expression as a task file writes it.

    `spelling` gives the written form of some names. `tight` drops the spaces around arithmetic, as in `1..goal-1`.

    The text is in brackets if its outermost operator is weaker than `least`, a value of STRENGTH.
    """

    def text(inner: Expr, least: int = 0) -> str:
        return formula_text(inner, spelling, tight=tight, least=least)

    own = "atom"
    match expr:
        case Const(value):
            own, shown = "neg" if value < 0 else "atom", str(value)
        case Name(name):
            shown = spelling.get(name, name)
        case _ if claim := claim_of(expr):
            shown = _claim_text(claim)
        case _ if members := members_of(expr):
            own, shown = "==", f"{text(members[0], STRENGTH['|'])} in ({', '.join(map(text, members[1]))})"
        case Op("-", (Const(0), Op("//", (Op("-", (Const(0), dividend)), divisor)))):
            shown = f"ceil_div({text(dividend)}, {text(divisor)})"
        case Op("-", (Const(0), inner)):
            own, shown = "neg", "-" + text(inner, STRENGTH["**"])
        case Op("if", (condition, yes, no)):
            own, shown = "if", f"{text(yes, STRENGTH['or'])} if {text(condition, STRENGTH['or'])} else {text(no)}"
        case Op("not", (inner,)):
            own, shown = "not", "not " + text(inner, STRENGTH["not"])
        case Op("and" | "or" as own, parts):
            shown = f" {own} ".join(text(part, STRENGTH[own] + 1) for part in parts)
        case Op(own, (left, right)) if own in STRENGTH:
            chains = own not in (*COMPARISONS, "**")
            space = "" if own == "**" or (tight and own not in COMPARISONS) else " "
            first = text(left, STRENGTH[own] if chains else STRENGTH[own] + 1)
            shown = f"{first}{space}{own}{space}{text(right, STRENGTH[own] + 1)}"
        case Op(function, arguments, labels):
            own, shown = "atom", f"{function}({', '.join([*map(text, arguments), *map(repr, labels)])})"
    return f"({shown})" if STRENGTH[own] < least else shown


def _claim_text(claim: Wins | Loses | Unlucky) -> str:
    if isinstance(claim, Unlucky):
        return "unlucky()"
    verb = "wins" if isinstance(claim, Wins) else "loses"
    return f"{verb}()" if claim.depth is None else f"{verb}_{'within' if claim.within else 'in'}({claim.depth})"
