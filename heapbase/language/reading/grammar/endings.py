"""When the game is over, and who has won."""

from msgspec.structs import replace

from heapbase.language.reading.facts.conditions import EMPTY, REACHES, bound_in, compared, negated, parts
from heapbase.language.reading.facts.rules import (
    EQUAL_HEAPS,
    BestPlay,
    End,
    Fact,
    FoulCounts,
    HeapCondition,
    Measure,
    NewGoal,
    Place,
    Predicate,
    StatedWinner,
    Stuck,
    Test,
)
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase_builder.rules.expressions import Expr, Op
from heapbase_builder.rules.model import Winner

phrase(
    "stuck",
    """(1 из игрок)? (не мочь | нельзя) (ни? 1? ход | ходить) | (owner | у ~который)? (нет ход | не остаться ход)
    | ход (нельзя | нет | не остаться)""",
)
phrase(
    "by_a_move",
    """после (любой | некоторый | 1)? ход (1 из игрок)? | после ~который | 1й | получить | достигать ~в
    | (1 | любой | некоторый) ~из? ~игрок""",
)
phrase("game_ends", "сразу? завершаться сразу? | конец ~(игра | быть) | игра ~конец")


@rule(
    "statement",
    """(также @also)? game_ends ((также | и) @also)? (если | когда | после ход? | момент | при) когда? by_a_move*
        condition""",
)
@rule("statement", "(последний | конец) ~быть? ~позиция ~',' ~в ~который condition")
@rule("statement", "(если | когда) by_a_move* condition game_ends | условие? game_ends ~игра? ~':' condition")
def _end(condition: Predicate, also: bool = False) -> End:
    return End(condition, also)


@rule("statement", "game_ends (если | когда | момент) когда? condition '('? то_есть again:condition")
def _end_twice(condition: Predicate, again: Predicate) -> End | None:
    same = isinstance(condition, HeapCondition) and again in (condition, HeapCondition(condition.test))
    return End(condition) if same else None


phrase(
    "statement",
    "game_ends (если | когда | при | ':') letter:VAR test",
    lambda letter, test: End(HeapCondition(test)) if letter == "S" else None,
)
phrase("statement", "game_ends (если | когда) stuck", lambda: End(None))
phrase("statement", "game_ends и (если | когда) stuck ';'? выиграть выбрать пусто", lambda: Stuck(None))


phrase("statement", "(game_ends на | (продолжаться | играть) до) test", lambda test: End(HeapCondition(test)))


@rule("statement", "(продолжаться | играть) пока condition")
def _goes_on(condition: Predicate) -> End | None:
    if not isinstance(condition, HeapCondition) or condition.place in ("any", "all", "both") or len(condition.test) > 1:
        return None
    bound = bound_in(condition.test[0])
    return End(replace(condition, test=negated(condition.test))) if bound and bound[1][0] in "<>" else None


@rule("statement", "(продолжаться | играть) пока subject* не (~быть test | ~быть test:exact_test | ~test:exact_test)")
def _until(
    test: Test, measure: Measure | None = None, place: Place = None, heaps: int | None = None, singular: bool = False
) -> End:
    return End(HeapCondition(test, measure, place, heaps))


@rule("reached", "subject* до (test | value)")
def _brought_to(
    test: Test | None = None,
    value: Expr | None = None,
    measure: Measure | None = None,
    place: Place = None,
    heaps: int | None = None,
    singular: bool = False,
) -> HeapCondition:
    return HeapCondition((compared(REACHES, value),) if value else test or (), measure, place, heaps)


phrase("deed", "кто ~быть ~последний ~камень", lambda: HeapCondition(EMPTY))


@rule("deed", "condition")
def _deed(condition: Predicate) -> Predicate | None:
    """A condition that is worded as something that a player does: «забрал последний камень», «сравнял кучи»."""
    test = parts(condition)[0].test
    reaches = isinstance(test[0], Op) and test[0].op == REACHES
    return condition if isinstance(condition, HeapCondition) and (test in (EMPTY, EQUAL_HEAPS) or reaches) else None


phrase(
    "last_mover",
    """последний ход | чей? ход последний | ходить последний | последний ходить | этот ~ход | завершаться ~игра
    | (после | на чей) ход этот быть | который ~этот ~(мочь | делать) | чей ход получить завершаться ~игра
    | этот ~получить | получить ~(последний | конец) ~позиция | свой ход завершаться ~игра | на чей ход завершаться
    | последний последний ход""",
)
phrase(
    "getting",
    """у ~(кто | который) | получить (~2 ~куча ~','? ~в ~который)? | оставить | после чей? ход
    | после ~(кто | который) | (на? чей | свой) ход | ход ~','? ~который | делать""",
)
phrase(
    "reaching", "1й? getting+ 1й? (reaching:condition | reaching:reached) | 1й reaching:condition | 1й? reaching:deed"
)
phrase(
    "achiever",
    """last_mover
        (то_есть? и? reaching
            | то_есть 1й? (получить | достигать)
                ((такой | этот) (куча | позиция | количество | сумма | значение | мера)
                    | куча? удовлетворять условие))?""",
)
phrase("achiever", "reaching (то_есть last_mover)?")
phrase(
    "achiever",
    """! 1й? (получить | достигать) ~(такой | этот)
        ~(куча | позиция | количество | сумма | значение | мера | стол | пара | результат)""",
)
phrase(
    "next_mover",
    "(кто | который) (после ~этот должен ходить | должен ходить (следующий | после ~этот) | ~быть ~такой ~куча)",
)
phrase("verdict", "(выиграть+ | (цель | задание ~(каждый | игрок)) каждый? | выиграть должен) @wins | проиграть @loses")


@rule(
    "outcome",
    "game_ends? verdict achiever | achiever и? verdict | verdict соперник achiever? @rival | соперник verdict @rival",
)
@rule("outcome", "(verdict next_mover | next_mover verdict) @rival")
@rule("outcome", "(verdict не ~делать ~последний ~ход | не ~делать ~последний ~ход verdict) @rival")
@rule("outcome", "verdict player | player verdict")
def _outcome(
    wins: bool = False,
    loses: bool = False,
    rival: bool = False,
    reaching: Predicate | None = None,
    player: int | None = None,
) -> StatedWinner:
    if player:
        return StatedWinner(Winner.FIRST if (player == 1) == wins else Winner.SECOND)
    return StatedWinner(Winner.LAST if wins != rival else Winner.OTHER, reaching=reaching)


# «он» is the last mover only after a condition.
phrase("consequence", "(game_ends и?)? (outcome | outcome:his_outcome | outcome:outcome_twice)")
phrase(
    "his_outcome",
    """(он | этот ~игрок | игрок) verdict | verdict (он | этот ~игрок) | ! verdict | делать ход verdict
    | verdict делать ход | игрок? (получить | делать) (такой куча | он) игрок? verdict""",
    _outcome,
)
phrase("his_outcome", "! the_rival @wins @rival | verdict другой ~игрок @rival | ! player @wins", _outcome)
phrase("at_the_end", "момент? (завершаться | конец) | после (последний | этот)? ход | после | причем")
phrase(
    "statement",
    "(выиграть ~при | условие? выиграть ~':') condition",
    lambda condition: StatedWinner(Winner.LAST, reaching=condition),
)
phrase("statement", "играть? поддавки", lambda: StatedWinner(Winner.OTHER))
phrase("statement", "outcome (и game_ends)?", lambda outcome: outcome)


phrase(
    "other_side",
    "(а | ',') ((соперник | другой ~игрок) (выиграть @wins | проиграть) | (выиграть @wins | проиграть) соперник)",
)


@rule("outcome_twice", "(outcome | outcome:his_outcome) other_side")
@rule("statement", "outcome other_side")
def _both_outcomes(outcome: StatedWinner, wins: bool = False) -> StatedWinner | None:
    return outcome if outcome.who is (Winner.OTHER if wins else Winner.LAST) else None


@rule(
    "statement",
    "(если | когда) at_the_end* получить? condition consequence | outcome если at_the_end* получить? condition",
)
def _conditional(condition: Predicate, outcome: StatedWinner) -> Fact:
    return replace(outcome, when=condition)


phrase(
    "statement",
    "иначе если condition consequence",
    lambda condition, outcome: replace(outcome, when=condition, otherwise=True),
)
phrase("statement", "otherwise consequence | consequence otherwise", lambda outcome: replace(outcome, otherwise=True))
phrase("statement", "verdict stuck | если? stuck verdict", lambda wins=False, loses=False: Stuck(loses))
phrase(
    "statement",
    "выиграть last_mover то_есть после ход? соперник stuck",
    lambda: (StatedWinner(Winner.LAST), Stuck(True)),
)
phrase(
    "statement",
    """(если последний ход проиграть)? соперник делать (еще 1)? ход | выиграть быть как? ход соперник?
    | этот? быть ход соперник | быть что он делать ход""",
    FoulCounts,
)
phrase("statement", "по тот ~пусто условие выиграть выбрать если stuck", lambda: Stuck(None))
phrase("statement", "(оба | каждый? игрок) и plays_well", BestPlay)
phrase("plays_well", "(играть | ходить) правильный (то_есть правильный)? | не (ошибиться | ошибка)")
phrase("statement", "(оба | каждый? игрок) plays_well (и (plays_well | стремиться выиграть))*", BestPlay)
phrase("statement", "выиграть быть ход в goal:N", lambda goal: FoulCounts(goal))
phrase("statement", "(соперник | он) не делать (еще 1?)? ход", lambda: FoulCounts(counts=False))


@rule("statement", "otherwise the_rival выиграть свой? (следующий | 1й) ход")
def _won_by_next_move() -> tuple[Fact, ...]:
    return StatedWinner(Winner.OTHER, otherwise=True), FoulCounts()


phrase(
    "new_goal",
    """(game_ends (при | на)? | (играть | продолжаться)? до | (мера | цель) равно? | для выиграть должен получить?)
        goal:N""",
    NewGoal,
)
