"""How the reader says no, and how it points at words."""

from dataclasses import dataclass

from heapbase.results import Notice, TaskPart
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.model import TaskModel

Span = tuple[int, int]


@dataclass(frozen=True)
class TextNotice(Notice):
    """A warning about certain words of a statement, and about one `part` of the task, which may be a `question`."""

    spans: tuple[Span, ...] = ()
    part: TaskPart = TaskPart.RULES
    question: str | None = None


class UnreadStatementError(InputError):
    """A statement in which no game could be made out.

    `draft` is a task file with the understood part filled in, and `model` is that part, which may have no moves.
    `spans` are the start and end offsets of the words at fault, in the text as it was given. `notices` has each fault
    and doubt by itself, and `questions` names all questions, unread ones too.
    """

    def __init__(
        self,
        message: str,
        draft: str = "",
        spans: tuple[Span, ...] = (),
        *,
        model: TaskModel | None = None,
        questions: tuple[str, ...] = (),
        notices: tuple[TextNotice, ...] = (),
    ) -> None:
        super().__init__(message)
        self.draft, self.spans = draft, spans
        self.model, self.questions, self.notices = model, questions, notices


class UnclearError(Exception):
    """Inside the reader: phrases that were each understood do not add up to a rule or a question."""

    def __init__(self, reason: Message, *spans: Span) -> None:
        super().__init__(reason)
        self.reason = reason
        self.spans = spans
