"""What one move does: a verb, an amount and a heap, in any order."""

from fractions import Fraction
from typing import Literal

from msgspec.structs import replace

from heapbase.language.reading.facts.rules import MoveKind, Place, StatedMove, StatedRounding, field_at
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase_builder.rules.expressions import TRUE, Const, Expr, op
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    OTHER_HEAP,
    Add,
    AmountRange,
    Assign,
    Pass,
    Rounding,
    Take,
)

StatedMoves = tuple[StatedMove, ...]

phrase(
    "rounded", "вниз @way=down | вверх @way=up | (до ближайший целый ^больше ^меньше ! | математически) @way=nearest"
)
# An amount is a number, a formula of the heaps, a range, or "any" that the heap allows.
Amount = int | Expr | AmountRange | Literal["any"]

phrase("amounts", "или? ровно? amount:N (~(камень | мера)? comma_or ~на? ~по? ~amount:N)* ^куча")
phrase("up_to", "n:N", lambda n: Const(n))
phrase("up_to", "количество ((в ~(этот | тот)? ~(куча | он)) | быть)", lambda: HEAP)
phrase("up_to", "количество? (в | из) ~другой ~куча", lambda: OTHER_HEAP)
phrase("up_to", "bottom:PART (от? (быть | все))?", lambda bottom: op("//", HEAP, bottom))
phrase("any_number", "любой (натуральный | не 0)? количество ~камень?")


@rule(
    "amount",
    """any_number?
        (от low:N до high:up_to | low:N ~минус ~high:up_to | до high:up_to ((хотя_бы | не меньше) low:N)?)
        any_number?""",
)
@rule(
    "amount",
    "any_number? (не меньше low:N и? не больше high:up_to | не больше high:up_to (и? (не меньше | хотя_бы) low:N)?)",
)
def _span(high: Expr, low: int = 1) -> AmountRange | None:
    return None if isinstance(high, Const) and high.value < low else AmountRange(Const(low), high)


phrase("amount", "any_number (не меньше 1 | хотя_бы 1)?", lambda: "any")
phrase("amount", "один_камень !", lambda: 1)
phrase("as_many", "столько (сколько | как | какой) | количество равно | столько сколько равно")
phrase("amount", "as_many другой куча? | количество равно? количество? (в | из) ~другой ~куча", lambda: OTHER_HEAP)
phrase("amount", "столько (сколько | как) (этот? куча | в ~он | ~там)", lambda: HEAP)
phrase("of_this", "(этот? (куча | число | количество) | он)*")
phrase("amount", "as_many? он? сумма он? цифра of_this", lambda: op("digit_sum", HEAP))
phrase("amount", "as_many? он? последний цифра of_this", lambda: op("%", HEAP, 10))
phrase(
    "share",
    "ровно? top:N? (bottom:PART часть? | bottom:ORD ~часть) (от? (быть | все))?",
    lambda bottom, top=1: Fraction(top, bottom),
)
phrase("fraction", "top:N ~'/' ~bottom:N", lambda top, bottom: Fraction(top, bottom) if bottom else None)
phrase("share", "fraction часть? от?", lambda fraction: fraction)
phrase("share", "top:N ~процент от?", lambda top: Fraction(top, 100))
phrase(
    "factors",
    """или? ровно?
        ((в ~factor:N (comma_or ~в? ~factor:N)+ | factor:N (comma_or ~factor:N)* | factor:DECIMAL) ~раз
            | factor:TIMES (comma_or ~factor:TIMES)*)""",
)
phrase(
    "target",
    """сразу?
        ((в | к) @into ~(place | bare_place | куча) | из @out (~place | ~куча) | %из (place | куча | bare_place))
        (~'(' ~любой ~')' @place=any)? сразу?""",
)
phrase("target", "((в | из @out | к) ~он | туда @into) @place=same")
phrase("target", "(в | из @out)? не ~пустой ~куча @nonempty")
phrase(
    "detail",
    "target | rounding | из ~свой? ~неограниченный ~запас | '(' (при равенство | если куча равно) любой куча? ~')'",
)
phrase("plain_amount", "сразу? (по | на)? (amounts | amount) | на? share")
phrase(
    "action",
    """target? или? (добавить @verb=add | убрать @verb=take) detail* plain_amount detail*
    | убрать (из запас amounts | amounts из запас) и добавить он? target? @verb=add
    | target? или? (расти @verb=add | падать @verb=take) на amounts
    | target? (расти @verb=multiply | падать @verb=divide) factors rounding?
    | target? двигать_камни @verb=carry detail* plain_amount detail*
    | target? (увеличить @verb=add | уменьшить @verb=take @lessens) detail*
        (или? на (amounts | amount | share) | пополам @half) detail*
    | target? factors? (увеличить @verb=multiply | уменьшить @verb=divide) detail* factors? detail*
    | делать detail*
        (factors (больше @verb=multiply | меньше @verb=divide)
            | (больше @verb=multiply | меньше @verb=divide) factors
            | (больше @verb=add | меньше @verb=take) на amounts | на amounts (больше @verb=add | меньше @verb=take))
        detail*
    | plain_amount target? (добавить @verb=add | убрать @verb=take) detail* ! !
    | target? (умножить @verb=multiply | (нацело @whole)? разделить @verb=divide) (detail | нацело @whole)*
        (на factor:(N | DECIMAL | fraction) (comma_or ~на? ~factor:N)* | factors | пополам @half)
        (detail | нацело @whole)*
    | target? factor:SCALE (~он @place=same | ~place:ORD ^куча ^ход ^число)? (comma_or ~factor:SCALE)? detail*
        @verb=multiply
    | target? кратный на factor:N rounding @verb=divide | оставить target? только? share detail* @verb=keep""",
)


phrase("replacing", "заменить target? (на новый?)? | стереть target? и (найти | быть | оформление) вместо он? новый?")
phrase(
    "action",
    """replacing или? (больше @verb=add | меньше @verb=take) на amounts
    | replacing или? на amounts (больше @verb=add | меньше @verb=take)
    | replacing или? (больше @verb=multiply | меньше @verb=divide) factors
    | replacing или? factors (больше @verb=multiply | меньше @verb=divide)""",
)


@rule("moves", "action")
def stated_moves(
    *,
    verb: MoveKind | Literal["carry", "keep"],
    amount: tuple[Amount, ...] = (),
    factor: tuple[int | str | Fraction, ...] = (),
    share: Fraction | None = None,
    half: bool = False,
    whole: bool = False,
    lessens: bool = False,
    nonempty: bool = False,
    into: bool = False,
    out: bool = False,
    place: Place = None,
    heaps: int | None = None,
    rounding: StatedRounding | None = None,
) -> StatedMoves | None:
    """`verb` "carry" is «бросить» or «отложить»: only a preposition tells which way the stones go, `into` or `out`."""
    if verb == "carry":
        if into == out:
            return None
        verb = "add" if into else "take"
    if (verb == "add" and (out or "any" in amount)) or (half and verb == "multiply"):
        return None
    move = StatedMove(
        "divide" if verb == "keep" else verb,
        place=place,
        heaps=heaps,
        rounding=rounding or (StatedRounding(Rounding.DOWN) if whole else None),
        when=op(">", HEAP, 0) if nonempty else TRUE,
    )
    if verb == "keep":
        return (replace(move, ratio=share),) if share else None
    if verb in ("multiply", "divide"):
        return _by_factors(move, (2,) if half else factor)
    if share := Fraction(1, 2) if half else share:
        ratio = 1 + share if verb == "add" else 1 - share
        return (replace(move, ratio=ratio, share=True, lessens=lessens),) if ratio > 0 else None
    # «если это возможно» reads as exact division, and for an amount says only that heaps do not go below zero.
    if rounding and (rounding, verb) != (StatedRounding(Rounding.EXACT), "take"):
        return None
    return tuple(by_amount(replace(move, rounding=None), each) for each in amount) or None


def _by_factors(move: StatedMove, factors: tuple[int | str | Fraction, ...]) -> StatedMoves | None:
    """«умножить на 2/3» is a move, but «увеличить в 0,5 раза» is a slip."""
    ratios = [Fraction(each) for each in factors]
    if not ratios or min(ratios) <= 0 or 1 in ratios or (min(ratios) < 1 and not isinstance(factors[0], Fraction)):
        return None
    ratios = [each if move.kind == "multiply" else 1 / each for each in ratios]
    return tuple(replace(move, kind="multiply" if each > 1 else "divide", ratio=each) for each in ratios)


def by_amount(move: StatedMove, amount: Amount) -> StatedMove:
    change = Add if move.kind == "add" else Take
    if isinstance(amount, str):
        amount = AmountRange(Const(1), HEAP)
    if isinstance(amount, AmountRange):
        return replace(move, action=change(ANY_AMOUNT), amounts=amount)
    return replace(move, action=change(Const(amount) if isinstance(amount, int) else amount))


def assignment(values: dict[int, Expr], heaps: int) -> StatedMove:
    """The move that gives new `values` to the fields with these indexes."""
    changed = tuple((field_at(at).name, value) for at, value in values.items() if value != field_at(at))
    return StatedMove("assign", Assign(changed) if changed else Pass(), heaps=heaps)
