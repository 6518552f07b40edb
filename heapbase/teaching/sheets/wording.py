"""The words in which a task is put to pupils."""

from msgspec.structs import replace

from heapbase.language.describing.summary import describe
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.statement import Statement, word_task
from heapbase.teaching.sheets.answer_sheet import Item
from heapbase_builder.rules.task import DEFAULT_QUESTIONS


def statement_of(item: Item) -> Statement:
    """The task's own words; else those of the exam; else, for rules that the exam has no words for, a summary.

    Own words are kept whole, as `rules`, and then the questions have no text of their own.
    """
    if item.own_words:
        return Statement(tuple(filter(None, item.own_words.splitlines())), dict.fromkeys(item.answers, ""))
    spec = item.spec if item.spec.questions else replace(item.spec, questions=dict(DEFAULT_QUESTIONS))
    try:
        return word_task(spec)
    except UnwordableError:
        rules = describe(replace(spec, questions={})).splitlines()
        lines = describe(spec).splitlines()[len(rules) :]
        texts = {name: line.removeprefix(f"Вопрос {name}: ") for name, line in zip(spec.questions, lines, strict=True)}
        return Statement(("Петя и Ваня ходят по очереди, начинает Петя.", *rules), texts)
