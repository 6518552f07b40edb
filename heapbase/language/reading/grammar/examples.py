"""Worked examples, as events that can be replayed by the rules."""

from heapbase.language.reading.facts.rules import ExampleStep, Point, StepKind, Test
from heapbase.language.reading.grammar.actions import StatedMoves
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase_builder.rules.expressions import Const, Expr

Points = tuple[Point, ...]


@rule("point", "items:tuple")
def _point(items: tuple[Expr, ...]) -> Point | None:
    numbers = tuple(item.value for item in items if isinstance(item, Const))
    return numbers if len(numbers) == len(items) else None


phrase("point", "n:N ^куча ^ход", lambda n: (n,))
phrase(
    "points",
    "или? (куча | точка)? или? point gloss? ((',' %а | или | и | ITEM | ';' %из)+ (куча | точка)? point gloss?)* куча?",
)
phrase("gloss", "'(' ~moves ')'")
phrase("turn", "после? (1 | ORD)? ход")
phrase(
    "supposing", "(если | пусть | например | когда | at_start | (перед | за | делать) ~1? ~ход | фишка | точка | куча)*"
)

phrase("event", "supposing (VAR '=')? point куча? at_start?", lambda point: ExampleStep(StepKind.GIVEN, (point,)))
phrase(
    "event",
    """supposing (позиция в ~который)? (в ~(ORD | 1 | другой) куча? n:N)+
    | supposing (2 ~куча | пара)? n:N ~камень? ~и ~n:N куча?""",
    lambda n=(): ExampleStep(StepKind.GIVEN, (n,)) if len(n) > 1 else None,
)
phrase("event", "куча? (обозначать и)? обозначать point", lambda point: ExampleStep(StepKind.ALIAS, (point,)))
phrase(
    "counted", "(любой | 1) из count:N? точка? | count:N ~(следующий | различный | мочь)? ~(позиция | действие | точка)"
)


@rule(
    "event",
    """(turn | player | фишка)* (получить | переместить фишка? | делать | ходить | то !) turn? counted? только?
        points turn?""",
)
@rule("event", "после (1 | 1й)? ход player? counted? points | turn мочь counted? points | мочь ~ход counted? points")
def _options(
    point: Points = (), moves: tuple[StatedMoves, ...] = (), count: int | None = None, player: int | None = None
) -> ExampleStep | None:
    if moves:
        return (
            ExampleStep(StepKind.SOME, point, tuple(move for group in moves for move in group), player)
            if len(moves) == len(point) and not count
            else None
        )
    return ExampleStep(StepKind.OPTIONS, point, player=player, count=count)


phrase("result", "и? (получить | быть | остаться) куча? point куча?")


@rule("event", "(если | и) player turn? (moves result? | получить куча? point moves?) @made")
@rule("event", "(turn | player)* мочь или? только? moves:group result? ((',' | или)+ только? moves:group result?)*")
def _narrated(
    player: int | None = None, moves: tuple[StatedMoves, ...] = (), point: Points = (), made: bool = False
) -> ExampleStep:
    return ExampleStep(
        StepKind.MADE if made else StepKind.SOME, point, tuple(move for group in moves for move in group), player
    )


phrase(
    "because",
    """потому
        (должен moves (только_что | NAME | на? предыдущий ход | ход)+
            | (после ход получить | момент куча) (test point? | point (point? test)?))""",
)


@rule("event", "(получить куча? point | moves) player? forbidden because?")
@rule("event", "player? forbidden (получить куча? point | moves) because?")
def _barred(
    point: Point | None = None, moves: tuple[StatedMoves, ...] = (), player: int | None = None, test: Test | None = None
) -> ExampleStep:
    return ExampleStep(
        StepKind.BARRED,
        (point,) if point else (),
        tuple(move for group in moves for move in group),
        player,
        test=test or (),
    )


phrase(
    "event",
    "(завершаться и?)? (выиграть player | player выиграть) | завершаться",
    lambda player=None: ExampleStep(StepKind.OVER, player=player),
)
phrase("event", "завершаться (когда | если) points", lambda point=(): ExampleStep(StepKind.ENDS, point))
phrase("example", "(например | пусть | так)* (потому | и)? event ((',' | ';' | то | а | ':')* ! event)* | например")
