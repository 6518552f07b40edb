"""Moves: a verb, an amount, a heap, and a condition, in any order."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any

from heapbase.statements.facts import Fact, Move, MoveCount, Place, Predicate, Rounding
from heapbase.statements.grammar.common import phrase, rule

Moves = tuple[Move, ...]

phrase("rounded", "вниз @way=down | вверх @way=up")
phrase("rounded", "(до | в | к) ближайший? (меньше @way=down | больше @way=up) сторона?")
phrase("on_dividing", "разделить | уменьшить | результат | найденный | получить | куча | после | дробный | нечетный")
phrase("by_divisor", "на divisor:N | divisor:N ~раз | divisor:TIMES | пополам @half")
phrase(
    "uneven",
    "если куча? (нечетный @half куча? | (некратный | не кратный) evenly? divisor evenly? | не целый | дробный)",
)
phrase("about_dividing", "(on_dividing | by_divisor | uneven | остаться @of_rest)*")


@rule("rounding", "about_dividing (округлять about_dividing (до целый)? rounded (до ближайший? целый)? about_dividing)")
@rule("rounding", "about_dividing (остаток | дробный часть) about_dividing отбросить @way=down")
@rule("rounding", "about_dividing отбросить (остаток | дробный часть) about_dividing @way=down")
@rule(
    "rounding",
    "about_dividing (равно | убрать)? (результат? нацело разделить | разделить нацело | целый ~часть от?) about_dividing @way=down",
)
@rule("rounding", "about_dividing остаться куча? на 1 (больше @way=up | меньше @way=down) чем убрать @half @of_rest")
@rule("rounding", "about_dividing убрать на 1 (больше @way=down | меньше @way=up) чем остаться @half @of_rest")
@rule(
    "rounding",
    """если about_dividing сначала куча? (убрать @way=down | добавить @way=up) куча? 1 и? затем
    (уменьшить | разделить) about_dividing @half @of_rest""",
)
def _rounding(way: str, divisor: int | None = None, half: bool = False, of_rest: bool = False) -> Rounding | None:
    return None if half and divisor not in (None, 2) else Rounding(way, 2 if half else divisor, of_rest)


# Amounts, as they stand after + or - in a short move.
phrase("amounts", "ровно? amount:N (~камень? comma_or ~на? ~amount:N)*")
phrase("up_to", "high:N | количество ((в ~(этот | тот)? ~(куча | он)) | быть) @high=heap | PART @high=half")
phrase("any_number", "любой натуральный? количество ~камень?")


@rule("amount", "any_number? (от low:N до up_to | low:N ~минус ~high:N | до high:N) any_number?")
@rule("amount", "any_number? (не меньше low:N и? не больше up_to | не больше up_to (и? (не меньше | хотя_бы) low:N)?)")
def _span(high: int | str, low: int = 1) -> str | None:
    return None if high == "half" or (isinstance(high, int) and high < low) else f"{low}..{high}"


phrase("amount", "any_number (не меньше 1 | хотя_бы 1)?", lambda: "any")
phrase("amount", "столько сколько другой куча? | количество равно? количество? (в | из) ~другой ~куча", lambda: "other")
phrase("amount", "столько сколько (этот? куча | он)", lambda: "heap")
phrase(
    "share",
    "top:N? (bottom:PART часть? | bottom:ORD ~часть) (от? (быть | все | сумма))?",
    lambda bottom, top=1: Fraction(top, bottom),
)
phrase("share", "top:N ~'/' ~bottom:N часть? от?", lambda top, bottom: Fraction(top, bottom) if bottom else None)
phrase("share", "top:N ~процент от?", lambda top: Fraction(top, 100))
phrase("factors", "(factor:N (comma_or ~в? ~factor:N)* | factor:DECIMAL) ~раз | factor:TIMES (comma_or ~factor:TIMES)*")
phrase("target", "(в | к) @into ~(place | bare_place) | из @out ~place | place | куча | bare_place | в ~он @place=same")
phrase("detail", "target | rounding | по ~1? ~куча !")
phrase("plain_amount", "(по | на)? (amounts | amount) | на? share")
phrase(
    "action",
    """target? (добавить @verb=add | убрать @verb=take) detail* plain_amount detail*
    | target? (увеличить @verb=add | уменьшить @verb=take) detail* (на (amounts | amount | share) | пополам @half) detail*
    | target? factors? (увеличить @verb=multiply | уменьшить @verb=divide) detail* factors? detail*
    | target? (умножить @verb=multiply | нацело? разделить @verb=divide) (detail | нацело @whole)*
        (на factor:(N | DECIMAL) (comma_or ~на? ~factor:N)* | factors | пополам @half) (detail | нацело @whole)*
    | target? factor:SCALE (comma_or ~factor:SCALE)? detail* @verb=multiply
    | оставить target? только? share detail* @verb=keep""",
)


@rule("moves", "action")
def _moves(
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
    rounding = rounding or (Rounding("down") if whole else None)
    common: dict[str, Any] = {"place": place, "heaps": heaps}
    if verb in ("multiply", "divide"):
        ratios = [Fraction(2)] if half else [Fraction(each) for each in factor]
        if not ratios or min(ratios) <= 1:
            return None
        return tuple(
            Move(verb, ratio=each if verb == "multiply" else 1 / each, rounding=rounding, **common) for each in ratios
        )
    if share := Fraction(1, 2) if half else share:
        ratio = {"add": 1 + share, "take": 1 - share, "keep": share}[verb]
        kind = "divide" if verb == "keep" else verb
        return (Move(kind, ratio=ratio, share=verb != "keep", rounding=rounding, **common),) if ratio > 0 else None
    sign = "+" if verb == "add" else "-"
    amount = tuple("1..heap" if each == "any" else each for each in amount)
    return None if rounding or not amount else tuple(Move(verb, f"{sign}{each}", **common) for each in amount)


def _special(kind: str, do: str, **more: Any) -> Any:
    return lambda place=None, heaps=None, into=False, out=False: (Move(kind, do, place=place, heaps=heaps, **more),)


phrase("moves", "заменить target? на? (он? сумма (оба | 2 | этот)? число?)", _special("add", "+other"))
phrase("moves", "заменить target? на? (он? произведение (оба | 2 | этот)? число?)", _special("multiply", "*other"))
phrase("moves", "добавить target? другой ~число?", _special("add", "+other"))
phrase("moves", "возвести target? квадрат target?", _special("power", "**2"))
phrase("moves", "возвести target? куб target?", _special("power", "**3"))
phrase("moves", "убрать target? все target?", _special("take", "=0", when="heap > 0"))
phrase("moves", "пропустить свой? ход", _special("pass", "pass"))
phrase(
    "moves",
    "увеличить target? в любой? целый ~количество ~раз не больше на limit:N",
    lambda limit, place=None, into=False: (
        Move("multiply", "*k", place=place, amounts=f"k in 2..{limit + 1}", when=f"heap * (k - 1) <= {limit}"),
    ),
)


@rule("moves", "(sign:'+' | sign:минус | sign:'*' | sign:'//') ~n:N")
def _short(sign: str, n: int) -> Moves:
    return (Move({"+": "add", "-": "take", "*": "multiply", "//": "divide"}[sign], f"{sign}{n}"),)


@rule("moves", "переложить amounts из ~(source:ORD | 1 | любой) ~(куча | of_heaps)? в ~(goal:ORD | другой) ~куча?")
@rule(
    "moves",
    "переложить из ~(source:ORD | 1 | любой) ~(куча | of_heaps)? (amounts в ~(goal:ORD | другой) ~куча? | в ~(goal:ORD | другой) ~куча? amounts)",
)
def _transfer(
    amount: tuple[int, ...] = (), source: int | None = None, goal: int | None = None, heaps: int = 2
) -> Moves | None:
    pairs = [(a, b) for a, b in ((1, 2), (2, 1)) if source in (None, a) and goal in (None, b)]
    texts = [f"{'ab'[a - 1]} -= {each}; {'ab'[b - 1]} += {each}" for each in amount for a, b in pairs]
    return tuple(Move("assign", text, heaps=heaps) for text in texts) or None


@rule(
    "moves",
    """изменить target? на amounts (должен | только)? в сторона (к | до)? goal:N
    (если куча? больше goal:N убрать куча? а? если куча? меньше goal:N добавить куча?)?""",
)
def _towards(goal: int, amount: tuple[int, ...] = (), into: bool = False) -> Moves:
    up = [Move("add", f"+{each}", when=f"heap < {goal}") for each in amount]
    return (*up, *(Move("take", f"-{each}", when=f"heap > {goal}") for each in amount))


@rule(
    "moves",
    """(переместить фишка? | переместить | фишка переместить | перейти) из? точка? source:tuple
    (1 из count:N точка)? (ITEM? или? точка? goal:tuple)+""",
)
@rule("moves", "заменить source:tuple на? (1 из count:N)? (ITEM? или? на? goal:tuple)+")
def _to_points(
    source: tuple[str, ...], goal: tuple[tuple[str, ...], ...] = (), count: int | None = None
) -> Moves | None:
    """The letters of the source become #0, #1: the heaps have no names yet."""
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


# The second move leaves its verb to the first: «увеличить на 1 или в 2 раза», «добавить 1 в первую или 2 во вторую».
phrase(
    "echo",
    "только? target* ((на | по)? amounts @verb=add | на? share @verb=add | factors @verb=multiply) detail*",
    _moves,
)


@rule("group", "moves ((',' | или)+ echo)*")
def _group(moves: Moves, echo: tuple[Moves, ...] = ()) -> Moves | None:
    first, result = moves[0], list(moves)
    for move in (move for group in echo for move in group):
        # A plain list of numbers is read as `amounts`.
        plain = move.do and result[-1].do[1:].isdecimal() and move.place is None
        if plain or first.kind not in ("add", "take", "multiply", "divide"):
            return None
        if first.kind in ("take", "divide"):
            ratio = None if move.ratio is None else 2 - move.ratio if move.share else 1 / move.ratio
            if ratio is not None and ratio <= 0:
                return None
            move = replace(
                move, kind="take" if move.kind == "add" else "divide", do=move.do.replace("+", "-"), ratio=ratio
            )
        result.append(replace(move, place=move.place or first.place))
    return tuple(result)


phrase("guard", "if condition", lambda condition: condition)
phrase("guard", "при ~(condition)", lambda condition: condition if condition.test[0].startswith("@ %") else None)
phrase("otherwise", "иначе | а? если (нет | не так)")
phrase("only_if", "(ход | действие)? guard")


def _divides(guard: Predicate, move: Move) -> bool:
    """The guard is just what makes the move come out whole."""
    return move.ratio is not None and getattr(guard, "test", None) == (f"@ % {move.ratio.denominator} == 0",)


@rule("entry", "guard ','? то? lead* moves:group (otherwise other:moves)? @leading")
@rule("entry", "moves:group (only_if (! rounding)?)? (otherwise other:moves)?")
def _entry(
    moves: Moves,
    guard: Predicate | None = None,
    other: Moves | None = None,
    rounding: Rounding | None = None,
    leading: bool = False,
) -> Moves | None:
    if guard is None:
        return None if other else moves
    last = moves[-1]
    if (other and len(other) + len(moves) > 2) or (rounding and (last.ratio is None or last.rounding)):
        return None
    # «Если число нечётно, при делении остаётся ...» is a remark on rounding, not one more move.
    if (rounding or last.rounding) and not other and re.search(r"% \d+ (!= 0|== 1)", str(guard)):
        return None
    if not leading and len(moves) > 1 and any(move.ratio for move in moves):
        return (*moves[:-1], replace(last, guard=guard)) if _divides(guard, last) else None
    moves = (*moves[:-1], replace(last, rounding=rounding or last.rounding))
    return tuple(replace(move, guard=guard, otherwise=other[0] if other else None) for move in moves)


@rule("entry", "moves how_often")
def _limited(moves: Moves, how_often: tuple[int, bool]) -> Moves | None:
    count, each = how_often
    return (replace(moves[0], uses_each=count) if each else replace(moves[0], uses=count),) if len(moves) == 1 else None


phrase(
    "lead",
    """(1 | каждый | любой | свой) ~ход | ход | каждый ~игрок | каждый ~из ~(игрок | он) | любой ~игрок | по_очереди | должен
    | (1 | любой) ~из ~следующий? ~count:N? ~следующий? ~(действие | ход | способ) | count:N ~(действие | способ) ход?
    | следующий ~(действие | ход) | 1 ~действие | на ~(каждый | свой) ~ход | в ~свой ~очередь | ходить | выбрать | по? условие""",
)
phrase("heading", "lead | player | (выбрать | изменить) place (и | количество)? | (в | из | с) ~place !")
phrase("separator", "(',' | ';' | или | ITEM | а)+ | ! ")
phrase("list_of_moves", "или? entry (separator lead? entry | ';' и entry)*")


@rule("statement", "heading* list_of_moves (lead)?")
def _move_list(
    entry: tuple[Moves, ...] = (),
    count: int | None = None,
    player: int | None = None,
    place: Place = None,
    heaps: int | None = None,
) -> tuple[Fact, ...] | None:
    moves = [move for group in entry for move in group]
    if place and any(move.place not in (None, "same", place) for move in moves):
        return None
    for at, move in enumerate(moves):
        if move.place == "same":
            moves[at] = replace(move, place=moves[at - 1].place if at else None)
    moves = [replace(move, player=player, place=place or move.place, heaps=heaps or move.heaps) for move in moves]
    return (*moves, MoveCount(count)) if count else tuple(moves)


phrase("statement", "heading+ ':'", lambda count=None: MoveCount(count) if count else ())
phrase("statement", "rounding", lambda rounding: rounding)
