"""Ways to take apart a sentence that no frame accounts for, into pieces that are read or may be passed over.

Each gives no pieces where it does not apply.
"""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct

from heapbase.language.reading.facts.rules import (
    EndFact,
    ExampleStep,
    MoveFact,
    QuestionFact,
    StepKind,
)
from heapbase.language.reading.scanning.asides import split_scenery
from heapbase.language.reading.scanning.headings import has_strange_words, heading_ends, is_heading
from heapbase.language.reading.scanning.layout import (
    is_intro,
    split_lines,
)
from heapbase.language.reading.scanning.proposing import ReadSentence, propose
from heapbase.language.reading.scanning.prose_examples import is_example_in_prose
from heapbase.language.reading.text.sentences import (
    Sentence,
    is_furniture,
    speaks_of_game,
)


class PassedOver(Struct, frozen=True):
    """Words that change nothing. `reason` is the code of the message that tells the user so, if one is due."""

    words: Sentence
    reason: str | None = None


Pieces = list[ReadSentence | PassedOver]


def heading_and_rule(sentence: Sentence, *, before_intro: bool) -> Pieces:
    """A heading, alone or stuck to the front of the first sentence of the rules."""
    for at in heading_ends(sentence):
        heading, rest = sentence[:at], sentence[at:]
        if is_heading(heading, before_intro=is_intro(rest) or rest[0].opens_line):
            rule = propose(rest, ["rules"])
            if rule.is_sure and rule.facts and (speaks_of_game(rest) or is_intro(rest)):
                return [_heading(heading), rule]
    return [_heading(sentence)] if is_heading(sentence, before_intro=before_intro) else []


def _heading(words: Sentence) -> PassedOver:
    is_notable = (has_strange_words(words) or speaks_of_game(words)) and not is_furniture(words)
    return PassedOver(words, "reading.heading" if is_notable else None)


def line_by_line(sentence: Sentence, roots: Sequence[str], *, at_top: bool) -> Pieces:
    """Rules that stand one under another with no full stops, as on a slide. `at_top` they may have titles."""
    lines = split_lines(sentence)
    readings = [propose(line, roots) for line in lines] if len(lines) > 1 else []
    titles = [each.sentence for each in takewhile(lambda each: at_top and not each.is_sure, readings)]
    rules = readings[len(titles) :]
    if rules and all(each.is_sure for each in rules) and all(is_heading(each, before_intro=False) for each in titles):
        return [*map(PassedOver, titles), *rules]
    return []


def scenery_and_setting(sentence: Sentence) -> Pieces:
    """«На берегу, где они отдыхают, лежит куча камней»"""
    kept, scenery = split_scenery(sentence)
    reading = propose(kept, ["rules"]) if kept and scenery else None
    if not reading or not reading.is_sure or reading.says(MoveFact, EndFact, QuestionFact):
        return []
    return [PassedOver(scenery, "reading.aside"), reading]


def rule_and_example(sentence: Sentence, roots: Sequence[str]) -> Pieces:
    """An example at the end of a rule, or in brackets within it."""
    start = next((at for at, token in enumerate(sentence) if at > 2 and token.has("например")), None)
    if start is None:
        return []
    is_bracketed = sentence[start - 1].has("(")
    end = _after_closing_bracket(sentence, start) if is_bracketed else len(sentence)
    rule, example = propose(sentence[:start] + sentence[end:], roots), propose(sentence[start:end], ["example"])
    if rule.is_sure and example.is_sure:
        return [rule, example]
    if rule.is_sure and is_bracketed and is_example_in_prose(example.sentence, goes_on=False):
        return [rule, *unread_example(example.sentence)]
    return []


def _after_closing_bracket(sentence: Sentence, start: int) -> int:
    depth = 1
    for at in range(start, len(sentence)):
        if sentence[at].has("(", ")"):
            depth += 1 if sentence[at].has("(") else -1
        if not depth:
            return at + 1
    return len(sentence)


def unread_example(sentence: Sentence) -> Pieces:
    """It is passed over, and the examples after it cannot be followed from where it began."""
    return [PassedOver(sentence, "reading.example_in_prose"), ReadSentence(sentence, (ExampleStep(StepKind.UNREAD),))]
