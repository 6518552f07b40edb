"""Sentences that no frame fits and that cost a task nothing: scenery, examples in prose, keys and requests."""

from itertools import pairwise

from heapbase.language.reading.certifying import FUNCTION_WORDS, is_unmarked
from heapbase.language.reading.text.lexicon import may_be
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.tokens import Token
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

# Negations, modals, quantifiers and comparisons: beside a word of the game they may state a rule.
_MARKS = """не нет ни нельзя мочь должен только если каждый любой все оба некоторый несколько никогда без гарантированно
    больше меньше равно другой различный последний ORD двое новый"""
# Words of the game that scenery may have too.
_PLAYERS, _PIECES = "игрок NAME игра играть соперник ответ", "куча камень позиция количество значение условие"
_HARMLESS = """и или от до за перед после через между затем сначала делать решили стол задание вопрос оформление
    разделитель FURNITURE INITIAL TASK примечание теория говорить видеть стремиться использовать момент найти найденный
    ответьте описать правильный простой следующий известно давать выбрать получить потому то_есть отдельный буква
    ошибка ошибиться действие способ запас по_выбору мера последовательность выше порядок остаться двигать_камни / *
    результат обозначать часть включая SUBJECT OBLIQUE"""
_ALLOWED = FUNCTION_WORDS | frozenset(f"{_MARKS} {_PLAYERS} {_PIECES} {_HARMLESS}".split())
# Words that say nothing of the game unless a word of the game is beside them.
_OFF_TOPIC = """продолжаться конец начало сторона старый предыдущий цель встретиться смысл зависимость вместо сразу
    позже быстрее хватать неважно специально сколько какой неизвестный независимо позволять цифра граница"""
_PLAY = ("ход", "выиграть", "проиграть")
_HANDLING = ("получить", "двигать_камни", "выбрать", "найти", "остаться", "давать")
_LIMITS = ("не", "нет", "нельзя", "только", "если", "должен", "больше", "меньше", "последний", "другой")
_CONDUCT = ("делать", "играть", "правильный", "мочь", "нельзя", "должен", "другой", "последний")
_WHICH_MOVE = [[word, "первый", "ход"] for word in ("каким", "каков", "какой")]
_KEY_WORDS = ("ответ", "ответы", "ключ", "ключи")


def is_aside(sentence: Sentence) -> bool:
    """It has no number, says nothing of moves or of winning, and has no mark beside a word of the game."""
    # «Победитель получает приз» and «ходы записывают в блокнот» name the game only in passing.
    homely = mentions(sentence, "быт")
    allowed = _ALLOWED | {*_PLAY, "ограничен"} if homely and not mentions(sentence, "NAME") else _ALLOWED
    if not mentions(sentence, *_PIECES.split(), *_PLAYERS.split(), *_PLAY):
        allowed = allowed | set(_OFF_TOPIC.split())
    if not all(_may_be_scenery(sentence, at, allowed) for at in range(len(sentence))):
        return False
    strange = [token for token in sentence if not token.kinds and token.text.isalpha()]
    marked = mentions(sentence, *_MARKS.split()) or not all(map(is_unmarked, strange))
    acts = any(map(_is_present_verb, strange))
    if mentions(sentence, "мера_времени") or (homely and mentions(sentence[:2], "выиграть", "проиграть")):
        acts = acts and mentions(sentence, *_PIECES.split(), "ход", "NAME")
        homely = True
    if mentions(sentence, "NAME") and ((acts and mentions(sentence, "SUBJECT")) or mentions(sentence, "делать")):
        return {token.value for token in sentence if token.has("SUBJECT")} == {1, 2} and not marked and acts
    if mentions(sentence, "ответ") and mentions(sentence, "найти", "должен"):
        return not strange and not marked and not mentions(sentence, *_PIECES.split(), "буква", "порядок", "часть")
    if mentions(sentence, *_PIECES.split(), *_PLAY):
        handled = not homely and any(token.has(*_HANDLING) and _is_present_verb(token) for token in sentence)
        limited = any(
            word.has(*_LIMITS) and not after.has("ограничен") for word, after in pairwise((*sentence, sentence[0]))
        )
        return not acts and not handled and not (limited if homely else marked)
    if marked and mentions(sentence, *_PLAYERS.split(), "этот", "так", "он"):
        return not acts and (homely or not mentions(sentence, *_CONDUCT))
    return True


def _may_be_scenery(sentence: Sentence, at: int, allowed: frozenset[str]) -> bool:
    token = sentence[at]
    if token.has("N", "ORD"):
        return _counts_something_else(sentence, at)
    return not token.has("HAZARD", "GUESSED", *MOVE_WORDS) and (token.is_stranger or bool(token.kinds & allowed))


def _is_present_verb(token: Token) -> bool:
    return may_be(token.word, "INFN") or (may_be(token.word, "VERB") and not may_be(token.word, "past"))


def _counts_something_else(sentence: Sentence, at: int) -> bool:
    """«45 минут», «в 11 классе»"""
    after = [token for token in sentence[at + 1 : at + 4] if not token.has("N", "-", "минус", "/", "INITIAL")]
    return bool(after) and after[0].has("мера_времени")


def opens_example(sentence: Sentence) -> bool:
    return sentence[0].has("например", "так", "пусть") or mentions(sentence[:3], "например")


def is_example_in_prose(sentence: Sentence, *, goes_on: bool) -> bool:
    """It tells of particular positions. `goes_on`: the sentence before it was a part of an example."""
    point = any(_opens_point(sentence[at : at + 3]) for at in range(len(sentence)))
    sized = any(_is_size(sentence, at) for at in range(1, len(sentence)))
    if mentions(sentence[:3], "например") or sentence[0].has("так"):
        return point or sized
    if not goes_on or mentions(sentence, "VAR", "начало", "каждый", "игрок", "HAZARD", "завершаться", "ограничен"):
        return False
    if sentence[0].has("что") and mentions(sentence[:6], "хватать"):
        return True  # «Чтобы выиграть, ему достаточно ...»
    if mentions(sentence, "нельзя", "не") and not mentions(sentence, "потому"):
        return False
    return point or (sized and mentions(sentence, "получить", "потому"))


def _opens_point(words: Sentence) -> bool:
    return len(words) == 3 and words[0].has("(") and words[1].has("N") and words[2].has(",", ";")


def _is_size(sentence: Sentence, at: int) -> bool:
    """A number of stones in a heap: no amount of a move, no bound, and no count of times."""
    led = sentence[at - 1].has(*MOVE_WORDS, "больше", "меньше", "на", "чем", "до")
    return sentence[at].text.isdecimal() and not led and not mentions(sentence[at + 1 : at + 2], "раз", "ход", "мера")


def is_key(sentence: Sentence) -> bool:
    """«Ответы: 19 — 30, 20 — 15»"""
    colon = next((at for at, token in enumerate(sentence[:5]) if token.has(":", "-")), 1)
    titled = any(token.word in _KEY_WORDS for token in sentence[: min(colon, 2)])
    worded = any(token.text.isalpha() and len(token.text) > 1 for token in sentence[colon:] if not token.has("и"))
    return titled and not worded and not mentions(sentence[:colon], "найти", "N", *MOVE_WORDS)


def split_request(sentence: Sentence) -> tuple[Sentence, Sentence]:
    """What is left of the sentence, and its request to explain: «Ответ обоснуйте», «постройте дерево»."""
    if asks_for_first_move(sentence):
        return (), sentence
    at = next((at for at in range(len(sentence)) if _requests(sentence[at:])), None)
    if at is None or mentions(sentence[at:], *MOVE_WORDS, "HAZARD") or _asks_for_values(sentence[at:]):
        return sentence, ()
    asks_first = _asks_for_values(sentence[:at]) or mentions(sentence[:at], "кто")
    if not asks_first or mentions(sentence[:2], "дерево"):
        lead_in = not mentions(sentence[:at], *MOVE_WORDS, "N", "завершаться") or mentions(sentence, "дерево")
        return ((), sentence) if lead_in else (sentence, ())
    while sentence[at - 1].has("и", ",", ";", "а", "также", "("):
        at -= 1
    return sentence[:at], sentence[at:]


def asks_for_first_move(words: Sentence) -> bool:
    """«Каким должен быть первый ход выигрывающего игрока?»"""
    telling = [token.word for token in words[:7] if not token.has("и", "должен", "быть", ",")]
    return telling[:3] in _WHICH_MOVE and not mentions(words, "VAR", "N", "NAME")


def _requests(words: Sentence) -> bool:
    first = words[0]
    if first.has("обосновать", "дерево") or (first.has("описать") and may_be(first.word, "impr")):
        return True
    rest = [token for token in words[1:9] if not token.has(",", "все", "1", "такой", "он", "должен", "быть", "хотя_бы")]
    if first.has("и") and asks_for_first_move(words):
        return True
    if not first.has("найти", "и") or not rest:
        return False
    if first.has("найти") and rest[0].has("какой", "максимальный"):
        return any(one.has("количество") and two.has("ход") for one, two in pairwise(rest[:4]))
    modifiers = 0
    while modifiers < len(rest) and (
        rest[modifiers].has("эпитет", "выигрышный") or may_be(rest[modifiers].word, "PRTF")
    ):
        modifiers += 1
    named = any(
        token.has("ход", "стратегия") and may_be(token.word, "accs") for token in rest[modifiers : modifiers + 1]
    )
    return named and (modifiers > 0 or first.has("найти"))


def _asks_for_values(words: Sentence) -> bool:
    return any(
        token.has("найти", "какой", "сколько")
        and not token.has("найденный")
        and not _requests(words[at:])
        and mentions(words[at + 1 : at + 5], "VAR", "значение", "игрок")
        for at, token in enumerate(words)
        if not may_be(token.word, "PRTS") and not may_be(token.word, "PRTF")
    )
