"""Marking a class from start to end, with the checks that the key is the right one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from heapbase.results import Columns
from heapbase.teaching.grading.answer_key import AnswerKey, read_key
from heapbase.teaching.grading.answers import is_no_answer
from heapbase.teaching.grading.marking import Mark, has_other_code, mark_all
from heapbase.teaching.grading.marks_sheet import MARKS_FORMATS, write_marks
from heapbase.teaching.grading.responses import Response, UsedColumns, read_responses
from heapbase.teaching.lesson.key import KEY_FILE
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

_OWN_FILES = (KEY_FILE, "key.xlsx", "responses.xlsx")
# By another set's key, a few answers in a hundred are right or look like a slip.
_ENOUGH_ANSWERS, _CHANCE_SHARE = 9, 0.15


class WrongKeyError(InputError):
    """The responses seem to belong to another set. They can be marked all the same, with `trust_key`."""


@dataclass(frozen=True)
class Grades:
    """A mark for each pupil, in the order of the rows, and the `file` that they were written to.

    `columns` tells how each sheet of responses was read, and `code` is that of the key.
    """

    file: Path
    questions: tuple[str, ...]
    marks: tuple[Mark, ...]
    columns: tuple[UsedColumns, ...]
    code: str


def grade_files(key_path: Path, source: Path, out: Path | None, columns: Columns, *, trust_key: bool) -> Grades:
    """Mark the responses in `source` by a key, and write the marks to `out` or beside the key."""
    if out and out.suffix.lower() not in MARKS_FORMATS:
        raise InputError(Message("grade.bad_format", file=out))
    key = read_key(key_path)
    target = out or key.file.with_name("marks.xlsx")
    for kept in (source, key.file, *map(key.file.with_name, _OWN_FILES)):
        if kept.exists() and target.exists() and target.samefile(kept):
            raise InputError(Message("grade.would_replace", file=kept))
    responses, used = read_responses(source, key, columns)
    if trust_key:
        marks = mark_all([replace(response, code="") for response in responses], key)
    else:
        _check_code(responses, key, source)
        marks = mark_all(responses, key)
        _check_matches(marks, key)
    write_marks(marks, key, used, target)
    return Grades(target, key.questions, tuple(marks), tuple(used), key.code)


def _check_code(responses: Sequence[Response], key: AnswerKey, source: Path) -> None:
    """A few rows with another code are the pupils' misprints; most rows are the teacher's mistake."""
    others = [response.code for response in responses if has_other_code(response, key)]
    if 2 * len(others) > sum(bool(response.code) and not response.absent for response in responses):
        raise WrongKeyError(Message("grade.other_code", file=source, found=others[0], key=key.file, code=key.code))


def _check_matches(marks: Sequence[Mark], key: AnswerKey) -> None:
    given = right = explained = 0
    for mark in marks:
        slipped = {slip.question for slip in mark.slips if slip.code != "other_value"}
        given += sum(point is not None and not is_no_answer(mark.answers[name]) for name, point in mark.points.items())
        right += sum(filter(None, mark.points.values()))
        explained += len(slipped)
    if given >= _ENOUGH_ANSWERS and right + explained <= _CHANCE_SHARE * given:
        raise WrongKeyError(Message("grade.few_matches", right=right, given=given, key=key.file, code=key.code))
