"""Sentences that limit moves which were named before."""

from dataclasses import replace

from heapbase.statements.facts import Condition, Fact, Move, MoveName, MustChange, Repeats, Restriction, Untouched, Uses
from heapbase.statements.facts import EQUAL_HEAPS, Predicate
from heapbase.statements.grammar.common import negated, phrase, rule

phrase("forbidden", "нельзя | не мочь | не должен")
phrase(
    "move_name",
    """(ход | действие)? (
        (добавить @kind=add | убрать @kind=take) куча? amount:N? куча?
        | увеличить куча? на amount:N @kind=add | уменьшить куча? на amount:N @kind=take
        | (amount:SCALE | умножить куча? (на amount:N)? | увеличить куча? (amount:N ~раз | amount:TIMES)) куча? @kind=multiply
        | (разделить куча? (на amount:N)? | уменьшить куча? (amount:N ~раз | amount:TIMES)) куча? @kind=divide
        | пропустить ход? @kind=pass)""",
    MoveName,
)
phrase("any_move", "(любой | каждый)? (ход | действие | ходить)", lambda: MoveName())
phrase("named", "использовать? (moves:move_name | moves:any_move) использовать?")
phrase("ban", "named forbidden | forbidden named")

phrase(
    "statement",
    "named мочь? только (если | когда | из | для | при) condition",
    lambda moves, condition: Restriction(moves, condition),
)
phrase(
    "statement",
    "named мочь if condition | if condition named мочь",
    lambda moves, condition: Restriction(moves, condition),
)
phrase(
    "statement",
    "named мочь только condition",
    lambda moves, condition: Restriction(moves, condition) if "%" in str(condition) else None,
)
phrase(
    "statement",
    "ban if condition | if condition ban",
    lambda moves, condition: Restriction(moves, condition, banned=True),
)


@rule(
    "statement",
    "if condition lead* moves (',' | ';' | а | причем)+ (name:move_name этот момент forbidden | forbidden name:move_name)",
)
def _instead(condition: Predicate, moves: tuple[Move, ...], name: MoveName) -> tuple[Fact, ...]:
    return (*(replace(move, guard=condition) for move in moves), Restriction(name, condition, banned=True))


phrase(
    "statement",
    "if condition (добавить | убрать | ход | ходить) любой of_heaps? куча?",
    lambda condition, heaps=None: () if getattr(condition, "test", None) == EQUAL_HEAPS else None,
)
phrase("after_move", "после (каждый | любой)? ход")
phrase(
    "statement",
    "after_move куча? должен получить? condition | condition:must_be after_move | after_move condition:must_be",
    lambda condition: Restriction(MoveName(), condition, after=True),
)


@rule("must_be", "subject+ (должен получить? test | forbidden test @no)")
def _must_be(
    test: tuple[str, ...],
    no: bool = False,
    measure: str | None = None,
    place: str | None = None,
    heaps: int | None = None,
    singular: bool = False,
) -> Condition:
    return Condition(negated(test) if no else test, measure, place, heaps)


phrase(
    "statement",
    """forbidden named после который получить? condition | named после который получить? condition forbidden
    | ban если (после (он | ход) | после) получить? condition""",
    lambda moves, condition: Restriction(moves, condition, banned=True, after=True),
)
phrase(
    "statement",
    "named только? если после (он | ход)? получить? condition",
    lambda moves, condition: Restriction(moves, condition, after=True),
)
phrase(
    "statement",
    "(что ход)? (у игрок | всего) только? n:N включая куча начало?",
    lambda n: Restriction(MoveName(), Condition((f"@ <= {n}",), "sum"), after=True),
)
phrase("enough", "куча? хватать куча? (убрать | ход)?")
phrase(
    "statement",
    "named только? если enough и после ход изменить",
    lambda moves: MustChange() if not moves.kind else None,
)
phrase(
    "statement", "каждый? ход должен изменить куча? | forbidden ход (не изменить | после не изменить) куча?", MustChange
)
phrase(
    "statement",
    """named только? если enough | forbidden убрать куча? больше чем куча? | убрать куча? больше чем куча? forbidden
    | куча? forbidden отрицательный""",
    lambda moves=None: (),
)
phrase("statement", "изменить place forbidden | forbidden изменить place", lambda place: Untouched(place))

phrase(
    "lately", "только_что | предыдущий ход? | последний ход? | на (предыдущий | последний) ход | перед ~этот | до ~этот"
)
phrase("whose", "(соперник | чужой | (другой | 2й | предыдущий) ~игрок) @whose=opponent")
phrase("whose", "((этот | тот) ~пусто? ~игрок | сам | свой) @whose=own")
phrase("repeated", "(lately | whose | ход)+")
phrase("statement", "forbidden повторять repeated | повторять repeated forbidden", lambda whose: Repeats(whose))
phrase("statement", "forbidden (такой | тот) ~пусто? ход repeated", lambda whose: Repeats(whose))
phrase(
    "statement",
    "forbidden повторять ни? one:repeated (ни | и | или) two:repeated",
    lambda one, two: (Repeats(one), Repeats(two)) if {one, two} == {"own", "opponent"} else None,
)
phrase("older", "свой? (больше старый | старый) ход? whose?", lambda whose=None: True)
phrase(
    "statement",
    "повторять (repeated и?)? older? мочь | мочь повторять (repeated и?)? older?",
    lambda whose=None, older=False: Repeats(whose, allowed=True) if whose else () if older else None,
)

phrase("per_game", "(за | в | на) ~все? ~игра | в ~ход ~игра")
phrase("times", "(только | не больше | ровно | всего)? (n:N ~раз | n:OFTEN)")
phrase("by_each", "каждый ~игрок | каждый ~из ~игрок")
phrase("by_both", "на двое | на оба | или? NAME или NAME | только? 1 ~из ~игрок")
phrase("how_often", "(per_game | times | by_each @each | by_both)+", lambda n, each=False: (n, each))
phrase("null_move", "ход после куча? не изменить (а? очередь ход? перейти соперник)?")


@rule(
    "statement",
    "(per_game | times | by_each @each | by_both @both)* moves:move_name null_move? (per_game | times | by_each @each | by_both @both | использовать)*",
)
@rule(
    "statement", "(per_game | times | by_each @each | by_both @both)+ использовать moves:move_name (per_game | times)*"
)
def _uses(moves: MoveName, n: int, each: bool = False, both: bool = False) -> Uses | None:
    return None if each and both else Uses(moves, n, True if each else False if both else None)
