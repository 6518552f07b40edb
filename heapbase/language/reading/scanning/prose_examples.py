"""Worked examples that no frame fits. They tell of particular positions, so they state no rule."""

from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.vocabulary import MOVE_WORDS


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
