"""The best reading of one sentence, however little of it fits a frame. certifying.py says which words it leaves out."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from msgspec import Struct
from msgspec.structs import replace

from heapbase.language.reading.errors import Span
from heapbase.language.reading.facts.findings import PlacedFacts
from heapbase.language.reading.facts.rules import (
    ClaimFact,
    End,
    Fact,
    Repeats,
    Restriction,
    StatedMove,
    StatedWinner,
    Uses,
)
from heapbase.language.reading.grammar import parse
from heapbase.language.reading.scanning.certifying import unaccounted
from heapbase.language.reading.scanning.nuances import with_nuances
from heapbase.language.reading.scanning.rough import CLAIM_WORDS, rough_question
from heapbase.language.reading.text.lexicon import may_be
from heapbase.language.reading.text.sentences import Sentence, mentions, span_of
from heapbase.language.reading.text.tokens import Token
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

# The repairs of one sentence may parse so many words in all.
_WORDS_TO_REPARSE = 1500
_MOST_RIVALS = 7
_MOST_MOVES, _LONGEST_MOVE = 8, 14
_END_WORDS = ("не", "больше", "меньше", "N", "сумма", "произведение", "достигать", "ровно", ">=", "<=")
_WHOLE_RULES = (Repeats, Uses, Restriction, End, StatedWinner)
_CLAUSE_EDGES = (",", ";", ":", "(", ")", "-", "ITEM")
# What a strange verb may be, by the prepositions around it.
_VERB_GUESSES = ("двигать_камни", "увеличить", "достигать", "выиграть")


class ReadSentence(Struct, frozen=True):
    """One sentence, with its `facts` if a frame fits it. `rivals` are other readings that are just as good.

    `unread` are the words that the facts do not account for; with no facts, those at fault.
    """

    sentence: Sentence
    facts: tuple[Fact, ...] | None
    unread: tuple[Token, ...] = ()
    rivals: tuple[tuple[Fact, ...], ...] = ()

    @property
    def span(self) -> Span:
        return span_of(self.sentence)

    @property
    def is_sure(self) -> bool:
        return self.facts is not None and not self.unread

    @property
    def faults(self) -> tuple[Span, ...]:
        """Each run of unread words."""
        spans: list[Span] = []
        for before, token in pairwise((None, *self.sentence)):
            if token in self.unread:
                spans.append((spans.pop()[0] if before in self.unread else token.start, token.end))
        return tuple(spans) or (self.span,)

    def says(self, *kinds: type[Fact]) -> bool:
        return any(isinstance(fact, kinds) for fact in self.facts or ())


def placed_facts(readings: Sequence[ReadSentence]) -> PlacedFacts:
    return [(fact, reading.span) for reading in readings for fact in reading.facts or ()]


def propose(sentence: Sentence, roots: Sequence[str]) -> ReadSentence:
    """The first reading that accounts for every word, or else the one that leaves out fewest.

    `roots` are the kinds of sentence to try, the likeliest first. No word that the grammar has a use for is left out.
    """
    plain = tuple(token for token in sentence if not token.is_stranger)
    tries = [(root, lenient) for lenient in (False, True) for root in roots]
    if roots[0] != "question":
        # The grammar of questions is the widest, so it is the last resort of a sentence that does not look like one.
        tries.sort(key=lambda each: each[0] == "question")
    partial, stuck = [], 0
    for root, lenient in tries:
        reading, stuck_at = _read_as(sentence, plain, root, lenient=lenient)
        if reading and reading.is_sure:
            return reading
        partial += [reading] if reading else []
        stuck = max(stuck, stuck_at)
    if partial:
        return min(partial, key=lambda reading: len(reading.unread))
    unnumbered = _without_page_number(sentence)
    if len(unnumbered) == len(sentence) - 1 > 0 and (again := propose(unnumbered, roots)).is_sure:
        return again
    return ReadSentence(sentence, None, tuple(token for token in sentence if not token.kinds) or plain[stuck:])


def repaired(failed: ReadSentence, root: str) -> ReadSentence:
    """A reading of as much of the sentence as can be kept, where `propose` found none."""
    sentence = failed.sentence
    if parse(root, tuple(token for token in sentence if not token.is_stranger), lenient=True).too_hard:
        return failed
    # What follows a colon often only spells out the rule before it.
    colon = next((at for at, token in enumerate(sentence) if token.has(":")), 0)
    if root == "rules" and colon and (head := propose(sentence[:colon], [root])).is_sure and head.says(*_WHOLE_RULES):
        return ReadSentence(sentence, head.facts, sentence[colon + 1 :] or sentence)
    repairs = islice(_repairs(sentence, root), _WORDS_TO_REPARSE // len(sentence))
    attempts = (_read_part(sentence, kept, root) for kept in repairs)
    found = [next(filter(None, attempts), None), _read_part(sentence, _skeleton(sentence), root)]
    found += [_move_by_move(sentence)] if root == "rules" else []
    best = min(filter(None, found), key=lambda reading: len(reading.unread), default=failed)
    best = replace(best, unread=best.unread or failed.unread)
    if root == "question" and (best.facts is None or mentions(best.unread, *CLAIM_WORDS)):
        rough = rough_question(sentence)
        if any(isinstance(fact, ClaimFact) for fact in rough):
            return ReadSentence(sentence, rough, best.unread or sentence)
    return best


def _read_part(sentence: Sentence, kept: Sentence, root: str) -> ReadSentence | None:
    """What the `kept` words say, if anything, with all the others unread."""
    reading, _ = _read_as(sentence, kept, root, lenient=True)
    if not reading or not reading.facts:
        return None
    lost = [token for token in sentence if token not in kept and not token.is_stranger]
    words = [token for token in lost if token.text[0].isalnum() and not token.has("и", "или")]
    unread = {*reading.unread, *words} or set(lost)
    return replace(reading, unread=tuple(token for token in sentence if token in unread))


def _skeleton(sentence: Sentence) -> Sentence:
    """Of a sentence on the end of the game, only what says when."""
    verb = next((token for token in sentence if token.has("завершаться", "выиграть", "конец")), None)
    if not verb or mentions(sentence, "проиграть", "стратегия", "NAME"):
        return ()
    core = [
        token
        for token, after in pairwise((*sentence, verb))
        if token.has(*_END_WORDS) or (token.has("и", "или") and after.has("больше", "меньше"))
    ]
    return verb.as_kind("завершаться"), verb.as_kind("когда"), *core


def _move_by_move(sentence: Sentence) -> ReadSentence | None:
    """Each move of a list by itself, as far as it can be read."""
    edges = [0, *(at for at, token in enumerate(sentence) if at and token.has(*MOVE_WORDS)), len(sentence)]
    facts: list[Fact] = []
    unread: list[Token] = []
    for start, end in islice(pairwise(edges), _MOST_MOVES):
        piece = sentence[start:end]
        plain = tuple(token for token in piece if not token.is_stranger)
        heads = (_read_part(piece, plain[:size], "rules") for size in range(min(len(plain), _LONGEST_MOVE), 0, -1))
        reading = next((each for each in heads if each and each.says(StatedMove)), None)
        if reading:
            facts += reading.facts or ()
            unread += [token for token in reading.unread if not token.has("или", ",", ";", "ITEM")]
        elif not propose(piece, ["rules"]).is_sure:
            unread += piece
    return ReadSentence(sentence, tuple(facts), tuple(unread)) if facts else None


def _read_as(sentence: Sentence, kept: Sentence, root: str, *, lenient: bool) -> tuple[ReadSentence | None, int]:
    """The reading of the `kept` words, and where in them the parser got stuck if there is none."""
    parsed = parse(root, kept, lenient=lenient)
    if not parsed.readings:
        return None, parsed.stuck_at
    readings = [reading for each in parsed.readings for reading in with_nuances(sentence, each)]
    facts, *rivals = readings or parsed.readings
    used = {token for at, token in enumerate(kept) if at not in parsed.unused}
    unread = unaccounted(sentence, used, facts) if readings and len(rivals) <= _MOST_RIVALS else sentence
    return ReadSentence(sentence, facts, unread, tuple(rivals[:_MOST_RIVALS])), 0


def _without_page_number(sentence: Sentence) -> Sentence:
    """A number on a line of its own that fits nowhere is the number of a page."""
    ends_line = [*(token.opens_line for token in sentence[1:]), False]
    return tuple(
        token
        for token, last in zip(sentence, ends_line, strict=True)
        if not (last and token.opens_line and token.text.isdecimal())
    )


def _repairs(sentence: Sentence, root: str) -> Iterator[Sentence]:
    """The sentence with a strange verb or an «и» guessed, then with ever more words left out around where the parser
    sticks."""
    for verb in [token for token in sentence if not token.kinds and _may_be_verb(token)][:1]:
        for guess in _VERB_GUESSES:
            yield tuple(verb.as_kind(guess) if t is verb else t for t in sentence if t is verb or not t.is_stranger)
    plain = tuple(token for token in sentence if not token.is_stranger)
    for at in [at for at, token in enumerate(plain[:-1]) if token.has("и") and plain[at + 1].has(*MOVE_WORDS)][:1]:
        yield (*plain[:at], plain[at].as_kind("затем"), *plain[at + 1 :])
    stuck = parse(root, plain, lenient=True).stuck_at
    edges = [0, *(at for at, token in enumerate(plain) if token.has(*_CLAUSE_EDGES)), len(plain)]
    cuts = {(start, start + size) for size in (1, 2, 3) for start in range(max(0, stuck - size), stuck + 1)}
    cuts |= {(start, end) for start in edges for end in edges if start - 4 <= stuck <= end + 1 and start < end}
    cuts |= {(at, at + 1) for at, token in enumerate(plain) if token.has("не", "только", "после", "до", "должен")}
    cuts.add((stuck, len(plain)))
    for start, end in sorted(cuts, key=lambda cut: (cut[1] - cut[0], abs(cut[0] - stuck), cut)):
        if 3 * (end - start) <= 2 * len(plain):
            yield plain[:start] + plain[end:]


def _may_be_verb(token: Token) -> bool:
    return any(may_be(token.word, part) for part in ("INFN", "VERB"))
