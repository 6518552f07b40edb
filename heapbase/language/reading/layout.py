"""Where a text's tasks begin, and which sentences make up each question."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from heapbase.language.reading.claims import CLAIMS
from heapbase.language.reading.errors import Span
from heapbase.language.reading.facts import Ask, Cue, Fact
from heapbase.language.reading.starts import START_FACTS
from heapbase.language.reading.text.sentences import Sentence, speaks_of_game
from heapbase.language.reading.text.vocabulary import MOVE_WORDS


@dataclass(frozen=True)
class Reading:
    """One sentence. If it was not understood it has no `facts`, and `fault` are the words to blame.

    `rivals` are other readings of a question's sentence that are just as good.
    """

    sentence: Sentence
    facts: tuple[Fact, ...] | None
    fault: Span = (0, 0)
    reason: str = "not understood"
    rivals: tuple[tuple[Fact, ...], ...] = ()

    @property
    def span(self) -> Span:
        return self.sentence[0].start, self.sentence[-1].end

    def says(self, *kinds: type[Fact]) -> bool:
        return any(isinstance(fact, kinds) for fact in self.facts or ())

    @property
    def asks(self) -> bool:
        """It says what to find, not just what to do if there are several values."""
        if self.facts is None:
            return asks_something(self.sentence) and not self.sentence[0].has("если", "найденный")
        return any(isinstance(fact, Ask) and not fact.if_many and not fact.sequence for fact in self.facts)

    @property
    def claims(self) -> bool:
        if self.facts is None:
            return mentions(self.sentence, "выиграть", "стратегия", "проиграть")
        return self.says(*CLAIMS) or Ask("winner") in self.facts

    @property
    def opens(self) -> bool:
        """It can only be the beginning of a question."""
        reference = any(isinstance(fact, Cue) and fact.kind == "reference" for fact in self.facts or ())
        return reference or (self.facts is None and self.sentence[0].has("для") and mentions(self.sentence, "описать"))


@dataclass
class Block:
    """The sentences of one question, and its number if a label gives one of the exam's."""

    readings: list[Reading] = field(default_factory=list)
    labelled: bool = False
    number: int | None = None


def mentions(sentence: Sentence, *kinds: str) -> bool:
    return any(token.has(*kinds) for token in sentence)


def asks_something(sentence: Sentence) -> bool:
    opening = sentence[0].has("кто", "какой") or (len(sentence) > 1 and sentence[1].has("кто", "какой"))
    return opening or any(
        token.has("найти", "сколько") and not mentions(sentence, "столько") for token in sentence[:250]
    )


def is_question(sentence: Sentence) -> bool:
    return asks_something(sentence) or sentence[0].has("известно")


def is_intro(sentence: Sentence) -> bool:
    playing = any(
        token.word in ("играют", "сыграть", "поиграть", "играть", "играли", "придумали") for token in sentence
    )
    return (
        playing
        and not mentions(sentence, "TASK", "описать")
        and any(token.word == "игру" or token.has("куча", "камень") for token in sentence)
    )


def split_tasks(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    """A task begins at «... играют в игру», or where moves and an end are given anew after a question."""
    starts, opener = [0], None
    asked = begun = moves = introduced = False
    for at, sentence in enumerate(sentences):
        begins = None
        if is_intro(sentence) and (asked or (begun and introduced)):
            begins = at
        elif is_question(sentence):
            asked, opener, moves = asked or begun, None, False
        elif asked and speaks_of_game(sentence):
            opener = at if opener is None else opener
            moves |= mentions(sentence, *MOVE_WORDS) and mentions(sentence, "ход")
            begins = opener if moves and mentions(sentence, "завершаться", "выиграть", "проиграть") else None
        if begins is not None:
            while begins - 1 > starts[-1] and not speaks_of_game(sentences[begins - 1]):
                begins -= 1
            starts.append(begins)
            asked, opener, moves, begun = False, None, False, begins < at and not is_intro(sentence)
        introduced |= is_intro(sentence)
        begun |= mentions(sentence, *MOVE_WORDS)
    return [sentences[start:end] for start, end in zip(starts, [*starts[1:], len(sentences)], strict=True)]


def split_questions(labelled: list[Block]) -> list[Block]:
    """Find the questions that have no label of their own."""
    blocks: list[Block] = []
    for chunk in labelled:
        current = Block([], chunk.labelled, chunk.number)
        asked = claimed = False
        # For each sentence, the nearest one from there on that asks.
        askers: list[Reading | None] = [None]
        for reading in reversed(chunk.readings):
            askers.append(reading if reading.asks else askers[-1])
        for reading, asker in zip(chunk.readings, reversed(askers), strict=False):
            if asked and claimed and asker and _begins_question(reading, asker):
                blocks.append(current)
                current, asked, claimed = Block(), False, False
            current.readings.append(reading)
            asked |= reading.asks and (reading.facts is not None or reading.claims or not chunk.labelled)
            claimed = claimed or reading.claims
        if any(reading.facts != () for reading in current.readings):
            blocks.append(current)
    return blocks


def _begins_question(reading: Reading, asker: Reading) -> bool:
    first = reading.sentence[0]
    if reading.opens or (reading.asks and reading.claims) or first.has("известно"):
        return True
    if first.has("причем", "и", "что", "ITEM") and not reading.says(Cue):
        return False
    return (reading.claims and not asker.claims) or (reading.says(*START_FACTS) and asker.claims)


def name_questions(blocks: list[Block], heading: int | None, usual: list[int]) -> list[str]:
    """The exam's numbers: by the labels, else by the order, else, for fewer than three, by what is `usual` for each."""
    numbers = [block.number for block in blocks]
    if numbers and numbers[0] is None and len(blocks) < 3:
        numbers[0] = heading if heading and heading + len(blocks) <= 22 else None
    anchor = next((number - at for at, number in enumerate(numbers) if number), None)
    if anchor is None and len(blocks) < 3 and usual == sorted(set(usual)):
        return [str(number) for number in usual]
    named: list[int] = []
    for number in numbers:
        following = named[-1] + 1 if named else max(anchor or 19, 19)
        named.append(number if number and (not named or number >= following) else following)
    return [str(number) for number in named]
