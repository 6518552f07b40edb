"""The key that marks go by: that of a class set, or any answer sheet that heapbase wrote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile, zip_longest
from pathlib import Path

from heapbase.language.writing.brief import BRIEF_HEADER
from heapbase.teaching.grading import headings
from heapbase.teaching.grading.answers import read_variant
from heapbase.teaching.grading.cells import TextSheet
from heapbase.teaching.grading.key_files import key_readings
from heapbase.teaching.lesson.key import KEY_FILE, Answer, QuestionRecord, read_record, set_code
from heapbase.teaching.sheets.answer_sheet import FLAW_MARKS, NOT_ASKED, NOTE_TITLE, TASK_TITLE
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

_WHOLE = r"-?[0-9]{1,19}"
_Answers = dict[int, dict[str, Answer | None]]


@dataclass(frozen=True)
class AnswerKey:
    """By variant, a record for each question that it asks: None where the key marks its answer as not exact.

    `labels` has the numbers of a sheet's rows by the names of their tasks, in lower case.
    """

    file: Path
    code: str
    variants: dict[int, dict[str, QuestionRecord | None]]
    labels: dict[str, int]

    @cached_property
    def questions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for records in self.variants.values() for name in records))

    def answers_to(self, question: str) -> list[Answer]:
        return [record.answer for records in self.variants.values() if (record := records.get(question))]

    def variant_named(self, cell: str) -> int | None:
        """The variant that a pupil means. Where there is only one, it need not be named."""
        if not cell and len(self.variants) == 1:
            return next(iter(self.variants))
        return self.labels.get(cell.casefold(), read_variant(cell))


def read_key(given: Path) -> AnswerKey:
    """The key in a file, or in the folder of a class set."""
    path = _key_file(given)
    for sheets in key_readings(path):
        for sheet in sheets:
            for row, cells in sheet.rows.items():
                found = [column for column, cell in enumerate(cells) if _heads_labels(cell)]
                if len(found) == 1 and sum(map(bool, cells)) > 1:
                    return _parse(sheet, row, found[0], path)
    raise InputError(Message("key.no_header", file=path))


def _key_file(given: Path) -> Path:
    if given.is_file():
        return given
    for name in (KEY_FILE, "key.xlsx"):
        if (given / name).is_file():
            return given / name
    raise InputError(Message("key.not_a_set", folder=given))


def _heads_labels(cell: str) -> bool:
    title = headings.folded(cell)
    return title == TASK_TITLE.casefold() or (headings.is_variant(title) and not headings.printed_code([cell]))


def _parse(sheet: TextSheet, header_row: int, label_column: int, path: Path) -> AnswerKey:
    titles = [re.sub(r"(?<=[0-9])[.,]0+$", "", title) for title in sheet.rows[header_row]]
    rows = {row: cells + [""] * (len(titles) - len(cells)) for row, cells in sheet.below(header_row, path).items()}
    labels = [cells[label_column] for cells in rows.values()]
    is_of_set = headings.is_variant(headings.folded(titles[label_column]))
    numbers = list(map(read_variant, labels)) if is_of_set else _row_numbers(labels)
    if is_of_set and _has_pupils(titles):
        raise InputError(Message("key.has_pupils", file=path))
    answers: _Answers = {}
    for (row, cells), number in zip(rows.items(), numbers, strict=True):
        place = Message("spreadsheet.row", file=path, row=row)
        _check_titled(cells, titles, place)
        if number is None or number in answers:
            raise InputError(Message("key.bad_variant", place=place, cell=cells[label_column]))
        answers[number] = _row_answers(cells, titles, label_column, place)
    if not any(answers.values()):
        raise InputError(Message("key.no_answers", file=path))
    printed = headings.printed_code(cell for row, cells in sheet.rows.items() if row < header_row for cell in cells)
    names = {} if is_of_set else dict(zip(map(str.casefold, labels), answers, strict=True))
    return _with_records(path, answers, printed, names, is_of_set=is_of_set)


def _before_descriptions(titles: Sequence[str]) -> list[str]:
    """The descriptions of the games stand after the answers."""
    return list(takewhile(lambda title: title not in (*BRIEF_HEADER, NOTE_TITLE), titles))


def _has_pupils(titles: Sequence[str]) -> bool:
    return any(headings.pupil_columns({0: headings.folded(title)}) for title in _before_descriptions(titles))


def _check_titled(cells: Sequence[str], titles: Sequence[str], place: Message) -> None:
    """Each filled cell needs a title, and no title may stand twice."""
    written = [title for title in titles if title]
    if len(set(written)) < len(written) or any(cell and not title for cell, title in zip_longest(cells, titles)):
        raise InputError(Message("key.untitled_cell", place=place))


def _row_answers(
    cells: Sequence[str], titles: Sequence[str], label_column: int, place: Message
) -> dict[str, Answer | None]:
    asked = _before_descriptions(titles)
    # A sheet leaves the cell empty where a task lacks the question; in key.csv that is a lost answer.
    not_asked = (NOT_ASKED, "") if len(asked) < len(titles) else (NOT_ASKED,)
    answers = {}
    for column, name in enumerate(asked):
        if name and column != label_column and cells[column] not in not_asked:
            answers[name] = _answer(cells[column], name, place)
    return answers


def _row_numbers(labels: Sequence[str]) -> Sequence[int | None]:
    """The rows of a sheet are variants 1, 2, 3 and so on, unless all its tasks are named by numbers, as 07.txt is."""
    own = [read_variant(re.sub(r"\.[a-z]+$", "", label)) for label in labels]
    return own if None not in own and len(set(own)) == len(own) else range(1, len(labels) + 1)


def _answer(cell: str, question: str, place: Message) -> Answer | None:
    if cell.endswith(tuple(f"({mark})" for mark in FLAW_MARKS.values())):
        return None
    cell = re.sub(rf"^({_WHOLE})[.,]0+$", r"\1", cell)
    if not re.fullmatch(rf"{_WHOLE}(?:(?: |, |; ?){_WHOLE})*", cell):
        raise InputError(Message("key.bad_answer", place=place, question=question, cell=cell))
    return tuple(map(int, re.findall(_WHOLE, cell)))


def _with_records(
    path: Path, answers: _Answers, printed: str | None, labels: dict[str, int], *, is_of_set: bool
) -> AnswerKey:
    """The answers with what the set.json beside them knows of slips, wherever it tells of the same answer."""
    saved = read_record(path.parent) if is_of_set else None
    variants: dict[int, dict[str, QuestionRecord | None]] = {}
    agrees = False
    for number, own in answers.items():
        known = saved.variants[number].questions if saved and number in saved.variants else {}
        variants[number] = {}
        for name, answer in own.items():
            record = known.get(name)
            if record and record.answer == answer:
                variants[number][name], agrees = record, True
                continue
            if record and answer:
                _check_not_run_together(answer, record.answer, path, variant=number, question=name)
            variants[number][name] = QuestionRecord(answer) if answer else None
    exact = [{name: answer for name, answer in own.items() if answer} for _, own in sorted(answers.items())]
    code = printed or (saved.code if saved and agrees else None) or set_code(exact)
    return AnswerKey(path, code, variants, labels)


def _check_not_run_together(found: Answer, saved: Answer, path: Path, *, variant: int, question: str) -> None:
    """A spreadsheet may take «31 340» for one number."""
    if len(saved) > 1 and found == (int("".join(str(abs(value)) for value in saved)),):
        pair = "; ".join(map(str, saved))
        facts = {"question": question, "variant": variant, "found": found[0], "pair": pair}
        raise InputError(Message("key.run_together", file=path, **facts))
