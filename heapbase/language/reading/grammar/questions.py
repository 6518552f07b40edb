"""What a question asks for, and how its parts are joined."""

from msgspec.structs import replace

from heapbase.language.reading.facts.picks import ALL, ANY, ONLY, WINNER, Picks, exactly, size_of
from heapbase.language.reading.facts.questions import (
    AnswerOrder,
    Ask,
    AskFirstMove,
    ConditionCount,
    Cue,
    CueKind,
    IfNone,
    NextPart,
    Ranking,
    SameQuestion,
    WinClaim,
)
from heapbase.language.reading.facts.rules import ONLY_UNKNOWN, Fact, Playthings, StartBound
from heapbase.language.reading.grammar.common import nothing, of_digits, phrase, rule
from heapbase_builder.rules.expressions import Expr, Name, all_of
from heapbase_builder.rules.model import Pick, PickKind

_SEVERAL = {"min": PickKind.SMALLEST, "max": PickKind.LARGEST, "any": PickKind.SMALLEST}

phrase("extreme", "(минимальный | самый ~меньше) @pick=min | (максимальный | самый ~больше) @pick=max")
phrase(
    "pick",
    """extreme (~из (^N | ~N ^минимальный ^максимальный))? | pick:N | все @pick=all
    | (любой | некоторый | хотя_бы 1) @pick=any | единственный @pick=only""",
)
phrase("pick", "натуральный | quality | quality:digits | и ~extreme | значение ~of:VAR? и extreme")
phrase("pick", "оба", lambda: 2)
phrase("pick", "1й ~pick:N ~минимальный @pick=min")
phrase("digits", "n:DIGITS", lambda n: all_of(*of_digits(n)))
phrase(
    "tally",
    """сумма?
        (%число количество | он ~число
            | число ~такой? ~(различный | мочь | все | найденный | натуральный | целый | начало | тот | этот)*
                ~(значения | пара | позиция)
            | число (~(различный | мочь | все))+ ~of:VAR) @tally=count
    | сумма @tally=sum | произведение @tally=product""",
)
phrase("letter_names", "'(' ~name:VAR (~(',' | ';') ~name:VAR)+ ~')'", lambda name=(): name)
phrase("pair", "(пара | позиция)+ количество? (of:letter_names | куча)? | of:letter_names")
phrase(
    "stones",
    """(начало | сумма @of=sum)* количество ~камень @stones
        (of:VAR | (в | из) ~of:ORD ~куча? | (сумма | всего) @of=sum | начало | heaps:N? кучи @of=sum
            | оба куча @of=sum | куча)* (после ~этот ~ход @after_move)?""",
)
phrase(
    "wanted",
    """(начало | конец ^камень ^количество)?
        ((значения @plural | значение)+ of:VAR? | число (~of:VAR | !) | of:VAR | значение? (pair | stones))""",
)
phrase("format", "write ответ? тот ~пусто последовательность", nothing)
phrase("format", "значение? внутри 1 ответ order", lambda order: order)
phrase("write", "ответ? найти (и найти)? ответ? (через ~разделитель)? | должен найти")
phrase("of_them", "из (он | значение | найденный) of:VAR?")


def _plain(*words: str) -> Picks:
    return tuple(Pick(PickKind(word)) for word in words)


def _answer(picks: tuple[int | str, ...], plural: bool) -> Picks | None:
    counts = [pick for pick in picks if isinstance(pick, int)]
    words = [pick for pick in picks if isinstance(pick, str)]
    if len(words) > 1 and words[-1] == "all":
        words.pop()
    match counts, words:
        case [], []:
            return ALL if plural else ONLY
        case (([] | [1]), ["any" | "only" as word]):
            return ANY if word == "any" else ONLY
        case (([] | [1]), ["min" | "max"]) | ([], ["all"]) | (([] | [2]), (["min", "max"] | ["max", "min"])):
            return _plain(*words)
        case [count], ([] | ["all"]) if count:
            return exactly(count)
        case [count], [word] if count and word in _SEVERAL:
            return (Pick(_SEVERAL[word], count),)
    return None


@rule(
    "ask",
    """(write | write? (при | для)? какой (равно | должен)?) pick* wanted (должен куча?)? of_them?
        (~(':' | '(' | '-') extreme и extreme)?""",
)
@rule(
    "ask",
    """(write? (при | для)? сколько @tally=count | (write только? | какой равно? | ~ответ) tally) %камень все?
        quality? начало? (значения | значение | действие)* (of:VAR | pair | ~stones)?""",
)
@rule(
    "ask",
    """write
        (pick:N? extreme (и extreme)? of_them? | любой @pick=any of_them | ~он? все @pick=all
            | (меньше @pick=min | больше @pick=max) (of_them | ^чем ^N ^или ^VAR !))""",
)
@rule(
    "ask",
    """write? сколько ~камень (~',' ~самое_меньшее @pick=min)? @stones
        (в ~of:ORD куча? | сумма @of=sum | кучи @of=sum | куча | начало)*""",
)
@rule("ask", "write (только | pick:1)+ ~число ~'-' (значение of:VAR | найденный количество ~камень)")
@rule("ask", "write? (при | для) ~каких @plural of:VAR")
@rule(
    "ask",
    """(~(он | найденный) ~значения?)? должен?
        (сосчитать @tally=count | сложить @tally=sum | перемножить @tally=product) (~(он | найденный) ~значения?)?
        (и write результат? ответ?)?""",
)
@rule("ask", "'-' extreme и extreme")
@rule("ask", "быть ровно? pick:N значения of:VAR")
def _ask(
    *,
    pick: tuple[int | str, ...] = (),
    tally: str | None = None,
    of: str | int | tuple[str, ...] | None = None,
    plural: bool = False,
    heaps: int | None = None,
    stones: bool = False,
    quality: Expr | None = None,
    after_move: bool = False,
) -> tuple[Fact, ...] | None:
    answer = _plain(tally) if tally else _answer(pick, plural)
    if not answer or (quality and of is not None and not (isinstance(of, str) and len(of) == 1)):
        return None
    return (
        Ask(answer, of or ("stones" if stones else None), after_move=after_move),
        *([StartBound(Name(str(of)) if of else ONLY_UNKNOWN, (quality,))] if quality else []),
        *([Playthings(heaps=heaps)] if heaps else []),
    )


phrase(
    "second_thing",
    """pick+ wanted of_them? | pick:N? (extreme (и extreme)? | все @pick=all) of_them?
    | он? tally %камень все? (значения | значение)* of:VAR?""",
    _ask,
)


@rule("further_ask", "(и | а ~также | а? затем) second_thing")
@rule("piece", "(write ~также | также write) second_thing")
def _further(second_thing: tuple[Fact, ...]) -> Ask | None:
    """«..., а также количество таких значений»"""
    ask, *more = second_thing
    return replace(ask, further=True) if isinstance(ask, Ask) and not more else None


phrase(
    "ask",
    """(для найденный значение? VAR?)? write (какой? (позиция | число | пара | куча)+ получить? | сколько куча?)
        после (выигрышный | 1й)+ ход seat:NAME (в тот порядок ','? в ~который)?""",
    lambda seat: (AskFirstMove(),) if seat == 1 else None,
)
phrase(
    "ask",
    "write все? начало? (выигрышный | проигрышный @loses) начало? (позиция | значения VAR?)",
    lambda loses=False: (Ask(ALL), WinClaim(1, forced=True, planned=True, loses=loses)),
)
phrase("aside", "какой 1й ход должен seat:NAME (что выиграть)?", lambda seat: () if seat == 1 else None)
phrase("on_a_tie", "',' а при равенство")


@rule(
    "piece",
    "если пара несколько write пара extreme key:formula (on_a_tie extreme key:formula)*",
)
@rule("piece", "write он order key:formula (on_a_tie order key:formula)+")
def _ranking(key: tuple[Expr, ...] = (), pick: str | None = None, order: AnswerOrder | None = None) -> tuple[Fact, ...]:
    """«..., выберите пару с наименьшим значением K + S, а при равенстве — с наименьшим значением K»"""
    return Ranking(key, _plain(pick) if pick else None), *filter(None, [order])


phrase("piece", "часть ~number:N", NextPart)
phrase("format", "ответ на все часть write подряд 1 ответ", nothing)
phrase("lone_end", "extreme of_them?", _ask)
phrase("one_end", "write? ((минимальный | меньше) @pick=min | (максимальный | больше) @pick=max) of:VAR? of_them?")


@rule(
    "ask",
    """write?
        (сначала one_end (и | а)? затем layout? one_end | one_end а затем one_end
            | 1й разделитель? one_end а? 2й разделитель? one_end)""",
)
def _in_sequence(pick: tuple[str, ...] = (), of: str | None = None) -> tuple[Ask] | None:
    return (Ask(_plain(*pick), of, sequence=True),) if pick[0] != pick[1] else None


@rule("ask", "сначала write one_end")
def _first_in_order(pick: str, of: str | None = None) -> tuple[AnswerOrder]:
    return (AnswerOrder(descending=pick == "max"),)


@rule(
    "ask",
    """если (VAR | пара | ответ | действие | условие)*
        (несколько | больше 1 | больше 2 @beyond_two | не (единственный | 1)) VAR? ask""",
)
@rule("ask", "если VAR? несколько ask:lone_end")
def _if_many(ask: tuple[tuple[Ask, ...], ...] = (), beyond_two: bool = False) -> tuple[Ask] | None:
    first, *more = ask[0]
    return None if more or (beyond_two and size_of(first.picks) != 2) else (replace(first, if_many=True),)


phrase(
    "which_player",
    """NAME или NAME | начинать игрок? или (он? соперник | 2й игрок?) | ходить 1й или ходить 2й
    | 1й игрок? ход? или игрок? 2й игрок? ход?""",
)
phrase(
    "winner_asked",
    """(кто | какой ~игрок | какой ~из ~игрок) (из (2 | двое)? (игрок | он))? which_player?
        (выиграть | выигрышный стратегия | against_any)+ which_player?""",
)
phrase(
    "ask",
    """write? winner_asked | write буква (выиграть | выигрышный стратегия | against_any)+
    | write ~буква? ~победитель ~игра? against_any?""",
    lambda: (Ask(WINNER),),
)

phrase("smaller_end", "меньше | минимальный")
phrase("larger_end", "больше | максимальный")
phrase(
    "order",
    """(порядок | по) (возрастание | увеличить) | возрастание порядок | от smaller_end (до | к) larger_end
    | начинать smaller_end""",
    lambda: AnswerOrder(False),
)
phrase(
    "order",
    """(порядок | по) (убывание | уменьшить) | убывание порядок | от larger_end (до | к) smaller_end
    | начинать larger_end""",
    lambda: AnswerOrder(True),
)
phrase(
    "layout",
    """((без | через) (некоторый | другой | любой)* (разделитель | оформление) | разделитель)
        (некоторый | другой | разделитель | оформление | и | или)*
    | подряд | не разделитель+ | каждый? отдельный разделитель | точка с разделитель | в ~1 ~разделитель
    | тот_порядок""",
)
phrase("format", "(VAR? write (VAR | оба)?)? layout* order layout* sample?", lambda order: order)
phrase(
    "format",
    "%сосчитать write ^победитель (оба | только ~число | ~он | ~найденный)? | (VAR? write VAR?)? layout+ sample?",
    nothing,
)
phrase("sample", "например ответ? (N | ';')+")
phrase("code_for", "(если | для) (выиграть | выигрышный стратегия)* named:NAME выиграть?")
phrase("initial", "буква? (INITIAL | в ^который | NAME)")


@rule(
    "format",
    """write (цифра? 1 code_for (и | а | или)? цифра? 2 @numbers | initial code_for (и | а | или)? initial)
        (code_for | иначе)""",
)
@rule("format", "write буква (игрок | выиграть) (оформление+ буква)?")
def _codes(named: tuple[int, ...] = (), numbers: bool = False) -> Cue | None:
    """How to write the winner. We write 1 or 2."""
    return None if numbers and named[0] != 1 else Cue(CueKind.WINNER)


phrase("format", "если (VAR? нет | не быть) VAR? write n:N", lambda n: IfNone(n))


@rule("format", "например (если ответ?)? VAR? n:N ((',' | и) n:N)+ write written:N+")
def _sample_answer(n: tuple[int, ...] = (), written: tuple[int, ...] = ()) -> tuple[()] | None:
    return () if "".join(map(str, sorted(n))) == "".join(map(str, written)) else None


phrase("the_task", "условие? ((предыдущий | 1й)? (задание | вопрос) | (предыдущий | 1й)? n:TASK | выше)")
phrase(
    "reference",
    """(для | в | по | использовать) (условие игра? | игра) описать? (the_task | выше описать)?
    | (для | в) (описать выше? | выше описать) игра the_task? | (для | в | использовать) the_task
    | описать к игра the_task? | both_players? играть игра описать the_task""",
    lambda n=None: Cue(CueKind.REFERENCE, n),
)
phrase(
    "listed",
    "включая? сразу? (n:N | оба @both | все) условие | условие",
    lambda n=None, both=False: ConditionCount(2 if both else n) if n or both else (),
)
phrase("known", "известно", lambda: Cue(CueKind.KNOWN))
phrase("whatever_play", "against_any", lambda rival=None: Cue(CueKind.FORCED, rival))
phrase("possible", "(такой | этот) ~момент? ~мочь | мочь ~(такой | этот)", lambda: Cue(CueKind.POSSIBLE))
phrase(
    "no_sooner",
    "(и | причем | а) он? (не (мочь выиграть)? быстрее | гарантированно? выиграть быстрее не ~мочь)",
    lambda: Cue(CueKind.NO_SOONER),
)
phrase("any_start", "игра быть смысл", lambda: Cue(CueKind.ANY_START))
phrase(
    "joint", "(',' | ':' | ';' | ITEM | и | причем | а | если | (при | для) ~который | когда | что | то_есть | затем)+"
)
phrase(
    "aside",
    """(для | при) этот условие | (при | для) (некоторый | любой | каждый) (значение VAR? | VAR)
    | быть несколько значение VAR? | описать (момент | стратегия) | который (начинать | должен завершаться)
    | write на вопрос | такой ~значение VAR? гарантированно? быть | количество ход (неважно | любой | не ограничен)
    | неважно количество ход | как бы он? ни стремиться | из все? найденный значение""",
)
phrase(
    "piece",
    """ask | ! further_ask | listed_starts | ! claim | format | reference | listed | known | aside | possible
    | no_sooner | any_start
    | ! ! whatever_play | ! start
    | stock | ! ! fact:board""",
)
phrase("question", "игрок делать 1й ход или игрок делать 2й ход", nothing)
phrase("bare_ask", "pick+ wanted | ~of:VAR", _ask)
phrase("piece", "write order bare_ask")
phrase("question", "! ITEM* bare_ask ((при | для) ~который | ~':') piece (joint? piece)* joint?")
phrase(
    "same_question", "(ответьте на)? тот ~пусто (вопрос | задание) | ~тот ~пусто | а ~(если | при | для)", SameQuestion
)
phrase("other_start", "(если | при | для | на)? (start | listed_starts)")
phrase("question", "ITEM* same_question other_start")
phrase("question", "! ! ITEM* ^VAR ^N bare_ask")
phrase("question", "joint? piece (joint? piece)* joint?")

# A whole sentence on how to write the answer down. In any order, these words can give only a count and an order.
phrase(
    "on_writing",
    """найти | ответ | разделитель | оформление | должен | не (должен | использовать | разделитель | оформление)
    | разделить ~(разделитель | оформление) | без | через | и | или | а | другой ~разделитель | некоторый
    | каждый ~(отдельный | число | значение | задание | вопрос) | новый ~разделитель | отдельный | подряд
    | использовать | порядок ответ? (неважно | любой) | любой порядок | ';' | sample
    | правильный ~(число | ответ | значение) | только ~пусто? ~(число | оформление | целый) | в ~1 ~разделитель
    | задание | TASK | вопрос | на""",
)


@rule("remark", "(on_writing | order | count:N ~(натуральный | целый | найденный)* ~(число | значение))+")
def _remark(order: AnswerOrder | None = None, count: int | None = None) -> tuple[Fact, ...] | None:
    counted = [Ask(exactly(count))] if count else []
    return None if count == 0 else (*counted, *filter(None, [order]))
