"""What tasks are read into, and what solving and building return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

from heapbase.markup import element, html_table
from heapbase_builder.capacity import size_text
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.runs.listing import Runs as Runs
from heapbase_builder.runs.listing import written_runs
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store

Status = Literal["exact", "bounded", "ambiguous", "unread"]


@dataclass(frozen=True)
class Notice:
    """A warning: a stable `code`, and a `message` for people."""

    code: str
    message: str


class TaskPart(StrEnum):
    """What a doubt about a statement concerns. RULES is the game as a whole."""

    RULES = "rules"
    MOVES = "moves"
    END = "end"
    START = "start"
    QUESTION = "question"


@dataclass(frozen=True)
class Rival:
    """Another way to read a statement: the whole task as it then is, and the `questions` that it changes.

    `spans` are the start and end offsets of the words that it takes otherwise, in the text as it was given, and
    `codes` those of the warnings about them.
    """

    description: str
    spec: TaskSpec
    questions: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]
    part: TaskPart
    codes: tuple[str, ...]


@dataclass(frozen=True)
class Source:
    """One task as it came from a file, a statement or flags.

    `questions` names all questions in order, unread ones too, and `doubts` caps the status of some.
    `understood` is the task in plain Russian, if it was read from a statement, and `statement` is that statement's
    own text, without the rest of its file. `rivals` are its other readings. The `contested` questions are in doubt
    only because of those, so their answers are exact if all readings give the same.
    `undefined_terms` has "unlucky" if the statement speaks of «неудачный ход» and does not say what that is.
    """

    spec: TaskSpec
    warnings: tuple[Notice, ...] = ()
    questions: tuple[str, ...] = ()
    doubts: dict[str, Literal["ambiguous", "unread"]] = field(default_factory=dict)
    understood: str | None = None
    statement: str | None = field(default=None, repr=False, compare=False)
    rivals: tuple[Rival, ...] = ()
    contested: tuple[str, ...] = ()
    undefined_terms: tuple[str, ...] = ()


@dataclass(frozen=True)
class Solution:
    """A solved task. `answers`, `status`, `fits`, `sql` and `searched` are keyed by question.

    `fits` has, for each part of a question, every value that fits: numbers, or tuples where a value has several.
    An answer or such a list is a `list`, or `Runs` if it is too long to write out.
    `searched` has, for each part, the range of each unknown that the answer rests on.
    """

    task: str
    table: str
    answers: dict[str, Sequence[int]]
    status: dict[str, Status]
    warnings: tuple[Notice, ...]
    fits: dict[str, list[Sequence[int | tuple[int, ...]]]] = field(repr=False)
    sql: dict[str, str] = field(repr=False)
    understood: str = field(repr=False)
    searched: dict[str, list[dict[str, tuple[int, int]]]] = field(default_factory=dict, repr=False)

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        rows = [
            (question, " ".join(written_runs(answer, "step")), self.status[question])
            for question, answer in self.answers.items()
        ]
        warnings = "".join(element("p", f"warning: {notice.message}") for notice in self.warnings)
        answers = html_table(("question", "answer", "status"), rows)
        return f"{element('h4', self.table)}{element('p', self.understood)}{answers}{warnings}"


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Which columns of a table of responses hold what, each by its letter or its title. What is left out is guessed.

    `group` is the pupil's class, `code` the set's code, and `answers` is keyed by question. A name or an answer may
    take several columns.
    """

    pupil: str | Sequence[str] = ()
    variant: str | Sequence[str] = ()
    group: str | Sequence[str] = ()
    code: str | Sequence[str] = ()
    answers: Mapping[str, str | Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """A stored table. `folder` holds its Parquet files, and `size` is theirs in bytes."""

    name: str
    kind: str
    rows: int
    size: int
    ranges: dict[str, tuple[int, int]]
    reachable_only: bool
    solver: str
    content_hash: str
    folder: Path

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        facts = {
            "kind": self.kind,
            "positions": f"{self.rows:,} (reachable only)" if self.reachable_only else f"{self.rows:,}",
            "ranges": ranges_text(self.ranges),
            "size": size_text(self.size),
            "folder": self.folder,
        }
        return html_table(("table", self.name), facts.items())


def table_of(store: Store, manifest: Manifest) -> Table:
    """What users are told of a stored table."""
    return Table(
        name=manifest.name,
        kind=manifest.kind,
        rows=manifest.rows,
        size=manifest.size,
        ranges=manifest.ranges,
        reachable_only=manifest.reachable_only,
        solver=manifest.solver,
        content_hash=manifest.content_hash,
        folder=store.folder(manifest),
    )


def ranges_text(ranges: Mapping[str, tuple[int, int]]) -> str:
    """As in "a = 1..76, b = 1..69"."""
    return ", ".join(f"{name} = {low}..{high}" for name, (low, high) in ranges.items())
