"""Asking a table a task's questions, and saying what the replies leave open."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from heapbase.results import Notice, Status
from heapbase_builder.rules.remarks import remarks_on
from heapbase_builder.rules.search import Search
from heapbase_builder.rules.task import Part, Task
from heapbase_builder.store.store import Draft
from heapbase_queries.questions import part_sql
from heapbase_queries.session import Session
from heapbase_queries.steps import RulesSql

_SEVERITY: tuple[Status, ...] = ("exact", "ambiguous", "bounded", "unread")
_ANSWERS = pa.schema([("question", pa.string()), ("answer", pa.list_(pa.int64())), ("status", pa.string())])


@dataclass(frozen=True)
class Reply:
    """What the table says to one part of a question."""

    question: str
    part: Part
    search: Search
    sql: str
    answer: list[int]
    status: Status
    fits: list[int | tuple[int, ...]]
    undecided: int

    @property
    def needs_wider_table(self) -> bool:
        return self.status == "bounded" and self.undecided > 0

    @property
    def needs_longer_search(self) -> bool:
        """Whether more starts could settle it: they can supply a missing least value, but never prove a count."""
        ends = all(pick.kind in ("min", "smallest", "max", "largest") for pick in self.part.picks)
        lacking = len(self.fits) < max(pick.count or 1 for pick in self.part.picks)
        return self.status == "bounded" and not self.undecided and ends and lacking


def ask(session: Session, rules: RulesSql, question: str, part: Part, search: Search) -> Reply:
    sql = part_sql(rules, replace(part, start=part.start.within(search.ranges)), search.unsearched)
    ((answer, status, fits, undecided),) = session.rows(sql, f"questions.{question}")
    if fits and isinstance(fits[0], list):
        fits = list(dict.fromkeys(value[0] if len(value) == 1 else tuple(value) for value in fits))
    return Reply(question, part, search, sql, answer, status, fits, undecided)


def worst(statuses: Sequence[Status]) -> Status:
    return max(statuses, key=_SEVERITY.index)


def notices(reply: Reply, rows: int) -> Iterator[Notice]:
    about = f"question {reply.question}"
    if reply.needs_wider_table:
        yield Notice(
            "undecided",
            f"{about}: {reply.undecided:,} start(s) hang on play beyond the {rows:,} positions that were solved;"
            " play can go on further than a table can follow",
        )
    if reply.status == "bounded" and reply.search.unsearched:
        searched = ", ".join(
            f"{u.name} = {'..'.join(map(str, reply.search.ranges[u.key]))}" for u in reply.part.start.unknowns
        )
        yield Notice("open_range", f"{about}: only {searched} was searched, with no proof that nothing further fits")
    if reply.status == "ambiguous":
        asked = max(pick.count or 1 for pick in reply.part.picks)
        if reply.part.picks[0].kind == "winner":
            yield Notice(
                "no_winner", f"{about}: {'the winner depends on the start' if reply.answer else 'best play is a draw'}"
            )
        else:
            yield Notice("wrong_count", f"{about} asks for {asked} value(s), but {len(reply.fits):,} fit")
    elif reply.status == "exact" and not reply.answer and reply.part.picks[0].kind != "all":
        yield Notice("none_fit", f"{about}: no start fits")


def task_notices(task: Task, answers: Mapping[str, list[int]]) -> Iterator[Notice]:
    """Signs that the rules are not what their author meant."""
    for code, message in remarks_on(task):
        yield Notice(code, message)
    if not task.spec.questions and not any(answers.values()):
        yield Notice("none_fit", "no start is won or lost within two moves; check the end and the range")


def write_answers(draft: Draft, answers: Mapping[str, list[int]], status: Mapping[str, Status]) -> None:
    table = pa.table([list(answers), list(answers.values()), list(status.values())], schema=_ANSWERS)
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    draft.add("answers", 0, sink.getvalue(), len(answers))
