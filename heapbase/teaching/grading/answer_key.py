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
    is_sheet = not headings.is_variant(headings.folded(titles[label_column]))
    numbers = _row_numbers(labels) if is_sheet else list(map(read_variant, labels))
    # The descriptions of the games stand after the answers.
    asked = list(takewhile(lambda title: title not in (*BRIEF_HEADER, NOTE_TITLE), titles))
    has_descriptions = len(asked) < len(titles)
    if any(headings.pupil_columns({0: headings.folded(title)}) for title in asked if not is_sheet):
        raise InputError(Message("key.has_pupils", file=path))
    answers: _Answers = {}
    for (row, cells), number in zip(rows.items(), numbers, strict=True):
        place = Message("spreadsheet.row", file=path, row=row)
        is_untitled = any(cell and not title for cell, title in zip_longest(cells, titles))
        if is_untitled or len(set(filter(None, titles))) < sum(map(bool, titles)):
            raise InputError(Message("key.untitled_cell", place=place))
        if number is None or number in answers:
            raise InputError(Message("key.bad_variant", place=place, cell=cells[label_column]))
        answers[number] = {}
        for column, name in enumerate(asked):
            # A sheet leaves the cell empty where a task lacks the question; in key.csv that is a lost answer.
            is_asked = cells[column] != NOT_ASKED and (cells[column] or not has_descriptions)
            if name and column != label_column and is_asked:
                answers[number][name] = _answer(cells[column], name, place)
    if not any(answers.values()):
        raise InputError(Message("key.no_answers", file=path))
    printed = headings.printed_code(cell for row, cells in sheet.rows.items() if row < header_row for cell in cells)
    names = dict(zip(map(str.casefold, labels), answers, strict=True)) if is_sheet else {}
    return _with_records(path, answers, printed, names, is_of_set=not is_sheet)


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
            if record and answer and len(record.answer) > 1 and answer == (_run_together(record.answer),):
                pair = "; ".join(map(str, record.answer))
                facts = {"question": name, "variant": number, "found": answer[0], "pair": pair}
                raise InputError(Message("key.run_together", file=path, **facts))
            variants[number][name] = QuestionRecord(answer) if answer else None
    exact = [{name: answer for name, answer in own.items() if answer} for _, own in sorted(answers.items())]
    code = printed or (saved.code if saved and agrees else None) or set_code(exact)
    return AnswerKey(path, code, variants, labels)


def _run_together(answer: Answer) -> int:
    return int("".join(str(abs(value)) for value in answer))
