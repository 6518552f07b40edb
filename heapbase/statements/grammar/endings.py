"""When the game is over, and who has won."""

from heapbase.statements.facts import End, Fact, FoulCounts, NoMove, Predicate, Winner
from heapbase.statements.grammar.common import nothing, negated, phrase, rule
from dataclasses import replace
from heapbase.statements.facts import Condition, EQUAL_HEAPS

phrase(
    "stuck",
    "(не мочь | нельзя) (ни? 1? ход | ходить) | нет ход | ход (нельзя | нет) | не остаться ход | ход не остаться",
)
phrase(
    "by_a_move",
    "после (любой | некоторый | 1)? ход (1 из игрок)? | 1й | получить | 1 ~из ~игрок | некоторый ~игрок | любой ~из? ~игрок",
)
phrase("game_ends", "сразу? завершаться сразу? | конец ~игра")
phrase(
    "statement",
    "game_ends (если | когда | после | момент | при) by_a_move* condition",
    lambda condition: End(condition),
)
phrase("statement", "(если | когда) by_a_move* condition game_ends", lambda condition: End(condition))
phrase("statement", "game_ends (если | когда) (1 из игрок)? stuck", lambda: End(None))


@rule("statement", "продолжаться пока condition")
def _goes_on(condition: Predicate) -> End | None:
    plain = (
        isinstance(condition, Condition)
        and condition.place not in ("any", "all", "both")
        and condition.test[0][:3] in ("@ <", "@ >")
    )
    return End(replace(condition, test=negated(condition.test))) if plain and isinstance(condition, Condition) else None


@rule("statement", "продолжаться пока measure? (place | куча)? не быть? (test | test:exact_test)")
def _until(
    test: tuple[str, ...], measure: str | None = None, place: str | None = None, heaps: int | None = None
) -> End:
    return End(Condition(test, measure, place, heaps))


phrase("last_mover", "последний ход | ход последний | ходить последний | последний ходить")
phrase("this_mover", "этот ~ход")
phrase(
    "reaching",
    "1й? (получить | оставить | после ход получить? | чей ход получить | ход который? получить | свой ход получить)+ 1й? до? reaching:condition",
)
phrase("reaching", "1й (ход получить)? reaching:condition")
phrase(
    "deed",
    "condition",
    lambda condition: (
        condition
        if isinstance(condition, Condition)
        and (condition.test in (("@ <= 0",), EQUAL_HEAPS) or "reaches" in condition.test[0])
        else None
    ),
)
phrase(
    "achiever",
    "(last_mover | this_mover) (то_есть? и? reaching)? | reaching (то_есть last_mover)? | (last_mover то_есть)? reaching:deed",
)
phrase("verdict", "выиграть+ @wins | проиграть @loses")
phrase("verdict_on", "verdict achiever | achiever verdict")


@rule("outcome", "verdict_on | verdict соперник achiever? @rival | соперник verdict @rival")
@rule("outcome", "verdict player | player verdict")
@rule("outcome", "(он | этот ~игрок) verdict")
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


phrase("at_the_end", "момент? (завершаться | конец) | после (последний | этот)? ход | после | причем")
phrase("statement", "outcome", lambda outcome: outcome)
phrase(
    "statement",
    "outcome а? соперник (выиграть @wins | проиграть)",
    lambda outcome, wins=False: (
        outcome if (outcome.who == "other") == wins and outcome.who in ("last", "other") else None
    ),
)
phrase(
    "statement",
    "если at_the_end* получить? condition outcome | outcome если at_the_end* получить? condition",
    lambda condition, outcome: replace(outcome, when=condition),
)
phrase("statement", "otherwise outcome | outcome otherwise", lambda outcome: replace(outcome, otherwise=True))
phrase("statement", "otherwise соперник", lambda: Winner("other", otherwise=True))
phrase("statement", "otherwise player", lambda player: Winner("first" if player == 1 else "second", otherwise=True))
phrase("statement", "verdict stuck | stuck verdict | если stuck verdict", lambda wins=False, loses=False: NoMove(loses))
phrase("statement", "выиграть last_mover то_есть после ход? соперник stuck", lambda: (Winner("last"), NoMove(True)))
phrase("statement", "соперник делать ход | выиграть (включая | быть)? как ход соперник | этот ход соперник", FoulCounts)
phrase("statement", "(оба | игрок) (играть | ходить) правильный (то_есть правильный)? | играть правильный", nothing)
