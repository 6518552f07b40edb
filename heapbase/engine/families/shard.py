"""Solving one shard. Each game gets the cheapest table that decides its questions, as in `solve`."""

import threading
from itertools import starmap
from math import inf

import numpy as np
import pyarrow as pa
from msgspec.structs import replace
from numpy.typing import NDArray

from heapbase.engine.families.asking import Table, games_columns, start_positions
from heapbase.engine.families.batch import Batch, gather
from heapbase.engine.families.compiled import CompiledFamily, family_of
from heapbase.engine.families.output import GROUP_ROWS, Output, ShardFile
from heapbase.engine.families.plan import BATCH_CELLS, Plan
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.families.dense import Scores
from heapbase_builder.families.formulas import Mask, Members, box_around, run_starts
from heapbase_builder.families.starts import FAR, Boxes, volumes
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.expressions import FALSE
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.reach import enclose
from heapbase_builder.rules.search import FIRST_EFFORT, LAST_EFFORT
from heapbase_builder.solvers.reachable import FamilyExplorer
from heapbase_builder.solvers.rows import Rows
from heapbase_queries.family_sql import LISTED_STARTS, START_ROWS
from heapbase_queries.session import Session

_LARGEST_BOX = 50_000_000
# Reachable positions for each game, at first and at most: where play is bounded, and where it is not.
_BOUNDED, _UNBOUNDED = (1_000_000, 60_000_000), (500, 3_000_000)
_USUAL_PLIES = 6
# A guess at how many positions lie within those plies, for each start.
_NEAR_A_START = 16
_THREAD = threading.local()


def solve_shard(plan: Plan, members: Members, progress: Progress = silent) -> list[ShardFile]:
    family = family_of(plan)
    if not hasattr(_THREAD, "session"):
        # Shards run side by side, so each has one thread. A connection takes as long to open as a question to answer.
        _THREAD.session = Session(threads=1)
    shard = _Shard(family, _THREAD.session, progress)
    shard.settle(members, (FIRST_EFFORT,) * len(family.parts))
    return shard.output.files()


class _Shard:
    def __init__(self, family: CompiledFamily, session: Session, progress: Progress) -> None:
        self._family, self._session, self._progress = family, session, progress
        self.output = Output(family.grid.names)
        self._own_fields = [family.task.game.names.index(name) for name in family.game.names]

    def settle(self, members: Members, efforts: tuple[int, ...]) -> None:
        family = self._family
        if not len(cohort := gather(family, members, efforts, self.output.reject, self._progress)):
            return
        box, boxes = self._play_boxes(cohort)
        sizes, finite = volumes(boxes), all(low > -FAR and high < FAR for low, high in box.values())
        left = np.ones(len(boxes), np.bool_)
        if finite and (dense_pass := family.dense_pass(box)):
            lines = np.prod([box[name][1] - box[name][0] + 1.0 for name in family.game.named("heap", "number")[:-1]])
            room = np.maximum(sizes, 4 * lines)[cohort.games]
            most = _LARGEST_BOX if family.plies == inf else np.maximum(BATCH_CELLS, 4 * cohort.starts)
            suited = room <= (np.inf if family.plan.shared else most)
            for batch in cohort[suited].batches(room[suited], joins=family.needs_joins):
                numbers = batch.games[batch.firsts]
                scores = dense_pass(boxes[numbers], self._progress)
                left[numbers] = ~scores.solved
                table = Table(self._session, family, box, scores, numbers)
                solved = batch[~left[batch.games]]
                kept = self._answer(solved, table, list_starts=not family.starts_are_rows)
                self._keep_scores(scores, np.isin(numbers, solved.games[kept]), solved)
        first, most_reachable = (inf, inf) if family.plan.shared else _BOUNDED if finite else _UNBOUNDED
        self._explore(cohort[left[cohort.games]], box, sizes, first, most_reachable)

    def _keep_scores(self, scores: Scores, games: Mask, batch: Batch) -> None:
        flagged = self._family.starts_are_rows
        if not self._family.plan.answers_only:
            groups = scores.groups(games, GROUP_ROWS)
            self.output.write_rows("positions", ((rows, unlucky if flagged else None) for rows, unlucky in groups))
        elif flagged and games.any():
            box = self._start_box(batch)

            def near_starts(rows: Rows, unlucky: Mask) -> tuple[Rows, Mask]:
                inside = np.ones(len(rows), np.bool_)
                for name in self._family.game.named("heap", "number"):
                    inside &= (rows.fields[name] >= box[name][0]) & (rows.fields[name] <= box[name][1])
                return (rows, unlucky) if inside.all() else (rows[inside], unlucky[inside])

            self.output.write_rows(START_ROWS, starmap(near_starts, scores.groups(games, 4 * GROUP_ROWS)))

    def _start_box(self, cohort: Batch) -> Box:
        names = self._family.task.game.names
        return box_around(names, cohort.boxes.swapaxes(1, 2).reshape(-1, len(names)))

    def _play_boxes(self, cohort: Batch) -> tuple[Box, Boxes]:
        """A box that holds play in all these games, and by its number a likely one for each."""
        game, starts = self._family.game, self._start_box(cohort)
        own = {name: starts[name] for name in game.names}
        box, endless = starts | enclose(game, own), enclose(replace(game, end=FALSE), own)
        # Fewer starts can be enclosed more loosely than all, and the kernels are sound only in the family's box.
        for name, (low, high) in self._family.box.items():
            box[name] = (max(low, box[name][0]), min(high, box[name][1]))
        boxes = np.zeros((cohort.games[-1] + 1, len(game.fields), 2), np.int64)
        for side, extreme in enumerate((np.minimum, np.maximum)):
            ends = extreme.reduceat(cohort.boxes[:, self._own_fields, side], cohort.firsts)
            for place, name in enumerate(game.names):
                # Where no move crosses a side of all the starts, none is likely to cross that of one game's.
                if endless[name][side] != own[name][side]:
                    ends[:, place] = int(max(-FAR, min(box[name][side], FAR)))
            boxes[cohort.games[cohort.firsts], :, side] = ends
        return box, boxes

    def _explore(self, cohort: Batch, box: Box, sizes: NDArray[np.float64], budget: float, most: float) -> None:
        """Solve what is reachable, about `budget` positions for each game; and more for those that need it."""
        expected = np.minimum(sizes[cohort.games], np.maximum(budget, _NEAR_A_START * cohort.starts))
        for batch in cohort.batches(expected, joins=True):
            try:
                explorer, early = self._reach(batch, budget)
                rows = explorer.solve()
            except LimitError as error:
                if len(batch.firsts) == 1:
                    self.output.reject(batch.members, str(error))
                for half in self._halves(batch):
                    self._explore(half, box, sizes, budget, most)
                continue
            faults, complete = self._faults(explorer, batch), explorer.complete
            del explorer
            batch = self._turn_away(batch, early)
            table = Table(self._session, self._family, box, rows, batch.games[batch.firsts])
            undecided = np.zeros(len(batch), np.bool_)
            kept = self._answer(batch, table, undecided if faults or not (complete or budget >= most) else None)
            if not self._family.plan.answers_only:
                self.output.add("positions", self._rows_of(rows, batch.members[kept]))
            del table, rows
            if len(wider := self._turn_away(batch[undecided], faults)):
                # Past the last budget only a neighbour's fault brings a game here: it is asked once more, without.
                self._explore(wider, box, sizes, min(most, 20 * budget), most)

    @staticmethod
    def _halves(batch: Batch) -> list[Batch]:
        middle = batch.firsts[len(batch.firsts) // 2]
        return [batch[:middle], batch[middle:]] if middle else []

    def _reach(self, batch: Batch, budget: float) -> tuple[FamilyExplorer, dict[int, str]]:
        """The explorer, and the faults that are so near a start that any question may meet them."""
        starts = start_positions(self._session, self._family, batch)
        explorer = self._family.explorer().from_starts(starts, self._progress)
        explorer.widen(min(_USUAL_PLIES, max(3, self._family.plies)), _BOUNDED[1])
        early = self._faults(explorer, batch)
        explorer.widen(inf, budget * len(batch.firsts))
        return explorer, early

    def _faults(self, explorer: FamilyExplorer, batch: Batch) -> dict[int, str]:
        """The first fault of each game that has one, by its number."""
        positions, columns = explorer.faulty_positions(), self._family.plan.rule_columns
        if not len(positions):
            return {}
        numbers = dict(zip(map(tuple, batch.members[:, columns].tolist()), batch.games.tolist(), strict=True))
        positions = positions[run_starts(positions[:, : len(columns)])]
        faults = {}
        for position in positions.tolist():
            if (number := numbers[tuple(position[: len(columns)])]) not in faults:
                try:
                    explorer.game.raise_fault(position)
                except InputError as error:
                    faults[number] = str(error)
        return faults

    def _turn_away(self, cohort: Batch, faults: dict[int, str]) -> Batch:
        faulty = np.isin(cohort.games, list(faults))
        for member in np.flatnonzero(faulty):
            self.output.reject(cohort.members[member : member + 1], faults[int(cohort.games[member])])
        return cohort[~faulty]

    def _rows_of(self, rows: Rows, members: Members) -> Rows:
        """The rows of these members' games."""
        wanted = set(map(tuple, members[:, self._family.plan.rule_columns].tolist()))
        parameters = [rows.fields[name] for name in self._family.game.named("parameter")]
        keys = np.column_stack(parameters) if parameters else np.zeros((len(rows), 0), np.int64)
        firsts = run_starts(keys)
        chosen = np.array([tuple(key) in wanted for key in keys[firsts].tolist()], np.bool_)
        return rows if chosen.all() else rows[chosen.repeat(np.diff(firsts, append=len(rows)))]

    def _answer(self, batch: Batch, table: Table, undecided: Mask | None = None, *, list_starts: bool = True) -> Mask:
        """Output the members whose answers stand, and say which they are.

        Those that need a wider table are marked in `undecided`, if that is given. Those that need more starts get them.
        """
        family, start = self._family, self._family.task.start
        assert start is not None
        kept = np.zeros(len(batch), np.bool_)
        for places, replies in table.ask(batch, self.output.reject):
            cohort, wider = replies.cohort, replies.need_wider_table & (undecided is not None)
            if undecided is not None:
                undecided[places] = wider
            short = replies.need_longer_search & (np.array(cohort.efforts) < LAST_EFFORT) & ~wider[:, None]
            kept[places] = done = ~wider & ~short.any(axis=1)
            if done.any():
                final = cohort[done]
                self.output.add("answers", table.answers(replies, done))
                self.output.add("games", pa.table(games_columns(family, final, start, final.ranges(family, start))))
                if list_starts:
                    self.output.add(LISTED_STARTS, table.starts(final, start))
            for parts in np.unique(short[short.any(axis=1)], axis=0):
                efforts = tuple(
                    effort * 10 if more else effort for effort, more in zip(cohort.efforts, parts, strict=True)
                )
                self.settle(cohort.members[(short == parts).all(axis=1)], efforts)
        return kept
