"""Numbers, formulas, heaps and conditions: the phrases that all others are built from."""

from heapbase.language.reading.facts.conditions import EMPTY, REACHES, compared, leaves
from heapbase.language.reading.facts.questions import gist
from heapbase.language.reading.facts.rules import (
    EQUAL_HEAPS,
    IT,
    UNEQUAL_HEAPS,
    HeapCondition,
    JoinedConditions,
    Measure,
    Place,
    Test,
    field_at,
)
from heapbase.language.reading.grammar.parser import Grammar
from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import Const, Expr, Name, all_of, any_of, op
from heapbase_builder.rules.model import OTHER_HEAP
from heapbase_builder.rules.parser import Parser

GRAMMAR = Grammar(gist)
phrase, rule = GRAMMAR.phrase, GRAMMAR.rule

_LARGEST = 10**18


def nothing() -> tuple[()]:
    """The action of a phrase that changes nothing."""
    return ()


def between(low: Expr, high: Expr) -> Test:
    return compared(">=", low), compared("<=", high)


def of_digits(count: int) -> Test:
    return between(Const(10 ** (count - 1)), Const(10**count - 1))


def _leaves(divisor: int, rest: int = 0, no: bool = False) -> Expr:
    return op("not", leaves(divisor, rest)) if no else leaves(divisor, rest)


phrase("player", "player:NAME | player:(1й | 2й) ~игрок | игрок ~player:(1й | 2й) !")
phrase("subject_player", "player:SUBJECT | у ~player:NAME | у? player:(1й | 2й) ~игрок")
phrase(
    "subject_player",
    "у? игрок ~','? ~(который ~ходить | ходить) ~player:(1й | 2й) ^ход | у? ходить ~player:(1й | 2й) ~игрок",
)
phrase("subject_player", "player:первый_он ^ход ^или ^игрок ^куча ^и !")
phrase("rival", "rival:OBLIQUE | rival:(1й | 2й) (~игрок | ^ход ^или !) | соперник | другой ~игрок | ! ! rival:SUBJECT")
phrase("owner", "у (каждый ~из? | оба)? (игрок | он) | (у | перед) ~NAME ~и ~NAME")
phrase("comma_or", "~',' ~или? | ~или | ~';' ~или?")

phrase("atom", "part:N | part:VAR | part:N @part=* ~part:VAR")
phrase("sum_of_atoms", "(part:минус | part:'-' !)? atom (~part:('+' | '-' | минус | '*' | '^') ~atom)*")


@rule("formula", "sum_of_atoms")
def _formula(part: tuple[int | str, ...] = ()) -> Expr | None:
    letters = {piece.lower(): Name(piece) for piece in map(str, part) if piece.isalpha()}
    try:
        return Parser("".join(map(str, part)).replace("^", "**"), "", letters).expression()
    except InputError:
        return None


phrase("formula", "'¦' ~formula ~'¦'", lambda formula: op("abs", formula))
phrase("number", "n:N | минус @below ~n:N", lambda n, below=False: Const(-n if below else n))
phrase("value", "number ^кучи", lambda number: number)
phrase("value", "letter:VAR", lambda letter: Name(letter))
phrase("value", "n:N ~'^' ~m:N", lambda n, m: Const(n**m) if m < 64 and n**m < _LARGEST else None)
phrase("tuple", "'(' ~item:formula (~(',' | ';') ~item:formula)+ ~')'", lambda item=(): item)

# Heaps. A count of heaps that is named in passing is kept, to be checked.
phrase("heap_noun", "куча | число ~пара? | он | не ~пустой ~куча @nonempty")
phrase("of_heaps", "~из ~(этот | быть | он | все)? ~(heaps:N | оба)? ~heap_noun?")
phrase("any_one", "любой ~1? | некоторый ~1? | выбрать ~он? | 1 ~(любой | некоторый | '(' ~любой ~')')?")
phrase("side", "левый", lambda: 1)
phrase("side", "правый", lambda: 2)
phrase(
    "place",
    """(хотя_бы ~в? ~из?)? any_one (~heap_noun | of_heaps) @place=any | place:side (~heap_noun | of_heaps)
    | любой ~куча ~из ~heaps:N @place=any | каждый (~heap_noun | of_heaps) @place=all
    | все ~heaps:N? ~куча @place=both | оба ~heap_noun @place=both
    | (place:ORD | (самый)? (больше | максимальный) @place=larger | (самый)? (меньше | минимальный) @place=smaller)
        (~(по ~количество ~камень?)? ~heap_noun | of_heaps)
    | куча ~с (больше @place=larger | меньше @place=smaller) ~количество
    | куча ~','? ~в? ~(который | что) (~камень ~by_size | ~by_size ~камень) | другой ~heap_noun @place=other
    | (этот | тот ~пусто?) ~куча @place=same | 1й ~и ~2й ~куча @place=both | 1й ~или ~в? ~heaps:2й ~куча @place=any
    | heaps:N ~кучи @place=plural | кучи @place=plural""",
)
phrase("by_size", "больше @place=larger | меньше @place=smaller")
phrase(
    "bare_place",
    """(в | из | к)
        ~(place:(ORD | side) | любой @place=any | другой @place=other | больше @place=larger | меньше @place=smaller)
        !""",
)

phrase(
    "comparison",
    """(не ~быть? ~меньше | больше ~или ~равно | равно ~или ~больше | '>=' | хотя_бы | минимальный !
            | (достигать | равно) ~или ~быть? ~больше | больше ~или ~достигать) @sign=>=
    | (не ~быть? ~больше | меньше ~или ~равно | равно ~или ~меньше | '<=' | максимальный !) @sign=<=
    | (строго? больше | '>') @sign=> | (строго? меньше | '<') @sign=< | (не ~равно | '!=') @sign=!=""",
)
phrase("bound", "comparison value", compared)
phrase(
    "bound",
    "(равно | достигать до? | ровно)? value (или | и) (больше @sign=>= | меньше @sign=<=) (он | количество)?",
    compared,
)
phrase("bound", "(расти | падать) до value (или | и) (больше @sign=>= | меньше @sign=<=)", compared)
phrase("bound", "(расти | падать) до? comparison value | от ~value и больше @sign=>=", compared)
phrase("other_size", "другой ~куча", lambda: OTHER_HEAP)
phrase("other_size", "n:ORD ~куча", lambda n: field_at(n - 1))
phrase("bound", "comparison ','? ~чем в? value:other_size", compared)
phrase("divisor", "на? n:N", lambda n: n or None)
phrase(
    "quality", "(четный | не быть? нечетный) | (нечетный | не быть? четный) @odd", lambda odd=False: leaves(2, int(odd))
)
phrase("evenly", "нацело | без ~остаток")
phrase(
    "quality", "evenly? кратный evenly? divisor evenly? | (некратный | не кратный) @no evenly? divisor evenly?", _leaves
)
phrase(
    "remainder",
    "(не @no)? давать? остаток rest:N разделить divisor | разделить divisor (не @no)? давать? остаток rest:N",
)
phrase("remainder", "остаток от разделить (он | количество | куча)* divisor (не @no)? равно? rest:N")
phrase("quality", "remainder", _leaves)
phrase("quality", "не ~пустой ^куча", lambda: compared(">", Const(0)))
phrase("quality", "простой", lambda: op("prime", IT))
phrase("quality", "не простой", lambda: op("not", op("prime", IT)))
phrase("quality", "составной", lambda: all_of(op(">", IT, 1), op("not", op("prime", IT))))
phrase("quality", "(не @no)? оканчиваться на? цифра? n:N", lambda n, no=False: _leaves(10, n, no) if n < 10 else None)
phrase("tests", "atom:bound | atom:quality")
phrase("test", "tests ((',' | и | причем)+ tests)*", lambda atom=(): atom)
phrase("test", "one:tests ','? или two:tests", lambda one, two: (any_of(one, two),))
phrase("test", "one:tests ','? или (ровно | равно) value", lambda one, value: (any_of(one, compared("==", value)),))
phrase("test", "(ровно | равно) value ','? или two:tests", lambda value, two: (any_of(compared("==", value), two),))
phrase(
    "test",
    "(не кратный | некратный) ни one:divisor ни two:divisor",
    lambda one, two: (_leaves(one, no=True), _leaves(two, no=True)),
)
phrase(
    "test", "кратный one:divisor (или | ~',') two:divisor", lambda one, two: (any_of(leaves(one, 0), leaves(two, 0)),)
)
phrase("test", "кратный и? one:divisor ','? и two:divisor", lambda one, two: (leaves(one, 0), leaves(two, 0)))
phrase(
    "test",
    "оканчиваться на? цифра? one:N или на? two:N",
    lambda one, two: (any_of(leaves(10, one), leaves(10, two)),) if max(one, two) < 10 else None,
)
phrase(
    "test",
    """диапазон? от low:value до high:value | диапазон? '[' low:value (',' | ';' | '..') high:value ']'
    | диапазон low:value ('..' | минус | '-') high:value | '(' ~low:value ~'..' ~high:value""",
    between,
)
phrase("test", "count:DIGITS", of_digits)
phrase(
    "exact_test",
    "((ровно | равно | '=')+ ~быть? ~чем? ~value | ! value) | достигать ровно value",
    lambda value: (compared("==", value),),
)
phrase("exact_test", "достигать до? value | (расти | падать) до value", lambda value: (compared(REACHES, value),))

phrase("axis", "абсцисса", lambda: 1)
phrase("axis", "ордината", lambda: 2)
phrase("origin", "начало ~координата | точка? '(' 0 (',' | ';') 0 ')'")
phrase(
    "measure",
    """(сумма | всего) @measure=sum | произведение (1й ~куча на heaps:2й куча?)? @measure=product
    | модуль? разность между? @measure=difference
    | (квадрат @measure=square | @measure=distance) расстояние (от (фишка | он | точка)?)? (до | от) origin""",
)
phrase(
    "subject",
    """measure | place | place:axis | (на ~куча | куча) @singular | heaps:(2 | 3) ~число ^VAR @place=plural
    | bare_place | фишка | от ~который""",
)


@rule("simple_condition", "subject* (test | test:exact_test) subject*")
@rule("simple_condition", "subject* (равно | равно ~между ~свой) subject* @equal")
@rule("simple_condition", "subject* (не ~равно | различный) subject* @equal @no")
@rule(
    "simple_condition",
    "subject* (не остаться ни? 1? | нет | пустой | завершаться ~камень | камень куча? завершаться ^на) subject* @empty",
)
@rule("simple_condition", "subject* убрать subject* (последний | все) subject* @empty")
def _condition(
    *,
    test: Test = EQUAL_HEAPS,
    measure: Measure | None = None,
    place: Place = None,
    heaps: int | None = None,
    singular: bool = False,
    equal: bool = False,
    empty: bool = False,
    no: bool = False,
) -> HeapCondition | None:
    if equal and measure:
        return None
    return HeapCondition(
        EMPTY if empty else UNEQUAL_HEAPS if no else test,
        measure,
        place or ("singular" if singular else None),
        heaps,
    )


phrase("condition", "it:simple_condition", lambda it: it)
phrase(
    "condition",
    """! или? it:simple_condition ','? (или @joiner=or | а ~также ~(когда | если) @joiner=or | (и | а) @joiner=and)
        (когда | если)? it:simple_condition""",
    lambda joiner, it=(): JoinedConditions(joiner, it) if all(part.measure or part.place for part in it) else None,
)
phrase("if", "только? (если | когда)")
