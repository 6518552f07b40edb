"""Titles, credits and a story's opening, which stand before the rules and change nothing in them."""

from collections.abc import Iterator
from itertools import islice

from heapbase.language.reading.text.cast import is_third_player
from heapbase.language.reading.text.sentences import Sentence, may_state_rule, mentions, speaks_of_game

_LONGEST_HEADING = 60
_MOST_TRIES = 12


def has_strange_words(tokens: Sentence) -> bool:
    unknown = (token for token in tokens if not token.kinds or token.has("MISSPELT"))
    return any(token.text.islower() and not token.text.isascii() for token in unknown)


def is_heading(tokens: Sentence, *, before_intro: bool) -> bool:
    """It names both players or neither. Only `before_intro`, «... играют в игру», may it speak of moves and wins."""
    named = {token.value for token in tokens if token.has("NAME")}
    if len(tokens) == 3 and tokens[0].has("(") and not tokens[1].has("HAZARD"):
        return True
    on_answers = mentions(tokens, "ответ") and mentions(tokens, "убывание", "сумма")
    on_stock = mentions(tokens, "запас") and mentions(tokens, "N")
    if named and (mentions(tokens, "ORD") or any(is_third_player(tokens, at) for at in range(len(tokens)))):
        return False
    if len(tokens) > _LONGEST_HEADING or len(named) == 1 or on_answers or on_stock or mentions(tokens, "DIGITS"):
        return False
    if before_intro and not named and not may_state_rule(tokens):
        return True
    if named and not mentions(tokens, "играть", "игра", "ход", "ходить", "начинать", "ORD", "VAR", "не", "выиграть"):
        # «Лиса Алиса и кот Базилио делят золотые»
        return not may_state_rule(tokens) and not mentions(tokens, "каждый", "свой", "куча")
    # «Петя и Ваня играют вслепую» and «Куча тает» are rules.
    topics = ("играть", "игра", "куча", "условие") if named else ("играть", "куча", "условие")
    return not speaks_of_game(tokens) and not (has_strange_words(tokens) and mentions(tokens, *topics))


def heading_ends(sentence: Sentence) -> Iterator[int]:
    """Where the first sentence of the rules may begin, if a heading is stuck to its front."""
    ends = (
        at
        for at, token in enumerate(sentence[:_LONGEST_HEADING])
        if at and token.kinds and (token.opens_line or not is_third_player(sentence, max(0, at - 2)))
        if token.opens_line or token.text[0].isupper() or token.has("2", "двое") or sentence[at - 1].has(")")
    )
    return (at for at in islice(ends, _MOST_TRIES) if not mentions(sentence[:at], "NAME"))
