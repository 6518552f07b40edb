"""When the game is over, and who has won."""

from dataclasses import replace

from heapbase.language.reading.facts import (
    EQUAL_HEAPS,
    BestPlay,
    Condition,
    End,
    Fact,
    FoulCounts,
    NoMove,
    Place,
    Predicate,
    Test,
    Winner,
)
from heapbase.language.reading.grammar.common import negated, phrase, rule

phrase(
    "stuck",
    """(1 из игрок)? (не мочь | нельзя) (ни? 1? ход | ходить) | (owner | у ~который)? (нет ход | не остаться ход)
    | ход (нельзя | нет | не остаться)""",
)
phrase(
    "by_a_move",
    """после (любой | некоторый | 1)? ход (1 из игрок)? | 1й | получить | достигать ~в
    | (1 | любой | некоторый) ~из? ~игрок""",
)
phrase("game_ends", "сразу? завершаться сразу? | конец ~игра")


@rule("statement", "game_ends (если | когда | после | момент | при) когда? by_a_move* condition")
@rule("statement", "(если | когда) by_a_move* condition game_ends | условие game_ends ':' condition")
def _end(condition: Predicate) -> End:
    return End(condition)


@rule("statement", "game_ends (если | когда | момент) когда? condition '('? то_есть again:condition")
def _end_twice(condition: Predicate, again: Predicate) -> End | None:
    same = isinstance(condition, Condition) and again in (condition, Condition(condition.test))
    return End(condition) if same else None


phrase("statement", "game_ends (если | когда) stuck", lambda: End(None))
phrase("statement", "game_ends и (если | когда) stuck ';'? выиграть выбрать пусто", lambda: NoMove(None))


@rule("statement", "продолжаться пока condition")
def _goes_on(condition: Predicate) -> End | None:
    if not isinstance(condition, Condition) or condition.place in ("any", "all", "both") or len(condition.test) > 1:
        return None
    return End(replace(condition, test=negated(condition.test))) if condition.test[0][:3] in ("@ <", "@ >") else None


@rule("statement", "продолжаться пока subject* не (~быть test | ~быть test:exact_test | ~test:exact_test)")
def _until(
    test: Test, measure: str | None = None, place: Place = None, heaps: int | None = None, singular: bool = False
) -> End:
    return End(Condition(test, measure, place, heaps))


@rule("reached", "subject* до (test | value)")
def _brought_to(
    test: Test | None = None,
    value: str = "",
    measure: str | None = None,
    place: Place = None,
    heaps: int | None = None,
    singular: bool = False,
) -> Condition:
    return Condition(test or (f"@ reaches {value}",), measure, place, heaps)


@rule("deed", "condition")
def _deed(condition: Predicate) -> Predicate | None:
    """A condition that is worded as something that a player does: «забрал последний камень», «сравнял кучи»."""
    test = getattr(condition, "test", ("",))
    return condition if test in (("@ <= 0",), EQUAL_HEAPS) or "reaches" in test[0] else None


phrase(
    "last_mover",
    """последний ход | чей? ход последний | ходить последний | последний ходить | этот ~ход | завершаться ~игра
    | после ход этот быть | который ~этот ~(мочь | делать) | чей ход получить завершаться ~игра
    | на чей ход завершаться | последний последний ход""",
)
phrase(
    "getting",
    """получить (~2 ~куча ~','? ~в ~который)? | оставить | после чей? ход | (чей | свой) ход | ход ~','? ~который
    | делать""",
)
phrase(
    "reaching", "1й? getting+ 1й? (reaching:condition | reaching:reached) | 1й reaching:condition | 1й? reaching:deed"
)
phrase(
    "achiever",
    """last_mover (то_есть? и? reaching | то_есть 1й? (получить | достигать)
    ((такой | этот) (куча | позиция | количество | сумма | значение | пусто) | куча? удовлетворять условие))?""",
)
phrase("achiever", "reaching (то_есть last_mover)?")
phrase("achiever", "! 1й? (получить | достигать) ~(такой | этот) ~(куча | позиция | количество | сумма | значение)")
phrase("verdict", "(выиграть+ | цель | выиграть должен) @wins | проиграть @loses")


@rule(
    "outcome",
    "game_ends? verdict achiever | achiever и? verdict | verdict соперник achiever? @rival | соперник verdict @rival",
)
@rule("outcome", "verdict player | player verdict")
def _outcome(
    wins: bool = False,
    loses: bool = False,
    rival: bool = False,
    reaching: Predicate | None = None,
    player: int | None = None,
) -> Winner:
    if player:
        return Winner("first" if (player == 1) == wins else "second")
    return Winner("last" if wins != rival else "other", reaching=reaching)


# «он» is the last mover only after a condition.
phrase("consequence", "(game_ends и?)? (outcome | outcome:his_outcome)")
phrase(
    "his_outcome",
    """(он | этот ~игрок | игрок) verdict | verdict (он | этот ~игрок) | ! verdict | делать ход verdict
    | verdict делать ход""",
    _outcome,
)
phrase("his_outcome", "! the_rival @wins @rival | verdict другой ~игрок @rival | ! player @wins", _outcome)
phrase("at_the_end", "момент? (завершаться | конец) | после (последний | этот)? ход | после | причем")
phrase("statement", "outcome (и game_ends)?", lambda outcome: outcome)


@rule("statement", "outcome (а | ',') (соперник | другой ~игрок) (выиграть @wins | проиграть)")
def _both_outcomes(outcome: Winner, wins: bool = False) -> Winner | None:
    return outcome if outcome.who == ("other" if wins else "last") else None


@rule(
    "statement",
    "(если | когда) at_the_end* получить? condition consequence | outcome если at_the_end* получить? condition",
)
def _conditional(condition: Predicate, outcome: Winner) -> Fact:
    return replace(outcome, when=condition)


phrase("statement", "otherwise consequence | consequence otherwise", lambda outcome: replace(outcome, otherwise=True))
phrase("statement", "verdict stuck | если? stuck verdict", lambda wins=False, loses=False: NoMove(loses))
phrase("statement", "выиграть last_mover то_есть после ход? соперник stuck", lambda: (Winner("last"), NoMove(True)))
phrase(
    "statement",
    """(если последний ход проиграть)? соперник делать (еще 1)? ход | выиграть быть как? ход соперник?
    | этот? быть ход соперник | быть что он делать ход""",
    FoulCounts,
)
phrase("plays_well", "(играть | ходить) правильный (то_есть правильный)? | не (ошибиться | ошибка)")
phrase("statement", "(оба | каждый? игрок) plays_well (и (plays_well | стремиться выиграть))*", BestPlay)
phrase("statement", "выиграть быть ход в goal:N", lambda goal: FoulCounts(goal))
phrase("statement", "(соперник | он) не делать (еще 1?)? ход", lambda: FoulCounts(counts=False))
