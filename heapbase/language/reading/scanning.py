"""Read each sentence of one task, and sort them into its heading, its rules and its questions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from heapbase.language.reading.claims import CLAIMS
from heapbase.language.reading.errors import Span
from heapbase.language.reading.facts import Ask, Board, Cue, End, Event, FirstMover, Move, NoMove, Winner
from heapbase.language.reading.findings import Findings, Said
from heapbase.language.reading.grammar import parse
from heapbase.language.reading.layout import Block, Reading, is_intro, is_question, mentions
from heapbase.language.reading.starts import START_FACTS
from heapbase.language.reading.text.cast import Cast, find_cast
from heapbase.language.reading.text.sentences import (
    CODE_WORDS,
    SOLUTION_WORDS,
    Sentence,
    is_furniture,
    is_signature,
    speaks_of_game,
)
from heapbase.language.reading.text.tokens import Token

_LONGEST_HEADING = 60
_MOST_TRIES = 12


@dataclass
class Scan:
    """`heading` is the exam's number, if a label before the rules gives one."""

    cast: Cast
    rules: list[Reading] = field(default_factory=list)
    chunks: list[Block] = field(default_factory=list)
    heading: int | None = None
    findings: Findings = field(default_factory=Findings)


def said_in(readings: Sequence[Reading]) -> Said:
    return [(fact, reading.span) for reading in readings for fact in reading.facts or ()]


def scan(sentences: Sequence[Sentence]) -> Scan:
    """Players are numbered in the order of play, so the text is read anew if the one named second moves first."""
    cast = find_cast(sentences)
    result = _Scanner(cast).run(sentences)
    first = next((fact for fact, _ in said_in(result.rules) if isinstance(fact, FirstMover)), None)
    if first is None and result.rules and [name[0][0] for name in cast.names] == ["В", "П"]:
        # By custom the name that begins with П is the first player's.
        opening = result.rules[0]
        result.rules.append(Reading(opening.sentence, None, opening.span, "it is not said who moves first"))
    return _Scanner(cast.swapped()).run(sentences) if first and first.player == 2 else result


def _span(tokens: Sentence) -> Span:
    return tokens[0].start, tokens[-1].end


def _read(sentence: Sentence, roots: Sequence[str]) -> Reading:
    parses = []
    # The grammar of questions is the widest, so it is the last resort of a sentence that does not look like one.
    for lenient, root in sorted(product((False, True), roots), key=lambda way: way[1] == "question" != roots[0]):
        parses.append(parse(root, sentence, lenient=lenient))
        if parses[-1].values is not None:
            return Reading(sentence, parses[-1].values)
        if (readings := parses[-1].readings) and root == "question":
            return Reading(sentence, readings[0], rivals=readings[1:])
        if parses[-1].two_readings:
            return Reading(sentence, None, _span(sentence), "can be read in two ways")
    # A number on a line of its own that fits nowhere is the number of a page.
    following = [*(token.opens_line for token in sentence[1:]), False]
    kept = tuple(
        t for t, alone in zip(sentence, following, strict=True) if not (alone and t.opens_line and t.text.isdecimal())
    )
    if 0 < len(kept) == len(sentence) - 1 and (again := _read(kept, roots)).facts is not None:
        return again
    unknown = [at for at, token in enumerate(sentence) if not token.kinds]
    fault = sentence[unknown[0] : unknown[-1] + 1] if unknown else sentence[max(each.stuck_at for each in parses) :]
    return Reading(sentence, None, _span(fault))


def _strange_words(tokens: Sentence) -> bool:
    unknown = (token for token in tokens if not token.kinds or token.has("MISSPELT"))
    return any(token.text.islower() and not token.text.isascii() for token in unknown)


def _may_open(before: Token, token: Token) -> bool:
    return bool(token.kinds) and (
        token.opens_line or token.text[0].isupper() or token.has("2", "двое") or before.has(")")
    )


def _is_heading(tokens: Sentence) -> bool:
    """Titles, credits and a story's opening: they say nothing of the game, and name both players or neither."""
    named = {token.value for token in tokens if token.has("NAME")}
    if len(tokens) > _LONGEST_HEADING or speaks_of_game(tokens) or len(named) == 1:
        return False
    # «Петя и Ваня играют в поддавки» and «Куча тает» are rules.
    topics = ("играть", "игра", "куча", "условие") if named else ("играть", "куча", "условие")
    return not (_strange_words(tokens) and mentions(tokens, *topics))


class _Scanner:
    def __init__(self, cast: Cast) -> None:
        self.scan = Scan(cast)
        self.label: Block | None = None
        self.begun = self.has_moves = self.has_end = self.in_example = self.in_solution = self.after_topic = False

    def run(self, sentences: Sequence[Sentence]) -> Scan:
        for sentence in map(self.scan.cast.mark, sentences):
            if sentence[0].has("LABEL"):
                self._labelled(sentence[0].value)
            elif sentence[0].has("CAPTION"):
                if not self.in_solution:
                    self.scan.findings.warn("skipped_text", "taken for a caption, and passed over", _span(sentence))
            elif not self._is_solution(sentence):
                self._take(sentence)
            self.after_topic = [token.word for token in sentence[-2:]] == ["выигрышная", "стратегия"]
        return self.scan

    def _labelled(self, value: int | str | None) -> None:
        # One site files the three questions under «Выигрышная стратегия. Задание 1», 2 and 3.
        number = value + 18 * (value <= 3 and self.after_topic) if isinstance(value, int) else None
        number = number if number in (19, 20, 21) else None
        self.in_example = False
        if not self.has_moves:
            self.scan.heading = number or self.scan.heading
        else:
            self.label = Block([], True, number or (self.label.number if self.label else None))

    def _is_solution(self, sentence: Sentence) -> bool:
        """A worked solution that was copied along lasts until the next question."""
        first = sentence[0]
        titled = first.text.istitle() and (len(sentence) == 1 or sentence[1].has(":", "(") or sentence[1].opens_line)
        if (
            self.scan.chunks
            and not self.in_solution
            and ((titled and first.word in SOLUTION_WORDS) or first.text in CODE_WORDS)
        ):
            self.in_solution = True
            self.scan.findings.warn("skipped_text", "a solution after a question was passed over", _span(sentence[:3]))
        elif self.in_solution:
            seen = [chunk.number for chunk in self.scan.chunks] + [self.scan.heading]
            fresh = (
                self.label is not None
                and (not self.label.number or self.label.number not in seen)
                and is_question(sentence)
            )
            self.in_solution = not (fresh or (sentence[0].has("для") and mentions(sentence, "описать")))
            self.label = None if self.in_solution else self.label
        return self.in_solution

    def _take(self, sentence: Sentence) -> None:
        if self.scan.chunks:
            roots = ["question", "rules"]
        elif self.in_example or sentence[0].has("например", "так", "пусть") or mentions(sentence[:2], "например"):
            roots = ["example", "rules", "question"]
        else:
            roots = ["question", "rules"] if is_question(sentence) else ["rules", "question", "example"]
        reading = _read(sentence, roots)
        # With no «например» before it, an example must be whole: a position, and what can be got from it.
        events = [fact.kind for fact in reading.facts or () if isinstance(fact, Event)]
        if roots[0] != "example" and events and events[:2] != ["given", "options"]:
            reading = Reading(sentence, None, reading.span)
        elif events and set(events) == {"given"} and not mentions(sentence, "например"):
            reading = _read(sentence, roots[1:])
        if reading.facts is None:
            if not self.begun and self._take_after_heading(sentence):
                return
            if is_furniture(sentence) or is_signature(sentence):
                return
            if self._take_with_example(sentence, roots):
                return
        # «Ответ — два числа» is not about what is played with.
        unclear = reading.facts is None or reading.says(Board)
        if self.scan.chunks and unclear and (remark := _read(sentence, ["remark"])).facts is not None:
            reading = remark
        self._file(reading)

    def _take_after_heading(self, sentence: Sentence) -> bool:
        """The first sentence of the rules may have a heading stuck to its front."""
        edges = [
            at for at in range(1, min(len(sentence), _LONGEST_HEADING)) if _may_open(sentence[at - 1], sentence[at])
        ]
        for at in edges[:_MOST_TRIES]:
            if _is_heading(sentence[:at]) and not mentions(sentence[:at], "NAME"):
                rest = _read(sentence[at:], ["rules"])
                if rest.facts and (speaks_of_game(rest.sentence) or is_intro(rest.sentence)):
                    self._skip(sentence[:at])
                    self._file(rest)
                    return True
        if _is_heading(sentence):
            self._skip(sentence)
        return _is_heading(sentence)

    def _skip(self, tokens: Sentence) -> None:
        if _strange_words(tokens) and not is_furniture(tokens):
            self.scan.findings.warn("skipped_text", "taken for a heading, and passed over", _span(tokens))

    def _take_with_example(self, sentence: Sentence, roots: list[str]) -> bool:
        """An example at the end of a rule, or in brackets within it."""
        at = next((at for at, token in enumerate(sentence) if at and token.has("например")), None)
        if at is None or self.scan.chunks:
            return False
        end, depth = at, 1
        while end < len(sentence) and (depth or not sentence[at - 1].has("(")):
            depth += sentence[end].has("(") - sentence[end].has(")")
            end += 1
        halves = [_read(sentence[:at] + sentence[end:], roots), _read(sentence[at:end], ["example"])]
        if understood := all(half.facts is not None for half in halves):
            for half in halves:
                self._file(half)
        return understood

    def _file(self, reading: Reading) -> None:
        for token in reading.sentence if reading.facts is not None else ():
            if token.has("MISSPELT"):
                self.scan.findings.warn("misspelt_word", "taken for a misspelling of a known word", _span((token,)))
        self.in_example = reading.says(Event) or (reading.facts == () and mentions(reading.sentence, "например"))
        if reading.facts == () and not self.label:
            return
        asking = reading.says(Ask, Cue, *CLAIMS) if reading.facts is not None else is_question(reading.sentence)
        own_start = self.label and self.has_end and (reading.facts is None or reading.says(*START_FACTS))
        if self.scan.chunks or (self.has_moves and (asking or own_start)):
            if self.label or not self.scan.chunks:
                self.scan.chunks.append(self.label or Block())
            self.scan.chunks[-1].readings.append(reading)
            self.label = None
        elif reading.facts != ():
            self.scan.rules.append(
                Reading(reading.sentence, None, reading.span, "comes before the rules")
                if asking and reading.facts
                else reading
            )
            self.begun |= speaks_of_game(reading.sentence) or is_intro(reading.sentence)
            self.has_moves |= reading.says(Move) or (reading.facts is None and self.begun)
            self.has_end |= reading.says(End, Winner, NoMove)
