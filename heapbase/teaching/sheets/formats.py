"""An answer sheet as a file, in the format that its extension names."""

from collections.abc import Sequence
from pathlib import Path

from heapbase.documents.model import Document, Grid, Paragraph
from heapbase.documents.workbook import Fill, Worksheet, render_csv, render_xlsx
from heapbase.documents.writing import DOCUMENT_FORMATS, write_document
from heapbase.files import write_file
from heapbase.language.writing.brief import BRIEF_HEADER, brief
from heapbase.teaching.sheets.answer_sheet import FLAW_MARKS, NOTE_TITLE, AnswerSheet, Item, UnreadItem
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.task import model_of

SHEET_FORMATS = (".xlsx", ".csv", *DOCUMENT_FORMATS, ".xml")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in SHEET_FORMATS:
        raise InputError(Message("sheet.bad_format", file=path, formats=", ".join(SHEET_FORMATS)))


def write_sheet(sheet: AnswerSheet, path: Path) -> None:
    """Write an answer sheet in the format that the file's suffix names."""
    check_format(path)
    suffix, questions = path.suffix.lower(), sheet.questions
    header = [sheet.label_header, *questions, *BRIEF_HEADER]
    rows = [_cells(row, questions) for row in sheet.rows]
    if suffix in DOCUMENT_FORMATS:
        write_document(_as_document(sheet, header, rows), path)
        return
    if any(row.note for row in sheet.rows):
        header.append(NOTE_TITLE)
        rows = [[*cells, row.note] for cells, row in zip(rows, sheet.rows, strict=True)]
    if suffix == ".xml":
        from heapbase.teaching.sheets.moodle import render_moodle

        data = render_moodle(sheet)
    elif suffix == ".csv":
        data = render_csv(header, rows)
    else:
        data = render_xlsx(_as_worksheets(sheet, header, rows))
    write_file(path, data)


def _as_document(sheet: AnswerSheet, header: Sequence[str], rows: Sequence[Sequence[object]]) -> Document:
    grid = Grid(header, [list(map(str, row)) for row in rows])
    # A page has no room for another column.
    notes = [Paragraph(row.note, f"{sheet.label_header} {row.label}:") for row in sheet.rows if row.note]
    notes += map(Paragraph, sheet.remarks)
    # The same table goes inside a PDF as data, so that `grade` can take the PDF for its key.
    attached = render_csv([sheet.title], [header, *rows])
    return Document(sheet.title, [grid, *notes], attached_csv=attached)


def _as_worksheets(sheet: AnswerSheet, header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[Worksheet]:
    fills, questions = {}, sheet.questions
    for number, row in enumerate(sheet.rows):
        for column, name in enumerate(questions, 1):
            if isinstance(row, UnreadItem) or (name in row.answers and row.flaw(name)):
                fills[number, column] = Fill.DOUBT
    worksheets = [Worksheet("Ответы", header, rows, fills=fills, title=sheet.title)]
    if sheet.remarks:
        worksheets.append(Worksheet("Примечания", [NOTE_TITLE], [[remark] for remark in sheet.remarks]))
    return worksheets


def _cells(row: Item | UnreadItem, questions: list[str]) -> list[str | int]:
    if isinstance(row, UnreadItem):
        return [row.label, *(f"({FLAW_MARKS['unread_task']})" for _ in questions), *("" for _ in BRIEF_HEADER)]
    return [
        row.label,
        *(row.cell(name) if name in row.answers else "" for name in questions),
        *brief(model_of(row.spec)),
    ]
