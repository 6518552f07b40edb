"""The files of a class set that people read: the paper, the solutions and the form for responses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from heapbase.documents.model import Block, Document, Grid, HalfPage, Heading, PageBreak, Paragraph
from heapbase.documents.workbook import Worksheet
from heapbase.language.writing.statement import Statement
from heapbase.language.writing.summary import summarize
from heapbase.teaching.lesson.key import CODE_TITLE
from heapbase.teaching.sheets.answer_sheet import VARIANT_TITLE, Item
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.task import model_of

_LEAST_FORM_ROWS = 40
_NAME_LINE = f"Фамилия, имя {'_' * 34}   Класс {'_' * 6}"
_QUESTION_LABEL = r"((?:Задание|Задача|Вопрос) ?№? ?[0-9]+[.:)]?|№? ?(?:19|20|21)[.)])(?:\s+(.*))?"
_ANSWER_BOX = "\xa0" * 20  # as wide as a pair of numbers in handwriting


@dataclass(frozen=True)
class PageLayout:
    """How many variants a page of the paper has, and whether the solutions are `compact`."""

    per_page: int = 1
    compact: bool = False

    def __post_init__(self) -> None:
        if self.per_page not in (1, 2):
            raise InputError(Message("lesson.bad_per_page", given=self.per_page))


def paper_document(statements: Sequence[Statement], code: str, layout: PageLayout) -> Document:
    """The paper that pupils get: each variant's statement, with room for the answers."""
    blocks: list[Block] = []
    for number, statement in enumerate(statements, 1):
        box = _ANSWER_BOX if layout.per_page == 2 else f"{_ANSWER_BOX}\n\xa0"
        variant: list[Block] = [
            Heading(f"{VARIANT_TITLE} {number}"),
            Paragraph(f"{_NAME_LINE}   {CODE_TITLE}\xa0{code}"),
            *statement_paragraphs(statement),
            Grid(_box_titles(statement), [[box] * len(statement.questions)]),
        ]
        if layout.per_page == 2:
            blocks.append(HalfPage(variant))
        else:
            blocks += [PageBreak(), *variant] if blocks else variant
    return Document("", blocks, dense=layout.per_page == 2)


def statement_paragraphs(statement: Statement) -> Iterator[Paragraph]:
    for text in statement.rules:
        label = re.fullmatch(_QUESTION_LABEL, text)
        yield Paragraph(label[2] or "", label[1]) if label else Paragraph(text)
    for name, text in statement.questions.items():
        if text:
            yield Paragraph(text, f"Задание {name}.")


def _box_titles(statement: Statement) -> list[str]:
    """A statement in its own words may number its questions otherwise than the key does, or not at all."""
    labels = " ".join(paragraph.lead for paragraph in statement_paragraphs(statement))
    if len(statement.questions) == 1 or all(name in labels for name in statement.questions):
        return [f"Ответ {name}" for name in statement.questions]
    return [f"Ответ {name} (вопрос {number})" for number, name in enumerate(statement.questions, 1)]


def solutions_document(
    items: Sequence[Item], statements: Sequence[Statement], solutions: Sequence[Sequence[Block]], layout: PageLayout
) -> Document:
    """The three sequences have an entry for each variant."""
    if layout.compact:
        return _compact_solutions(items, solutions)
    blocks: list[Block] = []
    for item, statement, solution in zip(items, statements, solutions, strict=True):
        if blocks:
            blocks.append(PageBreak())
        blocks.append(Heading(f"{VARIANT_TITLE} {item.label}. Решение"))
        blocks += statement_paragraphs(Statement(statement.rules, {}))
        blocks.append(Grid([f"Ответ {name}" for name in item.answers], [[str(item.cell(q)) for q in item.answers]]))
        blocks += solution
    return Document("", blocks, dense=True)


def _compact_solutions(items: Sequence[Item], solutions: Sequence[Sequence[Block]]) -> Document:
    """The rules in a line stand for the statement. A solution opens with its notation, which is given once."""
    blocks = list(dict.fromkeys(solution[0] for solution in solutions))
    for item, (_, *solution) in zip(items, solutions, strict=True):
        summary = summarize(model_of(item.spec))
        blocks += [
            Heading(f"{VARIANT_TITLE} {item.label}. Решение", 2),
            Paragraph(" ".join(summary.play + summary.start)),
        ]
        blocks += solution
    return Document("", blocks, dense=True)


def response_form(count: int, questions: Sequence[str], code: str) -> Worksheet:
    """A row for each variant, and spare ones. Its cells are text, so that Excel makes no fraction or date of a pair.

    The code stands in the header, where it survives saving as CSV.
    """
    numbers = [*range(1, count + 1), *[""] * (_LEAST_FORM_ROWS - count)]
    header = ["ФИО", VARIANT_TITLE, *questions, f"{CODE_TITLE} {code}"]
    widths = {0: 36, 1: 10} | dict.fromkeys(range(2, len(header)), 12)
    rows = [["", number, *[""] * len(questions)] for number in numbers]
    return Worksheet("Ответы учеников", header, rows, widths=widths)
