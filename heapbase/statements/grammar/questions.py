"""What a question asks for, and how its parts are joined."""

from heapbase.statements.facts import Ask, Cue, Fact, IfNone, Listed, Order
from heapbase.statements.grammar.common import nothing, phrase, rule

_EXTREMES = {"min": "smallest", "max": "largest"}

phrase("extreme", "(минимальный | самый ~меньше) @pick=min | (максимальный | самый ~больше) @pick=max")
phrase(
    "pick",
    "extreme ~из? | pick:N | все @pick=all | (любой | некоторый | хотя_бы 1) @pick=any | единственный @pick=only",
)
phrase("pick", "натуральный | и ~extreme | значение ~VAR? и extreme")
phrase("tally", "сумма? количество @tally=count | сумма @tally=sum | произведение @tally=product")
phrase("pair", "(пара | позиция | значение)+ количество? (of:tuple | куча)? | of:tuple")
phrase(
    "stones",
    """(начало | сумма @of=sum)* количество ~камень @stones (of:VAR | (в | из) ~of:ORD ~куча? | сумма @of=sum | начало
        | heaps:N? кучи @of=sum | оба куча @of=sum | куча)*""",
)
phrase(
    "wanted",
    "начало? ((значения @plural | значение)+ of:VAR? | число (~of:VAR | !) | of:VAR | pair | stones | значение stones)",
)


def _answer(picks: tuple[int | str, ...], plural: bool) -> str | None:
    counts = [pick for pick in picks if isinstance(pick, int)]
    words = [pick for pick in picks if isinstance(pick, str)]
    if len(words) > 1 and words[-1] == "all":
        words.pop()
    match counts, words:
        case [], []:
            return "all" if plural else "only"
        case (([] | [1]), ["min" | "max" | "any" | "only" as word]) | ([], ["all" as word]):
            return word
        case (([] | [2]), (["min", "max"] | ["max", "min"])):
            return ", ".join(words)
        case [count], ([] | ["all"]) if count:
            return f"exactly({count})" if count > 1 else "only"
        case [count], ["min" | "max" as word] if count:
            return f"{_EXTREMES[word]}({count})"
        case [count], ["any"] if count:
            return f"smallest({count})"
    return None


phrase("write", "ответ? найти ответ? | должен найти")
phrase("of_them", "из (он | значение | найденный) VAR?")


@rule("ask", "(write | write? (при | для)? какой | какой равно | write? чем) pick* wanted of_them?")
@rule(
    "ask",
    "(write? сколько @tally=count | (write | какой | равно) tally) все? начало? (значение | число | действие)* (of:VAR | pair)?",
)
@rule("ask", "write extreme (и extreme)? of_them? | write pick:N extreme of_them? | write любой @pick=any of_them")
@rule("ask", "write все @pick=all | write он @pick=all ~все")
def _ask(
    pick: tuple[int | str, ...] = (),
    tally: str | None = None,
    of: str | int | tuple[str, ...] | None = None,
    plural: bool = False,
    heaps: int | None = None,
    stones: bool = False,
) -> Ask | None:
    answer = tally or _answer(pick, plural)
    return Ask(answer, of or ("stones" if stones else None)) if answer and heaps in (None, 2, 3) else None


phrase("lesser_first", "(минимальный | меньше) @pick=min | (максимальный | больше) @pick=max")
phrase(
    "ask",
    "write? сначала write? lesser_first VAR? of_them? и? затем write? lesser_first VAR?",
    lambda pick=(): Ask(", ".join(pick), sequence=True) if pick[0] != pick[1] else None,
)
phrase("many", "(несколько | больше 1 | больше 2 @beyond | не единственный)")
phrase(
    "ask",
    "если (VAR | пара | ответ | действие)* many VAR? ask",
    lambda ask, beyond=False: (
        Ask(ask.answer, ask.of, if_many=True) if not beyond or "," in ask.answer or "(2)" in ask.answer else None
    ),
)
phrase(
    "ask",
    """write? (кто | какой игрок | у ~кто | какой ~из ~игрок) (из игрок)? (NAME или NAME | 1й или 2й)?
    (выиграть | выигрышный стратегия | against_any)+ (NAME или NAME | игрок? 1й ход? или игрок? 2й ход?)?""",
    lambda: Ask("winner"),
)

phrase(
    "order",
    "порядок возрастание | по возрастание | от (меньше | минимальный) (до | к) (больше | максимальный) | возрастание порядок",
    lambda: Order(False),
)
phrase(
    "order",
    "порядок убывание | по убывание | от (больше | максимальный) (до | к) (меньше | минимальный) | убывание порядок",
    lambda: Order(True),
)
phrase("layout", "(без | через | разделитель) (некоторый | он)? (разделитель | и | или)* | подряд | в ~1 ~разделитель")
phrase(
    "format",
    "(VAR | N ~значение !)? write? (VAR | оба)? layout* order layout* | VAR? write (VAR | оба | только ~число | 1 ~число)? layout*",
    lambda order=None: order or (),
)
phrase("format", "layout+", nothing)
phrase("format", "если (VAR? нет | не быть) VAR? write n:N", lambda n: IfNone(n))

phrase("the_task", "условие? ((предыдущий | 1й)? (задание | вопрос) | (предыдущий | 1й)? n:TASK | выше)")
phrase(
    "reference",
    "(для | в | по) (условие игра? | игра) описать? (the_task | выше описать)? | (для | в) (описать выше? | выше описать) игра the_task? | в the_task",
    lambda n=None: Cue("reference", n),
)
phrase("listed", "(n:N | оба @both)? условие", lambda n=None, both=False: Listed(2 if both else n) if n or both else ())
phrase("known", "известно", lambda: Cue("known"))
phrase("whatever_play", "against_any", lambda rival=None: Cue("forced", rival))
phrase("joint", "(',' | ':' | ';' | ITEM | и | причем | а | если | (при | для) ~который | когда | что | то_есть)+")
phrase(
    "aside",
    "(при | для) (некоторый | любой | каждый)? значение VAR? | при некоторый VAR | несколько значение VAR? | игра? есть смысл",
)
phrase(
    "piece",
    "ask | ! claim | format | reference | listed | known | aside | ! ! whatever_play | ! start | stock | fact:board !",
)
phrase("question", "joint? piece (joint? piece)* joint?")
