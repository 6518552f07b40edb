"""Read each sentence of one task in the light of those before it."""

from collections.abc import Sequence

from heapbase.language.reading.facts.questions import Ask, Cue
from heapbase.language.reading.facts.rules import (
    ClaimFact,
    ExampleStep,
    FirstMover,
    Playthings,
    StatedMove,
    StepKind,
)
from heapbase.language.reading.grammar.parser import MAX_SENTENCE_TOKENS
from heapbase.language.reading.scanning import pieces
from heapbase.language.reading.scanning.asides import is_aside, is_site_note
from heapbase.language.reading.scanning.layout import (
    EXAM_NUMBERS,
    is_intro,
    is_question,
    spelt_out,
)
from heapbase.language.reading.scanning.pieces import PassedOver, Pieces
from heapbase.language.reading.scanning.proposing import ReadSentence, propose, repaired
from heapbase.language.reading.scanning.prose_examples import is_example_in_prose, opens_example
from heapbase.language.reading.scanning.requests import asks_for_first_move, split_request
from heapbase.language.reading.scanning.solutions import ends_solution, opens_solution
from heapbase.language.reading.scanning.sorting import ScannedTask, Sorter
from heapbase.language.reading.text.cast import Cast, find_cast
from heapbase.language.reading.text.sentences import (
    Sentence,
    is_furniture,
    is_signature,
    mentions,
    span_of,
)
from heapbase_builder.messages import Message

# A repair costs some dozens of parses. A task that needs more than these is not a statement.
_MOST_REPAIRED = 6


def scan(sentences: Sequence[Sentence]) -> ScannedTask:
    """Players are numbered in the order of play, so the text is read anew if the one named second moves first."""
    cast = find_cast(sentences)
    scanned = _Scanner(cast).run(sentences)
    first = next((fact for each in scanned.rules for fact in each.facts or () if isinstance(fact, FirstMover)), None)
    if first is None and scanned.rules and _names_second_first(sentences, cast):
        scanned.findings.doubt("assumed_first_mover", Message("reading.who_first"), scanned.rules[0].span)
    return _Scanner(cast.swapped()).run(sentences) if first and first.player == 2 else scanned


def _names_second_first(sentences: Sequence[Sentence], cast: Cast) -> bool:
    """By custom the first player's name begins with П, and he is named first. Here the two customs disagree."""
    intros = [
        sentence
        for sentence in sentences
        if mentions(sentence, "играть") and not mentions(sentence, "выиграть", "стратегия")
    ]
    named = (token.value for sentence in intros[:1] for token in cast.mark(sentence) if token.has("NAME"))
    return [name[0][0] for name in cast.names] == ["В", "П"] or next(named, 1) == 2


def scan_changes(sentences: Sequence[Sentence], cast: Cast) -> ScannedTask:
    """The sentences that say how a game differs from the one before it, and their questions."""
    scanner = _Scanner(cast, rule_roots=("new_goal", "rules"))
    scanner.sorter.has_begun = scanner.sorter.has_moves = True
    return scanner.run(sentences)


def _intro_at(sentences: Sequence[Sentence]) -> int:
    """Where «... играют в игру» stands, or else the first word on a player or an unknown."""
    intros = [at for at, sentence in enumerate(sentences) if is_intro(sentence)]
    mentioned = [at for at, sentence in enumerate(sentences) if mentions(sentence, "NAME", "VAR")]
    return min(intros or mentioned, default=0)


def _label_number(label: Sentence, previous: Sentence) -> int | None:
    number = label[0].value if isinstance(label[0].value, int) else None
    # One site files the three questions under «Выигрышная стратегия. Задание 1», 2 and 3.
    if number in (1, 2, 3) and [token.word for token in previous[-2:]] == ["выигрышная", "стратегия"]:
        return EXAM_NUMBERS[number - 1]
    return number


class _Scanner:
    def __init__(self, cast: Cast, rule_roots: Sequence[str] = ("rules",)) -> None:
        self.sorter = Sorter(cast)
        self.task = self.sorter.task
        self.rule_roots = rule_roots
        self.repairs_left = _MOST_REPAIRED
        self.in_solution = False

    def run(self, sentences: Sequence[Sentence]) -> ScannedTask:
        marked = [self.task.cast.mark(sentence) for sentence in sentences]
        first_labels = [at for at, each in enumerate(marked) if each[0].has("LABEL") and each[0].value == 19]
        intro = _intro_at(marked)
        for at, whole in enumerate(marked):
            self.sorter.awaits_label, self.sorter.awaits_intro = at < max(first_labels, default=0), at < intro
            if whole[0].has("LABEL"):
                self.sorter.open_label(_label_number(whole, marked[at - 1] if at else ()))
            elif whole[0].has("CAPTION"):
                self._caption(whole)
            elif self._is_solution(whole):
                pass
            elif len(whole) > MAX_SENTENCE_TOKENS:
                self.sorter.add(ReadSentence(whole, None))
            else:
                for sentence in spelt_out(self._without_request(whole)):
                    self._keep(self._read(sentence))
                self.sorter.note_passed(whole)
        return self.sorter.finish()

    def _keep(self, found: Pieces) -> None:
        for piece in found:
            if isinstance(piece, ReadSentence):
                for token in piece.sentence if piece.facts is not None else ():
                    if token.has("MISSPELT"):
                        self.task.findings.warn("misspelt_word", Message("reading.misspelt"), span_of((token,)))
                self.sorter.add(piece)
            elif piece.reason:
                self.task.findings.warn("skipped_text", Message(piece.reason), span_of(piece.words))

    def _caption(self, caption: Sentence) -> None:
        if caption[0].value and self.sorter.has_moves and not self.sorter.in_questions:
            # A caption with a number in it, among the rules, may be one of them.
            self.sorter.add(ReadSentence(caption, None))
        elif not self.in_solution:
            self._keep([PassedOver(caption, "reading.caption")])

    def _is_solution(self, sentence: Sentence) -> bool:
        """A key or a worked solution that was copied along lasts until the next question."""
        if self.in_solution:
            label, seen = self.sorter.label, {self.task.heading, *(chunk.number for chunk in self.task.chunks)} - {None}
            if (label and label.number in seen) or not ends_solution(sentence, label):
                self.sorter.label = None
            else:
                self.in_solution = False
        elif self.sorter.in_questions and opens_solution(sentence):
            self.in_solution = True
            self._keep([PassedOver(sentence[:3], "reading.solution")])
        return self.in_solution

    def _without_request(self, sentence: Sentence) -> Sentence:
        rest, request = split_request(sentence) if self.sorter.has_moves else (sentence, ())
        if asks_for_first_move(request):
            self.task.findings.warn("explanation_wanted", Message("reading.first_move_request"), span_of(request))
        elif request and not self.task.explains and not mentions(request[:4], "не"):
            self.task.explains = True
            self.task.findings.warn("explanation_wanted", Message("reading.request"), span_of(request))
        return rest

    def _roots(self, sentence: Sentence) -> list[str]:
        """The kinds of sentence to try, the likeliest first."""
        if self.sorter.in_questions:
            return ["question", "rules"]
        if self.sorter.in_example or opens_example(sentence):
            return ["example", *self.rule_roots, "question"]
        # «Известно, что S больше 10», before the first label, holds for every question.
        on_start = self.sorter.awaits_label and not mentions(sentence, "выиграть", "найти")
        return (
            ["question", "rules"]
            if is_question(sentence) and not on_start
            else [*self.rule_roots, "question", "example"]
        )

    def _read(self, sentence: Sentence) -> Pieces:
        reading = self._whole(sentence)
        if not reading.is_sure and (apart := self._in_pieces(sentence)):
            return apart
        return [self._repaired(reading) if reading.facts is None else reading]

    def _whole(self, sentence: Sentence) -> ReadSentence:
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
        if self.sorter.in_questions and unclear and (remark := propose(sentence, ["remark"])).is_sure:
            return remark
        return reading

    def _is_out_of_place(self, reading: ReadSentence) -> bool:
        """A frame fits the sentence, but an example gives no rules, and little is asked before the rules end."""
        sentence = reading.sentence
        if self.sorter.in_questions or not reading.facts or reading.says(ExampleStep):
            return False
        if mentions(sentence[:3], "например"):
            return True
        if (
            reading.says(StatedMove)
            and not self.sorter.has_begun
            and not any(token.text.isalpha() for token in sentence)
        ):
            return True  # A stray «-3» above the statement
        if self.sorter.in_example and reading.says(StatedMove):
            return is_example_in_prose(sentence, goes_on=True)
        if self.sorter.awaits_label and not reading.says(Ask) and not mentions(sentence[:1], "известно"):
            return reading.says(ClaimFact, Cue)
        early = not self.sorter.has_end and not self.sorter.label
        return early and reading.says(Ask, Cue) and not mentions(sentence, "выиграть", "VAR")

    def _repaired(self, failed: ReadSentence) -> ReadSentence:
        if not self.repairs_left:
            return failed
        self.repairs_left -= 1
        asks = bool(self.sorter.in_questions or (self.sorter.label and self.sorter.has_end))
        asks = asks or (is_question(failed.sentence) and not self.sorter.awaits_label)
        reading = repaired(failed, "question" if asks else "rules")
        # With a denial left out, a ban would become a move.
        denied = mentions(reading.unread, "не", "нельзя") and reading.says(StatedMove) and self.sorter.has_moves
        return failed if denied else reading

    def _in_pieces(self, sentence: Sentence) -> Pieces:
        """What may be done with a sentence that no frame accounts for, short of doubting it."""
        in_questions = self.sorter.in_questions
        if not in_questions and (found := self._rules_in_pieces(sentence)):
            return found
        if is_furniture(sentence) or is_signature(sentence):
            return [PassedOver(sentence)]
        if not in_questions and (found := self._with_example(sentence)):
            return found
        if is_aside(sentence, after_question=in_questions) or (in_questions and is_site_note(sentence)):
            return [PassedOver(sentence, "reading.aside")]
        return []

    def _rules_in_pieces(self, sentence: Sentence) -> Pieces:
        sorter = self.sorter
        at_top = not sorter.has_begun or (not sorter.has_moves and (sorter.awaits_intro or is_intro(sentence)))
        found = pieces.heading_and_rule(sentence, before_intro=sorter.awaits_intro) if at_top else []
        found = found or pieces.line_by_line(sentence, self.rule_roots, at_top=not sorter.has_begun)
        return found or ([] if sorter.has_moves else pieces.scenery_and_setting(sentence))

    def _with_example(self, sentence: Sentence) -> Pieces:
        if found := pieces.rule_and_example(sentence, self._roots(sentence)):
            return found
        in_prose = self.sorter.has_moves and is_example_in_prose(sentence, goes_on=self.sorter.in_example)
        return pieces.unread_example(sentence) if in_prose else []
