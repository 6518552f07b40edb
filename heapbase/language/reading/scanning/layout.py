"""Where a text's tasks begin, and which sentences make up each question."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec import Struct, field

from heapbase.language.reading.errors import Span
from heapbase.language.reading.facts.picks import WINNER
from heapbase.language.reading.facts.questions import Ask, Cue, CueKind, NextPart, SameQuestion
from heapbase.language.reading.facts.rules import ClaimFact, Playthings, QuestionFact, StartFact
from heapbase.language.reading.scanning.proposing import ReadSentence
from heapbase.language.reading.text.sentences import Sentence, mentions, speaks_of_game
from heapbase.language.reading.text.tokens import Token
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

EXAM_NUMBERS = (19, 20, 21)


class QuestionText(Struct):
    """The sentences of one question, with the number and the letter that are printed before it."""

    readings: list[ReadSentence] = field(default_factory=list)
    labelled: bool = False
    number: int | None = None
    letter: str | None = None

    @property
    def span(self) -> Span:
        return self.readings[0].span[0], self.readings[-1].span[1]

    @property
    def refers_back(self) -> bool:
        return any(map(_opens, self.readings))

    @property
    def words_on_earlier_question(self) -> Sentence:
        """«Из найденных значений ...», «При этом условии ...», before anything is claimed."""
        opening = tuple(takewhile(lambda token: not token.has("выиграть", "стратегия"), self.readings[0].sentence))
        for at, token in enumerate(opening):
            nearby = opening[max(0, at - 3) : at]
            among_found = token.word.startswith(("найденн", "полученн")) and mentions(nearby, "из", "для")
            same_condition = token.word == "условии" and mentions(nearby, "при") and mentions(nearby, "этот", "тот")
            if among_found or same_condition:
                return (token,)
        return ()

    @property
    def starts_for_others(self) -> list[ReadSentence]:
        """«Пусть теперь S > 15» and «Во всех заданиях ...» are not about this question alone."""
        bounds = [each for each in self.readings if each.says(StartFact) and not each.says(Ask)]
        asked_at = next((at for at, each in enumerate(self.readings) if each.says(Ask)), len(self.readings))
        return [
            each
            for each in bounds
            if (mentions(each.sentence, "все", "каждый") and mentions(each.sentence, "задание", "вопрос"))
            or (mentions(each.sentence, "теперь", "затем") and each in self.readings[asked_at:])
        ]


def _asks(reading: ReadSentence) -> bool:
    """It says what to find, not just what to do if there are several values."""
    if reading.facts is None:
        return asks_something(reading.sentence) and not reading.sentence[0].has("если", "найденный")
    asks = [fact for fact in reading.facts if isinstance(fact, Ask)]
    return reading.says(SameQuestion) or any(not (ask.if_many or ask.sequence or ask.further) for ask in asks)


def _claims(reading: ReadSentence) -> bool:
    if reading.facts is None:
        return mentions(reading.sentence, "выиграть", "стратегия", "проиграть")
    return reading.says(ClaimFact, SameQuestion) or Ask(WINNER) in reading.facts


def _opens(reading: ReadSentence) -> bool:
    """It can only be the beginning of a question."""
    if reading.facts is None:
        return reading.sentence[0].has("для") and mentions(reading.sentence, "описать")
    return any(isinstance(fact, Cue) and fact.kind is CueKind.REFERENCE for fact in reading.facts)


def may_be_rule(reading: ReadSentence) -> bool:
    """A stray sentence among the questions may hold for all of them, unless it is plainly about one."""
    if not all(isinstance(fact, QuestionFact | StartFact | Playthings) for fact in reading.facts or ()):
        return True
    sentence = reading.sentence
    own = (
        _asks(reading)
        or _opens(reading)
        or sentence[0].has("известно", "ITEM")
        or mentions(sentence, "VAR", "ответ", "найти")
    )
    lawlike = mentions(
        sentence, *MOVE_WORDS, "нельзя", "завершаться", "обозначать", "куча", "камень", "каждый", "игрок"
    )
    return not reading.is_sure and not own and (lawlike or not _claims(reading))


def asks_something(sentence: Sentence) -> bool:
    opening = sentence[0].has("кто", "какой") or (len(sentence) > 1 and sentence[1].has("кто", "какой"))
    opening |= len(sentence) > 2 and sentence[0].has("ITEM") and mentions(sentence[1:4], "кто", "какой")
    return opening or any(
        token.has("найти", "сколько") and not mentions(sentence, "столько", "видеть") for token in sentence[:250]
    )


def is_question(sentence: Sentence) -> bool:
    return asks_something(sentence) or mentions(sentence[:2] if sentence[0].has("ITEM") else sentence[:1], "известно")


def is_intro(sentence: Sentence) -> bool:
    playing = any(
        token.word in ("играют", "сыграть", "поиграть", "играть", "играли", "придумали") for token in sentence
    )
    return (
        playing
        and not mentions(sentence, "TASK", "описать", "пока")
        and any(token.word == "игру" or token.has("куча", "камень") for token in sentence)
    )


def split_tasks(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    """A task begins at «... играют в игру», or where moves and an end are given anew after a question."""
    starts, opener = [0], None
    asked = begun = moves = introduced = False
    for at, sentence in enumerate(sentences):
        begins = None
        if at > starts[-1] and begun and is_variation(sentences[at : at + 2]):
            starts.append(at)
            asked, opener, moves = False, None, False
        elif is_intro(sentence) and (asked or (begun and introduced)):
            begins = at
        elif is_question(sentence):
            asked, opener, moves = asked or begun, None, False
        elif asked and speaks_of_game(sentence):
            opener = at if opener is None else opener
            moves |= mentions(sentence, *MOVE_WORDS) and mentions(sentence, "ход")
            begins = opener if moves and mentions(sentence, "завершаться", "выиграть", "проиграть") else None
        if begins is not None:
            while begins - 1 > starts[-1] and _may_be_heading(sentences[begins - 1]):
                begins -= 1
            starts.append(begins)
            asked, opener, moves, begun = False, None, False, begins < at and not is_intro(sentence)
        introduced |= is_intro(sentence)
        begun |= mentions(sentence, *MOVE_WORDS)
    return [sentences[start:end] for start, end in zip(starts, [*starts[1:], len(sentences)], strict=True)]


def _may_be_heading(sentence: Sentence) -> bool:
    return not speaks_of_game(sentence) and not mentions(sentence, "обосновать", "дерево", "стратегия", "ответ")


def changes_in(sentence: Sentence) -> Sentence:
    """What follows «Та же игра, но» or «Правила те же, только»; nothing if the sentence does not begin so."""
    at = next((at for at, token in enumerate(sentence[:9]) if token.has("причем", "только", "кроме", ":")), 0)
    words = [token.word for token in sentence[:at]]
    same = "же" in words or any(word.startswith("прежн") for word in words)
    topic = mentions(sentence[:at], "игра", "условие", "задание", "самый", "все")
    return sentence[at + 1 :] if same and topic and not speaks_of_game(sentence[:at]) else ()


def is_variation(sentences: Sequence[Sentence]) -> bool:
    """It is headed like a task, not like a question of the exam, and says how its game differs from the last."""
    heading = sentences[0][0] if len(sentences) > 1 else None
    return bool(heading and heading.has("LABEL") and heading.value not in EXAM_NUMBERS and changes_in(sentences[1]))


def spelt_out(sentence: Sentence) -> list[Sentence]:
    """«При каких S: а) ...; б) ...» as one question for each item. Any other sentence stays as it is."""
    colon = next((at for at, token in enumerate(sentence[:8]) if token.has(":")), 0)
    stem = sentence[:colon]
    if not stem or not (stem[-1].has("найти") or (stem[-1].has("VAR") and mentions(stem, "каких"))):
        return [sentence] if sentence else []
    items: list[list[Token]] = [[]]
    for token in sentence[colon + 1 :]:
        if token.has(";"):
            items.append([])
        else:
            items[-1].append(token)
    if len(items) < 2 or not all(len(item) > 1 and mentions(item, "выиграть", "стратегия") for item in items):
        return [sentence]
    marks = tuple(token for token in stem if token.has("ITEM"))
    stem = tuple(token for token in stem if not token.has("ITEM"))
    spelt = []
    for first, *rest in items:
        spelt.append((*marks, first, *stem, *rest) if first.has("ITEM") else (*marks, *stem, first, *rest))
    return spelt


def split_lines(sentence: Sentence) -> list[Sentence]:
    """The sentence, cut before each line that opens with a capital or with «слово:». A list stays whole."""
    edges = [0]
    for at, (before, token) in enumerate(pairwise(sentence), 1):
        first = sentence[at + 1] if token.has("ITEM") and at + 1 < len(sentence) else token
        opens = (first.text.istitle() and not first.has("VAR")) or mentions(sentence[at + 1 : at + 2], ":")
        if token.opens_line and opens and not before.has("или", "и", ","):
            edges.append(at)
    lines = [sentence[start:end] for start, end in pairwise([*edges, len(sentence)])]
    return [sentence] if any(line[-1].has(":") for line in lines) else lines


def split_questions(chunks: list[QuestionText]) -> list[QuestionText]:
    """Find the questions that have no label of their own."""
    texts: list[QuestionText] = []
    for chunk in chunks:
        current = QuestionText([], chunk.labelled, chunk.number)
        asked = claimed = False
        in_parts = bool(chunk.readings) and chunk.readings[0].facts == (NextPart(1),)
        # For each sentence, the nearest one from there on that asks.
        askers: list[ReadSentence | None] = [None]
        for reading in reversed(chunk.readings):
            askers.append(reading if _asks(reading) else askers[-1])
        for reading, asker in zip(chunk.readings, reversed(askers), strict=False):
            may_end = asked and claimed and not in_parts
            if may_end and asker and (_has_next_mark(reading, current) or _begins_question(reading, asker)):
                texts.append(current)
                current, asked, claimed = QuestionText(), False, False
            if not asked and not claimed:
                _take_marks(current, reading.sentence)
            current.readings.append(reading)
            asked |= _asks(reading) and (reading.facts is not None or _claims(reading) or not chunk.labelled)
            claimed = claimed or _claims(reading)
        if any(reading.facts != () for reading in current.readings):
            texts.append(current)
    return texts


def _take_marks(text: QuestionText, sentence: Sentence) -> None:
    """«1. а)» before a question's first words."""
    for mark in takewhile(lambda token: token.has("ITEM"), sentence):
        if isinstance(mark.value, int):
            text.number = text.number if text.number in EXAM_NUMBERS else mark.value
        elif mark.value and mark.value.isalpha():
            text.letter = mark.value


def _has_next_mark(reading: ReadSentence, question: QuestionText) -> bool:
    """«б)» after the question «а)», or «2.» after «1.»"""
    marks = [mark.value for mark in takewhile(lambda token: token.has("ITEM"), reading.sentence)]
    next_letter = bool(question.letter) and any(isinstance(mark, str) and mark.isalpha() for mark in marks)
    return next_letter or (question.number is not None and not question.labelled and question.number + 1 in marks)


def _begins_question(reading: ReadSentence, asker: ReadSentence) -> bool:
    first = next((token for token in reading.sentence if not (token.has("ITEM") and token.value)), reading.sentence[0])
    if first.has("то_есть") or (reading.says(SameQuestion) and first is reading.sentence[0]):
        return False
    if asker is not reading and asker.sentence[0].has("ITEM") and isinstance(asker.sentence[0].value, int):
        return False  # The next question has a number of its own, and begins there.
    if _opens(reading) or (_asks(reading) and _claims(reading)) or first.has("известно"):
        return True
    marked_start = first is not reading.sentence[0] and reading.says(StartFact)
    if reading.sentence[0].has("причем", "и", "что", "ITEM") and not reading.says(Cue) and not marked_start:
        return False
    return (_claims(reading) and not _claims(asker)) or (reading.says(StartFact) and _claims(asker))
