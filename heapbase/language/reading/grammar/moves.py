"""Lists of moves, with the conditions that stand beside them."""

from fractions import Fraction

from msgspec.structs import replace

from heapbase.language.reading.facts.changes import amount_of, in_turn, size_after
from heapbase.language.reading.facts.conditions import divisor_in, is_about_remainders, leaves, negated, parts
from heapbase.language.reading.facts.rules import (
    Fact,
    HeapCondition,
    Link,
    MoveCount,
    Place,
    Predicate,
    StatedMove,
    StatedRounding,
    field_at,
)
from heapbase.language.reading.grammar.actions import StatedMoves, assignment, stated_moves
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase_builder.rules.expressions import substitute
from heapbase_builder.rules.model import HEAP, Add, MoveTime, Rounding, Take, UseLimit

_ECHO = -1

# A move that leaves its verb to the one before: «увеличить на 1 или в 2 раза», «убрать 1 камень или половину».
phrase(
    "echo",
    "только? target* ((на | по)? (amounts | amount) @verb=add | на? share @verb=add | factors @verb=multiply) detail*",
    stated_moves,
)


phrase(
    "compared_move",
    """на amounts (больше @verb=add | меньше @verb=take) | (больше @verb=add | меньше @verb=take) на amounts
    | factors (больше @verb=multiply | меньше @verb=divide) | (больше @verb=multiply | меньше @verb=divide) factors""",
    stated_moves,
)


def _echoed(first: StatedMove, move: StatedMove) -> StatedMove | None:
    """An echo is read as if it added; this turns it the way of the move that it follows."""
    if first.kind in ("take", "divide"):
        ratio = None if move.ratio is None else 2 - move.ratio if move.share else 1 / move.ratio
        if ratio is not None and ratio <= 0:
            return None
        action = Take(move.action.amount) if isinstance(move.action, Add) else None
        move = replace(move, kind="take" if move.kind == "add" else "divide", action=action, ratio=ratio)
    return (
        replace(move, place=move.place or first.place) if first.kind in ("add", "take", "multiply", "divide") else None
    )


@rule("group", "moves ((',' | или)+ echo)*")
def _group(moves: StatedMoves, echo: tuple[StatedMoves, ...] = ()) -> StatedMoves | None:
    result = list(moves)
    for group in echo:
        # A plain list of numbers is read as `amounts`.
        plain = None not in (amount_of(group[0]), amount_of(result[-1])) and group[0].place is None
        turned = [_echoed(moves[0], move) for move in group]
        if plain or None in turned:
            return None
        result += filter(None, turned)
    return tuple(result)


phrase("then", "затем | после ~этот | вдобавок")
phrase("later_step", "(добавить @verb=add | убрать @verb=take) then target? amounts target?", stated_moves)


@rule("group", "one:moves ','? ((и | а)? сразу? then | и одновременно? @by_and | и сразу) two:moves")
@rule("group", "one:moves ','? (и | а)? then (мочь | по_выбору)+ two:moves @optional")
@rule("group", "one:moves ','? и? two:later_step")
@rule("group", "сначала one:moves ','? (и | а)? (then | после) two:moves")
def _in_turn(one: StatedMoves, two: StatedMoves, by_and: bool = False, optional: bool = False) -> StatedMoves | None:
    """Two changes that make one move: «удвоить и затем добавить 1»."""
    move = in_turn(one[0], two[0]) if len(one) == len(two) == 1 else None
    if not move or (by_and and (not one[0].ratio or two[0].ratio)):
        return None
    if optional:
        return (*one, move)
    return (replace(move, kind="doubtful compound") if by_and else move,)


@rule("group", "one:moves ','? (и | а) одновременно? (two:moves | echo)")
def _on_both(one: StatedMoves, two: StatedMoves | None = None, echo: StatedMoves | None = None) -> StatedMoves | None:
    """One move on two heaps: «добавить 1 камень в одну кучу и 2 в другую»."""
    two = two or tuple(filter(None, (_echoed(one[0], move) for move in echo or ())))
    if len(one) != 1 or len(two) != 1 or not (first := size_after(one[0])) or not (second := size_after(two[0])):
        return None
    orders: dict[tuple[Place, Place], list[tuple[int, int]]] = {(1, 2): [(0, 1)], (2, 1): [(1, 0)]}
    orders["any", "other"] = [(0, 1), (1, 0)]
    changes = (
        {a: substitute(first, {HEAP: field_at(a)}), b: substitute(second, {HEAP: field_at(b)})}
        for a, b in orders.get((one[0].place, two[0].place), [])
    )
    return tuple(assignment(values, heaps=2) for values in changes) or None


phrase("group", "moves ((',' | или)+ more:compared_move)+", lambda moves, more=(): sum(more, moves))


@rule("group", "moves '(' ~ход? ~short_move ~')' | short_move ~('(' | '-') moves ')'?")
def _glossed(moves: StatedMoves, short_move: StatedMove) -> StatedMoves | None:
    """«добавить один камень (+1)»"""
    return moves if [(move.action, move.ratio) for move in moves] == [(short_move.action, short_move.ratio)] else None


@rule("group", "moves (то_есть again:moves | '(' ~again:moves ~')')")
def _restated(moves: StatedMoves, again: StatedMoves) -> StatedMoves | None:
    first, second = ([(move.action, move.ratio) for move in group] for group in (moves, again))
    doubles = first == [(Add(HEAP), None)] and second == [(None, Fraction(2))]
    return moves if first == second else again if doubles else None


# A guard that stands before several moves may hold for them all, and does if «можно» follows it.
phrase("alternatives", "group ((',' | или | а)+ group)+", lambda group=(): sum(group, ()))
phrase("guard", "if condition", lambda condition: condition)
phrase("guard", "только? при ~condition", lambda condition: condition if is_about_remainders(condition) else None)
phrase("guard", "пока condition | только из ~куча ~','? ~(с | в ~который) condition", lambda condition: condition)
phrase("otherwise", "(';' | а)* (иначе | если (нет | не так | не кратный ^на ^N ^нацело))")
phrase("only_if", "(',' | '(')? (ход | действие)? guard")


def _divides(guard: Predicate, move: StatedMove) -> bool:
    """The guard is just what makes the move come out whole."""
    return move.ratio is not None and parts(guard)[0].test == (leaves(move.ratio.denominator, 0),)


def _leaves_a_rest(guard: Predicate) -> bool:
    return any(divisor_in(atom) for part in parts(guard) for atom in negated(part.test))


@rule("entry", "guard ','? то? lead* (должен @obligatory)? или? moves:group (otherwise other:group)? @leading")
@rule("entry", "guard ','? то? lead* (мочь | должен @obligatory) lead* или? moves:alternatives @leading")
@rule("entry", "guard ','? то? lead* или? moves:alternatives @leading")
@rule("guarded_entry", "moves:group (only_if (! rounding)? ~')'?)? (otherwise other:group)?")
@rule(
    "guarded_entry", "moves:group ',' если (guard:condition ',' а)? после ход after:condition (otherwise other:group)?"
)
def _entry(
    *,
    moves: StatedMoves,
    guard: Predicate | None = None,
    after: Predicate | None = None,
    other: StatedMoves | None = None,
    rounding: StatedRounding | None = None,
    leading: bool = False,
    obligatory: bool = False,
) -> StatedMoves | None:
    if after:
        moves = tuple(replace(move, after=after, otherwise=other[0] if other else None) for move in moves)
    if guard is None:
        return None if (other and not after) or (after and len(moves) > 1) else moves
    last = moves[-1]
    if (other and len(other) + len(moves) > 2) or (rounding and (last.ratio is None or last.rounding)):
        return None
    # «Если число нечётно, при делении остаётся ...» is a remark on rounding, not one more move.
    if (rounding or last.rounding) and not other and _leaves_a_rest(guard):
        return None
    moves = (*moves[:-1], replace(last, rounding=rounding or last.rounding))
    if not leading and len(moves) > 1:
        # Moves that share a verb may share the guard after them, unless it is what the last one needs.
        earlier = (
            move if _divides(guard, last) else replace(move, guard=guard, loose_guard=True) for move in moves[:-1]
        )
        return (*earlier, replace(moves[-1], guard=guard))
    return tuple(
        replace(move, guard=guard, otherwise=other[0] if other else None, obligatory=obligatory) for move in moves
    )


@rule("entry", "moves '(' ~guard (этот | такой) (ход | действие) forbidden | moves '(' ~(кроме ~момент) ~guard")
def _unless(moves: StatedMoves, guard: Predicate) -> StatedMoves | None:
    if not isinstance(guard, HeapCondition) or guard.place in ("any", "all") or len(moves) > 1:
        return None
    return (replace(moves[0], guard=replace(guard, test=negated(guard.test))),)


@rule("later_entry", "guard ','? то? echo | echo only_if ~')'?")
def _guarded_echo(guard: Predicate, echo: StatedMoves) -> StatedMoves:
    return tuple(replace(move, guard=guard, number=_ECHO) for move in echo)


phrase(
    "if_enough",
    "если (он ~пусто? ~быть | столько быть | enough) | причем? не больше ~','? ~чем (остаться | быть) (куча | стол)?",
)


@rule("entry", "moves:group ('(' | ',') if_enough ~')'?")
def _if_there_are_enough(moves: StatedMoves) -> StatedMoves | None:
    return moves if moves[-1].kind in ("take", "compound") else None


phrase("entry", "guarded_entry", lambda guarded_entry: guarded_entry)
phrase(
    "move_note",
    "только opening_move @turn=first | кроме opening_move @turn=later | how_often",
)


@rule("entry", "noted:guarded_entry '(' move_note (';' move_note)* ~')'")
def _noted(
    noted: StatedMoves, turn: str | None = None, how_often: tuple[int, bool] | None = None
) -> StatedMoves | None:
    """«удвоить (не более двух раз за игру на двоих)»"""
    uses, time = UseLimit(*how_often) if how_often else None, MoveTime(turn) if turn else None
    return (replace(noted[0], uses=uses, turn=time),) if len(noted) == 1 else None


phrase("entry", "((ORD | 1 | другой) ~действие | первая_она) guarded_entry", lambda guarded_entry: guarded_entry)


@rule("entry", "moves how_often !")
def _limited(moves: StatedMoves, how_often: tuple[int, bool]) -> StatedMoves | None:
    count, each = how_often
    return (replace(moves[0], uses=UseLimit(count, each)),) if len(moves) == 1 else None


phrase(
    "lead",
    """(1 | каждый | любой | свой) ~свой? ~ход | ход | каждый ~игрок | каждый ~из ~(игрок | он)
    | каждый_он (~из ~он)? | любой ~игрок | owner | по_очереди | когда ~быть ~он ~очередь | за ~1? ~раз
    | на ~(каждый | свой | 1) ~свой? ~ход | в ~свой ~очередь | чей очередь ходить? | ходить | выбрать | по? условие""",
)
phrase(
    "options",
    """(только | ровно)? (1 | любой)+ ~из ~(следующий | этот)? ~count:N? ~(следующий | мочь)?
        ~(действие | ход | способ) ход?
    | 1 ~из ~count:N ~':' | мочь ~(действие | ходы) ^N | count:N ~мочь? ~различный? ~действие ~ход
    | count:N ~мочь? ~различный? ~(действие | способ | ходы) ход? | мочь ~count:N ~ход | мочь? ~ходы ~count:N ~':'
    | действие ~ход ~':' | быть count:N ~мочь? ~различный? ~ход | следующий ~(действие | ход) ход?
    | (только | ровно)? 1 ~действие""",
)
phrase(
    "heading",
    """(lead | должен | игрок | также) @led | мочь @may | (then | одновременно) @then | гарантированно ~мочь
    | (by_turns (увеличить | уменьшить) | изменить) (количество | куча) | (в | из) ~куча гарантированно ~мочь @may
    | options @listed | player | both_players | '(' ~first:opening ~')' | выбрать ~куча и
    | (выбрать | изменить) place (и | количество)? | (в | из | с) ~place !""",
)
phrase("separator", "(',' | '-' | ')' | а | (';' | ITEM | или) @by_or)+")


@rule(
    "statement",
    """heading* (ITEM | или)* entry
        ((separator | (',' | ';')? и ITEM? @with_and) %причем lead? (entry | entry:later_entry))* lead?""",
)
def _move_list(
    *,
    entry: tuple[StatedMoves, ...] = (),
    count: int | None = None,
    player: int | None = None,
    place: Place = None,
    heaps: int | None = None,
    listed: bool = False,
    with_and: bool = False,
    by_or: bool = False,
    may: bool = False,
    led: bool = False,
    first: Fact | None = None,
    then: bool = False,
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
    if then:
        link = Link.MAYBE_THEN if may else Link.THEN
    elif not (may or listed or led or player):
        link = Link.BARE
    elif may or listed or moves[0].guard:
        link = Link.OR
    else:
        link = Link.UNSAID
    moves = [
        replace(move, player=player, place=place or move.place, heaps=heaps or move.heaps, link=link) for move in moves
    ]
    return *moves, *filter(None, [MoveCount(count) if count else None, first])


phrase(
    "statement",
    "lead* options lead* | lead+ ':' | каждый ~игрок в ~свой ~очередь 1? ход",
    lambda count=None: MoveCount(count) if count else (),
)
phrase("statement", "rounding", lambda rounding: rounding if rounding.way is not Rounding.EXACT else None)
