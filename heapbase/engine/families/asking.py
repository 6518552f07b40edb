"""A batch's questions, asked of its table in memory: one query for each question, whatever the number of games."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from heapbase.engine.families.batch import Batch, Reject
from heapbase_builder.errors import RuleError
from heapbase_builder.families.dense import Scores
from heapbase_builder.families.fits import is_compilable
from heapbase_builder.families.formulas import Mask
from heapbase_builder.families.starts import Boxes
from heapbase_builder.progress import Progress
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.task import Start
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.positions import arrow_column, arrow_table
from heapbase_queries.family_sql import answers_sql, packed_starts_sql, positions_in_memory, starts_sql
from heapbase_queries.questions import is_plain, known_fits_sql, members_sql
from heapbase_queries.session import Session, translated
from heapbase_queries.steps import RulesSql, as_searched, range_columns
from heapbase_queries.translate import columns, uses_macros


@dataclass(frozen=True)
class Replies:
    """What a table says about a batch: a result of `members_sql` for each part, with a row for each member."""

    batch: Batch
    parts: Sequence[Any]

    def _by_part(self, column: str) -> NDArray[Any]:
        return np.column_stack([part[column].to_numpy() for part in self.parts])

    @property
    def need_wider_table(self) -> Mask:
        """For each member, whether an answer hangs on starts that the table leaves undecided."""
        return np.asarray((self._by_part("hb_bounded") & (self._by_part("hb_undecided") > 0)).any(axis=1))

    @property
    def need_longer_search(self) -> Mask:
        """For each member and part, whether starts beyond those searched may settle the answer."""
        decided = self._by_part("hb_undecided") == 0
        return np.asarray(self._by_part("hb_bounded") & decided & self._by_part("hb_lacking"))


def _parameter_columns(batch: Batch) -> dict[str, Any]:
    return {name: arrow_column(values) for name, values in zip(batch.family.grid.names, batch.members.T, strict=True)}


def games_table(batch: Batch, start: Start, ranges: Boxes | None = None) -> Any:
    """A row for each member: its parameters, and the `ranges` of the unknowns, by default as far as any is searched."""
    named = _parameter_columns(batch)
    ranges = batch.ranges(start) if ranges is None else ranges
    for unknown, ends in zip(start.unknowns, ranges.swapaxes(0, 1), strict=True):
        named.update(zip(range_columns(unknown), map(arrow_column, ends.T), strict=True))
    return pa.table(named)


def _lists(values: Any, offsets: NDArray[Any]) -> Any:
    return pa.ListArray.from_arrays(arrow_column(offsets.astype(np.int32)), values)


def _select(session: Session, sql: str, place: str, **tables: Any) -> Any:
    """The result of SQL over these Arrow tables. A fault in the user's formulas is reported at `place`."""
    if uses_macros(sql):
        session.load_macros("arithmetic")
    with translated(RuleError, place), ExitStack() as registered:
        for name, table in tables.items():
            session.connection.register(name, table)
            registered.callback(session.connection.unregister, name)
        return session.connection.sql(sql).to_arrow_table()


def start_positions(session: Session, batch: Batch) -> NDArray[np.int64]:
    """A row of fields for each start of each member."""
    family, found = batch.family, []
    rules, fields = RulesSql(family.task.game, {}, ""), ", ".join(columns(family.game.names))
    for start in family.starts:
        sql = f"SELECT {fields} FROM ({rules.starts(as_searched(start), 'hb_games')})"
        table = _select(session, sql, "start", hb_games=games_table(batch, start))
        found.append(np.column_stack([column.to_numpy() for column in table.columns]))
    return np.concatenate(found)


class BatchTable:
    """The solved positions of a batch's games, which lie in `box`. It answers for any of the batch's members."""

    def __init__(self, session: Session, batch: Batch, box: Box, solved: Rows | Scores, progress: Progress) -> None:
        self._session, self._solved, self._progress = session, solved, progress
        self._family, self._games = batch.family, batch.games
        positions = positions_in_memory(self._family.game.names, "hb_rows")
        self._rules = RulesSql(self._family.task.game, box, positions, self._family.plan.shared)
        self._last_faulty_part = 0

    @cached_property
    def _rows(self) -> Any:
        solved = self._solved
        return arrow_table(solved.all_rows() if isinstance(solved, Scores) else solved, bounds=True)

    def ask(self, batch: Batch, reject: Reject, first: int = 0) -> Iterator[tuple[slice, Replies]]:
        """Replies for runs of members, with their places. A member at which a question is faulty is rejected."""
        if not len(batch):
            return
        try:
            replies = Replies(batch, self._ask_parts(batch))
        except RuleError as error:
            if len(batch) == 1:
                reject(batch.members, str(error))
                return
        else:
            yield slice(first, first + len(batch)), replies
            return
        middle = len(batch) // 2
        yield from self.ask(batch[:middle], reject, first)
        yield from self.ask(batch[middle:], reject, first + middle)

    def _ask_parts(self, batch: Batch) -> list[Any]:
        found = {}
        # The part that last met a fault is the likeliest to meet one again.
        for number in dict.fromkeys([self._last_faulty_part, *range(len(self._family.parts))]):
            try:
                found[number] = self._ask_part(number, batch)
            except RuleError:
                self._last_faulty_part = number
                raise
        return [found[number] for number in sorted(found)]

    def _ask_part(self, number: int, batch: Batch) -> Any:
        part, searched, place = self._family.parts[number], batch.searches[number], self._family.places[number]
        least, most = (arrow_column(ends, searched.unproved) for ends in searched.unsearched.T)
        if (fits := self._compiled_fits(number, batch)) is not None:
            games = pa.table({"hb_fits": fits, "hb_least": least, "hb_most": most})
            return _select(self._session, known_fits_sql(part, "hb_games"), place, hb_games=games)
        games = games_table(batch, part.start, searched.ranges)
        for name, column in (
            ("hb_member", arrow_column(np.arange(len(batch)))),
            ("hb_least", least),
            ("hb_most", most),
        ):
            games = games.append_column(name, column)
        sql = members_sql(self._rules, part, "hb_games")
        return _select(self._session, sql, place, hb_games=games, hb_rows=self._rows)

    def _compiled_fits(self, number: int, batch: Batch) -> Any:
        """A list for each member of the values that fit a part; or None if joins must find them, not machine code."""
        part, scores = self._family.parts[number], self._solved
        if not (isinstance(scores, Scores) and is_compilable(self._family.task.game, part)):
            return None
        games, ranges = self._games.searchsorted(batch.game_numbers), batch.searches[number].ranges
        try:
            fits = self._family.fit_finder(part)(
                scores, batch.members, games=games, ranges=ranges, progress=self._progress
            )
        except RuleError:
            # Once the member is found, SQL says what the fault is, or that it lies where the question does not look.
            if len(batch) > 1:
                raise
            return None
        values = arrow_column(fits[:, 1:].ravel())
        if not is_plain(part):
            values = _lists(values, np.arange(len(fits) + 1) * len(part.of))
        return _lists(values, fits[:, 0].searchsorted(np.arange(len(batch) + 1)))

    def answers(self, replies: Replies, kept: Mask) -> Any:
        """The rows of the relation `answers`, for the members that are `kept`."""
        wide = _parameter_columns(replies.batch)
        for number, part in enumerate(replies.parts):
            wide |= {f"hb_{column}_{number}": part[column] for column in ("answer", "status")}
        table = pa.table(wide) if kept.all() else pa.table(wide).take(np.flatnonzero(kept))
        return _select(self._session, answers_sql(self._family.task, "hb_replies"), "questions", hb_replies=table)

    def starts(self, batch: Batch, start: Start) -> Any:
        """The rows of the relation `starts`, as they are stored."""
        sql = packed_starts_sql(starts_sql(self._rules, start, "hb_games"))
        return _select(self._session, sql, "start", hb_games=games_table(batch, start), hb_rows=self._rows)
