"""Requests to explain, such as «Ответ обоснуйте». They are for `explain`, and no part of an answer."""

from itertools import pairwise

from heapbase.language.reading.text.lexicon import may_be
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

_WHICH_MOVE = [[word, "первый", "ход"] for word in ("каким", "каков", "какой")] + [["как", "ходить", "выигрывающий"]]


def split_request(sentence: Sentence) -> tuple[Sentence, Sentence]:
    """What is left of the sentence, and its request to explain: «Ответ обоснуйте», «постройте дерево»."""
    if asks_for_first_move(sentence):
        return (), sentence
    at = next((at for at in range(len(sentence)) if _requests(sentence[at:])), None)
    if at is None or mentions(sentence[at:], *MOVE_WORDS, "HAZARD", "включая") or _wants_an_answer(sentence[at:]):
        return sentence, ()
    if sentence[0].has("ITEM") and at == 1 and mentions(sentence, "="):
        return sentence, ()  # A question of its own, on a start that it names.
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
    if first.has("найти") and [token.word for token in words[1:]] == ["его", "первый", "ход"]:
        return True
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


def _wants_an_answer(request: Sentence) -> bool:
    """«Опишите все значения S, при которых ...», «Объясните, кто выигрывает», «... и определите победителя»"""
    for at, token in enumerate(request):
        ahead = request[at + 1 : at + 6]
        which = (
            token.word == "которых"
            and mentions(ahead, "выиграть")
            and mentions(request[:at], "VAR", "число", "позиция")
        )
        who = token.has("кто") and mentions(ahead, "выиграть", "стратегия", "есть")
        picks = token.has("найти") and mentions(ahead[:2], "победитель", "сумма", "больше", "меньше")
        picks |= token.word == "запишите" and mentions(ahead[:1], "он")
        extreme = token.has("минимальный", "максимальный") and not mentions(ahead, "ход")
        again = token.has("ответьте") or [each.word for each in request[at : at + 2]] == ["то", "же"]
        if which or who or picks or extreme or (again and mentions(request[at:], "N")):
            return True
    return _asks_for_values(request)


def _asks_for_values(words: Sentence) -> bool:
    return any(
        token.has("найти", "какой", "сколько")
        and not token.has("найденный")
        and not _requests(words[at:])
        and mentions(words[at + 1 : at + 5], "VAR", "значение", "игрок")
        for at, token in enumerate(words)
        if not may_be(token.word, "PRTS") and not may_be(token.word, "PRTF")
    )
