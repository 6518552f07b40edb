"""What one move does: a verb, an amount and a heap, in any order."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from heapbase.language.reading.facts import Move, Place, Rounding
from heapbase.language.reading.grammar.common import phrase, rule

Moves = tuple[Move, ...]

phrase("rounded", "вниз @way=down | вверх @way=up")
phrase("rounded", "(до | в | к) ближайший? (меньше @way=down | больше @way=up) сторона?")
phrase(
    "on_dividing", "разделить | уменьшить | результат | найденный | получить | куча | после | дробный | нечетный | от"
)
phrase("by_divisor", "на divisor:N | divisor:N ~раз | divisor:TIMES | пополам @half")
phrase("indivisible", "(некратный | не кратный) evenly? divisor? evenly? | не целый | дробный | нечетный @half куча?")
phrase(
    "about_dividing",
    "(on_dividing | by_divisor | если (куча | результат | получить | разделить)* indivisible | остаться @of_rest)*",
)
phrase("to_whole", "до ближайший? целый")


@rule(
    "rounding",
    "about_dividing (убрать | добавить)? округлять about_dividing to_whole? rounded to_whole? about_dividing",
)
@rule("rounding", "about_dividing (остаток | дробный часть) about_dividing (отбросить | не быть) @way=down")
@rule("rounding", "about_dividing отбросить (остаток | дробный часть) about_dividing @way=down")
@rule(
    "rounding",
    """about_dividing (равно | убрать)? результат? (нацело разделить | разделить нацело | целый ~часть)
    about_dividing @way=down""",
)
@rule("rounding", "about_dividing остаться куча? на 1 (больше @way=up | меньше @way=down) чем убрать @half @of_rest")
@rule("rounding", "about_dividing убрать на 1 (больше @way=down | меньше @way=up) чем остаться @half @of_rest")
@rule("rounding", "только? если (кратный evenly? | мочь (разделить? evenly)?) @way=exact")
@rule(
    "rounding",
    """если about_dividing сначала куча? (убрать @way=down | добавить @way=up) куча? 1 (и | а)? затем
    (уменьшить | разделить) about_dividing @half @of_rest""",
)
def _rounding(way: str, divisor: int | None = None, half: bool = False, of_rest: bool = False) -> Rounding | None:
    return None if half and divisor not in (None, 2) else Rounding(way, 2 if half else divisor, of_rest)


# Amounts, as they stand after + or - in a short move.
phrase("amounts", "или? ровно? amount:N (~камень? comma_or ~на? ~по? ~amount:N)* ^куча")
phrase("up_to", "high:N | количество ((в ~(этот | тот)? ~(куча | он)) | быть) @high=heap")
phrase("up_to", "bottom:PART (от? (быть | все | сумма))?", lambda bottom: f"heap//{bottom}")
phrase("any_number", "любой (натуральный | не 0)? количество ~камень?")


@rule("amount", "any_number? (от low:N до high:up_to | low:N ~минус ~high:N | до high:N) any_number?")
@rule(
    "amount",
    "any_number? (не меньше low:N и? не больше high:up_to | не больше high:up_to (и? (не меньше | хотя_бы) low:N)?)",
)
def _span(high: int | str, low: int = 1) -> str | None:
    return None if isinstance(high, int) and high < low else f"{low}..{high}"


phrase("amount", "any_number (не меньше 1 | хотя_бы 1)?", lambda: "any")
phrase("amount", "один_камень !", lambda: 1)
phrase(
    "amount",
    "столько (сколько | как) другой куча? | количество равно? количество? (в | из) ~другой ~куча",
    lambda: "other",
)
phrase("amount", "столько (сколько | как) (этот? куча | в ~он)", lambda: "heap")
phrase(
    "share",
    "ровно? top:N? (bottom:PART часть? | bottom:ORD ~часть) (от? (быть | все | сумма))?",
    lambda bottom, top=1: Fraction(top, bottom),
)
phrase("fraction", "top:N ~'/' ~bottom:N", lambda top, bottom: Fraction(top, bottom) if bottom else None)
phrase("share", "fraction часть? от?", lambda fraction: fraction)
phrase("share", "top:N ~процент от?", lambda top: Fraction(top, 100))
phrase(
    "factors",
    "или? ровно? ((factor:N (comma_or ~в? ~factor:N)* | factor:DECIMAL) ~раз | factor:TIMES (comma_or ~factor:TIMES)*)",
)
phrase(
    "target",
    """сразу? ((в | к) @into ~(place | bare_place) | из @out (~place | ~куча) | %из (place | куча | bare_place))
    (~'(' ~любой ~')' @place=any)? сразу?""",
)
phrase("target", "(в | из @out | к) ~он @place=same")
phrase("detail", "target | rounding")
phrase("plain_amount", "(по | на)? (amounts | amount) | на? share")
phrase(
    "action",
    """target? (добавить @verb=add | убрать @verb=take) detail* plain_amount detail*
    | target? (увеличить @verb=add | уменьшить @verb=take) detail*
        (или? на (amounts | amount | share) | пополам @half) detail*
    | target? factors? (увеличить @verb=multiply | уменьшить @verb=divide) detail* factors? detail*
    | делать detail* factors (больше @verb=multiply | меньше @verb=divide) detail*
    | target? (умножить @verb=multiply | (нацело @whole)? разделить @verb=divide) (detail | нацело @whole)*
        (на factor:(N | DECIMAL | fraction) (comma_or ~на? ~factor:N)* | factors | пополам @half)
            (detail | нацело @whole)*
    | target? factor:SCALE (~он @place=same | ~place:ORD ^куча ^ход ^число)? (comma_or ~factor:SCALE)? detail*
        @verb=multiply
    | оставить target? только? share detail* @verb=keep""",
)


phrase("replacing", "заменить target? на? | стереть target? и (найти | быть) вместо он")
phrase(
    "action",
    """replacing (больше @verb=add | меньше @verb=take) на amounts
    | replacing на amounts (больше @verb=add | меньше @verb=take)
    | replacing (больше @verb=multiply | меньше @verb=divide) factors
    | replacing factors (больше @verb=multiply | меньше @verb=divide)""",
)


@rule("moves", "action")
def build_moves(
    verb: str,
    amount: tuple[int | str, ...] = (),
    factor: tuple[int | str, ...] = (),
    share: Fraction | None = None,
    half: bool = False,
    whole: bool = False,
    into: bool = False,
    out: bool = False,
    place: Place = None,
    heaps: int | None = None,
    rounding: Rounding | None = None,
) -> Moves | None:
    if (verb == "add" and (out or "any" in amount)) or (half and verb == "multiply"):
        return None
    move = Move(verb, place=place, heaps=heaps, rounding=rounding or (Rounding("down") if whole else None))
    if verb in ("multiply", "divide"):
        ratios = [Fraction(2)] if half else [Fraction(each) for each in factor]
        if not ratios or min(ratios) <= 0 or 1 in ratios or (min(ratios) < 1 and not isinstance(factor[0], Fraction)):
            return None
        ratios = [each if verb == "multiply" else 1 / each for each in ratios]
        return tuple(replace(move, kind="multiply" if each > 1 else "divide", ratio=each) for each in ratios)
    if share := Fraction(1, 2) if half else share:
        ratio = {"add": 1 + share, "take": 1 - share, "keep": share}[verb]
        kind = "divide" if verb == "keep" else verb
        return (replace(move, kind=kind, ratio=ratio, share=verb != "keep"),) if ratio > 0 else None
    sign = "+" if verb == "add" else "-"
    texts = [f"{sign}{'1..heap' if each == 'any' else each}" for each in amount]
    # «если это возможно» reads as exact division, and for an amount says only that heaps do not go below zero.
    harmless = rounding == Rounding("exact") and verb == "take"
    move = replace(move, rounding=None)
    return None if rounding and not harmless else tuple(replace(move, do=text) for text in texts) or None


def _fixed(kind: str, do: str, when: str | None = None) -> Callable[..., Moves]:
    return lambda place=None, heaps=None, into=False, out=False: (Move(kind, do, place=place, heaps=heaps, when=when),)


phrase("moves", "заменить target? на? сумма (оба | 2 | этот)? число?", _fixed("add", "+other"))
phrase("moves", "заменить target? на? произведение (оба | 2 | этот)? число?", _fixed("multiply", "*other"))
phrase("moves", "добавить target? другой ~число?", _fixed("add", "+other"))
phrase("moves", "возвести target? (квадрат | 2й степень) target?", _fixed("power", "**2"))
phrase("moves", "возвести target? (куб | 3й степень) target?", _fixed("power", "**3"))
phrase("moves", "убрать target? все target?", _fixed("take", "=0", "heap > 0"))
phrase(
    "moves", "изменить (куча | число)? местами (куча | число)?", lambda: (Move("assign", "#0, #1 = #1, #0", heaps=2),)
)
phrase("moves", "пропустить ход", _fixed("pass", "pass"))


@rule("moves", "увеличить target? любой? целый ~количество ~раз не больше на limit:N")
def _whole_multiple(limit: int, place: Place = None, into: bool = False) -> Moves:
    return (Move("multiply", "*k", place=place, amounts=f"k in 2..{limit + 1}", when=f"heap * (k - 1) <= {limit}"),)


@rule("short_move", "(sign:'+' | sign:минус | sign:'*' | sign:'//' | ! letter:VAR @sign=*) ~n:N")
def _short(sign: str, n: int, letter: str = "X") -> Move | None:
    if letter != "X":
        return None
    if sign in "+-":
        return Move("add" if sign == "+" else "take", f"{sign}{n}")
    if n < 2:
        return None
    return (
        Move("multiply", ratio=Fraction(n))
        if sign == "*"
        else Move("divide", ratio=Fraction(1, n), rounding=Rounding("down"))
    )


phrase("moves", "short_move", lambda short_move: (short_move,))
phrase("from_heap", "из ~(source:ORD | 1 | любой) ~(куча | of_heaps)?")
phrase("to_heap", "в ~(goal:ORD | другой) ~куча?")


@rule("moves", "переложить (amounts from_heap to_heap | from_heap (amounts to_heap | to_heap amounts))")
def _transfer(
    amount: tuple[int, ...] = (), source: int | None = None, goal: int | None = None, heaps: int = 2
) -> Moves | None:
    pairs = [(a - 1, b - 1) for a, b in ((1, 2), (2, 1)) if source in (None, a) and goal in (None, b)]
    texts = [f"#{a} -= {each}; #{b} += {each}" for each in amount for a, b in pairs]
    return tuple(Move("assign", text, heaps=2) for text in texts if heaps == 2) or None


@rule(
    "moves",
    """изменить target? на amounts (должен | только)? в сторона (к | до)? goal:N
    (если куча? больше goal:N убрать куча? а? если куча? меньше goal:N добавить куча?)?""",
)
def _towards(goal: int, amount: tuple[int, ...] = (), into: bool = False) -> Moves:
    up = [Move("add", f"+{each}", when=f"heap < {goal}") for each in amount]
    return (*up, *(Move("take", f"-{each}", when=f"heap > {goal}") for each in amount))


phrase("goals", "((1 | любой) из count:N? точка?)? ((ITEM | или | ';')* на? точка? goal:tuple)+")


@rule("moves", "(переместить фишка? | фишка переместить | получить) точка? source:tuple goals")
@rule("moves", "(из точка? source:tuple (фишка? переместить фишка? | получить) | заменить source:tuple на?) goals")
def _to_points(
    source: tuple[str, ...], goal: tuple[tuple[str, ...], ...] = (), count: int | None = None
) -> Moves | None:
    """The letters of the source become #0, #1: the fields have no names yet."""
    letters = {letter: f"#{index}" for index, letter in enumerate(source)}
    named = {letter for point in goal for item in point for letter in re.findall("[A-Z]", item)}
    if not named or not named <= letters.keys() or count not in (None, len(goal)) or not all(map(str.isalpha, source)):
        return None
    if len(letters) != len(source) or any(len(point) != len(source) for point in goal):
        return None
    texts = (
        "; ".join(f"{letter} = {item}" for letter, item in zip(source, point, strict=True) if item != letter) or "pass"
        for point in goal
    )
    return tuple(
        Move("assign", re.sub("[A-Z]", lambda found: letters[found[0]], text), heaps=len(source)) for text in texts
    )
