"""The likely cause of a wrong answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from heapbase.teaching.lesson.answers import Answer
from heapbase.teaching.lesson.key import QuestionRecord

_TEXTS = {
    "swapped_order": ("swapped order", "числа верные, но записаны не в том порядке"),
    "any_all": ("any and all confused", "перепутаны «при любом ходе» и «хотя бы при одном ходе» (all и any)"),
    "off_by_one": ("off by one", "ошибка на единицу"),
    "incomplete": ("a value is missing", "найдены не все значения"),
    "other_value": ("fits, but is not the value asked for", "значение подходит, но спрашивали другое"),
}


@dataclass(frozen=True)
class Slip:
    """A stable `code`, the `question`, an English `message` and a Russian `text`."""

    code: str
    question: str
    message: str
    text: str


def slips_of(given: Answer, question: str, record: QuestionRecord) -> list[Slip]:
    """Each slip that would lead to this wrong answer."""
    return [Slip(code, question, *_TEXTS[code]) for code in _codes(given, record)] if given else []


def _codes(given: Answer, record: QuestionRecord) -> Iterator[str]:
    key = record.answer
    if sorted(given) == sorted(key):
        yield "swapped_order"
        return
    if given == record.confused:
        yield "any_all"
    if len(given) == len(key) and all(abs(one - right) <= 1 for one, right in zip(given, key, strict=True)):
        yield "off_by_one"
    if len(given) < len(key) and set(given) < set(key):
        yield "incomplete"
    elif len(set(given)) == len(key) and set(given) <= set(record.fits):
        yield "other_value"
