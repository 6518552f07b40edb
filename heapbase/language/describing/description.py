"""A compiled task in plain English."""

from heapbase.language.writing.english import EnglishSummary
from heapbase_builder.rules.task import Task


def describe_task(task: Task) -> str:
    return EnglishSummary(task.model).text
