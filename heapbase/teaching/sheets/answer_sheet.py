"""An answer sheet, whatever its format: tasks with their keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from heapbase.results import Status
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.runs.listing import written_runs

TASK_TITLE, VARIANT_TITLE, NOTE_TITLE = "Задача", "Вариант", "Примечание"
NOT_ASKED = "—"
FLAW_MARKS = {
    "bounded": "не доказан",
    "ambiguous": "неоднозначен",
    "unread": "вопрос не понят",
    "empty": "нет решений",
    "unread_task": "не прочитана",
}
# A longer answer is written as runs, such as 18..68.
_MOST_ONE_BY_ONE = 1_000


@dataclass(frozen=True)
class Item:
    """One task with its key. `label` is a variant's number or a task's name, and `note` is for the teacher.

    `own_words` is the statement that the task was read from, if it can be printed again.
    """

    label: str | int
    spec: TaskSpec
    answers: Mapping[str, Sequence[int]]
    status: Mapping[str, Status]
    note: str = ""
    own_words: str | None = None

    def flaw(self, question: str) -> str | None:
        """Why this answer is unfit for a key: its status, or "empty"."""
        if self.status[question] != "exact":
            return self.status[question]
        return None if self.answers[question] else "empty"

    def mark(self, question: str) -> str:
        """The flaw in Russian, or nothing."""
        return FLAW_MARKS.get(self.flaw(question) or "", "")

    def cell(self, question: str) -> str | int:
        """An answer as a key shows it: 18, «31 34» or «31 34 (не доказан)»."""
        values, mark = self.answers[question], self.mark(question)
        if len(values) == 1 and not mark:
            return values[0]
        pieces = map(str, values) if len(values) <= _MOST_ONE_BY_ONE else written_runs(values, "шаг")
        return " ".join([*pieces, *([f"({mark})"] if mark else [])])


@dataclass(frozen=True)
class UnreadItem:
    """The row of a task that could not be read or solved. `note` says why."""

    label: str
    note: str


@dataclass(frozen=True)
class AnswerSheet:
    """The rows of a key under its title. `label_header` heads the column of labels; `remarks` are about all rows."""

    title: str
    label_header: str
    rows: Sequence[Item | UnreadItem]
    remarks: Sequence[str] = ()

    @property
    def items(self) -> list[Item]:
        return [row for row in self.rows if isinstance(row, Item)]

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(question for item in self.items for question in item.answers))
