"""Wordings of the players and the start that fit a frame and mean something else."""

from heapbase.language.reading.facts.conditions import is_about_remainders
from heapbase.language.reading.facts.questions import Ask
from heapbase.language.reading.facts.rules import (
    FirstMover,
    HeapCondition,
    Holds,
    MoveFact,
    StartBound,
    StartFact,
    StatedWinner,
)
from heapbase.language.reading.scanning.misuse.checks import WordInUse, begins, watches
from heapbase.language.reading.text.sentences import mentions


@watches("OBLIQUE")
def _is_a_relative(word: WordInUse) -> bool:
    """«начинает брат Пети»"""
    is_owner = not word.token.has("SUBJECT") and word.follows("игрок")
    return is_owner and bool(word.said(FirstMover) or word.said(StatedWinner))


@watches("делать")
def _has_moved_already(word: WordInUse) -> bool:
    """«Петя уже сделал первый ход»"""
    return begins(word.before(1), "уже") and bool(word.said(FirstMover))


@watches("чем")
def _compares_with_later_heap(word: WordInUse) -> bool:
    """«В первой куче S камней, на 5 больше, чем во второй»"""
    return word.precedes("2й", within=2) and bool(word.said(Holds))


@watches("всего")
def _bounds_the_total(word: WordInUse) -> bool:
    """«..., во второй S камней, всего не более 39»"""
    return bool(word.said(StartBound)) and mentions(word.before(), "ORD") and mentions(word.before(), "VAR")


@watches("куча")
def _is_a_heap_each(word: WordInUse) -> bool:
    """«У каждого игрока есть куча», «по куче»"""
    is_owned = word.follows("каждый", within=4) and word.follows("у", within=5) and word.follows("быть")
    return (is_owned or (word.text == "куче" and word.follows("по"))) and not word.said(MoveFact)


@watches("мочь")
def _only_allows(word: WordInUse) -> bool:
    """«S может быть нечётным» does not say that it is."""
    is_special = any(is_about_remainders(HeapCondition(bound.test)) for bound in word.said(StartBound))
    return is_special and word.follows("VAR") and not word.precedes("только", within=2)


@watches("и_так_далее")
def _leaves_a_list_open(word: WordInUse) -> bool:
    """«1, 2, 4, 8 и так далее»"""
    return bool(word.said(MoveFact) or word.said(StartFact) or word.said(Ask)) and word.follows("N", within=3)
