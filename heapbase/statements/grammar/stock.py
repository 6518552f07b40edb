"""Sentences that change nothing, and the definitions that a statement gives for itself."""

from heapbase.statements.facts import Fact, Unlucky
from heapbase.statements.grammar.common import nothing, phrase

phrase("to_move", "(что | для) (ход | ходить)")
phrase("everyone", "каждый ~игрок | каждый ~из ~(игрок | он) | оба ~игрок | NAME и NAME")
phrase("by_definition", "говорить | обозначать")
phrase(
    "whatever",
    "(при | после)? любой (ход | игра | действие | ответ | стратегия) соперник | независимо от? (ход | игра | действие | как ходить?) соперник ходить? | как бы ни (играть | ходить) соперник",
)

for pattern in (
    "(to_move | everyone | запас)* (неограниченный | не ограничен) (запас | несколько | to_move | everyone)*",
    "только целый количество | (убрать | добавить) только целый количество",
    "by_definition? выигрышный стратегия by_definition? (если | значит | позволять) гарантированно? (выиграть whatever | whatever выиграть)",
    "by_definition? стратегия by_definition? выигрышный если позволять? (выиграть whatever | whatever выиграть)",
    "описать стратегия значит (описать | найти) какой ход должен любой (встретиться | различный | игра | соперник | ход)*",
    """описать выигрышный? стратегия не должен включать ход (играть | по | стратегия | должен)*
    (не (гарантированно? выигрышный | позволять выиграть) (то_есть не (выигрышный | позволять выиграть) whatever)?)""",
    "by_definition пара позиция | (позиция | пара) by_definition",
    "by_definition? (letters куча? by_definition? когда? (в ORD куча? VAR)+ | (в ORD куча? VAR)+ by_definition letters)",
    "by_definition letters | letters by_definition",
    "ответьте на? (вопрос | задание) | ответ? обосновать ответ? | теория игра | выигрышный стратегия | условие | задание | вопрос",
):
    phrase("stock", pattern, nothing)
phrase("letters", "'(' VAR ((',' | ';') VAR)+ ')'")
phrase("statement", "stock", lambda stock: stock)

phrase(
    "rival_wins",
    "после (он | ход)? (соперник | проиграть) (выиграть | выигрышный стратегия)? (1й ход | 1 ход | следующий ход | сразу)? выиграть?",
)
phrase(
    "could_have",
    "(другой ход)? (выиграть (1й ход | 1 ход | сразу | этот ~ход)) | (1й ход | 1 ход | сразу) выиграть",
    lambda: "wins_in(1)",
)
phrase(
    "could_have",
    "(до он | до ход)? (выигрышный (стратегия | позиция | ход) | гарантированно выиграть)",
    lambda: "wins()",
)
phrase(
    "could_have",
    "(другой ход | ходить иначе | ходить так) после? ход? соперник не выиграть (1й ход | 1 ход | следующий ход | сразу)",
    lambda: "not loses_within(1)",
)
phrase(
    "stock",
    """(by_definition? неудачный by_definition? ход | by_definition? ход by_definition? неудачный) by_definition? если?
    (rival_wins (и? если? could_have)? | could_have и? rival_wins)""",
    lambda could_have=None: Unlucky(could_have),
)
