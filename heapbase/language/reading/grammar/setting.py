"""The players, what they play with, and the start."""

from heapbase.language.reading.facts import Board, Bound, Fact, FirstMover, Holds, Intro, Place, StartsAt, Test
from heapbase.language.reading.grammar.common import compared, phrase, rule

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}

phrase("both_players", "(2 | двое) ~игрок | двое | NAME (и | с) NAME")
phrase("by_turns", "строго? (по_очереди | по ~очередь)")
phrase(
    "in_turns",
    """by_turns (добавить | убрать) ~камень куча? | (ходить | ход) by_turns+ | by_turns (ходить | ход)?
    | очередь ход ':'""",
)
phrase("story", "(на | после | от | у | по)? сюжет")
phrase(
    "opening",
    """(both_players | решили | играть (с ~1? ~куча)? | in_turns | по условие | both_players куча и решили
    | условие игра? простой | игра ~быть ~в ~следующий)+""",
    Intro,
)
phrase(
    "statement", "(2 игрок)? one:NAME '(' 1й игрок? ')' и NAME '(' 2й игрок? ')' играть?", lambda one: FirstMover(one)
)
phrase("moves_first", "очередь? 1й (ход | ходить) | начинать | ходить 1й")
phrase(
    "opening",
    """гарантированно? moves_first гарантированно? player | player гарантированно? moves_first
    | 1й ~игрок? player | сначала ходить? player
    | 1й ход у ~player""",
    lambda player: FirstMover(player),
)
phrase(
    "statement",
    "(2й (ход | ходить)? | затем ходить?) player | player ходить? 2й",
    lambda player: FirstMover(3 - player),
)

phrase("opening", "(both_players | story)* story both_players? (играть | решили)+ story*", Intro)
phrase("opening", "both_players* (играть | решили)+ (story+ (играть | решили)*)+", Intro)
# These are told apart even with no comma between them.
phrase("statement", "opening (! ! (opening | opening:board))*", lambda opening=(): opening)
phrase("opening", "играть с heaps:N ~куча", lambda heaps: Board("heaps", heaps))

phrase("sign_of_numbers", "натуральный @least=1 | (неотрицательный | не отрицательный) @least=0")
phrase("at_start", "(перед | до | на ~момент?)? ~начало | начало | начинать | пусть | 1й ~момент")
phrase("first_turn", "(перед | до) ~1й? ~ход ~player:OBLIQUE", lambda player: () if player == 1 else None)


@rule(
    "board",
    """(owner | использовать)? (heaps:N ~куча | больше ~куча | куча) ~(равно? камень)? (некоторый количество)?
        @kind=heaps""",
)
@rule(
    "board", "owner? (пара @heaps=2 | тройка @heaps=3 | 2 @heaps=2 | 3 @heaps=3) sign_of_numbers? число @kind=numbers"
)
@rule("board", "стол 1? %пара %тройка sign_of_numbers? число ^VAR ^N ^'(' @kind=numbers @heaps=1")
@rule("board", "стол ~быть? ~камень @kind=heaps")
@rule("board", "(плоскость фишка | фишка плоскость) @kind=plane @heaps=2")
@rule(
    "board",
    "(каждый (куча | of_heaps) | оба куча | куча) at_start? ((не меньше | хотя_бы) 1 @least=1 | sign_of_numbers)",
)
def _board(kind: str | None = None, heaps: int | str | None = None, least: str | None = None) -> Board | tuple[()]:
    board = Board(kind, None if heaps is None else int(heaps), None if least is None else int(least))
    return () if board == Board("heaps") else board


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


phrase(
    "kind_of_number",
    "натуральный | диапазон letter:VAR",
    lambda letter="N": {"N": ("@ >= 1",), "Z": ("@ whole",)}.get(letter),
)
phrase("kind_of_number", "неотрицательный", lambda: ("@ >= 0",))
phrase("kind_of_number", "целый", lambda: ("@ whole",))
phrase("about_letter", "(любой | некоторый)? (test | test:kind_of_number)")


@rule("bounds", "letter:VAR (~(и | ',') ~letter:VAR)* ~камень? about_letter (и? about_letter)*")
@rule("bounds", "letter:VAR равно value")
def _described(
    letter: tuple[str, ...] = (), test: tuple[Test, ...] = (), value: str | None = None
) -> tuple[Bound, ...]:
    atoms = tuple(atom for each in test for atom in each) or (f"@ == {value}",)
    return tuple(Bound(name, atoms) for name in letter)


# A heap's size: a formula; a letter with what is said of it; or only a range, which is then that of S.
phrase(
    "size",
    """ровно? равно? value:formula ^куча ^игрок ^условие ^ход ^раз ^значение ^действие ~камень?
    | '(' ~value:formula ~')'""",
)
phrase(
    "size",
    """(неизвестный и? равно? | некоторый количество)? (quality:quality_test)? letter:VAR ~камень? about_letter* !
    | ! bounds | ! ! test""",
)
phrase("sign_test", "натуральный", lambda: ("@ >= 1",))
phrase("quality_test", "quality", lambda quality: (quality,))
phrase("size", "на offset:N ~камень? (больше @sign=+ | меньше @sign=-) (чем (1й | другой) куча?)?")
phrase("which_heap", "place:ORD (~heap_noun | of_heaps)? | ! place:2 ~куча | (1 ~куча? | другой ~куча?) @place=next")
phrase("letter_for", "обозначать (через | буква)? value:VAR | value:VAR ~'-'")


@rule("holding", "в ~which_heap at_start? size | size в ~which_heap | place:ORD ~(куча | число)? at_start? size")
@rule(
    "holding",
    "(куча at_start? | стол | начало | начинать | количество) size | size (в ~куча | стол) | перед ~(игрок | он) size",
)
@rule("holding", "обозначать at_start? (в ~which_heap | куча) at_start? (через | буква) value:VAR")
@rule("holding", "стол quality:sign_test ~число letter:VAR about_letter*")
@rule("holding", "letter_for at_start? (в ~which_heap | куча) at_start?")
@rule("holding", "(каждый (куча | of_heaps) | оба? heaps:N? куча по) at_start? по? size @place=all")
def _holding(
    place: Place = None,
    value: str | None = None,
    letter: str | None = None,
    test: tuple[Test, ...] = (),
    quality: Test | None = None,
    bounds: tuple[tuple[Bound, ...], ...] = (),
    offset: int | None = None,
    sign: str = "",
    heaps: int | None = None,
) -> tuple[Fact, ...] | None:
    chain = [bound for group in bounds for bound in group]
    if len({bound.subject for bound in chain}) > 1 or (test and not letter and (place or len(test[0]) != 2)):
        return None
    name = value or letter or (chain[0].subject if chain else f"@ {sign} {offset}" if sign else "S")
    tests = [*test, *filter(None, [quality])]
    return (
        Holds(place, name),
        *chain,
        *(Bound(name, each) for each in tests),
        *([Board(heaps=heaps)] if heaps else []),
    )


phrase("position", "(фишка | точка | куча | кучи | пара | at_start)* tuple", lambda tuple: StartsAt(tuple))
phrase(
    "statement",
    "at_start? плоскость position фишка? bounds?",
    lambda position, bounds=(): (Board("plane", 2), position, *bounds),
)
phrase(
    "position",
    "(heaps:N? кучи | heaps:N куча | число) item:value (~камень? ~',' ~item:value)* ~камень? ~и ~item:value ^в",
    lambda item=(), heaps=None: StartsAt(item) if heaps in (None, len(item)) else None,
)
phrase(
    "start",
    """(at_start | owner | (перед | до) ~1й ~ход | fact:first_turn)* (fact:holding | fact:position | fact:bounds)
        at_start?""",
)
phrase(
    "statement",
    "(at_start? fact:board | start) ((и | ',' | ';' | а | ':')* (fact:board | start))*",
    lambda fact=(): fact,
)
