"""Where a key or a worked solution that was copied along with the questions begins and ends."""

from heapbase.language.reading.scanning.layout import EXAM_NUMBERS, QuestionText, is_question
from heapbase.language.reading.text.lexicon import is_only
from heapbase.language.reading.text.sentences import CODE_WORDS, SOLUTION_WORDS, Sentence, mentions
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

_KEY_WORDS = ("ответ", "ответы", "ключ", "ключи")


def opens_solution(sentence: Sentence) -> bool:
    first, rest = sentence[0], sentence[1:]
    titled = first.text.istitle() and (not rest or mentions(rest[:2], ":") or rest[0].has("(") or rest[0].opens_line)
    # «Пояснение: S чётно» is a part of the question.
    instructs = first.word == "пояснение" and mentions(rest[:1], ":") and any(not each.opens_line for each in rest[1:2])
    return (titled and first.word in SOLUTION_WORDS and not instructs) or first.text in CODE_WORDS or _is_key(sentence)


def ends_solution(sentence: Sentence, label: QuestionText | None) -> bool:
    """It begins a question. `label` stands just before it, and is not that of an earlier one."""
    if label and (label.number in EXAM_NUMBERS or is_question(sentence)):
        return True
    commands = _has_imperative(tuple(token for token in sentence if token.has("найти")))
    asks = commands or (sentence[0].has("ITEM") and is_question(sentence))
    refers_back = sentence[0].has("для") and mentions(sentence, "описать")
    return refers_back or (asks and mentions(sentence, "выиграть", "стратегия"))


def _has_imperative(words: Sentence) -> bool:
    """«найдите», but not «найдём»"""
    return any(token.word.endswith("те") and is_only(token.word, "VERB", "plur") for token in words)


def _is_key(sentence: Sentence) -> bool:
    """«Ответы: 19 — 30, 20 — 15»"""
    colon = next((at for at, token in enumerate(sentence[:5]) if token.has(":", "-")), 1)
    titled = any(token.word in _KEY_WORDS for token in sentence[: min(colon, 2)])
    worded = any(token.text.isalpha() and len(token.text) > 1 for token in sentence[colon:] if not token.has("и"))
    return titled and not worded and not mentions(sentence[:colon], "найти", "N", *MOVE_WORDS)
