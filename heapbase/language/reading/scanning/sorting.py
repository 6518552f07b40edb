"""Put each sentence that was read among the rules of its task, or into one of its questions."""

from msgspec import Struct, field
from msgspec.structs import replace

from heapbase.language.reading.facts.findings import Findings
from heapbase.language.reading.facts.questions import Ask, AskFirstMove, Cue, NextPart, SameQuestion
from heapbase.language.reading.facts.rules import (
    ClaimFact,
    End,
    ExampleStep,
    StartFact,
    StatedMove,
    StatedWinner,
    Stuck,
)
from heapbase.language.reading.scanning.layout import (
    EXAM_NUMBERS,
    QuestionText,
    is_intro,
    is_question,
)
from heapbase.language.reading.scanning.leaning import case_words, with_leaning_marked
from heapbase.language.reading.scanning.proposing import ReadSentence
from heapbase.language.reading.text.cast import Cast
from heapbase.language.reading.text.sentences import (
    Sentence,
    mentions,
    speaks_of_game,
)
from heapbase.language.reading.text.vocabulary import MOVE_WORDS


class ScannedTask(Struct):
    """The sentences of one task, read and sorted into its rules and its questions.

    `heading` is the exam's number, if a label before the rules gives one. `explains`: reasons are asked for.
    """

    cast: Cast
    rules: list[ReadSentence] = field(default_factory=list)
    chunks: list[QuestionText] = field(default_factory=list)
    heading: int | None = None
    explains: bool = False
    findings: Findings = field(default_factory=Findings)


class Sorter:
    """Fills a task, and knows how far its statement has got.

    `label` is one that no sentence stands under yet. `awaits_intro` and `awaits_label` say that «... играют в игру»
    and «Задание 19» are still to come.
    """

    def __init__(self, cast: Cast) -> None:
        self.task = ScannedTask(cast)
        self.label: QuestionText | None = None
        self.awaits_intro = self.awaits_label = False
        self.has_begun = self.has_moves = self.has_end = self.in_example = False
        self._under_label: Sentence | None = None
        self._early_questions: list[ReadSentence] = []

    @property
    def in_questions(self) -> bool:
        return bool(self.task.chunks)

    def open_label(self, number: int | None) -> None:
        if self.label and self.label.number != number:
            self._close_empty_question()
        self._under_label, self.in_example = None, False
        if not self.has_moves:
            self.task.heading = number if number in EXAM_NUMBERS else self.task.heading
        elif not self.label or self.label.number not in EXAM_NUMBERS or number in EXAM_NUMBERS:
            self.label = QuestionText([], labelled=True, number=number)

    def note_passed(self, sentence: Sentence) -> None:
        """The sentence is done with. If a label still waits, it has given that question nothing."""
        if self.label and any(token.text.isalpha() for token in sentence):
            self._under_label = self._under_label or sentence

    def finish(self) -> ScannedTask:
        self._close_empty_question()
        if self._early_questions:
            self.task.chunks.insert(0, QuestionText(self._early_questions))
        return self.task

    def add(self, reading: ReadSentence) -> None:
        says_nothing = reading.facts == () and reading.is_sure
        if reading.facts == () and not says_nothing:
            reading = replace(reading, facts=None)
        goes_on_with_example = says_nothing and (self.in_example or mentions(reading.sentence, "например"))
        self.in_example = reading.says(ExampleStep) or goes_on_with_example
        if says_nothing and not self.label:
            return
        if reading.is_sure and reading.says(StatedMove, End, StatedWinner):
            self._undo_false_start()
        is_asking = self._is_asking(reading)
        own_start = self.label and self.has_end and (reading.facts is None or reading.says(StartFact))
        if self.in_questions or (self.has_moves and (is_asking or own_start)):
            self._add_to_question(reading)
        elif is_asking and reading.says(Ask):
            self._early_questions.append(reading)
        elif not says_nothing:
            self._add_to_rules(replace(reading, facts=None) if is_asking else reading)

    def _is_asking(self, reading: ReadSentence) -> bool:
        """A guess at a question counts only where one may begin."""
        looks_so = is_question(reading.sentence)
        if not reading.is_sure and (self.awaits_label or not (self.has_end or looks_so)):
            return False
        if reading.facts is None:
            return looks_so
        opens_part = self.label is not None and reading.says(NextPart)
        return opens_part or reading.says(Ask, AskFirstMove, Cue, ClaimFact, SameQuestion)

    def _add_to_question(self, reading: ReadSentence) -> None:
        if self.label and self.in_questions and any(each.says(StartFact) for each in self.task.chunks[-1].readings):
            # «В этом же случае» may take over the range of the question before.
            reading = replace(reading, unread=reading.unread or case_words(reading.sentence))
        if self.label or not self.in_questions:
            self.task.chunks.append(self.label or QuestionText())
        self.task.chunks[-1].readings.append(reading)
        self.label = None

    def _add_to_rules(self, reading: ReadSentence) -> None:
        self.task.rules.append(with_leaning_marked(reading, self.task.rules[-1] if self.task.rules else None))
        sentence = reading.sentence
        may_list_moves = mentions(sentence, "мочь", *MOVE_WORDS) and (mentions(sentence, "N") or not self.awaits_intro)
        self.has_begun |= speaks_of_game(sentence) or is_intro(sentence)
        self.has_moves |= may_list_moves if reading.facts is None else reading.says(StatedMove)
        self.has_end |= reading.says(End, StatedWinner, Stuck)

    def _undo_false_start(self) -> None:
        """The rules go on, so what looked like the beginning of a question, with nothing asked yet, was one of them."""
        chunks = self.task.chunks
        readings = [reading for chunk in chunks for reading in chunk.readings]
        if any(chunk.labelled for chunk in chunks) or any(each.is_sure and each.says(Ask) for each in readings):
            return
        self.task.rules += [replace(each, facts=None) for each in readings if each.facts != () or each.unread]
        chunks.clear()

    def _close_empty_question(self) -> None:
        """«20. То же для Вани» is a question that was not read, though each of its sentences could be passed over."""
        following = {chunk.number + 1 for chunk in self.task.chunks if chunk.number and chunk.number < EXAM_NUMBERS[-1]}
        unasked = {*EXAM_NUMBERS, *following} - {chunk.number for chunk in self.task.chunks}
        if self.label and self._under_label and self.in_questions and self.label.number in unasked:
            self._add_to_question(ReadSentence(self._under_label, None))
