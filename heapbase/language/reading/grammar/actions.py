"""What one move does: a verb, an amount and a heap, in any order."""

from collections.abc import Callable
from fractions import Fraction
from typing import Literal

from msgspec.structs import replace

from heapbase.language.reading.facts.rules import MoveKind, Place, StatedMove, StatedRounding, Way, field_at
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, names, op, substitute
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    OTHER_HEAP,
    Add,
    AmountRange,
    Assign,
    Multiply,
    Pass,
    Power,
    Rounding,
    SetHeap,
    Take,
    action_giving,
)
from heapbase_builder.rules.plain import plain_action

StatedMoves = tuple[StatedMove, ...]
_MOST_DIVISORS = 20
_KINDS: dict[type, MoveKind] = {Add: "add", Take: "take"}

phrase(
    "rounded", "вниз @way=down | вверх @way=up | (до ближайший целый ^больше ^меньше ! | математически) @way=nearest"
)
phrase("rounded", "(до | в | к) ближайший? (меньше @way=down | больше @way=up) сторона?")
phrase(
    "on_dividing",
    """разделить @of_quotient | уменьшить | (результат | найденный | получить) @of_result | куча | после | дробный
    | нечетный | от""",
)
phrase("by_divisor", "на divisor:N | divisor:N ~раз | divisor:TIMES | пополам @half")
phrase("indivisible", "(некратный | не кратный) evenly? divisor? evenly? | не целый | дробный | нечетный @half куча?")
phrase(
    "about_dividing",
    """(on_dividing | by_divisor | если (куча | результат | получить | разделить)* indivisible
            | (остаться | остаток ~куча) @of_rest)*""",
)
phrase("a_half", "~часть | ~divisor:PART")
phrase("to_whole", "до ближайший? целый")


@rule(
    "rounding",
    """about_dividing ((убрать | добавить) @of_share)? округлять about_dividing to_whole? rounded to_whole?
        about_dividing""",
)
@rule("rounding", "about_dividing (остаток | дробный часть) about_dividing (отбросить | убрать | не быть) @way=down")
@rule("rounding", "about_dividing отбросить (остаток | дробный часть) about_dividing @way=down")
@rule(
    "rounding",
    """about_dividing (равно | убрать)? результат? (нацело разделить | разделить нацело | целый ~часть)
        about_dividing @way=down""",
)
@rule("rounding", "about_dividing остаться куча? на 1 (больше @way=up | меньше @way=down) чем убрать @half @of_rest")
@rule("rounding", "about_dividing убрать на 1 (больше @way=down | меньше @way=up) чем остаться @half @of_rest")
@rule("rounding", "about_dividing (остаться | оставить) (больше @way=up | меньше @way=down) a_half @half @of_rest")
@rule("rounding", "about_dividing убрать (больше @way=down | меньше @way=up) a_half @half @of_rest")
@rule("rounding", "только? если (кратный evenly? | мочь (разделить? evenly)?) @way=exact")
@rule(
    "rounding",
    """если about_dividing сначала куча? (убрать @way=down | добавить @way=up) куча? 1 (и | а)? затем
        (уменьшить | разделить) about_dividing @half @of_rest""",
)
def _rounding(
    *,
    way: str,
    divisor: int | None = None,
    half: bool = False,
    of_rest: bool = False,
    of_result: bool = False,
    of_quotient: bool = False,
    of_share: bool = False,
) -> StatedRounding | None:
    if half and divisor not in (None, 2):
        return None
    unsure = of_result and not of_quotient and not of_rest
    stated: Way = "nearest" if way == "nearest" else Rounding(way)
    return StatedRounding(stated, 2 if half else divisor, None if unsure else of_rest, of_share)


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
    "any_number? (от low:N до high:up_to | low:N ~минус ~high:up_to | до high:up_to (хотя_бы low:N)?) any_number?",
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
    "divisor_of", "количество? равно? (любой | некоторый | 1 из)? он? делитель (количество | число)* (в ~он | of_this)"
)
phrase("not_divisor", "(кроме | ни | и | не равно | различный от) (1 @not_one | сам (этот? число)? @not_itself)")


@rule(
    "moves",
    "если куча? кратный на натуральный? letter:VAR (добавить @verb=add | убрать @verb=take) target? letter:VAR",
)
@rule(
    "moves",
    """если куча? size:VAR и size:VAR кратный letter:VAR (letter:VAR '>' 1 @not_itself)? lead*
        (добавить @verb=add | убрать @verb=take) target? size:VAR ~'/' ~letter:VAR""",
)
@rule("moves", "(добавить @verb=add | убрать @verb=take) target? divisor_of not_divisor* target?")
@rule("moves", "(увеличить @verb=add | уменьшить @verb=take) target? на divisor_of not_divisor*")
def _by_divisor(
    *,
    verb: MoveKind,
    letter: str = "",
    size: str = "",
    not_one: bool = False,
    not_itself: bool = False,
    place: Place = None,
    into: bool = False,
    out: bool = False,
) -> StatedMoves:
    amounts = AmountRange(Const(2 if not_one else 1), op("-", HEAP, 1) if not_itself else HEAP)
    divides = op("==", op("%", HEAP, ANY_AMOUNT), 0)
    return (_by_amount(StatedMove(verb, place=place, when=divides), amounts),)


phrase("letter_range", "low:N ~'<=' ~letter:VAR ~'<=' ~high:N | от low:N до high:N")


@rule(
    "moves",
    """если куча? кратный на натуральный? letter:VAR letter_range lead* (добавить @verb=add | убрать @verb=take)
        target? letter:VAR""",
)
def _by_listed_divisor(
    *, verb: MoveKind, letter: str, low: int, high: int, into: bool = False, out: bool = False
) -> StatedMoves | None:
    """«Если число камней делится на k (2 ≤ k ≤ 9), можно убрать k камней» is one move for each k."""
    if not 0 < low <= high < low + _MOST_DIVISORS:
        return None
    return tuple(_by_amount(StatedMove(verb, when=op("==", op("%", HEAP, k), 0)), k) for k in range(low, high + 1))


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
phrase("detail", "target | rounding | '(' (при равенство | если куча равно) любой куча? ~')'")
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
    return tuple(_by_amount(replace(move, rounding=None), each) for each in amount) or None


def _by_factors(move: StatedMove, factors: tuple[int | str | Fraction, ...]) -> StatedMoves | None:
    """«умножить на 2/3» is a move, but «увеличить в 0,5 раза» is a slip."""
    ratios = [Fraction(each) for each in factors]
    if not ratios or min(ratios) <= 0 or 1 in ratios or (min(ratios) < 1 and not isinstance(factors[0], Fraction)):
        return None
    ratios = [each if move.kind == "multiply" else 1 / each for each in ratios]
    return tuple(replace(move, kind="multiply" if each > 1 else "divide", ratio=each) for each in ratios)


def _by_amount(move: StatedMove, amount: Amount) -> StatedMove:
    change = Add if move.kind == "add" else Take
    if isinstance(amount, str):
        amount = AmountRange(Const(1), HEAP)
    if isinstance(amount, AmountRange):
        return replace(move, action=change(ANY_AMOUNT), amounts=amount)
    return replace(move, action=change(Const(amount) if isinstance(amount, int) else amount))


def _fixed(move: StatedMove) -> Callable[..., StatedMoves]:
    return lambda place=None, heaps=None, into=False, out=False: (replace(move, place=place, heaps=heaps),)


def assignment(values: dict[int, Expr], heaps: int) -> StatedMove:
    """The move that gives new `values` to the fields with these indexes."""
    changed = tuple((field_at(at).name, value) for at, value in values.items() if value != field_at(at))
    return StatedMove("assign", Assign(changed) if changed else Pass(), heaps=heaps)


_FIXED_MOVES = {
    """replacing (он? сумма (оба | 2 | этот)? (число | пара)*) | добавить target? другой ~число?
    | найти сумма (оба | 2 | этот)? число? и найти или? вместо (1й ','? или вместо 2й | 1 из | любой из) число?""":
        StatedMove("add", Add(OTHER_HEAP)),
    "заменить target? на? он? произведение (оба | 2 | этот)? число?": StatedMove("multiply", Multiply(OTHER_HEAP)),
    "возвести target? (квадрат | 2й степень) target?": StatedMove("power", Power(Const(2))),
    "возвести target? (куб | 3й степень) target?": StatedMove("power", Power(Const(3))),
    "убрать target? все target?": StatedMove("take", SetHeap(Const(0)), when=op(">", HEAP, 0)),
    "пропустить ход | перейти ~ход ~соперник": StatedMove("pass", Pass()),
}  # fmt: skip
for pattern, fixed in _FIXED_MOVES.items():
    phrase("moves", pattern, _fixed(fixed))
phrase(
    "moves",
    "изменить (куча | число)? местами (куча | число)?",
    lambda: (assignment({0: field_at(1), 1: field_at(0)}, heaps=2),),
)


@rule("moves", "увеличить target? любой? целый ~количество ~раз не больше на limit:N")
def _whole_multiple(limit: int, place: Place = None, into: bool = False) -> StatedMoves:
    within = op("<=", op("*", HEAP, op("-", ANY_AMOUNT, 1)), limit)
    factors = AmountRange(Const(2), Const(limit + 1))
    return (StatedMove("multiply", Multiply(ANY_AMOUNT), place=place, amounts=factors, when=within),)


@rule("short_move", "(sign:'+' | sign:минус | sign:'*' | sign:'//' | sign:'/' | ! letter:VAR @sign=*) ~n:N")
def _short(sign: str, n: int, letter: str = "X") -> StatedMove | None:
    if letter != "X":
        return None
    if sign in "+-":
        return _by_amount(StatedMove("add" if sign == "+" else "take"), n)
    if n < 2:
        return None
    if sign == "*":
        return StatedMove("multiply", ratio=Fraction(n))
    return StatedMove("divide", ratio=Fraction(1, n), rounding=StatedRounding(Rounding.DOWN) if sign == "//" else None)


@rule("moves", "short_move (~камень? ~(в | из) ~place)?")
def _short_on_heap(short_move: StatedMove, place: Place = None, heaps: int | None = None) -> StatedMoves:
    return (replace(short_move, place=place, heaps=heaps),)


phrase("from_heap", "из ~(source:ORD | 1 | любой) ~(куча | of_heaps)?")
phrase("to_heap", "в ~(goal:ORD | другой) ~куча?")


@rule("moves", "переложить (amounts from_heap to_heap | from_heap (amounts to_heap | to_heap amounts))")
def _transfer(
    amount: tuple[int, ...] = (), source: int | None = None, goal: int | None = None, heaps: int = 2
) -> StatedMoves | None:
    pairs = [(a - 1, b - 1) for a, b in ((1, 2), (2, 1)) if source in (None, a) and goal in (None, b)]
    changes = [{a: op("-", field_at(a), each), b: op("+", field_at(b), each)} for each in amount for a, b in pairs]
    return tuple(assignment(values, heaps) for values in changes if heaps == 2) or None


@rule(
    "moves",
    """изменить target? на amounts (должен | только)? в сторона (к | до)? goal:N
        (если куча? больше goal:N убрать куча? а? если куча? меньше goal:N добавить куча?)?""",
)
def _towards(goal: int, amount: tuple[int, ...] = (), into: bool = False) -> StatedMoves:
    up = [_by_amount(StatedMove("add", when=op("<", HEAP, goal)), each) for each in amount]
    return (*up, *(_by_amount(StatedMove("take", when=op(">", HEAP, goal)), each) for each in amount))


phrase("goals", "((1 | любой) из count:N? точка?)? ((ITEM | или | ';')* на? точка? goal:tuple)+")


@rule(
    "moves",
    """(из точка? letter:VAR (переместить фишка? | получить) | (делать | получить) из letter:VAR
            | заменить letter:VAR на | letter:VAR заменить на) или? точка? goal:formula
        (comma_or на? точка? goal:formula)*""",
)
def _to_numbers(letter: str, goal: tuple[Expr, ...] = ()) -> StatedMoves | None:
    """«из x можно перейти в x + 1 или 2x»"""
    if any(names(each) != {letter} for each in goal):
        return None
    moves = []
    for size in goal:
        match plain_action(action_giving(substitute(size, {Name(letter): HEAP}))):
            case Multiply(Const(factor)):
                moves.append(StatedMove("multiply", ratio=Fraction(factor)))
            case action:
                moves.append(StatedMove(_KINDS.get(type(action), "compound"), action))
    return tuple(moves)


@rule("moves", "(переместить фишка? | фишка переместить | получить) точка? source:tuple goals")
@rule("moves", "(из точка? source:tuple (фишка? переместить фишка? | получить) | заменить source:tuple на?) goals")
def _to_points(
    source: tuple[Expr, ...], goal: tuple[tuple[Expr, ...], ...] = (), count: int | None = None
) -> StatedMoves | None:
    fields: dict[Expr, Expr] = {letter: field_at(at) for at, letter in enumerate(source) if isinstance(letter, Name)}
    named = names(*(item for point in goal for item in point))
    if not named or not named <= names(*fields) or count not in (None, len(goal)):
        return None
    if len(fields) != len(source) or any(len(point) != len(source) for point in goal):
        return None
    changes = ({at: substitute(item, fields) for at, item in enumerate(point)} for point in goal)
    return tuple(assignment(values, len(source)) for values in changes)
