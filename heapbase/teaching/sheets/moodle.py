"""An answer sheet as Moodle XML: one cloze question a task, and one field, worth a point, a question."""

from collections.abc import Sequence
from html import escape
from xml.etree import ElementTree

from heapbase.documents.layout import printable
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.statement import Statement, word_task
from heapbase.teaching.sheets.answer_sheet import AnswerSheet, Item
from heapbase_builder.errors import InputError

# A short answer is matched letter by letter, and `*` in it would match anything: so each spelling is listed.
_SEPARATORS = (" ", "  ", ",", ", ", " ,", " , ", ";", "; ", " ;", " ; ", " и ")
# Moodle compares numbers as floats, with a relative tolerance.
_LARGEST_NUMERICAL = 10**12


def render_moodle(sheet: AnswerSheet) -> bytes:
    quiz = ElementTree.Element("quiz")
    category = ElementTree.SubElement(quiz, "question", type="category")
    _add_text(category, "category", f"$course$/top/{sheet.title.replace('/', '//')}")
    digits = len(str(len(sheet.items)))
    for item in sheet.items:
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


def _add_text(parent: ElementTree.Element, tag: str, text: str, format: str | None = None) -> None:
    element = ElementTree.SubElement(parent, tag, {"format": format} if format else {})
    ElementTree.SubElement(element, "text").text = printable(text)


def _question_text(item: Item) -> str:
    statement = _statement(item)
    asked = [name for name in statement.questions if item.answers.get(name)]
    if not asked:
        raise InputError(f"{item.label}: no question has an answer, so there is nothing for Moodle to ask")
    paragraphs = [_html(text) for text in statement.rules]
    for name in asked:
        answer = item.answers[name]
        paragraphs.append(f"<b>Задание {_html(name)}.</b> {_html(statement.questions[name])}")
        paragraphs.append(f"Ответ{' (числа через пробел)' if len(answer) > 1 else ''}: {_field(answer)}")
    return "\n".join(f"<p>{text}</p>" for text in paragraphs)


def _statement(item: Item) -> Statement:
    from msgspec.structs import replace

    from heapbase.language.describing.summary import describe
    from heapbase_builder.rules.task import DEFAULT_QUESTIONS

    spec = item.spec if item.spec.questions else replace(item.spec, questions=dict(DEFAULT_QUESTIONS))
    try:
        return word_task(spec)
    except UnwordableError:
        rules = describe(replace(spec, questions={})).splitlines()
        lines = describe(spec).splitlines()[len(rules) :]
        texts = {name: line.removeprefix(f"Вопрос {name}: ") for name, line in zip(spec.questions, lines, strict=True)}
        return Statement(("Петя и Ваня ходят по очереди, начинает Петя.", *rules), texts)


def _html(text: str) -> str:
    """A brace could open a field."""
    return escape(text, quote=False).replace("{", "&#123;").replace("}", "&#125;").replace("\n", "<br>")


def _field(answer: Sequence[int]) -> str:
    if len(answer) == 1 and abs(answer[0]) < _LARGEST_NUMERICAL:
        return f"{{1:NUMERICAL:={answer[0]}:0}}"
    spellings = dict.fromkeys(separator.join(map(str, answer)) for separator in _SEPARATORS)
    return f"{{1:SHORTANSWER:{'~'.join(f'={spelling}' for spelling in spellings)}}}"
