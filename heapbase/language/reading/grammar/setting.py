"""The players, what they play with, and the start."""

from heapbase.language.reading.facts.conditions import compared
from heapbase.language.reading.facts.rules import (
    IT,
    BoardKind,
    Fact,
    FirstMover,
    Holds,
    Intro,
    ListedStarts,
    Place,
    Playthings,
    StartBound,
    StartsAt,
    Test,
)
from heapbase.language.reading.grammar.common import between, phrase, rule
from heapbase_builder.rules.expressions import MIRRORED, TRUE, Const, Expr, Name, names, op

_NATURAL, _WHOLE = (compared(">=", Const(1)),), (TRUE,)

phrase("both_players", "(2 | двое) ~игрок | двое | первый_он ~и ~первый_он | NAME ~','? ~(и | с) NAME")
phrase("by_turns", "строго? (по_очереди | по ~очередь)")
phrase(
    "in_turns",
    """by_turns (добавить | убрать) ~камень куча? | переместить (он | фишка) by_turns
    | by_turns (он (увеличить | уменьшить) | (увеличить | уменьшить | изменить) ~куча) | (ходить | ход) by_turns+
    | by_turns (ходить | ход)? | (добавить | убрать) ~камень куча? by_turns | by_turns (1 ~из ~N)? ~действие
    | очередь ход? ~':'""",
)
phrase(
    "opening",
    """(both_players | решили | играть (с ~1? ~куча)? | in_turns | по условие | both_players куча и решили
            | both_players получить ~камень в 1? куча | условие игра? простой | игра ~для ~(2 | двое)
            | игра ~быть ~в ~следующий)+""",
    Intro,
)
phrase(
    "statement",
    "(2 игрок)? one:NAME '(' 1й игрок? ')' и NAME '(' 2й игрок? ')' (играть (с куча)?)?",
    lambda one: FirstMover(one),
)
phrase(
    "statement",
    "(2 игрок | двое)? one:NAME ~(',' | '(') который? moves_first (',' | ')') и NAME играть?",
    lambda one: FirstMover(one),
)
phrase("moves_first", "очередь? 1й гарантированно? (ход | ходить) | начинать | ходить 1й | ~делать ~ход ~1й")
phrase(
    "opening",
    """гарантированно? moves_first гарантированно? player | player гарантированно? moves_first | 1й ~игрок? player
    | сначала ходить? player | 1й ~(добавить | убрать | двигать_камни) ~player | ~player ~делать ~1й ^ход
    | начинать ~player:первый_он ^ход ^игрок | player ~'-'? ~1й ^ход ^игрок | очередь? 1й ход у ~player""",
    lambda player: FirstMover(player),
)
phrase(
    "statement",
    "(2й (ход | ходить)? | затем ходить?) player | player ходить? 2й | он соперник player",
    lambda player: FirstMover(3 - player),
)
phrase(
    "statement",
    "затем ходить? second:NAME затем ходить? first:NAME",
    lambda first, second: FirstMover(first) if first != second else None,
)

# These are told apart even with no comma between them.
phrase("statement", "opening (! ! (opening | opening:board))*", lambda opening=(): opening)
phrase("opening", "играть с heaps:N ~куча", lambda heaps: Playthings("heaps", heaps))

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
@rule("board", "куча ~(':' | '-') ~heaps:N ^камень @kind=heaps")
@rule("board", "(стол ~быть? ~камень | двигать_камни стол куча) @kind=heaps")
@rule("board", "стол heaps:N sign_of_numbers? число @kind=numbers")
@rule("board", "(плоскость фишка | фишка плоскость) @kind=plane @heaps=2")
@rule(
    "board",
    "(каждый (куча | of_heaps) | оба куча | куча) at_start? ((не меньше | хотя_бы) 1 @least=1 | sign_of_numbers)",
)
def _board(
    kind: BoardKind | None = None, heaps: int | str | None = None, least: str | None = None
) -> Playthings | tuple[()]:
    board = Playthings(kind, None if heaps is None else int(heaps), None if least is None else int(least))
    return () if board == Playthings("heaps") else board


phrase("relation", "sign:('<' | '<=' | '>' | '>=' | '!=') | '=' @sign===")


@rule("bounds", "term:formula (~relation ~term:formula)+")
def _chain(term: tuple[Expr, ...] = (), sign: tuple[str, ...] = ()) -> tuple[StartBound, ...] | None:
    bounds = []
    for left, relation, right in zip(term, sign, term[1:], strict=False):
        if names(left):
            bounds.append(StartBound(left, (compared(relation, right),)))
        elif names(right):
            bounds.append(StartBound(right, (compared(MIRRORED[relation], left),)))
        else:
            return None
    return tuple(bounds)


phrase(
    "kind_of_number",
    "натуральный | диапазон letter:VAR",
    lambda letter="N": {"N": _NATURAL, "Z": _WHOLE}.get(letter),
)
phrase("kind_of_number", "неотрицательный", lambda: (compared(">=", Const(0)),))
phrase("kind_of_number", "целый", lambda: _WHOLE)
phrase("about_letter", "(любой | некоторый)? (test | test:kind_of_number)")


@rule("bounds", "letter:VAR (~(и | ',') ~letter:VAR)* ~камень? about_letter (и? about_letter)*")
@rule("bounds", "letter:VAR равно value")
def _described(
    letter: tuple[str, ...] = (), test: tuple[Test, ...] = (), value: Expr | None = None
) -> tuple[StartBound, ...]:
    atoms = (compared("==", value),) if value else tuple(atom for each in test for atom in each)
    return tuple(StartBound(Name(name), atoms) for name in letter)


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
phrase(
    "bounds",
    "letter:VAR '=' low:N ',' then:N ',' '..' ',' high:N",
    lambda letter, low, then, high: (
        (StartBound(Name(letter), between(Const(low), Const(high))),) if then == low + 1 else None
    ),
)
phrase("sign_test", "натуральный", lambda: _NATURAL)
phrase("quality_test", "quality", lambda quality: (quality,))
phrase("size", "на offset:value ~камень? (больше @sign=+ | меньше @sign=-) (чем ((1й | другой) куча? | ~base:VAR))?")
phrase(
    "which_heap",
    """place:(ORD | side) (~heap_noun | of_heaps | ~из ~который)? | ! place:2 ^кучи ~куча
    | (1 ~куча? | другой ~куча?) @place=next""",
)
phrase("letter_for", "обозначать (через | буква)? letter:VAR | letter:VAR ~'-'")


@rule(
    "holding", "в ~which_heap at_start? size | size at_start? в ~which_heap | place:ORD ~(куча | число)? at_start? size"
)
@rule(
    "holding",
    """(куча at_start? | куча ~':' ~heaps:1 ~',' | фишка? стол точка? | начало | начинать | количество
            | ~в ~(который | он) at_start? | ~быть ~':') size
    | size (в ~куча | стол) | перед ~(игрок | он) size""",
)
@rule("holding", "обозначать at_start? (в ~which_heap | куча) at_start? (через | буква) letter:VAR")
@rule("holding", "стол quality:sign_test ~число letter:VAR about_letter*")
@rule("holding", "куча (at_start | (перед | до) ~1й ~ход) letter_for (';' известно? он about_letter+)?")
@rule("holding", "letter_for at_start? (в ~which_heap | куча | количество) at_start?")
@rule("holding", "(каждый (куча | of_heaps) | оба? heaps:N? куча по) at_start? по? size @place=all")
def _holding(
    *,
    place: Place = None,
    value: Expr | None = None,
    letter: str | None = None,
    test: tuple[Test, ...] = (),
    quality: Test | None = None,
    bounds: tuple[tuple[StartBound, ...], ...] = (),
    offset: Expr | None = None,
    sign: str = "",
    base: str | None = None,
    heaps: int | None = None,
) -> tuple[Fact, ...] | None:
    chain = [bound for group in bounds for bound in group]
    if len({bound.subject for bound in chain}) > 1 or (test and not letter and (place or len(test[0]) != 2)):
        return None
    if offset is not None:
        value = op(sign, Name(base) if base else IT, offset)
    size = value or (chain[0].subject if chain and not letter else Name(letter or "S"))
    tests = [*test, *filter(None, [quality])]
    return (
        Holds(place, size),
        *chain,
        *(StartBound(size, each) for each in tests),
        *([Playthings(heaps=heaps)] if heaps else []),
    )


phrase(
    "statement",
    "both_players? играть с куча ~из size_of_heap",
    lambda size_of_heap: size_of_heap,
)
phrase("size_of_heap", "size bounds?", _holding)
phrase("position_of", "(фишка | точка | куча | кучи | пара | at_start)*")
phrase("position", "position_of tuple", lambda tuple: StartsAt(tuple))
phrase("position", "at_start? число ~item:value ~',' ~item:value ^'<=' ^'<'", lambda item=(): StartsAt(item))
phrase(
    "listed_starts",
    "(каждый из?)? position_of item:tuple ((',' | ';' | и)+ item:tuple)+",
    lambda item=(): ListedStarts(tuple(map(StartsAt, item))),
)


@rule("listed_starts", "(каждый из?)? at_start? letter:VAR '=' n:N ((',' | ';' | и)+ (letter:VAR '=')? n:N)+")
def _listed_values(letter: str, n: tuple[int, ...] = ()) -> ListedStarts:
    return ListedStarts(tuple(StartBound(Name(letter), (compared("==", Const(each)),)) for each in n))


phrase(
    "statement",
    "at_start? плоскость position фишка? bounds?",
    lambda position, bounds=(): (Playthings("plane", 2), position, *bounds),
)
phrase(
    "position",
    """(heaps:N? кучи | heaps:N (куча | число) | число) item:value (~камень? ~',' ~item:value)* ~камень? ~и
        ~item:value ^в
    | heaps:N куча item:value (~',' ~item:value)+ ~камень""",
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
