"""The players, what they play with, and the start."""

from heapbase.statements.facts import Board, Bound, Fact, FirstMover, Holds, Intro, StartsAt, Test
from heapbase.statements.grammar.common import nothing, compared, phrase, rule

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}

phrase("pair_of_players", "(2 | двое) игрок? (NAME и NAME)? | NAME и NAME")
phrase("statement", "pair_of_players? решили? играть (игра | куча | по? условие)* | игра pair_of_players", Intro)
phrase(
    "statement",
    "(ходить | ход | играть) по_очереди+ | по_очереди (ходить | ход) | ходить по_очереди по_очереди",
    nothing,
)
phrase("statement", "pair_of_players (ходить | ход) по_очереди", nothing)
phrase(
    "statement",
    """(1й (ход | ходить) | начинать | очередь 1й ход) гарантированно? player | player (1й (ход | ходить) | ходить 1й | начинать)
    | ходить 1й player | 1й player""",
    lambda player: FirstMover(player),
)
phrase(
    "statement",
    "(2й (ход | ходить)? | затем ходить?) player | player ходить? 2й",
    lambda player: FirstMover(3 - player),
)

phrase("sign_of_numbers", "натуральный @least=1 | (неотрицательный | не отрицательный) @least=0")
phrase("at_start", "начало | начинать | перед ~начало | до ~начало | на ~начало")


@rule("board", "перед? (NAME и NAME)? (heaps:N ~куча | куча) ~камень? @kind=heaps")
@rule("board", "(пара @heaps=2 | тройка @heaps=3 | heaps:N) sign_of_numbers? число @kind=numbers")
@rule("board", "(плоскость фишка | фишка плоскость) @kind=plane @heaps=2")
@rule(
    "board",
    "(каждый (куча | of_heaps) | оба куча | куча) at_start? ((не меньше | хотя_бы) 1 @least=1 | sign_of_numbers)",
)
def _board(kind: str | None = None, heaps: int | str | None = None, least: str | None = None) -> Board:
    return Board(kind, None if heaps is None else int(heaps), None if least is None else int(least))


phrase("relation", "sign:('<' | '<=' | '>' | '>=' | '!=') | '=' @sign===")


@rule("bounds", "term:formula (~relation ~term:formula)+")
def _chain(term: tuple[str, ...] = (), sign: tuple[str, ...] = ()) -> tuple[Bound, ...] | None:
    bounds = []
    for left, relation, right in zip(term, sign, term[1:], strict=False):
        if any(map(str.isalpha, left)):
            bounds.append(Bound(left, (compared(relation, right),)))
        elif any(map(str.isalpha, right)):
            bounds.append(Bound(right, (compared(_MIRRORED[relation], left),)))
        else:
            return None
    return tuple(bounds)


phrase("kind_of_number", "натуральный", lambda: ("@ >= 1",))
phrase("kind_of_number", "неотрицательный", lambda: ("@ >= 0",))
phrase("kind_of_number", "целый", lambda: ("@ whole",))
phrase("about_letter", "(любой | некоторый)? (test | test:kind_of_number)")


@rule("bounds", "letter:VAR (~(и | ',') ~letter:VAR)* about_letter (и? about_letter)*")
@rule("bounds", "letter:VAR равно value")
def _described(
    letter: tuple[str, ...] = (), test: tuple[Test, ...] = (), value: str | None = None
) -> tuple[Bound, ...]:
    atoms = tuple(atom for each in test for atom in each) or (f"@ == {value}",)
    return tuple(Bound(name, atoms) for name in letter)


phrase("which_heap", "place:ORD (~heap_noun | of_heaps)? | (1 ~куча? | другой ~куча?) @place=next")
phrase("size", "ровно? равно? value:formula ~камень? | letter:VAR ~камень? about_letter+ !")


@rule("holding", "в ~which_heap at_start? size | size в ~which_heap | place:ORD ~(куча | число) at_start? size")
@rule(
    "holding",
    "(куча at_start? | стол | начало | количество) size | size (в ~куча | стол) | перед ~(игрок | он) size ~камень",
)
@rule("holding", "(каждый (куча | of_heaps) | оба? heaps:N? куча по) at_start? по? size @place=all")
def _holding(
    place: int | str | None = None,
    value: str | None = None,
    letter: str | None = None,
    test: tuple[Test, ...] = (),
    heaps: int | None = None,
) -> tuple[Fact, ...]:
    bounds = [Bound(letter, each) for each in test if letter]
    return (Holds(place, value or letter or ""), *bounds, *([Board(heaps=heaps)] if heaps else []))


phrase("position", "(фишка | точка | куча | кучи | пара | at_start)* tuple", lambda tuple: StartsAt(tuple))
phrase(
    "position",
    "(heaps:N? кучи | heaps:N куча | число) item:value (~камень? ~',' ~item:value)* ~камень? ~и ~item:value",
    lambda item=(), heaps=None: StartsAt(item) if heaps in (None, len(item)) else None,
)
phrase("start", "at_start? (fact:holding | fact:position | fact:bounds) at_start?")
phrase(
    "statement",
    "(at_start? fact:board | start) ((и | ',' | ';' | а | ':')* (fact:board | start))*",
    lambda fact=(): fact,
)
