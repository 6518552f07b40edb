"""Worked examples that no frame fits. They tell of particular positions, so they state no rule."""

from itertools import pairwise

from heapbase.language.reading.text.lexicon import is_only
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.vocabulary import MOVE_WORDS


def opens_example(sentence: Sentence) -> bool:
    # «Позицию, в которой ..., будем обозначать (10, 7)»
    names_point = sentence[0].has("позиция") and mentions(sentence, "обозначать") and _opens_point(sentence[-5:-2])
    shows_notation = names_point and not mentions(sentence, *MOVE_WORDS, "нельзя", "не")
    return shows_notation or sentence[0].has("например", "так", "пусть") or mentions(sentence[:3], "например")


def is_example_in_prose(sentence: Sentence, *, goes_on: bool) -> bool:
    """It tells of particular positions. `goes_on`: the sentence before it was a part of an example."""
    point = any(_opens_point(sentence[at : at + 3]) for at in range(len(sentence)))
    sized = any(_is_size(sentence, at) for at in range(1, len(sentence)))
    if _has_general_clause(sentence) or (
        sentence[0].has("так") and mentions(sentence[1:2], "мочь", "нельзя", "ходить")
    ):
        return False
    if mentions(sentence[:3], "например") or sentence[0].has("так"):
        return point or sized
    if not goes_on or mentions(
        sentence, "VAR", "начало", "каждый", "игрок", "HAZARD", "завершаться", "ограничен", "кто"
    ):
        return False
    if sentence[0].has("что") and mentions(sentence[:6], "хватать"):
        return True  # «Чтобы выиграть, ему достаточно ...»
    is_habitual = any(is_only(token.word, "INFN", "impf") for token in sentence[:2])
    if mentions(sentence, "нельзя", "не") and (is_habitual or not mentions(sentence, "потому")):
        return False
    return point or (sized and mentions(sentence, "получить", "потому"))


def _has_general_clause(sentence: Sentence) -> bool:
    """«..., но повторять ход соперника нельзя»: a limit that is tied to no position and to no player."""
    edges = [
        at for at, token in enumerate(sentence) if token.has("причем", ";", "(") and not _opens_point(sentence[at:][:3])
    ]
    for start, end in pairwise([*edges, len(sentence)]):
        clause = sentence[start:end]
        is_particular = mentions(clause, "NAME", "он", "потому") or any(
            _is_size(clause, at) for at in range(1, len(clause))
        )
        if mentions(clause, "нельзя", "только", "должен", "проиграть") and not is_particular:
            return True
    return False


def _opens_point(words: Sentence) -> bool:
    return len(words) == 3 and words[0].has("(") and words[1].has("N") and words[2].has(",", ";")


def _is_size(sentence: Sentence, at: int) -> bool:
    """A number of stones in a heap: no amount of a move, no bound, and no count of times."""
    led = sentence[at - 1].has(*MOVE_WORDS, "больше", "меньше", "на", "чем", "до")
    return sentence[at].text.isdecimal() and not led and not mentions(sentence[at + 1 : at + 2], "раз", "ход", "мера")
