"""Sentences that change nothing, and the definitions that a statement gives for itself."""

from heapbase.language.reading.facts import MistakeMeaning
from heapbase.language.reading.grammar.common import nothing, phrase
from heapbase_builder.rules.claims import Loses, Wins
from heapbase_builder.rules.expressions import TRUE, op

phrase("to_move", "(что | для) (ход | ходить | добавить куча?)")
phrase("everyone", "owner | каждый ~игрок | каждый ~из ~(игрок | он) | оба ~игрок | у? NAME и у? NAME")
phrase("defining", "говорить | обозначать | owner")
phrase("the_rival", "соперник | (другой | 2й) ~игрок")
phrase(
    "whatever",
    """любой (ход | игра | действие | ответ | стратегия)+ the_rival | как бы ни (играть | ходить) the_rival
    | независимо от? (ход | игра | действие | как (ходить | играть)? | какой ход) the_rival (ходить | играть)?""",
)
phrase("sure_win", "гарантированно? (выиграть после? whatever | whatever выиграть)")
# How to describe a strategy has no bearing on an answer, whatever is said in these words.
phrase(
    "on_strategies",
    """описать | найти | какой | ход | ходить | должен | любой | каждый | встретиться | различный | соперник | и
    | играть | по | стратегия | выигрышный | гарантированно | позволять | получить | выиграть | то_есть | независимо
    | зависимость | от""",
)
phrase("letters", "'(' VAR ((',' | ';') VAR)+ ')'")
phrase("lettered_heaps", "(а? в ORD куча? VAR ~камень?)+")

for pattern in (
    """(to_move | everyone | запас | который ~мочь ~(использовать | добавить))*
    (неограниченный | не ограничен | гарантированно хватать | никогда не завершаться)
    (запас | несколько | to_move | everyone)*""",
    "(убрать | добавить)? только целый количество",
    "граница VAR (не ограничен | нет) | VAR (граница не ограничен | не ограничен граница)",
    "(для | при)? ход? (задание | TASK) (и? N)* использовать условие TASK",
    "примечание | ответ? обосновать ответ? не должен",
    "(добавить | убрать) из ~(неограниченный | больше)? ~запас (который никогда? не (пустой | завершаться))?",
    "(и? количество)? ~камень (неважно | любой)",
    "убрать ~камень больше? не (~быть | использовать)",
    "ничья (нет | не быть | нельзя) | (нет | не быть) ничья",
    "(everyone | игрок) гарантированно? видеть (сколько | количество) (куча | каждый куча)?",
    "(everyone | игрок | NAME и NAME | каждый) стремиться выиграть",
    "обозначать пара? letters (что? VAR '-' в ORD куча? а?)+",
    """defining* (выигрышный defining? стратегия | стратегия defining выигрышный) defining?
    (стратегия | последовательность (ход | действие)?)?
    (если | значит)? (позволять | получить)? sure_win""",
    "описать выигрышный? стратегия значит on_strategies+",
    """описать выигрышный? стратегия не должен? включать on_strategies+ (не ~(быть | позволять
    | получить) on_strategies+)+""",
    "(все | оба)? камень (равно | не (различный | разность)) (по (и | количество)*)?",
    "равно ход из 1 задание список",
    "(другой | оформление) (условие | ограничен) (нет | не быть) | условие игра? равно для (оба | все | каждый) игрок?",
    "(everyone | игрок) видеть условие игра?",
    "обозначать пара позиция | (позиция | пара) обозначать",
    "оформление? letters обозначать когда? lettered_heaps",
    "обозначать letters (когда? lettered_heaps)? | lettered_heaps ';'? обозначать letters | letters обозначать",
    "выше? N? вопрос | ответьте на? N? (вопрос | задание | TASK)+ выше? | быть из N задание",
    "теория игра | выигрышный стратегия | условие | задание | вопрос | задание ~условие",
):
    phrase("stock", pattern, nothing)
phrase("statement", "stock", lambda stock: stock)

phrase("at_once", "(1й | 1 | следующий | этот) ~свой? ~ход | сразу")
phrase("mover", "игрок | он | NAME")
phrase(
    "rival_wins",
    """(после (он | ход)? | позволять | получить) at_once?
    ((соперник | NAME) at_once? выиграть | выиграть (соперник | NAME) | проиграть) at_once?""",
)
phrase("could_have", "owner? (выиграть at_once | at_once выиграть)", lambda: Wins(1).condition)
phrase(
    "could_have",
    "(до (он | ход | этот))? owner? (выигрышный (стратегия | позиция) | гарантированно выиграть)",
    lambda: Wins().condition,
)
phrase(
    "could_have",
    """owner? (другой? ход | ходить (иначе | так))
    (после? ход? (соперник | NAME) не выиграть at_once | не получить at_once проиграть)
    | избежать | не проиграть at_once""",
    lambda: op("not", Loses(1, within=True).condition),
)
phrase(
    "stock",
    """(defining? неудачный defining? ход | defining? ход NAME? defining? неудачный) NAME? defining? ход? если?
    (rival_wins ((и | а | причем)? если? could_have)? | could_have (и | а | причем)? rival_wins)""",
    lambda could_have=TRUE: MistakeMeaning(could_have),
)
