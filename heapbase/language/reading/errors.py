"""How the reader says no."""

from dataclasses import dataclass

from heapbase.results import Notice
from heapbase_builder.errors import InputError

Span = tuple[int, int]


class UnreadStatementError(InputError):
    """A statement that was not understood.

    `draft` is a task file with the understood part filled in. `spans` are the start and end offsets of the words at
    fault, in the text as it was given.
    """

    def __init__(self, message: str, draft: str = "", spans: tuple[Span, ...] = ()) -> None:
        super().__init__(message)
        self.draft = draft
        self.spans = spans


@dataclass(frozen=True)
class TextNotice(Notice):
    """A warning about certain words of a statement, such as an unread question."""

    spans: tuple[Span, ...] = ()


class UnclearError(Exception):
    """Inside the reader: phrases that were each understood do not add up to a rule or a question."""

    def __init__(self, reason: str, *spans: Span) -> None:
        super().__init__(reason)
        self.spans = spans
