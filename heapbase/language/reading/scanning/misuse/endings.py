"""Wordings of the end and the winner that fit a frame and mean something else."""

from heapbase.language.reading.facts.questions import WinClaim
from heapbase.language.reading.facts.rules import End, EndFact, StatedWinner
from heapbase.language.reading.scanning.misuse.checks import WordInUse, begins, watches
from heapbase.language.reading.text.lexicon import is_only, may_be
from heapbase.language.reading.text.sentences import mentions

_RECEIVERS = ("кому", "которому", "которой", "ему", "ей", "игроку")


def _tells_of_heap(word: WordInUse) -> bool:
    return any(winner.reaching or winner.when for winner in word.said(StatedWinner))


@watches("выиграть", "проиграть")
def _is_beaten(word: WordInUse) -> bool:
    """«его побеждают»"""
    return is_only(word.text, "VERB", "plur") and bool(word.said(StatedWinner) or word.said(WinClaim))


@watches("игрок", "тот", "соперник", "он")
def _is_the_other_side(word: WordInUse) -> bool:
    """«проигрывает игроку, который ...»"""
    if not word.follows("выиграть", "проиграть") or may_be(word.text, "nomn"):
        return False
    return may_be(word.before()[-1].word, "VERB") and bool(word.said(EndFact))


@watches("кто", "который", "он", "игрок")
def _is_handed_the_heap(word: WordInUse) -> bool:
    """«тот, кому досталась куча из 40 камней» is not the one who made it."""
    if not _tells_of_heap(word):
        return False
    is_given = word.text in _RECEIVERS and begins(word.after(2), "доста", "оста", "переда")
    return (is_given and not mentions(word.after(), "последний")) or word.follows("перед")


@watches("к")
def _is_before_his_move(word: WordInUse) -> bool:
    """«игрок, к ходу которого в куче 40 камней»"""
    return word.precedes("ход", within=2) and _tells_of_heap(word)


@watches("мочь", "за", "из")
def _is_not_the_final_heap(word: WordInUse) -> bool:
    """«когда игрок может получить 40», «когда станет за 40», «когда сделан ход из позиции, где 40»"""
    if not any(end.condition for end in word.said(End)):
        return False
    if word.token.has("мочь"):
        return word.precedes("получить", "достигать") and not word.follows("не")
    return word.precedes("N") if word.token.has("за") else word.follows("ход") and word.precedes("позиция")
