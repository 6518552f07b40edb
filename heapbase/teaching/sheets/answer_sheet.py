"""An answer sheet, and its five formats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from heapbase.documents.model import Document, Grid
from heapbase.documents.workbook import Worksheet, render_csv, render_xlsx
from heapbase.documents.writing import DOCUMENT_FORMATS, write_document
from heapbase.files import replacing
from heapbase.language.describing.brief import BRIEF_HEADER, brief
from heapbase.results import Status
from heapbase_builder.errors import InputError
from heapbase_builder.rules.spec import TaskSpec

SHEET_FORMATS = (".xlsx", ".csv", *DOCUMENT_FORMATS, ".xml")
_MARKS = {"bounded": "не доказан", "ambiguous": "неоднозначен", "unread": "вопрос не понят", "empty": "нет решений"}


@dataclass(frozen=True)
class Item:
    """One task with its key. `label` is a variant's number or a task's name."""

    label: str | int
    spec: TaskSpec
    answers: Mapping[str, Sequence[int]]
    status: Mapping[str, Status]

    def flaw(self, question: str) -> str | None:
        """Why this answer is unfit for a key: its status, or "empty"."""
        status = self.status[question]
        return status if status != "exact" else None if self.answers[question] else "empty"

    def mark(self, question: str) -> str:
        return _MARKS.get(self.flaw(question) or "", "")


@dataclass(frozen=True)
class AnswerSheet:
    """`label_header` heads the column of labels."""

    title: str
    label_header: str
    items: Sequence[Item]

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(question for item in self.items for question in item.answers))


def check_format(path: Path) -> None:
    if path.suffix.lower() not in SHEET_FORMATS:
        raise InputError(f"--out: '{path}' must end in {', '.join(SHEET_FORMATS)} (the last is Moodle XML)")


def write_sheet(sheet: AnswerSheet, path: Path) -> None:
    check_format(path)
    suffix, questions = path.suffix.lower(), sheet.questions
    header = [sheet.label_header, *questions, *BRIEF_HEADER]
    rows = [[item.label, *(_answer(item, name) for name in questions), *brief(item.spec)] for item in sheet.items]
    if suffix in DOCUMENT_FORMATS:
        write_document(Document(sheet.title, [Grid(header, [list(map(str, row)) for row in rows])]), path)
        return
    if suffix == ".xml":
        from heapbase.teaching.sheets.moodle import render_moodle

        data = render_moodle(sheet)
    elif suffix == ".csv":
        data = render_csv(header, rows)
    else:
        fills = {
            (row, column): "doubt"
            for row, item in enumerate(sheet.items)
            for column, name in enumerate(questions, 1)
            if name in item.answers and item.flaw(name)
        }
        data = render_xlsx([Worksheet("Ответы", header, rows, fills=fills, title=sheet.title)])
    with replacing(path) as partial:
        partial.write_bytes(data)


def _answer(item: Item, question: str) -> str | int:
    if question not in item.answers:
        return ""
    values, mark = item.answers[question], item.mark(question)
    if len(values) == 1 and not mark:
        return values[0]
    return " ".join([*map(str, values), *([f"({mark})"] if mark else [])])
