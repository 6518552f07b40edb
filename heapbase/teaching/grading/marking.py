"""Exam scoring: a point a question, for an exact match in the right order. What is in doubt is not scored."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from heapbase.teaching.grading.answer_key import AnswerKey
from heapbase.teaching.grading.answers import PupilAnswer, read_answer
from heapbase.teaching.grading.headings import LOOK_ALIKES
from heapbase.teaching.grading.remarks import Problem, Slip, quoted
from heapbase.teaching.grading.responses import Response
from heapbase.teaching.grading.slips import SlipFinder
from heapbase.teaching.lesson.key import Answer
from heapbase_builder.messages import Message

_ROWS_LISTED = 8


@dataclass(frozen=True)
class Mark:
    """One pupil's points. A point is None where a problem keeps it from being known, and then so is `total`.

    `answers` has the cells as written, and `key` the right values (none for an unknown variant). `sheet` is empty
    unless the workbook has responses on several, and `group` unless a column gives the class. A pupil who was `absent`
    has no points, and no problem either.
    """

    pupil: str
    variant: int | None
    points: dict[str, int | None]
    total: int | None
    slips: tuple[Slip, ...]
    problems: tuple[Problem, ...]
    answers: dict[str, str]
    key: dict[str, list[int]]
    sheet: str
    row: int
    group: str = ""
    absent: bool = False

    @property
    def is_in_doubt(self) -> bool:
        return self.total is None and not self.absent


@dataclass(frozen=True)
class _Submission:
    """A row of responses, with its variant and its answers read."""

    response: Response
    variant: int | None
    answers: dict[str, PupilAnswer]

    @property
    def author(self) -> Hashable:
        """The same for «Иванов Пётр, 11А» and «петр иванов, 11-а». Namesakes differ in their class or their variant."""
        response = self.response
        if not response.pupil or response.absent:
            return response.sheet, response.row
        name = sorted(re.findall(r"\w+", response.pupil.casefold().replace("ё", "е"))) or [response.pupil]
        group = re.sub(r"\W|класс", "", response.group.casefold().translate(LOOK_ALIKES))
        return tuple(name), group or response.sheet, self.variant

    @property
    def content(self) -> Hashable:
        """The same for the same answers, however they are spelt."""
        written = self.response.answers
        known = {name: answer.values for name, answer in self.answers.items() if answer.values is not None}
        return tuple(known.get(name, tuple(cells)) for name, cells in written.items()), tuple(self.response.surplus)


def mark_all(responses: Sequence[Response], key: AnswerKey) -> list[Mark]:
    """A mark for each row, in order; but a row that repeats an earlier one in every respect is left out."""
    submissions = [_read(response, key) for response in responses]
    by_author: dict[Hashable, dict[Hashable, list[_Submission]]] = defaultdict(dict)
    for submission in submissions:
        by_author[submission.author].setdefault(submission.content, []).append(submission)
    finder, marks = SlipFinder(key), {}
    for versions in by_author.values():
        conflicts = []
        if len(versions) > 1:
            rows = [copies[0] for copies in versions.values()]
            conflicts.append(Problem.of(Message("problem.repeated_pupil", count=len(rows), rows=_listed(rows))))
        for first, *others in versions.values():
            mark = _mark(first, key, finder, conflicts)
            if others:
                note = Problem.of(Message("problem.sent_twice", rows=_listed([first, *others])))
                mark = replace(mark, problems=(*mark.problems, note))
            marks[mark.sheet, mark.row] = mark
    return [marks[place] for response in responses if (place := (response.sheet, response.row)) in marks]


def has_other_code(response: Response, key: AnswerKey) -> bool:
    """Whether a row has a set's code, and not this key's."""
    digits = re.sub(r"[.,]0+$|\D", "", response.code)
    return bool(digits) and digits != key.code and not response.absent


def _listed(submissions: Sequence[_Submission]) -> str:
    rows = [f"{one.response.sheet} {one.response.row}".strip() for one in submissions[:_ROWS_LISTED]]
    return ", ".join(rows) + (", …" if len(submissions) > _ROWS_LISTED else "")


def _read(response: Response, key: AnswerKey) -> _Submission:
    variant = key.variant_named(response.variant)
    answers = {}
    if variant in key.variants and not response.absent:
        for name, record in key.variants[variant].items():
            if record and record.in_a_row and "".join(response.answers[name]) == "".join(map(str, record.answer)):
                answers[name] = PupilAnswer(record.answer)
            elif record:
                answers[name] = read_answer(response.answers[name], name, record.answer)
            else:
                answers[name] = PupilAnswer(None, Problem.of(Message("problem.inexact_key"), name))
    return _Submission(response, variant, answers)


def _mark(submission: _Submission, key: AnswerKey, finder: SlipFinder, conflicts: Sequence[Problem]) -> Mark:
    response, variant = submission.response, submission.variant
    records = key.variants.get(variant, {}) if variant is not None else {}
    right = {name: record.answer for name, record in records.items() if record}
    blocking = [] if response.absent else [*_row_problems(submission, key, right), *conflicts]
    given = {name: one.values for name, one in submission.answers.items() if one.values is not None and not blocking}
    points = {name: int(given[name] == right[name]) if name in given else None for name in records or key.questions}
    return Mark(
        pupil=response.pupil,
        variant=variant,
        points=points,
        total=None if None in points.values() else sum(filter(None, points.values())),
        slips=tuple(finder.slips(given, variant)) if given and variant is not None else (),
        problems=(*blocking, *(one.problem for one in submission.answers.values() if one.problem)),
        answers={name: " ".join(filter(None, cells)) for name, cells in response.answers.items()},
        key={name: list(answer) for name, answer in right.items()},
        sheet=response.sheet,
        row=response.row,
        group=response.group,
        absent=response.absent,
    )


def _row_problems(submission: _Submission, key: AnswerKey, right: Mapping[str, Answer]) -> list[Problem]:
    """What keeps a whole row from being scored."""
    response, messages = submission.response, []
    if submission.variant not in key.variants:
        unknown = Message("problem.unknown_variant", cell=quoted(response.variant))
        messages.append(unknown if response.variant else Message("problem.no_variant"))
    if not response.pupil:
        messages.append(Message("problem.no_pupil"))
    if has_other_code(response, key):
        messages.append(Message("problem.other_set", cell=quoted(response.code), code=key.code))
    # A pair may have spilt into the next column, as 31;34 does in CSV without quotes.
    is_short = any(0 < len(one.values or ()) < len(right.get(name, ())) for name, one in submission.answers.items())
    if response.surplus and (is_short or response.surplus[0].isdigit()):
        messages.append(Message("problem.shifted"))
    return [Problem.of(message) for message in messages]
