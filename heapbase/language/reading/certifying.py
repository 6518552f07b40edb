"""Which words a reading leaves unaccounted for. Only a sentence that has none can give an exact answer.

A word that the frame did not use must be a function word, or name a role of that very kind of frame, or stand in
company where it is known to say nothing. No content word may be passed over everywhere.
"""

from collections.abc import Collection
from dataclasses import dataclass

from heapbase.language.reading.facts import (
    EndFact,
    ExampleStep,
    Fact,
    FirstMover,
    MoveFact,
    QuestionFact,
    SettingFact,
    StartFact,
    StatedWinner,
)
from heapbase.language.reading.text.lexicon import analyses, may_be
from heapbase.language.reading.text.sentences import Sentence
from heapbase.language.reading.text.tokens import Token


def _concepts(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _concepts(
    """, : - ( ) ; ITEM пусто такой так тот этот то в из к с у на по при для который что чем как бы кто он свой сам
    причем а когда быть"""
)
_ANY_FRAME = (
    "делать игра игрок позиция значение число камень момент стол примечание условие известно говорить фишка точка"
)
# The words that only name the roles of a frame.
_ROLE_WORDS: dict[type[Fact], frozenset[str]] = {
    MoveFact: _concepts(f"{_ANY_FRAME} мочь остаться количество всего координата найденный результат по_выбору решили"),
    EndFact: _concepts(f"{_ANY_FRAME} остаться количество всего координата найденный результат описать значит"),
    StartFact: _concepts(f"{_ANY_FRAME} мочь количество всего координата пусть обозначать неизвестный играть решили"),
    QuestionFact: _concepts(
        f"""{_ANY_FRAME} мочь остаться всего найденный различный удовлетворять описать пусть ответ ответьте вопрос
        задание
        результат разделитель играть начало давать значит использовать"""
    ),
}
_THINGS = """игра камень куча игрок стол условие момент позиция значение количество VAR задание стратегия NAME ход мера
    гарантированно"""


@dataclass(frozen=True)
class _Company:
    """A word says nothing just `before` one of these concepts, or just `after` one of those."""

    before: str = ""
    after: str = ""


_COMPANY = {
    "за": _Company(
        before="N ход раз ORD свой каждый любой больше меньше не ровно некоторый стол какой сколько выбрать игра"
    ),
    "перед": _Company(before="игрок он начало NAME ход свой"),
    "следующий": _Company(before="игра действие условие вопрос задание способ позиция значение N точка VAR :"),
    "пара": _Company(
        before="число целый натуральный неотрицательный ( быть значение", after="число такой этот найденный"
    ),
    "тройка": _Company(before="число целый натуральный неотрицательный (", after="число такой этот найденный"),
    "целый": _Company(
        before="число количество значение натуральный неотрицательный VAR координата",
        after="VAR число больше меньше ближайший",
    ),
    "самый": _Company(before="больше меньше минимальный максимальный начало последний ORD", after="тот"),
    "одновременно": _Company(
        before="условие делать удовлетворять N : оба все каждый", after="условие делать удовлетворять куча"
    ),
    "мочь": _Company(before="получить достигать делать убрать ход"),
    "начинать": _Company(before="игра позиция куча какой", after="игра"),
    "эпитет": _Company(before=_THINGS, after="условие игра описать который"),
    "манера": _Company(
        before="добавить убрать двигать_камни увеличить уменьшить SCALE делать ходить играть найти мочь быть"
    ),
    "мера": _Company(before="N камень", after="N VAR достигать такой этот больше"),
    "сюжет": _Company(after="момент любой"),
}
_NEAR = 3


def unaccounted(sentence: Sentence, used: Collection[Token], facts: tuple[Fact, ...]) -> tuple[Token, ...]:
    """The words of the sentence that were not `used` for these facts, and may mean something."""
    frames = [kind for kind in _ROLE_WORDS if any(isinstance(fact, kind) for fact in facts)]
    roles = frozenset().union(*(_ROLE_WORDS[kind] for kind in frames))
    if any(isinstance(fact, ExampleStep) for fact in facts):
        return tuple(token for token in sentence if token not in used and not token.kinds)
    unread = []
    for at, token in enumerate(sentence):
        if _changes_sides(sentence, at, facts):
            unread.append(token)
        elif token not in used:
            idle = _is_idle(sentence, at, roles) if frames else _is_scenery(sentence, at, facts)
            if not idle or (token.has("HAZARD") and token.is_stranger):
                unread.append(token)
    return tuple(unread)


def _is_idle(sentence: Sentence, at: int, roles: frozenset[str]) -> bool:
    token = sentence[at]
    before, after = _beside(sentence[:at][::-1]), _beside(sentence[at + 1 :])
    previous = sentence[at - 1] if at else token
    if token.has("игра", "игрок") and previous.has("за") and "ответ" not in roles:
        return False  # «за игру» limits a move, and «за игроком» is another player
    if token.has("игра", "момент") and previous.has("N") and not previous.has("1"):
        return False
    if token.has("включительно"):
        return any(other.has("до", "не", "<=", ">=", "или", "диапазон", "минус") for other in sentence[:at])
    if token.has("запас"):
        return "по_выбору" in roles and (" " in token.text or any(other.has("из", "в", "с") for other in before))
    if token.has("начинать") and any(other.has("NAME") for other in (*before[:1], *after[:1])):
        return False
    if token.kinds & (FUNCTION_WORDS | roles):
        return True
    companies = [_COMPANY[kind] for kind in token.kinds if kind in _COMPANY]
    return any(
        any(other.has(*company.before.split()) for other in after)
        or any(other.has(*company.after.split()) for other in before)
        for company in companies
    )


def _beside(tokens: Sentence) -> Sentence:
    """The nearest word, and those beyond it while it only modifies them."""
    for count, token in enumerate(tokens[:_NEAR], 1):
        if not token.has("эпитет", "такой", "пусто", "мочь", "в", "из", "с", "свой", "этот", ",", "-"):
            return tokens[:count]
    return tokens[:_NEAR]


def _is_scenery(sentence: Sentence, at: int, facts: tuple[Fact, ...]) -> bool:
    """A sentence that only sets the scene may have any word that bears no mark. One that defines a term may not."""
    token = sentence[at]
    if token.has("одновременно"):
        return any(other.has("условие") for other in sentence)
    if not token.is_stranger:
        return True
    if not any(isinstance(fact, SettingFact) for fact in facts):
        return bool(token.kinds) and not token.has("цвет")
    if any(isinstance(fact, FirstMover) for fact in facts):
        return token.has("эпитет", "манера", "сюжет")
    return is_unmarked(token) and not token.has("цвет") and not may_be(token.word, "VERB", "pres")


def is_unmarked(token: Token) -> bool:
    """A word of the dictionary, or a name, that is no numeral, comparison or modal."""
    if token.text[0].isupper() and not token.kinds:
        return True
    marks = {"NUMR", "Anum", "PRED", "Supr"}
    return token.in_dictionary and not any(each.grammemes & marks for each in analyses(token.word)[:1])


def _changes_sides(sentence: Sentence, at: int, facts: tuple[Fact, ...]) -> bool:
    """«проигрывает игроку, который ...», «побеждают игрока» and «брат Пети» name the other player."""
    token, previous = sentence[at], sentence[at - 1]
    if not at or may_be(token.word, "nomn"):
        return False
    if token.has("OBLIQUE") and previous.has("игрок"):
        return any(isinstance(fact, FirstMover | StatedWinner) for fact in facts)
    beats = previous.has("выиграть", "проиграть") and may_be(previous.word, "VERB")
    return beats and token.has("игрок", "тот", "соперник", "он") and any(isinstance(fact, EndFact) for fact in facts)
