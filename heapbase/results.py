"""What `solve` returns."""

from dataclasses import dataclass, field
from typing import Literal

from heapbase_builder.rules.spec import TaskSpec

Status = Literal["exact", "bounded", "ambiguous", "unread"]


@dataclass(frozen=True)
class Notice:
    """A warning: a stable `code`, and a `message` for people."""

    code: str
    message: str


@dataclass(frozen=True)
class Source:
    """One task as it came from a file, a statement or flags.

    `questions` names all questions in order, unread ones too, and `doubts` caps the status of some.
    `understood` is the task in plain Russian, if it was read from a statement.
    """

    spec: TaskSpec
    warnings: tuple[Notice, ...] = ()
    questions: tuple[str, ...] = ()
    doubts: dict[str, Literal["ambiguous", "unread"]] = field(default_factory=dict)
    understood: str | None = None
