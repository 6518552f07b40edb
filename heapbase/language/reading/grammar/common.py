"""Numbers, formulas, heaps and conditions: the phrases that all others are built from."""

import re

from heapbase.language.reading.facts import EQUAL_HEAPS, UNEQUAL_HEAPS, Condition, Conditions, Place, Test, gist
from heapbase.language.reading.parser import Grammar

GRAMMAR = Grammar(gist)
phrase, rule = GRAMMAR.phrase, GRAMMAR.rule

_OPPOSITE = {">=": "<", "<": ">=", "<=": ">", ">": "<=", "==": "!=", "!=": "=="}


def nothing() -> tuple[()]:
    """The action of a phrase that changes nothing."""
    return ()


def compared(sign: str, value: str) -> str:
    return f"@ {sign} {value}"


def negated(test: Test) -> Test:
    found = re.fullmatch(r"(@(?: % \d+)?) (\S+) (\S+)", test[0]) if len(test) == 1 else None
    if test in (("@ % 2 == 0",), ("@ % 2 == 1",)):
        return (f"@ % 2 == {1 - int(test[0][-1])}",)
    if found and found[2] in _OPPOSITE:
        return (compared(_OPPOSITE[found[2]], found[3]).replace("@", found[1]),)
    return (f"not {test[0]}",) if test == ("prime(@)",) else (f"not ({' and '.join(test)})",)


phrase("player", "player:NAME | player:(1й | 2й) ~игрок | игрок ~player:(1й | 2й) !")
phrase("subject_player", "player:SUBJECT | у ~player:NAME | у? player:(1й | 2й) ~игрок")
phrase(
    "subject_player",
    "у? игрок ~','? ~(который ~ходить | ходить) ~player:(1й | 2й) ^ход | у? ходить ~player:(1й | 2й) ~игрок",
)
phrase("rival", "rival:OBLIQUE | rival:(1й | 2й) (~игрок | ^ход ^или !) | соперник | другой ~игрок | ! ! rival:SUBJECT")
phrase("owner", "у (каждый ~из? | оба)? (игрок | он)")
phrase("comma_or", "~',' ~или? | ~или | ~';' ~или?")

phrase("atom", "part:N | part:VAR | part:N @part=* ~part:VAR")
phrase("sum_of_atoms", "(part:минус | part:'-' !)? atom (~part:('+' | '-' | минус | '*' | '^') ~atom)*")


@rule("formula", "sum_of_atoms")
def _formula(part: tuple[object, ...] = ()) -> str:
    text = "".join(map(str, part)).replace("^", "**")
    if (power := re.fullmatch(r"(\d{1,3})\*\*(\d\d?)", text)) and int(power[1]) ** int(power[2]) < 10**15:
        return str(int(power[1]) ** int(power[2]))
    return re.sub(r"(?<=\w)([+-])", r" \1 ", text)


phrase("number", "n:N | n:минус ~n:N", lambda n=(): str(n[0]) if len(n) == 1 else f"-{n[1]}")
phrase("value", "n:number ^кучи | n:VAR", lambda n: n)
phrase("value", "n:N ~'^' ~m:N", lambda n, m: str(n**m) if m < 64 and n**m < 10**15 else None)
phrase("tuple", "'(' ~item:formula (~(',' | ';') ~item:formula)+ ~')'", lambda item=(): item)

# Heaps. A count of heaps that is named in passing is kept, to be checked.
phrase("heap_noun", "куча | число ~пара? | он")
phrase("of_heaps", "~из ~(этот | быть | он)? ~(heaps:N | оба)? ~heap_noun?")
phrase(
    "place",
    """(хотя_бы ~в? ~из?)? (любой ~1? | некоторый ~1? | выбрать ~он? | 1 ~(любой | некоторый)?) (~heap_noun | of_heaps)
        @place=any
    | любой ~куча ~из ~heaps:N @place=any
    | каждый (~heap_noun | of_heaps) @place=all
    | все ~heaps:N? ~куча @place=both
    | оба ~heap_noun @place=both
    | (place:ORD | (самый)? (больше | максимальный) @place=larger | (самый)? (меньше | минимальный) @place=smaller)
        (~(по ~количество ~камень?)? ~heap_noun | of_heaps)
    | куча ~с (больше @place=larger | меньше @place=smaller) ~количество
    | куча ~','? ~в? ~(который | что) (~камень ~by_size | ~by_size ~камень)
    | другой ~heap_noun @place=other
    | (этот | тот ~пусто?) ~куча @place=same
    | 1й ~и ~2й ~куча @place=both | 1й ~или ~в? ~heaps:2й ~куча @place=any
    | heaps:N ~кучи @place=plural | кучи @place=plural""",
)
phrase("by_size", "больше @place=larger | меньше @place=smaller")
phrase(
    "bare_place",
    """(в | из | к) ~(place:ORD | любой @place=any | другой @place=other | больше @place=larger
    | меньше @place=smaller) !""",
)

phrase(
    "comparison",
    """(не ~быть? ~меньше | больше ~или ~равно | равно ~или ~больше | '>=' | хотя_бы | минимальный !
        | (достигать | равно) ~или ~больше) @sign=>=
    | (не ~быть? ~больше | меньше ~или ~равно | равно ~или ~меньше | '<=' | максимальный !) @sign=<=
    | (строго? больше | '>') @sign=> | (строго? меньше | '<') @sign=< | (не ~равно | '!=') @sign=!=""",
)
phrase("bound", "comparison value", lambda sign, value: compared(sign, value))
phrase(
    "bound",
    "(равно | достигать)? value (или | и) (больше @sign=>= | меньше @sign=<=) количество?",
    lambda sign, value: compared(sign, value),
)
phrase("bound", "(достигать | равно) value ~или ~больше он @sign=>=", lambda sign, value: compared(sign, value))
phrase("divisor", "на? n:N", lambda n: n or None)
phrase("quality", "четный @test=even | нечетный @test=odd", lambda test: f"@ % 2 == {int(test == 'odd')}")
phrase("quality", "не быть? (четный @test=even | нечетный @test=odd)", lambda test: f"@ % 2 == {int(test == 'even')}")
phrase("evenly", "нацело | без ~остаток")
phrase("quality", "evenly? кратный evenly? divisor evenly?", lambda divisor: f"@ % {divisor} == 0")
phrase("quality", "(некратный | не кратный) evenly? divisor evenly?", lambda divisor: f"@ % {divisor} != 0")
phrase(
    "remainder",
    "(не @no)? давать? остаток rest:N разделить divisor | разделить divisor (не @no)? давать? остаток rest:N",
)
phrase("remainder", "остаток от разделить (он | количество | куча)* divisor (не @no)? равно? rest:N")
phrase("quality", "remainder", lambda divisor, rest, no=False: f"@ % {divisor} {'!=' if no else '=='} {rest}")
phrase("quality", "простой", lambda: "prime(@)")
phrase("quality", "не простой", lambda: "not prime(@)")
phrase("quality", "составной", lambda: "@ > 1 and not prime(@)")
phrase(
    "quality",
    "(не @no)? оканчиваться на? цифра? n:N",
    lambda n, no=False: f"@ % 10 {'!=' if no else '=='} {n}" if n < 10 else None,
)
phrase("tests", "atom:bound | atom:quality")
phrase("test", "tests ((',' | и | причем)+ tests)*", lambda atom=(): atom)
phrase("test", "one:tests ','? или two:tests", lambda one, two: (f"({one} or {two})",))
phrase(
    "test",
    "(не кратный | некратный) ни one:divisor ни two:divisor",
    lambda one, two: (f"@ % {one} != 0", f"@ % {two} != 0"),
)
phrase("test", "кратный one:divisor или two:divisor", lambda one, two: (f"(@ % {one} == 0 or @ % {two} == 0)",))
phrase(
    "test",
    """диапазон? от low:value до high:value | диапазон? '[' low:value (',' | ';' | '..') high:value ']'
    | диапазон low:value ('..' | минус | '-') high:value""",
    lambda low, high: (f"@ >= {low}", f"@ <= {high}"),
)
phrase("test", "n:DIGITS", lambda n: (f"@ >= {10 ** (n - 1)}", f"@ <= {10**n - 1}"))
phrase("exact_test", "((ровно | равно | '=')+ ~быть? ~чем? ~value | ! value)", lambda value: (f"@ == {value}",))
phrase("exact_test", "достигать ровно value", lambda value: (f"@ == {value}",))
# Whether «достигает 96» is "at least" or "at most" hangs on the moves.
phrase("exact_test", "достигать value", lambda value: (f"@ reaches {value}",))

phrase("origin", "начало ~координата | точка? '(' 0 (',' | ';') 0 ')'")
phrase(
    "measure",
    """(сумма | всего) @measure=sum | произведение @measure=product
    | модуль? разность между? @measure=difference
    | (квадрат @measure=square | @measure=distance) расстояние (от (фишка | он | точка)?)? (до | от) origin""",
)
phrase(
    "subject",
    "measure | place | абсцисса @place=a | ордината @place=b | куча @singular | bare_place | фишка | от ~который",
)


@rule("simple_condition", "subject* (test | test:exact_test) subject*")
@rule("simple_condition", "subject* (равно | равно ~между ~свой) subject* @equal")
@rule("simple_condition", "subject* (не ~равно | различный) subject* @equal @no")
@rule(
    "simple_condition",
    "subject* (не остаться ни? 1? | нет | пустой | завершаться ~камень | камень куча? завершаться) subject* @empty",
)
@rule("simple_condition", "subject* убрать subject* (последний | все) subject* @empty")
def _condition(
    test: Test = EQUAL_HEAPS,
    measure: str | None = None,
    place: Place = None,
    heaps: int | None = None,
    singular: bool = False,
    equal: bool = False,
    empty: bool = False,
    no: bool = False,
) -> Condition | None:
    if equal and measure:
        return None
    place = {"a": 1, "b": 2}.get(str(place), place)
    return Condition(
        ("@ <= 0",) if empty else UNEQUAL_HEAPS if no else test,
        measure,
        place or ("singular" if singular else None),
        heaps,
    )


phrase("condition", "it:simple_condition", lambda it: it)
phrase(
    "condition",
    "! или? it:simple_condition ','? (или @joiner=or | (и | а) @joiner=and) когда? it:simple_condition",
    lambda joiner, it=(): Conditions(joiner, it) if all(part.measure or part.place for part in it) else None,
)
phrase("if", "только? (если | когда)")
