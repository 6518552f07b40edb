"""A cohort's questions, in SQL over its table in memory: one query for each question, whatever the number of games."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from heapbase.engine.families.batch import Batch, Reject
from heapbase.engine.families.compiled import CompiledFamily
from heapbase_builder.errors import RuleError
from heapbase_builder.families.dense import Scores
from heapbase_builder.families.formulas import Mask
from heapbase_builder.families.starts import Boxes, Searched
from heapbase_builder.rules.expressions import COMPARISONS, PROBES, QUANTIFIERS, Name, Op, walk
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.task import Part, Start
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.positions import arrow_column, arrow_table
from heapbase_queries.family_sql import answers_sql, packed_starts_sql, positions_in_memory, starts_sql
from heapbase_queries.questions import members_sql
from heapbase_queries.scores import ScoresSql, suits
from heapbase_queries.session import Session, translated
from heapbase_queries.steps import RulesSql, as_searched, range_columns
from heapbase_queries.translate import columns, uses_macros

_WORTH_TWO_QUERIES = 200_000


@dataclass(frozen=True)
class Replies:
    """A table from `members_sql` for each part of the questions, with a row for each of the cohort."""

    cohort: Batch
    parts: Sequence[Any]

    def _each(self, column: str) -> NDArray[Any]:
        return np.column_stack([part[column].to_numpy() for part in self.parts])

    @cached_property
    def _open(self) -> tuple[Mask, Mask]:
        return self._each("hb_bounded"), self._each("hb_undecided") > 0

    @property
    def need_wider_table(self) -> Mask:
        bounded, undecided = self._open
        return np.asarray((bounded & undecided).any(axis=1))

    @property
    def need_longer_search(self) -> Mask:
        """For each member and part."""
        bounded, undecided = self._open
        return np.asarray(bounded & ~undecided & self._each("hb_lacking"))


def games_columns(family: CompiledFamily, cohort: Batch, start: Start, ranges: Boxes) -> dict[str, Any]:
    named = dict(zip(family.grid.names, cohort.members.T, strict=True))
    for unknown, ends in zip(start.unknowns, ranges.swapaxes(0, 1), strict=True):
        named.update(zip(range_columns(unknown), ends.T, strict=True))
    return {name: arrow_column(values) for name, values in named.items()}


def _select(session: Session, sql: str, place: str, **tables: Any) -> Any:
    if uses_macros(sql):
        session.load_macros("arithmetic")
    with translated(RuleError, place), ExitStack() as registered:
        for name, table in tables.items():
            session.connection.register(name, table)
            registered.callback(session.connection.unregister, name)
        return session.connection.sql(sql).to_arrow_table()


def start_positions(session: Session, family: CompiledFamily, cohort: Batch) -> NDArray[np.int64]:
    rules, found = RulesSql(family.task.game, {}, ""), []
    for start in dict.fromkeys(part.start for part in family.parts):
        games = pa.table(games_columns(family, cohort, start, cohort.ranges(family, start)))
        sql = f"SELECT {', '.join(columns(family.game.names))} FROM ({rules.starts(as_searched(start), 'hb_games')})"
        found.append(
            np.column_stack([own.to_numpy() for own in _select(session, sql, "start", hb_games=games).columns])
        )
    return np.concatenate(found)


def _may_stop_early(part: Part) -> bool:
    """Whether it looks ahead and asks for the least values of its one unknown, with no formula that can be faulty."""
    operations = {node.op for node in walk(part.where) if isinstance(node, Op)}
    return (
        {pick.kind for pick in part.picks} <= {"min", "smallest"}
        and len(part.start.unknowns) == 1
        and (part.of, part.by) == ((Name(part.start.unknowns[0].key),), ())
        and not operations.isdisjoint(QUANTIFIERS)
        and operations <= {*PROBES, *COMPARISONS, "and", "or", "not"}
    )


class Table:
    """The solved positions of a batch, which lie in `box`: `rows`, or `scores` of the games with these `numbers`."""

    def __init__(
        self, session: Session, family: CompiledFamily, box: Box, solved: Rows | Scores, numbers: NDArray[np.intp]
    ) -> None:
        self._session, self._family, self._solved, self._numbers = session, family, solved, numbers
        self._suspect = 0
        positions = positions_in_memory(family.game.names, "hb_rows")
        self._rules = RulesSql(family.task.game, box, positions, family.plan.shared)
        self._scores = ScoresSql(self._rules, box, solved.leading) if isinstance(solved, Scores) else None

    @cached_property
    def _rows(self) -> Any:
        solved = self._solved
        return arrow_table(solved.rows(solved.solved)[0] if isinstance(solved, Scores) else solved, bounds=True)

    def _query(self, sql: str, place: str, cohort: Batch, games: dict[str, Any], scored: bool) -> Any:
        games["hb_member"] = arrow_column(np.arange(len(cohort), dtype=np.int32))
        if not (scored and isinstance(solved := self._solved, Scores)):
            return _select(self._session, sql, place, hb_games=pa.table(games), hb_rows=self._rows)
        own, lines = self._numbers.searchsorted(cohort.games), solved.bases.shape[1]
        games["hb_scores"] = _slices(solved.scores, solved.offsets[own], np.diff(solved.offsets)[own])
        bases = solved.bases.ravel() + 1  # SQL counts from 1
        games["hb_bases"] = (
            _slices(bases, own * lines, np.full(len(own), lines)) if solved.leading else arrow_column(bases[own])
        )
        return _select(self._session, sql, place, hb_games=pa.table(games))

    def ask(self, cohort: Batch, reject: Reject, first: int = 0) -> Iterator[tuple[slice, Replies]]:
        """Replies for runs of members: for all but those at which a question's own formula is faulty."""
        if not len(cohort):
            return
        try:
            replies = Replies(cohort, self._parts(cohort))
        except RuleError as error:
            if len(cohort) == 1:
                reject(cohort.members, str(error))
                return
        else:
            yield slice(first, first + len(cohort)), replies
            return
        yield from self.ask(cohort[: len(cohort) // 2], reject, first)
        yield from self.ask(cohort[len(cohort) // 2 :], reject, first + len(cohort) // 2)

    def _parts(self, cohort: Batch) -> list[Any]:
        """The part that last met a fault is asked first: it is the likeliest to meet one again."""
        family, found = self._family, {}
        places = [f"questions.{title}" for title, parts in family.task.questions.items() for _ in parts]
        for number in dict.fromkeys([self._suspect, *range(len(places))]):
            try:
                found[number] = self._part(places[number], family.parts[number], cohort, cohort.searches[number])
            except RuleError:
                self._suspect = number
                raise
        return [found[number] for number in sorted(found)]

    def _part(self, place: str, part: Part, cohort: Batch, searched: Searched) -> Any:
        scores = self._scores if suits(self._family.task.game, part) else None
        sql = members_sql(self._rules, part, "hb_games", scores)

        def replies(members: Batch, search: Searched) -> Any:
            games = games_columns(self._family, members, part.start, search.ranges)
            for name, ends in zip(("hb_least", "hb_most"), search.unsearched.T, strict=True):
                games[name] = arrow_column(ends, search.unproved)
            return self._query(sql, place, members, games, bool(scores))

        if not _may_stop_early(part) or cohort.starts.sum() < _WORTH_TWO_QUERIES:
            return replies(cohort, searched)
        # Looking ahead is the costly kind of question, and its least answer mostly comes early in the range.
        early = replies(cohort, searched.first_third())
        if not (late := early["hb_bounded"].to_numpy()).any():
            return early
        places = np.where(late, len(late) + late.cumsum() - 1, np.arange(len(late)))
        return pa.concat_tables([early, replies(cohort[late], searched[late])]).take(places)

    def answers(self, replies: Replies, kept: Mask) -> Any:
        """The rows of the relation `answers`, for the members that are `kept`."""
        named = dict(zip(self._family.grid.names, replies.cohort.members.T, strict=True))
        wide = {name: arrow_column(values) for name, values in named.items()}
        for number, part in enumerate(replies.parts):
            wide |= {f"hb_{column}_{number}": part[column] for column in ("answer", "status")}
        table = pa.table(wide) if kept.all() else pa.table(wide).take(np.flatnonzero(kept))
        return _select(self._session, answers_sql(self._family.task, "hb_replies"), "questions", hb_replies=table)

    def starts(self, cohort: Batch, start: Start) -> Any:
        """The rows of the relation `starts`."""
        games = games_columns(self._family, cohort, start, cohort.ranges(self._family, start))
        sql = packed_starts_sql(starts_sql(self._rules, start, "hb_games"))
        return self._query(sql, "start", cohort, games, scored=False)


def _slices(values: NDArray[Any], offsets: NDArray[Any], sizes: NDArray[Any]) -> Any:
    """A column of lists that copies nothing."""
    offsets, sizes = offsets.astype(np.int32), sizes.astype(np.int32)
    return pa.ListViewArray.from_arrays(arrow_column(offsets), arrow_column(sizes), arrow_column(values))
