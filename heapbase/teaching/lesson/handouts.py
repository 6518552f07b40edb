"""The files of a class set."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from heapbase.documents.model import Block, Document, Grid, Heading, PageBreak, Paragraph
from heapbase.documents.workbook import Worksheet, render_xlsx
from heapbase.documents.writing import DOCUMENT_FORMATS, write_document
from heapbase.language.writing.statement import Statement
from heapbase.teaching.sheets.answer_sheet import AnswerSheet, write_sheet
from heapbase_builder.progress import Progress

_LEAST_FORM_ROWS = 40
_NAME_LINE = f"Фамилия, имя {'_' * 42}   Класс {'_' * 8}"


def write_handouts(
    folder: Path,
    key: AnswerSheet,
    statements: Sequence[Statement],
    solutions: Sequence[Sequence[Block]],
    progress: Progress,
) -> None:
    """The three sequences have an entry for each variant."""
    (folder / "tasks").mkdir()
    digits = max(2, len(str(len(statements))))
    for number, statement in enumerate(statements, 1):
        (folder / "tasks" / f"{number:0{digits}}.txt").write_text(statement.text, encoding="utf-8")
    for name in ("key.xlsx", "key.pdf", "moodle.xml"):
        write_sheet(key, folder / name)
    (folder / "responses.xlsx").write_bytes(render_xlsx([_form(key)]))
    documents = {
        "paper": Document("", list(_paper(statements))),
        "solutions": Document("", list(_solutions(key, statements, solutions))),
    }
    files = [folder / f"{name}{suffix}" for name in documents for suffix in DOCUMENT_FORMATS]
    for done, path in enumerate(files):
        progress("writing documents", done, len(files))
        write_document(documents[path.stem], path)
    progress("writing documents", len(files), len(files))


def _statement(statement: Statement) -> Iterator[Block]:
    yield from map(Paragraph, statement.rules)
    for name, text in statement.questions.items():
        yield Paragraph(text, f"Задание {name}.")


def _paper(statements: Sequence[Statement]) -> Iterator[Block]:
    for number, statement in enumerate(statements, 1):
        yield from [PageBreak()] * (number > 1)
        yield Heading(f"Вариант {number}")
        yield Paragraph(_NAME_LINE)
        yield from _statement(statement)
        # The blanks make each box as wide as a pair of numbers in handwriting.
        yield Grid(
            [f"Ответ {name}" for name in statement.questions], [["\xa0" * 20 + "\n\xa0"] * len(statement.questions)]
        )


def _solutions(
    key: AnswerSheet, statements: Sequence[Statement], solutions: Sequence[Sequence[Block]]
) -> Iterator[Block]:
    for number, (item, statement, solution) in enumerate(zip(key.items, statements, solutions, strict=True), 1):
        yield from [PageBreak()] * (number > 1)
        yield Heading(f"Вариант {number}. Решение")
        yield from map(Paragraph, statement.rules)
        yield Grid([f"Ответ {name}" for name in item.answers], [[" ".join(map(str, a)) for a in item.answers.values()]])
        yield from solution


def _form(key: AnswerSheet) -> Worksheet:
    """The cells for answers are text, so that Excel makes no fraction or date of a pair. There are spare rows."""
    count, questions = len(key.items), key.questions
    numbers = [*range(1, count + 1), *[""] * (_LEAST_FORM_ROWS - count)]
    widths = {0: 36, 1: 10} | dict.fromkeys(range(2, 2 + len(questions)), 14)
    rows = [["", number, *[""] * len(questions)] for number in numbers]
    return Worksheet("Ответы учеников", ["ФИО", "Вариант", *questions], rows, widths=widths)
