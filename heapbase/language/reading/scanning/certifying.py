"""Which words a reading leaves unaccounted for. Only a sentence that has none can give an exact answer.

A word that the frame did not use must be a function word, or name a role of that very kind of frame, or stand in
company where it is known to say nothing. No content word may be passed over everywhere.
"""

from collections.abc import Collection

from msgspec import Struct

from heapbase.language.reading.facts.rules import (
    EndFact,
    ExampleStep,
    Fact,
    FirstMover,
    MoveFact,
    QuestionFact,
    SettingFact,
    StartFact,
    StatedMove,
)
from heapbase.language.reading.scanning.misuse import is_misused
from heapbase.language.reading.text.cast import is_third_player
from heapbase.language.reading.text.lexicon import analyses, is_only, may_be
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.tokens import Token
from heapbase.language.reading.text.vocabulary import concepts

FUNCTION_WORDS = concepts(
    """, : - ( ) ; ITEM пусто такой так тот этот то в из к с у на по при для который что чем как бы кто он свой сам
    причем а когда быть"""
)
_ANY_FRAME = (
    "делать игра игрок позиция значение число камень момент стол примечание условие известно говорить фишка точка"
)
# The words that only name the roles of a frame.
_ROLE_WORDS: dict[type[Fact], frozenset[str]] = {
    MoveFact: concepts(f"{_ANY_FRAME} мочь остаться количество всего координата найденный результат по_выбору решили"),
    EndFact: concepts(f"{_ANY_FRAME} остаться количество всего координата найденный результат описать значит"),
    StartFact: concepts(
        f"{_ANY_FRAME} мочь количество всего координата пусть обозначать неизвестный играть решили удовлетворять"
    ),
    QuestionFact: concepts(
        f"""{_ANY_FRAME} мочь остаться всего найденный различный удовлетворять описать пусть ответ ответьте вопрос
        задание
        результат разделитель играть начало давать значит использовать"""
    ),
}
_THINGS = """игра камень куча игрок стол условие момент позиция значение количество VAR задание стратегия NAME ход мера
    гарантированно"""


class _Company(Struct, frozen=True):
    """A word says nothing just `before` one of these concepts, or just `after` one of those."""

    before: str = ""
    after: str = ""


_COMPANY = {
    "за": _Company(
        before="""N ход раз ORD свой каждый любой больше меньше не ровно некоторый стол какой сколько выбрать игра
        выигрышный стратегия неудачный""",
        after="ход выиграть",
    ),
    "перед": _Company(before="игрок он начало"),
    "следующий": _Company(before="игра действие условие вопрос задание способ позиция N точка : стратегия по"),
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
    "мочь": _Company(before="получить достигать делать убрать ход 1й"),
    "начинать": _Company(before="игра позиция куча какой", after="игра"),
    "эпитет": _Company(before=_THINGS, after="условие игра описать который камень ( вопрос задание"),
    "манера": _Company(
        before="добавить убрать двигать_камни увеличить уменьшить SCALE делать ходить играть найти мочь быть"
    ),
    "единственный": _Company(after="1"),
    "мера": _Company(before="N камень", after="N VAR достигать такой этот больше"),
    "сюжет": _Company(after="момент любой"),
    "быт": _Company(after="момент"),
}
_NEAR = 3


def unaccounted(sentence: Sentence, used: Collection[Token], facts: tuple[Fact, ...]) -> tuple[Token, ...]:
    """The words of the sentence that were not `used` for these facts and may mean something, or were misused."""
    if any(isinstance(fact, ExampleStep) for fact in facts):
        return tuple(token for token in sentence if token not in used and not token.kinds)
    return tuple(
        token
        for at, token in enumerate(sentence)
        if is_misused(sentence, at, facts) or not (token in used or _says_nothing(sentence, at, facts))
    )


def _says_nothing(sentence: Sentence, at: int, facts: tuple[Fact, ...]) -> bool:
    token = sentence[at]
    frames = {kind for kind in _ROLE_WORDS if any(isinstance(fact, kind) for fact in facts)}
    if token.has("GUESSED") or is_third_player(sentence, at):
        return False
    if token.is_stranger and (token.has("HAZARD") or not frames):
        return not token.has("HAZARD") and _is_scenery(token, facts)
    verdict = _special_case(sentence, at, frames, facts)
    if verdict is not None:
        return verdict
    if token.kinds & FUNCTION_WORDS or any(token.kinds & _ROLE_WORDS[kind] for kind in frames or _ROLE_WORDS):
        return True
    before, after = _beside(sentence[:at][::-1]), _beside(sentence[at + 1 :])
    companies = (_COMPANY[kind] for kind in token.kinds if kind in _COMPANY)
    return any(mentions(after, *each.before.split()) or mentions(before, *each.after.split()) for each in companies)


def _special_case(sentence: Sentence, at: int, frames: set[type[Fact]], facts: tuple[Fact, ...]) -> bool | None:
    """Whether an unused word says nothing, for words that take more than their company to judge; else None."""
    token, previous, following = sentence[at], sentence[max(0, at - 1) : at], sentence[at + 1 : at + 2]
    kinds = {fact.kind for fact in facts if isinstance(fact, StatedMove)}
    if token.has("игра", "игрок") and mentions(previous, "за") and frames and QuestionFact not in frames:
        return False  # «за игру» limits a move, and «за игроком» is another player
    if token.has("игра", "момент") and mentions(previous, "N") and not mentions(previous, "1"):
        return False
    if (
        token.has("сюжет", "эпитет")
        and frames <= {StartFact}
        and not mentions(sentence[:at], "N", "VAR", "куча", "NAME")
    ):
        return True  # «На школьном дворе лежат две кучи: ...»
    if token.has("вес") and frames:
        # «в лёгкую кучу» says which, and «круглое число» what kind.
        return mentions(_beside(sentence[at + 1 :]), "камень", *(["куча"] if frames == {StartFact} else []))
    if token.has("в_течение"):
        return mentions(following, "игра", "все", "свой") or (MoveFact in frames and mentions(following, "1", "ход"))
    if token.has("включительно"):
        return mentions(sentence[:at], "до", "не", "<=", ">=", "или", "диапазон", "минус")
    if token.has("запас") and frames:
        # Stones may come out of a bag, or go into one.
        source = " " in token.text or mentions(_beside(sentence[:at][::-1]), "из", "с")
        return "add" in kinds if source else "take" in kinds and may_be(token.word, "accs")
    if token.has("новый") and not token.has("пусто"):
        added = mentions(previous, "N") and mentions(sentence[max(0, at - 5) : at], "добавить")
        return added and mentions(following, "камень")
    if token.word == "себе":
        return "add" not in kinds and "multiply" not in kinds
    if token.has("остаться") and is_only(token.word, "PRTF"):
        return mentions(_beside(sentence[at + 1 :]), "камень", "количество", "куча", "вопрос", "задание")
    if token.has("перед") and (StartFact in frames or not frames):
        return None if mentions(following, "NAME", "тот") and not mentions(sentence, "куча", "стол") else True
    if token.has("начинать") and mentions((*previous, *following), "NAME", "он"):
        return False
    return None


def _beside(tokens: Sentence) -> Sentence:
    """The nearest word, and those beyond it while it only modifies them."""
    for count, token in enumerate(tokens[:_NEAR], 1):
        if not token.has("эпитет", "такой", "пусто", "мочь", "в", "из", "с", "свой", "этот", ",", "-"):
            return tokens[:count]
    return tokens[:_NEAR]


def _is_scenery(token: Token, facts: tuple[Fact, ...]) -> bool:
    """A sentence that only sets the scene may have any word that bears no mark. One that defines a term may not."""
    if token.has("цвет"):
        return False
    if not any(isinstance(fact, SettingFact) for fact in facts):
        return bool(token.kinds)
    if any(isinstance(fact, FirstMover) for fact in facts):
        return token.has("эпитет", "манера", "сюжет")
    # What both players do is scenery; what the heap or one player does may be a rule.
    return is_unmarked(token) and not may_be(token.word, "VERB", "pres", "sing")


def is_unmarked(token: Token) -> bool:
    """A word of scenery, a name, or a word of the dictionary that is no numeral, comparison or modal."""
    if token.kinds or token.text[0].isupper():
        return True
    marks = {"NUMR", "Anum", "PRED", "Supr"}
    return token.in_dictionary and not any(each.grammemes & marks for each in analyses(token.word)[:1])
