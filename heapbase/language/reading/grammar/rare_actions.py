"""Moves that are no plain verb with an amount: by a divisor, in signs or formulas, between heaps, on the plane."""

from collections.abc import Callable
from fractions import Fraction

from msgspec.structs import replace

from heapbase.language.reading.facts.rules import MoveKind, Place, StatedMove, StatedRounding, field_at
from heapbase.language.reading.grammar.actions import StatedMoves, assignment, by_amount
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase_builder.rules.expressions import Const, Expr, Name, names, op, substitute
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    OTHER_HEAP,
    Add,
    AmountRange,
    Multiply,
    Pass,
    Power,
    Rounding,
    SetHeap,
    Take,
    action_giving,
)
from heapbase_builder.rules.plain import plain_action

_MOST_DIVISORS = 20
_KINDS: dict[type, MoveKind] = {Add: "add", Take: "take"}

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
    return (by_amount(StatedMove(verb, place=place, when=divides), amounts),)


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
    return tuple(by_amount(StatedMove(verb, when=op("==", op("%", HEAP, k), 0)), k) for k in range(low, high + 1))


def _fixed(move: StatedMove) -> Callable[..., StatedMoves]:
    return lambda place=None, heaps=None, into=False, out=False: (replace(move, place=place, heaps=heaps),)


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
        return by_amount(StatedMove("add" if sign == "+" else "take"), n)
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
    up = [by_amount(StatedMove("add", when=op("<", HEAP, goal)), each) for each in amount]
    return (*up, *(by_amount(StatedMove("take", when=op(">", HEAP, goal)), each) for each in amount))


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
