"""Words by which a rule leans on the one before it. The grammar reads each rule alone, so they stay unread."""

from itertools import pairwise, takewhile

from msgspec.structs import replace

from heapbase.language.reading.facts.rules import End, Fact, Forbidden, Link, StatedMove, StatedWinner
from heapbase.language.reading.facts.scopes import LIMITS, MOVE_RULES, LostScope, Scope, loses_scope, scopes_of
from heapbase.language.reading.scanning.proposing import ReadSentence
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.vocabulary import MOVE_WORDS
from heapbase_builder.rules.model import Winner

_JOINERS = ("и", "а", "причем", ",", ";", "ITEM")
_SCOPE_WORDS = ("NAME", "если", "когда", "при", "1й", "четный", "нечетный", "кратный")


def with_leaning_marked(reading: ReadSentence, before: ReadSentence | None) -> ReadSentence:
    """A sentence of the rules, in the light of the one `before` it."""
    if not reading.is_sure:
        return reading
    before = before or ReadSentence((), ())
    words = (
        _later_clauses(reading)
        or _on_condition(reading, before)
        or _on_moves(reading, before)
        or _on_winner(reading, before)
    )
    return replace(reading, unread=words)


def case_words(sentence: Sentence) -> Sentence:
    """«Тогда», «В этом случае» or «Вместо этого» at the head of a sentence."""
    head = tuple(takewhile(lambda token: not token.has("если", "когда", *MOVE_WORDS), sentence[:5]))
    words = (token for token in head if token.word == "тогда" or "случае" in token.word or token.has("вместо_этого"))
    return tuple(token for token in words if not token.has("гарантированно"))  # «в любом случае»


def _head(sentence: Sentence) -> Sentence:
    """The words before the first verb of a move."""
    return tuple(takewhile(lambda token: not token.has(*MOVE_WORDS), sentence))


def _later_clauses(reading: ReadSentence) -> Sentence:
    """«Петя не может удваивать, но может добавить 5». In «Удваивать может Петя, а повторять нельзя» nothing leans."""
    sentence = reading.sentence
    if not any(isinstance(fact, LostScope) for facts in (reading.facts or (), *reading.rivals) for fact in facts):
        return ()
    rest = sentence[len(_head(sentence)) :]
    openers = [two for one, two in pairwise(rest) if one.has(*_JOINERS)]
    stand_alone = mentions(openers, *MOVE_WORDS) and not mentions(openers, "мочь", "нельзя", "не", "он", "пусто")
    if stand_alone and not mentions(_head(sentence), *_SCOPE_WORDS):
        return ()
    return next((rest[at:] for at, token in enumerate(rest) if token.has(*_JOINERS)), sentence)


def _on_condition(reading: ReadSentence, before: ReadSentence) -> Sentence:
    """«Если при этом ...» narrows the condition before it, and so may «Если ..., нельзя ... и нельзя ..., если ...»"""
    sentence = reading.sentence
    own = sum(Scope.CONDITION in scopes_of(fact) for fact in reading.facts or ())
    earlier = sum(Scope.CONDITION in scopes_of(fact) for fact in (before.facts or ())[-1:])
    if not own or own + earlier < 2:
        return ()
    ifs = [at for at, token in enumerate(sentence) if token.has("если")]
    if own > 1 and len(ifs) > 1 and not ifs[0] and not mentions(sentence[ifs[-1] :], "N", *MOVE_WORDS):
        return sentence[ifs[-1] :]
    narrowing = tuple(two for one, two in pairwise(sentence) if one.has("если") and two.word == "при этом")
    return narrowing or case_words(sentence)


def _on_moves(reading: ReadSentence, before: ReadSentence) -> Sentence:
    """«Петя не может удваивать. Он может добавить 5», «... В этом случае можно утроить»"""
    if not reading.says(*MOVE_RULES):
        return ()
    sentence, facts, earlier = reading.sentence, reading.facts or (), before.facts or ()
    if loses_scope(earlier[-1:], facts) and (words := case_words(sentence) or _subjectless(sentence)):
        return words
    if sentence[0].has("и") and _is_bare(facts[0]) and before.says(*LIMITS, Forbidden):
        return sentence[:1]
    # After «Первым ходит Петя», «он может добавить» is said of both, unless the other has moves of his own.
    names = {token.value for token in before.sentence if token.has("NAME")}
    if len(names) == 1 and not reading.says(StatedMove) and not mentions(sentence, "NAME"):
        return _subjectless(sentence)
    if _movers(earlier) == {None} and _movers(facts) - {None} and mentions(_subjectless(before.sentence), "он"):
        return tuple(token for token in sentence if token.has("NAME"))
    return ()


def _subjectless(sentence: Sentence) -> Sentence:
    """The pronoun that stands for the mover or the heap, or the verb that has no subject."""
    head = _head(sentence)
    if mentions(head, "игрок", "каждый", "NAME"):
        return ()
    pronouns = tuple(token for token in head if token.has("он") and not token.word.startswith("н"))  # not «в ней»
    return pronouns or tuple(token for token in head[:3] if token.word == "может")


def _is_bare(fact: Fact) -> bool:
    return isinstance(fact, StatedMove) and fact.link is Link.BARE


def _movers(facts: tuple[Fact, ...]) -> set[int | None]:
    return {fact.player for fact in facts if isinstance(fact, StatedMove)}


def _on_winner(reading: ReadSentence, before: ReadSentence) -> Sentence:
    """«Побеждает Петя. Иначе он проигрывает» and «В последнем случае ... проигрывает» are not of the last mover."""
    sentence = reading.sentence
    winners = [fact for fact in (*(before.facts or ()), *(reading.facts or ())) if isinstance(fact, StatedWinner)]
    if not reading.says(StatedWinner) or winners[-1].who in (Winner.FIRST, Winner.SECOND):
        return ()
    if (
        len(winners) > 1
        and winners[-2].who in (Winner.FIRST, Winner.SECOND)
        and not mentions(sentence, "ход", "ходить")
    ):
        return tuple(token for token in sentence if token.has("он", "соперник", "другой"))
    is_one_of_ends = any(isinstance(fact, End) and fact.also for fact in before.facts or ())
    is_plain = not (winners[-1].when or winners[-1].otherwise)
    return case_words(sentence) if is_plain and (is_one_of_ends or mentions(sentence[:2], "последний", "ORD")) else ()
