"""Lists of moves, with the conditions that stand beside them."""

import re
from dataclasses import replace

from heapbase.language.reading.facts import Condition, Fact, Move, MoveCount, Place, Predicate, Rounding
from heapbase.language.reading.grammar.actions import Moves, build_moves
from heapbase.language.reading.grammar.common import negated, phrase, rule

_ECHO = -1

# A move that leaves its verb to the one before: «увеличить на 1 или в 2 раза», «убрать 1 камень или половину».
phrase(
    "echo",
    "только? target* ((на | по)? (amounts | amount) @verb=add | на? share @verb=add | factors @verb=multiply) detail*",
    build_moves,
)


phrase(
    "compared_move",
    """на amounts (больше @verb=add | меньше @verb=take) | (больше @verb=add | меньше @verb=take) на amounts
    | factors (больше @verb=multiply | меньше @verb=divide) | (больше @verb=multiply | меньше @verb=divide) factors""",
    build_moves,
)


def _echoed(first: Move, move: Move) -> Move | None:
    """An echo is read as if it added; this turns it the way of the move that it follows."""
    if first.kind in ("take", "divide"):
        ratio = None if move.ratio is None else 2 - move.ratio if move.share else 1 / move.ratio
        if ratio is not None and ratio <= 0:
            return None
        move = replace(move, kind="take" if move.kind == "add" else "divide", do=move.do.replace("+", "-"), ratio=ratio)
    return (
        replace(move, place=move.place or first.place) if first.kind in ("add", "take", "multiply", "divide") else None
    )


@rule("group", "moves ((',' | или)+ echo)*")
def _group(moves: Moves, echo: tuple[Moves, ...] = ()) -> Moves | None:
    result = list(moves)
    for group in echo:
        # A plain list of numbers is read as `amounts`.
        plain = group[0].do[1:].isdecimal() and result[-1].do[1:].isdecimal() and group[0].place is None
        turned = [_echoed(moves[0], move) for move in group]
        if plain or None in turned:
            return None
        result += filter(None, turned)
    return tuple(result)


def _step(moves: Moves | None) -> str | None:
    """The text of a single move that adds, takes or multiplies by a number."""
    if not moves or len(moves) > 1 or moves[0].when:
        return None
    ratio, do = moves[0].ratio, moves[0].do
    return f"*{ratio}" if ratio and ratio.denominator == 1 else do if re.fullmatch(r"[+-]\d+", do) else None


@rule("group", "one:moves ','? ((и | а)? (затем | после ~этот) | и @by_and) two:moves")
def _in_turn(one: Moves, two: Moves, by_and: bool = False) -> Moves | None:
    """Two changes that make one move: «удвоить и затем добавить 1»."""
    first, second = _step(one), _step(two)
    if not first or not second or two[0].place not in (None, "same") or (first[0] == "*") == (second[0] == "*"):
        return None
    text = first + second if first[0] == "*" else f"=(heap{first}){second}"
    if by_and and first[0] != "*":
        return None
    return (Move("doubtful compound" if by_and else "compound", text, place=one[0].place, heaps=one[0].heaps),)


@rule("group", "one:moves ','? (и | а) (two:moves | echo)")
def _on_both(one: Moves, two: Moves | None = None, echo: Moves | None = None) -> Moves | None:
    """One move on two heaps: «добавить 1 камень в одну кучу и 2 в другую»."""
    if echo:
        two = tuple(filter(None, (_echoed(one[0], move) for move in echo)))
    first, second = _step(one), _step(two)
    if not first or not second or not two:
        return None
    orders: dict[tuple[Place, Place], list[str]] = {(1, 2): ["01"], (2, 1): ["10"], ("any", "other"): ["01", "10"]}
    texts = [
        f"#{a} {first[0]}= {first[1:]}; #{b} {second[0]}= {second[1:]}"
        for a, b in map(tuple, orders.get((one[0].place, two[0].place), []))
    ]
    return tuple(Move("assign", text, heaps=2) for text in texts) or None


phrase("group", "moves ((',' | или)+ more:compared_move)+", lambda moves, more=(): sum(more, moves))


@rule("group", "moves '(' ~short_move ~')'")
def _glossed(moves: Moves, short_move: Move) -> Moves | None:
    """«добавить один камень (+1)»"""
    return moves if [(move.do, move.ratio) for move in moves] == [(short_move.do, short_move.ratio)] else None


@rule("group", "moves то_есть again:moves")
def _restated(moves: Moves, again: Moves) -> Moves | None:
    return moves if [(move.do, move.ratio) for move in moves] == [(move.do, move.ratio) for move in again] else None


phrase("guard", "if condition", lambda condition: condition)
phrase("guard", "только? при ~condition", lambda condition: condition if "%" in str(condition) else None)
phrase("otherwise", "(';' | а)* (иначе | если (нет | не так))")
phrase("only_if", "(',' | '(')? (ход | действие)? guard")


def _divides(guard: Predicate, move: Move) -> bool:
    """The guard is just what makes the move come out whole."""
    return move.ratio is not None and getattr(guard, "test", None) == (f"@ % {move.ratio.denominator} == 0",)


@rule("entry", "guard ','? то? lead* (должен @obligatory)? или? moves:group (otherwise other:moves)? @leading")
@rule("entry", "moves:group (only_if (! rounding)? ~')'?)? (otherwise other:moves)?")
def _entry(
    moves: Moves,
    guard: Predicate | None = None,
    other: Moves | None = None,
    rounding: Rounding | None = None,
    leading: bool = False,
    obligatory: bool = False,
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
    return tuple(
        replace(move, guard=guard, otherwise=other[0] if other else None, obligatory=obligatory) for move in moves
    )


@rule("entry", "moves '(' ~guard этот ход forbidden")
def _unless(moves: Moves, guard: Predicate) -> Moves | None:
    if not isinstance(guard, Condition) or guard.place in ("any", "all") or len(moves) > 1 or "@" not in guard.test[0]:
        return None
    return (replace(moves[0], guard=replace(guard, test=negated(guard.test))),)


@rule("later_entry", "guard ','? то? echo | echo only_if ~')'?")
def _guarded_echo(guard: Predicate, echo: Moves) -> Moves:
    return tuple(replace(move, guard=guard, number=_ECHO) for move in echo)


@rule("entry", "moves how_often !")
def _limited(moves: Moves, how_often: tuple[int, bool]) -> Moves | None:
    count, each = how_often
    return (replace(moves[0], uses_each=count) if each else replace(moves[0], uses=count),) if len(moves) == 1 else None


phrase(
    "lead",
    """(1 | каждый | любой | свой) ~свой? ~ход | ход | каждый ~игрок | каждый ~из ~(игрок | он) | каждый_он ~из ~он
    | любой ~игрок | owner
    | по_очереди | когда ~быть ~он ~очередь | за ~1? ~раз | на ~(каждый | свой | 1) ~свой? ~ход | в ~свой ~очередь
    | ходить | выбрать
        | по? условие""",
)
phrase(
    "options",
    """(только | ровно)? (1 | любой)+ ~из ~следующий? ~count:N? ~(следующий | мочь)? ~(действие | ход | способ) ход?
    | 1 ~из ~count:N ~':' | count:N ~мочь? ~различный? ~(действие | способ | ходы) ход? | мочь ~count:N ~ход
    | быть count:N ~мочь? ~различный? ~ход
        | следующий ~(действие | ход) ход? | (только | ровно)? 1 ~действие""",
)
phrase(
    "heading",
    """lead | должен | гарантированно ~мочь | изменить (количество | куча) | options @listed | player
    | выбрать ~куча и | (выбрать | изменить) place (и | количество)? | (в | из | с) ~place !""",
)
phrase("separator", "(',' | '-' | ')' | а | (';' | ITEM | или) @by_or)+")


@rule(
    "statement",
    """heading* (ITEM | или)* entry ((separator | (',' | ';')? и ITEM? @with_and) lead?
    (entry | entry:later_entry))* lead?""",
)
def _move_list(
    entry: tuple[Moves, ...] = (),
    count: int | None = None,
    player: int | None = None,
    place: Place = None,
    heaps: int | None = None,
    listed: bool = False,
    with_and: bool = False,
    by_or: bool = False,
) -> tuple[Fact, ...] | None:
    moves = [move for group in entry for move in group]
    if place and any(move.place not in (None, "same", place) for move in moves):
        return None
    # «Есть два хода: добавить 1 и удвоить» is a list. Where «или» parts the moves, «и» makes one move of two.
    if (with_and and (by_or or not listed)) or (not by_or and any(move.kind == "doubtful compound" for move in moves)):
        return None
    for at, move in enumerate(moves):
        if move.number == _ECHO:
            if not (turned := _echoed(moves[at - 1], replace(move, number=0))):
                return None
            moves[at] = move = turned
        if move.place == "same":
            moves[at] = replace(move, place=moves[at - 1].place if at else None)
    moves = [replace(move, player=player, place=place or move.place, heaps=heaps or move.heaps) for move in moves]
    return (*moves, MoveCount(count)) if count else tuple(moves)


phrase(
    "statement",
    "lead* options lead* | lead+ ':' | каждый ~игрок в ~свой ~очередь 1? ход",
    lambda count=None: MoveCount(count) if count else (),
)
phrase("statement", "rounding", lambda rounding: rounding if rounding.way != "exact" else None)
