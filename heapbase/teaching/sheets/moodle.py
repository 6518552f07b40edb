"""An answer sheet as Moodle XML: one cloze question a task, and one field, worth a point, a question."""

import re
from collections.abc import Sequence
from html import escape, unescape
from xml.etree import ElementTree

from heapbase.documents.layout import printable
from heapbase.teaching.sheets.answer_sheet import (
    FLAW_MARKS,
    NOT_ASKED,
    TASK_TITLE,
    VARIANT_TITLE,
    AnswerSheet,
    Item,
    UnreadItem,
)
from heapbase.teaching.sheets.wording import statement_of
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.runs.listing import Runs

# A short answer is matched letter by letter, and `*` in it would match anything: so each spelling is listed.
_SEPARATORS = (" ", "  ", ",", ", ", " ,", " , ", ";", "; ", " ;", " ; ", " и ")
_FIELD = r"<b>Задание ([^<]*)\.</b>[^{]*\{1:\w+:=([-0-9 ]+)"


def render_moodle(sheet: AnswerSheet) -> bytes:
    quiz = ElementTree.Element("quiz")
    category = ElementTree.SubElement(quiz, "question", type="category")
    _add_text(category, "category", f"$course$/top/{sheet.title.replace('/', '//')}")
    digits = len(str(len(sheet.rows)))
    for item in sheet.rows:
        if isinstance(item, UnreadItem):
            notice = ElementTree.SubElement(quiz, "question", type="description")
            _add_text(notice, "name", f"{item.label} [{FLAW_MARKS['unread_task']}]")
            _add_text(notice, "questiontext", _html(item.note), format="html")
            continue
        name = item.label if isinstance(item.label, str) else f"{sheet.label_header} {item.label:0{digits}}"
        marks = [f"{question}: {mark}" for question in item.answers if (mark := item.mark(question))]
        question = ElementTree.SubElement(quiz, "question", type="cloze")
        _add_text(question, "name", f"{name} [{'; '.join(marks)}]" if marks else name)
        _add_text(question, "questiontext", _question_text(item), format="html")
        _add_text(question, "generalfeedback", "", format="html")
        ElementTree.SubElement(question, "penalty").text = "0"
        ElementTree.SubElement(question, "hidden").text = "0"
    ElementTree.indent(quiz)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(quiz, encoding="unicode")}\n'.encode()


def moodle_rows(data: bytes) -> list[list[str]]:
    """The key that a quiz of ours holds, as the rows of a sheet: its title, its header, and a row a task."""
    quiz = ElementTree.fromstring(data)
    tasks = []
    for question in quiz.iterfind("question[name]"):
        label, _, marks = question.findtext("name/text", "").partition(" [")
        fields = re.findall(_FIELD, question.findtext("questiontext/text", ""))
        cells = {unescape(name): answer for name, answer in fields}
        for name, mark in re.findall(rf"([^ :]+): ({'|'.join(FLAW_MARKS.values())})", marks):
            cells[name] = f"({mark})"
        tasks.append((label, cells))
    questions = list(dict.fromkeys(name for _, cells in tasks for name in cells))
    is_set = all(label.startswith(f"{VARIANT_TITLE} ") for label, _ in tasks)
    return [
        [quiz.findtext("question/category/text", "")],
        [VARIANT_TITLE if is_set else TASK_TITLE, *questions],
        *([label, *(cells.get(name, NOT_ASKED) for name in questions)] for label, cells in tasks),
    ]


def _add_text(parent: ElementTree.Element, tag: str, text: str, format: str | None = None) -> None:
    element = ElementTree.SubElement(parent, tag, {"format": format} if format else {})
    ElementTree.SubElement(element, "text").text = printable(text)


def _question_text(item: Item) -> str:
    statement = statement_of(item)
    asked = [name for name in statement.questions if item.answers.get(name)]
    if not asked:
        raise InputError(Message("sheet.nothing_to_ask", task=item.label))
    paragraphs = [_html(text) for text in statement.rules]
    for name in asked:
        answer = item.answers[name]
        if isinstance(answer, Runs):
            raise InputError(Message("runs.too_long_to_type", task=item.label, question=name, count=len(answer)))
        paragraphs.append(f"<b>Задание {_html(name)}.</b> {_html(statement.questions[name])}")
        paragraphs.append(f"Ответ{' (числа через пробел)' if len(answer) > 1 else ''}: {_field(answer)}")
    return "\n".join(f"<p>{text}</p>" for text in paragraphs)


def _html(text: str) -> str:
    """A brace could open a field."""
    return escape(text, quote=False).replace("{", "&#123;").replace("}", "&#125;").replace("\n", "<br>")


def _field(answer: Sequence[int]) -> str:
    """A short answer, even for one number: a numerical field takes «124 или 125» for 124 with a unit."""
    spellings = dict.fromkeys(separator.join(map(str, answer)) for separator in _SEPARATORS)
    return f"{{1:SHORTANSWER:{'~'.join(f'={spelling}' for spelling in spellings)}}}"
