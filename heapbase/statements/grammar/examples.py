"""Worked examples, as events that can be replayed by the rules."""

from heapbase.statements.facts import Event, Move, Point
from heapbase.statements.grammar.common import phrase, rule

Points = tuple[Point, ...]

phrase(
    "point", "tuple", lambda tuple: (*map(int, tuple),) if all(item.lstrip("-").isdecimal() for item in tuple) else None
)
phrase("point", "n:N", lambda n: (n,))
phrase("points", "(куча | точка)? point ((',' | ';' | или | и)+ (куча | точка)? point)* куча?")
phrase("turn", "(1 | ORD)? ход | (после | за) (1 | ORD)? ход")
phrase("given_intro", "(если | пусть | когда | at_start | (перед | за | делать) ~1? ~ход | фишка | точка | куча)*")

phrase("event", "given_intro point куча? at_start?", lambda point: Event("given", (point,)))
phrase(
    "event",
    "given_intro (в ~(ORD | 1 | другой) куча? n:N а?)+",
    lambda n=(): Event("given", (n,)) if len(n) > 1 else None,
)
phrase("event", "given_intro n:N ~и ~n:N куча?", lambda n=(): Event("given", (n,)))
phrase("event", "(куча? обозначать)+ (и обозначать)? point", lambda point: Event("alias", (point,)))


@rule(
    "event",
    "(turn | player | фишка)* (получить | переместить фишка?) (turn)? ((любой | 1) из count:N? точка? | count:N позиция ':')? только? points turn?",
)
@rule("event", "после (1)? ход player? ((любой | 1) из count:N?)? points")
def _options(point: Points = (), count: int | None = None, player: int | None = None) -> Event:
    return Event("options", point, player=player, count=count)


phrase("result", "и? (получить | быть | остаться) куча? point куча?")


@rule("event", "(если | и) player turn? (moves result? | получить куча? point moves?) @made")
@rule("event", "(turn | player)* мочь или? только? moves:group result? ((',' | или)+ только? moves:group result?)*")
def _narrated(
    player: int | None = None, moves: tuple[tuple[Move, ...], ...] = (), point: Points = (), made: bool = False
) -> Event:
    return Event("made" if made else "some", point, tuple(move for group in moves for move in group), player)


phrase(
    "because",
    "потому (должен moves а? ход? (только_что | NAME | на? предыдущий ход | ход)+ | после ход получить test? point?)",
)


@rule("event", "(получить куча? point | moves) player? forbidden because?")
@rule("event", "player? forbidden (получить куча? point | moves) because?")
def _barred(
    point: Point | None = None,
    moves: tuple[tuple[Move, ...], ...] = (),
    player: int | None = None,
    test: tuple[str, ...] | None = None,
) -> Event:
    named = tuple(move for group in moves for move in group)
    return Event("barred", (point,) if point else (), named, player, test=test or ())


phrase(
    "event",
    "(завершаться и?)? (выиграть player | player выиграть) | завершаться",
    lambda player=None: Event("over", player=player),
)
phrase("event", "завершаться (когда | если) points", lambda point=(): Event("ends", point))
phrase("example", "(например | пусть | так)* (потому | и)? event ((',' | ';' | то | а | ':')* ! event)*")
phrase("example", "например")
