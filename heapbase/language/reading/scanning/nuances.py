"""What a sentence adds to its facts by the tense and the mood of its verbs, or by a word that it lacks."""

from msgspec.structs import replace

from heapbase.language.reading.facts.rules import End, Fact, HeapCondition, Link, Restriction, StatedMove, StatedWinner
from heapbase.language.reading.text.lexicon import is_only
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

Facts = tuple[Fact, ...]


def with_nuances(sentence: Sentence, facts: Facts) -> list[Facts]:
    """The ways to take the facts that the grammar found, the likeliest first; none if they cannot be told."""
    return [_with_bare_goal(sentence, _with_mood(sentence, each)) for each in _with_timing(sentence, facts)]


def _with_timing(sentence: Sentence, facts: Facts) -> list[Facts]:
    """«Удвоить нельзя, если получится больше 50» tests the heap after the move; «если будет» may test either."""
    opening = next((at for at, token in enumerate(sentence) if token.has("если", "когда", "который")), len(sentence))
    clause = sentence[opening:]
    conditions = {_condition_before(fact) for fact in facts} - {None}
    rounds = any(isinstance(fact, StatedMove) and fact.rounding for fact in facts)
    if not conditions or not mentions(clause, "получится", "будет") or (rounds and mentions(clause, "округлять")):
        return [facts]
    if len(conditions) > 1:
        return []
    after = tuple(map(_tested_after, facts))
    if not mentions(sentence[:opening], *MOVE_WORDS, "ход", "ходить"):
        return [facts, after] if mentions(clause, "получится") else [facts]
    return [after] if mentions(clause, "получится") else [after, facts]


def is_timing_fork(facts: Facts, other: Facts) -> bool:
    """The two readings differ only in when a condition is tested."""
    return facts != other and tuple(map(_tested_after, facts)) == tuple(map(_tested_after, other))


def tests_before(facts: Facts) -> bool:
    return any(map(_condition_before, facts))


def _condition_before(fact: Fact) -> object:
    if isinstance(fact, Restriction) and not fact.after:
        return fact.condition
    return fact.guard if isinstance(fact, StatedMove) else None


def _tested_after(fact: Fact) -> Fact:
    if isinstance(fact, StatedMove) and fact.guard:
        return replace(fact, guard=None, loose_guard=False, after=fact.guard)
    return replace(fact, after=True) if isinstance(fact, Restriction) else fact


def _with_bare_goal(sentence: Sentence, facts: Facts) -> Facts:
    """«Побеждает тот, кто первым наберёт 40 камней»"""
    if mentions(sentence, "ровно", "равно", "="):
        return facts
    marked: list[Fact] = []
    for fact in facts:
        if isinstance(fact, End) and isinstance(fact.condition, HeapCondition):
            fact = replace(fact, condition=replace(fact.condition, is_bare=True))
        elif isinstance(fact, StatedWinner) and isinstance(fact.reaching, HeapCondition):
            fact = replace(fact, reaching=replace(fact.reaching, is_bare=True))
        marked.append(fact)
    return tuple(marked)


def _with_mood(sentence: Sentence, facts: Facts) -> Facts:
    """«Из кучи убирается один камень» says what is done, so it need not be one more move to choose."""
    verbs = [token for token in sentence if token.has(*MOVE_WORDS)]
    offers = mentions(sentence, "мочь", "действие") or mentions(sentence[:1], "или", "ITEM")
    if offers or not verbs or not all(is_only(verb.word, "VERB") for verb in verbs):
        return facts
    return tuple(
        replace(fact, link=Link.UNSAID) if isinstance(fact, StatedMove) and fact.link in (Link.OR, Link.BARE) else fact
        for fact in facts
    )
