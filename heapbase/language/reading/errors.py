"""How the reader says no, and how it points at words."""

from dataclasses import dataclass

from heapbase.results import Notice, TaskPart
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

Span = tuple[int, int]


class UnreadStatementError(InputError):
    """A statement in which no game could be made out.

    `draft` is a task file with the understood part filled in. `spans` are the start and end offsets of the words at
    fault, in the text as it was given.
    """

    def __init__(self, message: str, draft: str = "", spans: tuple[Span, ...] = ()) -> None:
        super().__init__(message)
        self.draft = draft
        self.spans = spans


@dataclass(frozen=True)
class TextNotice(Notice):
    """A warning about certain words of a statement, and about one `part` of the task, which may be a `question`."""

    spans: tuple[Span, ...] = ()
    part: TaskPart = TaskPart.RULES
    question: str | None = None


class UnclearError(Exception):
    """Inside the reader: phrases that were each understood do not add up to a rule or a question."""

    def __init__(self, reason: Message, *spans: Span) -> None:
        super().__init__(reason)
        self.reason = reason
        self.spans = spans
