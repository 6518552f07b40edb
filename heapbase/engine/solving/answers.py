"""Asking a table a task's questions, and saying what the replies leave open."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa
from msgspec.structs import replace

from heapbase.results import Notice, Status, ranges_text
from heapbase_builder import limits
from heapbase_builder.errors import RuleError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE
from heapbase_builder.rules.model import PickKind
from heapbase_builder.rules.remarks import remarks_on
from heapbase_builder.rules.search import Search
from heapbase_builder.rules.task import Part, Task
from heapbase_builder.runs.listing import Runs, as_runs, written_runs
from heapbase_builder.store.arrow_files import parquet_bytes
from heapbase_builder.store.store import Draft
from heapbase_queries.questions import FROM_THE_GREATEST, FROM_THE_LEAST, part_sql, parts_sql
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
    answer: Sequence[int]
    status: Status
    fits: Sequence[int | tuple[int, ...]]
    undecided: int

    @property
    def searched(self) -> dict[str, tuple[int, int]]:
        """The range of each unknown, by its name."""
        return self.search.by_name(self.part.start)

    @property
    def needs_wider_table(self) -> bool:
        return self.status == "bounded" and self.undecided > 0

    @property
    def needs_longer_search(self) -> bool:
        """Whether more starts could settle it: they can supply a missing least value, but never prove a count."""
        ends = all(pick.kind in (*FROM_THE_LEAST, *FROM_THE_GREATEST) for pick in self.part.picks)
        lacking = len(self.fits) < max(pick.count or 1 for pick in self.part.picks)
        return self.status == "bounded" and not self.undecided and ends and lacking


class AskedPart(NamedTuple):
    """One part of a question, and how far its starts are searched."""

    question: str
    part: Part
    search: Search

    @property
    def finite(self) -> Part:
        return replace(self.part, start=self.part.start.within(self.search.ranges))

    def sql(self, rules: RulesSql) -> str:
        return part_sql(rules, self.finite, self.search.unsearched)


def ask(session: Session, rules: RulesSql, asked: AskedPart) -> Reply:
    """What a table's positions say to one part."""
    sql = asked.sql(rules)
    return _reply(asked, sql, *session.rows(sql, f"questions.{asked.question}"))


def ask_together(session: Session, rules: RulesSql, parts: Sequence[AskedPart]) -> list[Reply]:
    """The same replies from one statement. That is a third sooner where planning takes longer than running."""
    try:
        (rows,) = session.rows(parts_sql(rules, [(one.finite, one.search.unsearched) for one in parts]), "questions")
    except RuleError:
        return [ask(session, rules, one) for one in parts]  # which names the question at fault
    return [_reply(one, one.sql(rules), row.values()) for one, row in zip(parts, rows, strict=True)]


def _reply(asked: AskedPart, sql: str, row: Iterable[Any]) -> Reply:
    answer, status, fits, undecided = row
    if fits and isinstance(fits[0], list):
        fits = list(dict.fromkeys(value[0] if len(value) == 1 else tuple(value) for value in fits))
    return Reply(*asked, sql, answer, status, fits, undecided)


def worst(statuses: Sequence[Status]) -> Status:
    return max(statuses, key=_SEVERITY.index)


def notices(reply: Reply, rows: int) -> Iterator[Notice]:
    """What a reply leaves open or in doubt. `rows` is the size of its table."""
    question, first_pick = reply.question, reply.part.picks[0]
    if reply.needs_wider_table:
        yield Notice("undecided", Message("solve.undecided", question=question, count=reply.undecided, rows=rows))
    if reply.status == "bounded" and reply.search.unsearched:
        searched = ranges_text(reply.searched)
        yield Notice("open_range", Message("solve.open_range", question=question, searched=searched))
    if reply.status == "ambiguous" and first_pick.kind is PickKind.WINNER:
        with_no_winner = "solve.draw" if reply.fits or reply.part.where == TRUE else "solve.none_fit"
        code = "solve.winner_varies" if reply.answer else with_no_winner
        yield Notice("no_winner", Message(code, question=question))
    elif reply.status == "ambiguous":
        asked = max(pick.count or 1 for pick in reply.part.picks)
        yield Notice("wrong_count", Message("solve.wrong_count", question=question, asked=asked, count=len(reply.fits)))
    elif reply.status == "exact" and not reply.answer and first_pick.kind is not PickKind.ALL:
        yield Notice("none_fit", Message("solve.none_fit", question=question))


def task_notices(task: Task, answers: Mapping[str, Sequence[int]]) -> Iterator[Notice]:
    """Signs that the rules are not what their author meant."""
    for code, message in remarks_on(task):
        yield Notice(code, message)
    if not task.spec.questions and not any(answers.values()):
        yield Notice("none_fit", Message("solve.nothing_near"))


def in_a_row(lists: Sequence[Sequence[int]]) -> Sequence[int]:
    """Several lists as one, which is held as runs if any of them is."""
    if any(isinstance(values, Runs) for values in lists):
        return sum(map(as_runs, lists), Runs(()))
    return lists[0] if len(lists) == 1 else list(chain.from_iterable(lists))


def write_answers(draft: Draft, answers: Mapping[str, Sequence[int]], status: Mapping[str, Status]) -> None:
    """An answer that is too long or too large for a list of BIGINT is NULL, and is given in the column `written`."""
    lists = [answer if _is_storable(answer) else None for answer in answers.values()]
    table = pa.table([list(answers), lists, list(status.values())], schema=_ANSWERS)
    if None in lists:
        written = [" ".join(written_runs(answer, "step")) for answer in answers.values()]
        table = table.append_column("written", pa.array(written, pa.string()))
    draft.add("answers", 0, parquet_bytes(table), len(answers))


def _is_storable(answer: Sequence[int]) -> bool:
    if isinstance(answer, Runs):
        return False
    return min(answer, default=0) >= -limits.INT_MAX - 1 and max(answer, default=0) <= limits.INT_MAX
