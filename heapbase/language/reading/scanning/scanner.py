"""Read each sentence of one task, and sort them into its heading, its rules and its questions."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct, field
from msgspec.structs import replace

from heapbase.language.reading.facts.findings import Findings
from heapbase.language.reading.facts.questions import Ask, AskFirstMove, Cue, NextPart, SameQuestion
from heapbase.language.reading.facts.rules import (
    ClaimFact,
    End,
    EndFact,
    ExampleStep,
    FirstMover,
    MoveFact,
    Playthings,
    QuestionFact,
    StartFact,
    StatedMove,
    StatedWinner,
    StepKind,
    Stuck,
)
from heapbase.language.reading.grammar.parser import MAX_SENTENCE_TOKENS
from heapbase.language.reading.scanning.asides import is_aside, is_site_note, split_scenery
from heapbase.language.reading.scanning.headings import has_strange_words, heading_ends, is_heading
from heapbase.language.reading.scanning.layout import (
    EXAM_NUMBERS,
    QuestionText,
    is_intro,
    is_question,
    spelt_out,
    split_lines,
)
from heapbase.language.reading.scanning.proposing import ReadSentence, propose, repaired
from heapbase.language.reading.scanning.prose_examples import is_example_in_prose, opens_example
from heapbase.language.reading.scanning.requests import asks_for_first_move, split_request
from heapbase.language.reading.scanning.solutions import ends_solution, opens_solution
from heapbase.language.reading.text.cast import Cast, find_cast
from heapbase.language.reading.text.sentences import (
    Sentence,
    is_furniture,
    is_signature,
    mentions,
    span_of,
    speaks_of_game,
)
from heapbase.language.reading.text.vocabulary import MOVE_WORDS
from heapbase_builder.messages import Message

# A repair costs some dozens of parses. A task that needs more than these is not a statement.
_MOST_REPAIRED = 6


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


def scan(sentences: Sequence[Sentence]) -> ScannedTask:
    """Players are numbered in the order of play, so the text is read anew if the one named second moves first."""
    cast = find_cast(sentences)
    scanned = _Scanner(cast).run(sentences)
    first = next((fact for each in scanned.rules for fact in each.facts or () if isinstance(fact, FirstMover)), None)
    if first is None and scanned.rules and [name[0][0] for name in cast.names] == ["В", "П"]:
        # By custom the name that begins with П is the first player's.
        scanned.findings.doubt("assumed_first_mover", Message("reading.who_first"), scanned.rules[0].span)
    return _Scanner(cast.swapped()).run(sentences) if first and first.player == 2 else scanned


def scan_changes(sentences: Sequence[Sentence], cast: Cast) -> ScannedTask:
    """The sentences that say how a game differs from the one before it, and their questions."""
    scanner = _Scanner(cast, rule_roots=("new_goal", "rules"))
    scanner.begun = scanner.has_moves = True
    return scanner.run(sentences)


class _Scanner:
    def __init__(self, cast: Cast, rule_roots: Sequence[str] = ("rules",)) -> None:
        self.scanned = ScannedTask(cast)
        self.rule_roots = rule_roots
        self.label: QuestionText | None = None
        self.under_label: Sentence | None = None
        self.early_questions: list[ReadSentence] = []
        self.repairs_left = _MOST_REPAIRED
        self.awaits_label = self.awaits_intro = False
        self.begun = self.has_moves = self.has_end = self.in_example = self.in_solution = self.after_topic = False

    def run(self, sentences: Sequence[Sentence]) -> ScannedTask:
        first_label = max(
            (at for at, each in enumerate(sentences) if each[0].has("LABEL") and each[0].value == 19), default=0
        )
        marked = [self.scanned.cast.mark(sentence) for sentence in sentences]
        intros = [at for at, each in enumerate(marked) if is_intro(each)]
        intro = next(iter(intros or (at for at, each in enumerate(marked) if mentions(each, "NAME", "VAR"))), 0)
        for at, whole in enumerate(marked):
            self.awaits_label, self.awaits_intro = at < first_label, at < intro
            if whole[0].has("LABEL"):
                self._close_empty_question()
                self._labelled(whole[0].value)
            elif whole[0].has("CAPTION"):
                self._caption(whole)
            elif self._is_solution(whole):
                pass
            elif len(whole) > MAX_SENTENCE_TOKENS:
                self._file(ReadSentence(whole, None))
            else:
                for sentence in spelt_out(self._without_request(whole)):
                    self._take(sentence)
                self.under_label = self.under_label or (whole if self.label else None)
            self.after_topic = [token.word for token in whole[-2:]] == ["выигрышная", "стратегия"]
        self._close_empty_question()
        if self.early_questions:
            self.scanned.chunks.insert(0, QuestionText(self.early_questions))
        return self.scanned

    def _passed_over(self, code: str, tokens: Sentence) -> None:
        self.scanned.findings.warn("skipped_text", Message(code), span_of(tokens))

    def _labelled(self, value: int | str | None) -> None:
        number = value if isinstance(value, int) else None
        # One site files the three questions under «Выигрышная стратегия. Задание 1», 2 and 3.
        if self.after_topic and number in (1, 2, 3):
            number = EXAM_NUMBERS[number - 1]
        self.in_example = False
        if not self.has_moves:
            self.scanned.heading = number if number in EXAM_NUMBERS else self.scanned.heading
        elif not self.label or self.label.number not in EXAM_NUMBERS or number in EXAM_NUMBERS:
            self.label = QuestionText([], labelled=True, number=number)

    def _close_empty_question(self) -> None:
        """«20. То же для Вани» is a question that was not read, though each of its sentences could be passed over."""
        asked = [chunk.number for chunk in self.scanned.chunks]
        if self.label and self.under_label and asked and self.label.number in {*EXAM_NUMBERS} - {*asked}:
            self.label.readings.append(ReadSentence(self.under_label, None))
            self.scanned.chunks.append(self.label)
            self.label = None
        self.under_label = None

    def _caption(self, caption: Sentence) -> None:
        if caption[0].value and self.has_moves and not self.scanned.chunks:
            # A caption with a number in it, among the rules, may be one of them.
            self._file(ReadSentence(caption, None))
        elif not self.in_solution:
            self._passed_over("reading.caption", caption)

    def _is_solution(self, sentence: Sentence) -> bool:
        """A key or a worked solution that was copied along lasts until the next question."""
        if self.in_solution:
            seen = [chunk.number for chunk in self.scanned.chunks] + [self.scanned.heading]
            is_repeated = self.label is not None and self.label.number is not None and self.label.number in seen
            self.in_solution = is_repeated or not ends_solution(sentence, self.label)
            self.label = None if self.in_solution else self.label
        elif self.scanned.chunks and opens_solution(sentence):
            self.in_solution = True
            self._passed_over("reading.solution", sentence[:3])
        return self.in_solution

    def _without_request(self, sentence: Sentence) -> Sentence:
        rest, request = split_request(sentence) if self.has_moves else (sentence, ())
        if asks_for_first_move(request):
            self.scanned.findings.warn("explanation_wanted", Message("reading.first_move_request"), span_of(request))
        elif request and not self.scanned.explains and not mentions(request[:4], "не"):
            self.scanned.explains = True
            self.scanned.findings.warn("explanation_wanted", Message("reading.request"), span_of(request))
        return rest

    def _roots(self, sentence: Sentence) -> list[str]:
        if self.scanned.chunks:
            return ["question", "rules"]
        if self.in_example or opens_example(sentence):
            return ["example", *self.rule_roots, "question"]
        return ["question", "rules"] if is_question(sentence) else [*self.rule_roots, "question", "example"]

    def _take(self, sentence: Sentence) -> None:
        roots = self._roots(sentence)
        reading = propose(sentence, roots)
        # With no «например» before it, an example must be whole: a position, and what can be got from it.
        steps = [fact.kind for fact in reading.facts or () if isinstance(fact, ExampleStep)]
        if roots[0] != "example" and steps and steps[:2] != [StepKind.GIVEN, StepKind.OPTIONS]:
            reading = propose(sentence, roots[:-1])
        elif steps and set(steps) == {StepKind.GIVEN} and not mentions(sentence, "например"):
            reading = propose(sentence, roots[1:])
        if self._is_out_of_place(reading):
            reading = ReadSentence(sentence, None)
        # «Ответ — два числа» is not about what is played with.
        unclear = not reading.is_sure or reading.says(Playthings)
        if self.scanned.chunks and unclear and (remark := propose(sentence, ["remark"])).is_sure:
            reading = remark
        if not reading.is_sure and self._take_otherwise(sentence, roots):
            return
        self._file(self._repaired(reading) if reading.facts is None else reading)

    def _is_out_of_place(self, reading: ReadSentence) -> bool:
        """A frame fits the sentence, but an example gives no rules, and little is asked before the rules end."""
        sentence = reading.sentence
        if self.scanned.chunks or not reading.facts or reading.says(ExampleStep):
            return False
        if mentions(sentence[:3], "например"):
            return True
        if reading.says(StatedMove) and not self.begun and not any(token.text.isalpha() for token in sentence):
            return True  # A stray «-3» above the statement
        if self.in_example and reading.says(StatedMove):
            return is_example_in_prose(sentence, goes_on=True)
        if self.awaits_label and not reading.says(Ask) and not mentions(sentence[:1], "известно"):
            return reading.says(ClaimFact, Cue)
        early = not self.has_end and not self.label
        return early and reading.says(Ask, Cue) and not mentions(sentence, "выиграть", "VAR")

    def _repaired(self, failed: ReadSentence) -> ReadSentence:
        if not self.repairs_left:
            return failed
        self.repairs_left -= 1
        asks = bool(self.scanned.chunks or (self.label and self.has_end))
        asks = asks or (is_question(failed.sentence) and not self.awaits_label)
        reading = repaired(failed, "question" if asks else "rules")
        # With a denial left out, a ban would become a move.
        denied = mentions(reading.unread, "не", "нельзя") and reading.says(StatedMove) and self.has_moves
        return failed if denied else reading

    def _take_otherwise(self, sentence: Sentence, roots: list[str]) -> bool:
        """What may be done with a sentence that no frame accounts for, short of doubting it."""
        at_top = not self.begun or (not self.has_moves and (self.awaits_intro or is_intro(sentence)))
        if at_top and self._take_after_heading(sentence):
            return True
        if self._take_line_by_line(sentence) or self._take_without_scenery(sentence):
            return True
        if is_furniture(sentence) or is_signature(sentence) or self._take_with_example(sentence, roots):
            return True
        if not self.scanned.chunks and self.has_moves and is_example_in_prose(sentence, goes_on=self.in_example):
            self._pass_example(sentence)
            return True
        if is_aside(sentence, after_question=bool(self.scanned.chunks)) or (
            self.scanned.chunks and is_site_note(sentence)
        ):
            self._passed_over("reading.aside", sentence)
            return True
        return False

    def _pass_example(self, sentence: Sentence) -> None:
        self._passed_over("reading.example_in_prose", sentence)
        self._file(ReadSentence(sentence, (ExampleStep(StepKind.UNREAD),)))

    def _take_after_heading(self, sentence: Sentence) -> bool:
        """The first sentence of the rules may have a heading stuck to its front."""
        for at in heading_ends(sentence):
            if is_heading(sentence[:at], before_intro=is_intro(sentence[at:]) or sentence[at].opens_line):
                rest = propose(sentence[at:], ["rules"])
                if rest.is_sure and rest.facts and (speaks_of_game(rest.sentence) or is_intro(rest.sentence)):
                    self._skip_heading(sentence[:at])
                    self._file(rest)
                    return True
        if whole := is_heading(sentence, before_intro=self.awaits_intro):
            self._skip_heading(sentence)
        return whole

    def _skip_heading(self, tokens: Sentence) -> None:
        if (has_strange_words(tokens) or speaks_of_game(tokens)) and not is_furniture(tokens):
            self._passed_over("reading.heading", tokens)

    def _take_line_by_line(self, sentence: Sentence) -> bool:
        """Rules that stand one under another with no full stops, as on a slide."""
        lines = split_lines(sentence)
        readings = [propose(line, self.rule_roots) for line in lines] if len(lines) > 1 else []
        if self.scanned.chunks or not readings:
            return False
        titles = [] if self.begun else list(takewhile(lambda each: not each.is_sure, readings))
        rules = readings[len(titles) :]
        if not rules or not all(each.is_sure for each in rules):
            return False
        if not all(is_heading(each.sentence, before_intro=False) for each in titles):
            return False
        for reading in rules:
            self._file(reading)
        return True

    def _take_without_scenery(self, sentence: Sentence) -> bool:
        """«На берегу, где они отдыхают, лежит куча камней»"""
        kept, scenery = split_scenery(sentence)
        reading = propose(kept, ["rules"]) if kept and scenery and not self.has_moves else None
        if not reading or not reading.is_sure or reading.says(MoveFact, EndFact, QuestionFact):
            return False
        self._passed_over("reading.aside", scenery)
        self._file(reading)
        return True

    def _take_with_example(self, sentence: Sentence, roots: list[str]) -> bool:
        """An example at the end of a rule, or in brackets within it."""
        at = next((at for at, token in enumerate(sentence) if at > 2 and token.has("например")), None)
        if at is None or self.scanned.chunks:
            return False
        end, depth = at, 1
        while end < len(sentence) and (depth or not sentence[at - 1].has("(")):
            depth += sentence[end].has("(") - sentence[end].has(")")
            end += 1
        rule, example = propose(sentence[:at] + sentence[end:], roots), propose(sentence[at:end], ["example"])
        bracketed = sentence[at - 1].has("(") and is_example_in_prose(example.sentence, goes_on=False)
        if not rule.is_sure or not (example.is_sure or bracketed):
            return False
        self._file(rule)
        if example.is_sure:
            self._file(example)
        else:
            self._pass_example(example.sentence)
        return True

    def _undo_false_start(self) -> None:
        """The rules go on, so what looked like the beginning of a question, with nothing asked yet, was one of them."""
        chunks = self.scanned.chunks
        readings = [reading for chunk in chunks for reading in chunk.readings]
        if not any(chunk.labelled for chunk in chunks) and not any(
            each.is_sure and each.says(Ask) for each in readings
        ):
            self.scanned.rules += [replace(each, facts=None) for each in readings if each.facts != () or each.unread]
            chunks.clear()

    def _file(self, reading: ReadSentence) -> None:
        for token in reading.sentence if reading.facts is not None else ():
            if token.has("MISSPELT"):
                self.scanned.findings.warn("misspelt_word", Message("reading.misspelt"), span_of((token,)))
        says_nothing = reading.facts == () and reading.is_sure
        if reading.facts == () and not says_nothing:
            reading = replace(reading, facts=None)
        self.in_example = reading.says(ExampleStep) or (
            says_nothing and (self.in_example or mentions(reading.sentence, "например"))
        )
        if says_nothing and not self.label:
            return
        if reading.is_sure and reading.says(StatedMove, End, StatedWinner):
            self._undo_false_start()
        asking = (
            reading.says(Ask, AskFirstMove, Cue, ClaimFact, SameQuestion)
            or (bool(self.label) and reading.says(NextPart))
            if reading.facts is not None
            else is_question(reading.sentence)
        )
        asking = asking and (
            reading.is_sure or (not self.awaits_label and (self.has_end or is_question(reading.sentence)))
        )
        own_start = self.label and self.has_end and (reading.facts is None or reading.says(StartFact))
        if self.scanned.chunks or (self.has_moves and (asking or own_start)):
            if self.label or not self.scanned.chunks:
                self.scanned.chunks.append(self.label or QuestionText())
            self.scanned.chunks[-1].readings.append(reading)
            self.label = None
        elif asking and reading.says(Ask):
            self.early_questions.append(reading)
        elif not says_nothing:
            self.scanned.rules.append(replace(reading, facts=None) if asking else reading)
            self.begun |= speaks_of_game(reading.sentence) or is_intro(reading.sentence)
            self.has_moves |= reading.says(StatedMove) or (
                reading.facts is None
                and (not self.awaits_intro or mentions(reading.sentence, "N"))
                and mentions(reading.sentence, "мочь", *MOVE_WORDS)
            )
            self.has_end |= reading.says(End, StatedWinner, Stuck)
