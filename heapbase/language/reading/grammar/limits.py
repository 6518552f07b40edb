"""Sentences that limit moves which were named before."""

from msgspec.structs import replace

from heapbase.language.reading.facts.conditions import compared, is_about_remainders, is_vague, negated
from heapbase.language.reading.facts.rules import (
    EQUAL_HEAPS,
    Fact,
    Forbidden,
    HeapCondition,
    Measure,
    MoveName,
    MustChange,
    OpeningLimit,
    OwnMove,
    Place,
    Predicate,
    Repeats,
    Restriction,
    StatedMove,
    StepWhenStuck,
    Test,
    Untouched,
    Uses,
    Whose,
)
from heapbase.language.reading.grammar.common import nothing, phrase, rule
from heapbase_builder.rules.expressions import Const

phrase("forbidden", "нельзя | не мочь | не ^обязан должен")
phrase(
    "move_name",
    """(ход | действие)?
        ((добавить @kind=add | убрать @kind=take) куча? amount:N? куча?
            | amount:N ~камень (добавить @kind=add | убрать @kind=take) | увеличить куча? на amount:N @kind=add
            | уменьшить куча? на amount:N @kind=take
            | (amount:SCALE | умножить куча? (на amount:N)? | увеличить куча? by_times) куча? @kind=multiply
            | (разделить куча? (на amount:N)? | уменьшить куча? by_times) куча? @kind=divide
            | (пропустить ход? | перейти ~ход ~соперник) @kind=pass)
    | (amount:ORD ~действие ход? | amount:ORD ~из ~(этот | следующий)? ~(ход | действие)
            | (ход | действие) ~(amount:LETTER | amount:N ^раз)) @kind=listed
    | ((этот | такой) ~(ход | действие) | последний (действие ход? | из ~(этот | он) (ход | действие)?))
        @kind=latest""",
    MoveName,
)
phrase("by_times", "amount:(N | DECIMAL) ~раз | amount:TIMES")
phrase("any_move", "(любой | каждый)? (ход | действие | ходить)", lambda: MoveName())
phrase("named", "использовать? (moves:move_name | moves:any_move) использовать?")
phrase("ban", "named forbidden | forbidden named")


@rule(
    "statement",
    """(named мочь | мочь named) ','? только? (если | когда | пока | из | для | при) condition
    | if condition named ~мочь | named только (если | когда | при) condition""",
)
def _allowed(moves: MoveName, condition: Predicate) -> Restriction:
    return Restriction(moves, condition)


phrase(
    "statement",
    "named мочь только condition",
    lambda moves, condition: _allowed(moves, condition) if is_about_remainders(condition) else None,
)
phrase(
    "statement",
    "ban if condition | if condition ban | named в ~который condition forbidden | forbidden named в ~который condition",
    lambda moves, condition: Restriction(moves, condition, banned=True),
)


@rule(
    "statement",
    """if condition lead* moves (',' | ';' | а | причем)+
        (name:move_name этот момент forbidden | forbidden name:move_name)""",
)
def _instead(condition: Predicate, moves: tuple[StatedMove, ...], name: MoveName) -> tuple[Fact, ...]:
    return (*(replace(move, guard=condition) for move in moves), Restriction(name, condition, banned=True))


@rule("statement", "if condition (добавить | убрать | ход | ходить | выбрать) любой of_heaps? куча?")
@rule("statement", "if condition (любой of_heaps? куча? (больше | меньше) | (больше | меньше) любой of_heaps? куча?)")
def _either_of_equal(condition: Predicate, heaps: int | None = None) -> tuple[()] | None:
    return () if getattr(condition, "test", None) == EQUAL_HEAPS and heaps in (None, 2) else None


@rule("must_not_be", "subject+ forbidden test @no")
@rule("must_be", "(subject+ | количество) (должен получить? test | forbidden test @no)")
def _must_be(
    test: Test,
    no: bool = False,
    measure: Measure | None = None,
    place: Place = None,
    heaps: int | None = None,
    singular: bool = False,
) -> HeapCondition:
    return HeapCondition(negated(test) if no else test, measure, place, heaps)


@rule("statement", "куча ~','? ~(с | в ~который) condition ban @banned | ban ~(с | в ~который) condition @banned")
@rule("statement", "named ~мочь только куча ~','? ~(с | в ~который) condition")
def _of_such_heaps(moves: MoveName, condition: Predicate, banned: bool = False) -> Restriction:
    """«Кучу с чётным числом камней удваивать нельзя»"""
    return Restriction(moves, condition, banned)


@rule("statement", "condition ban | moves:move_name condition forbidden | forbidden moves:move_name condition")
def _of_such_numbers(moves: MoveName, condition: Predicate) -> Restriction | None:
    """«Чётное число камней удваивать нельзя». In «убирать чётное число камней» the number is not the heap's."""
    is_of_heap = moves.kind in ("multiply", "divide") and is_about_remainders(condition) and is_vague(condition)
    return Restriction(moves, condition, banned=True) if is_of_heap else None


phrase("after_move", "после (каждый | любой)? ход")


@rule(
    "statement", "after_move должен получить? condition | condition:must_be after_move | after_move condition:must_be"
)
@rule("statement", "причем condition:must_not_be")
@rule("statement", "named только? если после (он | ход)? получить? condition")
@rule(
    "statement",
    "(forbidden named после который получить? condition | named после который получить? condition forbidden) @banned",
)
@rule("statement", "ban если после (он | ход)? получить? condition @banned")
def _afterwards(condition: Predicate, moves: MoveName | None = None, banned: bool = False) -> Restriction:
    return Restriction(moves or MoveName(), condition, banned, after=True)


@rule("statement", "to_move? (у ~игрок | всего | сумма? запас) только? равно? n:N включая куча начало?")
def _stock(n: int) -> Restriction:
    return Restriction(MoveName(), HeapCondition((compared("<=", Const(n)),), "sum"), after=True)


phrase("statement", "если найденный куча несколько (ход | ходить) любой of_heaps", nothing)
phrase("enough", "куча? хватать куча? (убрать | ход)?")
phrase("statement", "any_move только? если enough и после ход изменить", lambda any_move: MustChange())
phrase(
    "statement", "каждый? ход должен изменить куча? | forbidden ход (не изменить | после не изменить) куча?", MustChange
)
phrase("statement", "named только? если enough", lambda moves: ())
phrase(
    "statement",
    """forbidden убрать куча? больше чем куча? | убрать куча? больше чем куча? forbidden
    | куча? forbidden отрицательный | из ~пустой ~куча (убрать forbidden | forbidden убрать)""",
    nothing,
)
phrase(
    "statement",
    "(1 ход)? изменить только 1 (куча | число | of_heaps) | другой (ход | действие) (нет | не быть | forbidden)",
    nothing,
)
phrase("statement", "(причем (другой | 2й) ~куча | (другой | 2й) ~куча ~причем) (не | без) изменить", nothing)
phrase("statement", "(после (этот | ход)? | затем)? (очередь | ход)+ перейти the_rival", nothing)
phrase("statement", "позиция ~','? ~в ~который завершаться начало не мочь", nothing)
phrase(
    "statement",
    """каждый? игрок должен (ход | ходить) | (ход | ходить) ~должен | (пропустить ход? | ход ~пропустить) forbidden
    | forbidden пропустить ход?""",
    lambda: Forbidden(MoveName("pass")),
)
phrase("statement", "forbidden moves:move_name | moves:move_name forbidden", Forbidden)
phrase(
    "statement",
    "переложить (from_heap to_heap | между куча)? forbidden | forbidden переложить (from_heap to_heap | между куча)?",
    lambda: Forbidden(MoveName("assign")),
)
phrase("statement", "изменить place forbidden | forbidden изменить place", lambda place: Untouched(place))

phrase(
    "statement",
    """если (куча? не кратный ни на 1 из ~(этот | следующий) ~число | stuck) сначала? step:moves (и | а)? затем ход
        (по описать? выше? условие)?""",
    lambda step: StepWhenStuck(step[0]) if len(step) == 1 else None,
)

phrase("lately", "(только_что | на? (предыдущий ~раз? | последний) | (перед | до) ~этот) @lately")
phrase("whose", "(соперник | чужой | (другой | 2й | предыдущий) ~игрок) @whose=opponent")
phrase("whose", "((этот | тот) ~пусто? ~игрок | сам | свой) @whose=own")


@rule("repeated", "(lately | whose | ходы @many | один_ход | действие | ходить)+")
def _repeated(whose: Whose, lately: bool = False, many: bool = False) -> Whose | None:
    """«свои ходы» are all of them, not just the latest."""
    return None if many and not lately else whose


phrase("same_move", "(1 ~и)? тот ~пусто (ход | действие) | равно ход")
phrase("in_a_row", "(2 раз | twice:OFTEN | 2 ход | 2 ~свой ~ход @whose=own)? подряд")


@rule(
    "statement",
    """((1 ~и ~тот ~пусто | тот ~пусто) ~игрок @whose=own)? forbidden
        (2 (равно ~свой ~ход подряд | ~свой ~ход подряд равно) @whose=own
            | повторять? (moves:move_name | same_move) in_a_row | in_a_row (moves:move_name | same_move)
            | 2 same_move подряд | повторять ход in_a_row)
    | 2 same_move подряд forbidden
    | (moves:move_name | same_move) (in_a_row forbidden | forbidden повторять? in_a_row)""",
)
def _not_in_a_row(moves: MoveName | None = None, whose: Whose | None = None, twice: int = 2) -> Repeats | None:
    return Repeats(whose, moves=moves or MoveName()) if twice == 2 else None


phrase("opening_move", "на? самый? 1й ход ~в? ~игра")
phrase(
    "statement",
    """opening_move (forbidden moves:move_name | moves:move_name forbidden) | (moves:move_name forbidden
    | forbidden moves:move_name) opening_move""",
    lambda moves: OpeningLimit(moves, only=False),
)
phrase(
    "statement",
    "(moves:move_name мочь | мочь moves:move_name) только opening_move",
    lambda moves: OpeningLimit(moves, only=True),
)
phrase("statement", "moves:move_name мочь? только player | только player мочь moves:move_name", OwnMove)
phrase(
    "statement",
    "player (forbidden moves:move_name | moves:move_name forbidden)",
    lambda player, moves: OwnMove(moves, 3 - player),
)
phrase(
    "repeating",
    "повторять | (ход? (такой | тот) ~пусто ~действие | (такой | тот) ~пусто? ход) (что и | как и | какой)?",
)
phrase(
    "statement",
    """(forbidden repeating repeated | repeating repeated forbidden
        | repeated (повторять forbidden | forbidden повторять)) (1й ход player:NAME? мочь любой)?""",
    lambda repeated, player=1: Repeats(repeated) if player == 1 else None,
)
phrase(
    "statement",
    "forbidden повторять (ни | и)? one:repeated (ни | и | или | а ~также) two:repeated",
    lambda one, two: (Repeats(one), Repeats(two)) if one != two else None,
)
phrase("older", "свой? больше? старый ход?")


@rule("statement", "same_move мочь? (повторять | выбрать)? неограниченный количество? раз подряд?")
@rule("statement", "ходы мочь повторять | мочь повторять ход whose | повторять ход whose мочь")
@rule("statement", "не ~нельзя повторять whose:repeated")
@rule(
    "statement",
    """(whose ход | ход whose) повторять мочь | повторять (whose ход и?)? older? мочь
    | мочь повторять (whose ход и?)? older?""",
)
def _may_repeat(whose: Whose | None = None) -> Repeats:
    return Repeats(whose or "older", allowed=True)


phrase("per_game", "(за | в | на) ~все? ~игра | в ~ход ~игра")
phrase("times", "(только | не больше | ровно | всего)? (n:N ~раз | n:OFTEN)")
phrase("by_each", "у? (каждый ~игрок | каждый ~из ~игрок)")
phrase("by_both", "'(' ~1 ~на ~двое | на двое | на оба | или? NAME или NAME | только? 1 ~из ~игрок")
phrase("usage", "per_game | times | by_each @each | by_both @both | использовать")
phrase("how_often", "usage+", lambda n, each=False, both=False: (n, each) if each != both else None)
phrase(
    "null_move",
    "ход после куча? не изменить (а? очередь ход? перейти соперник)? | то_есть оставить куча? без изменить",
)
phrase("any_player", "игрок ~мочь")
phrase("rationed", "moves:move_name (null_move @null)?")
phrase("rationed", "суперход (null_move @null | (':' | '-' | '(' | то_есть) moves:move_name)? @special")


@rule("statement", "(также @offered)? usage* rationed usage*")
@rule("statement", "(также @offered)? usage* (any_player usage* rationed | rationed any_player) usage* @each")
def _uses(
    *,
    n: int,
    moves: MoveName | None = None,
    each: bool = False,
    both: bool = False,
    null: bool = False,
    offered: bool = False,
    special: bool = False,
) -> Uses | None:
    """`special`: the move is called «суперход». It is `null` if it is said to change nothing."""
    name = moves or MoveName("pass" if null else "special")
    if (each and both) or (null and name.kind != "pass"):
        return None
    return Uses(name, n, True if each else False if both else None, offered or special, special)
