"""The words in which a task is put to pupils."""

from msgspec.structs import replace

from heapbase.language.morphology import capital
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.statement import Statement, word_task
from heapbase.language.writing.summary import summarize
from heapbase.teaching.sheets.answer_sheet import Item
from heapbase_builder.rules.task import model_of
from heapbase_builder.rules.written import spec_of


def statement_of(item: Item) -> Statement:
    """The task's own words; else those of the exam; else, for rules that the exam has no words for, a summary.

    Own words are kept whole, as `rules`, and then the questions have no text of their own.
    """
    if item.own_words:
        return Statement(tuple(filter(None, item.own_words.splitlines())), dict.fromkeys(item.answers, ""))
    model = model_of(item.spec)
    model = replace(model, questions=model.asked)
    try:
        return word_task(item.spec if item.spec.questions else spec_of(model))
    except UnwordableError:
        summary = summarize(model)
        return Statement(summary.rules, {name: f"{capital(text)}." for name, text in summary.questions.items()})
