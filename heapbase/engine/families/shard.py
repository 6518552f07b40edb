"""Solving one shard of a sweep: from members to the bytes of their files.

Each game gets the cheapest table that decides its questions, as in `solve`: its whole box, or else the positions that
its starts can reach. A member left undecided is solved again, with a wider table or a longer search.
"""

import threading
from math import inf, prod

import numpy as np

from heapbase.engine.families.asking import BatchTable, games_table
from heapbase.engine.families.batch import Batch, survey_members
from heapbase.engine.families.boxes import PlayBoxes, box_of_starts, play_boxes
from heapbase.engine.families.compiled import CompiledFamily, compiled_family
from heapbase.engine.families.exploring import Faults, explore, rows_of
from heapbase.engine.families.output import GROUP_ROWS, ShardFile, ShardOutput
from heapbase.engine.families.plan import Plan
from heapbase_builder import table_policy
from heapbase_builder.errors import LimitError
from heapbase_builder.families.dense import Scores, leading_fields
from heapbase_builder.families.formulas import Mask, Members
from heapbase_builder.families.starts import volumes
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.search import FIRST_EFFORT, LAST_EFFORT
from heapbase_builder.solvers.pages import reuse_freed_memory
from heapbase_queries.family_sql import LISTED_STARTS, START_ROWS
from heapbase_queries.session import Session

# A guess at how many positions lie within the plies that questions look at, for each start.
_NEAR_A_START = 16
# A line of a dense table takes the memory of this many positions, even if it is empty.
_CELLS_IN_A_LINE = 4
_THREAD = threading.local()


def solve_shard(plan: Plan, members: Members, progress: Progress = silent) -> list[ShardFile]:
    """A pure function, so threads and a cluster's workers run the same code."""
    family = compiled_family(plan)
    if not hasattr(_THREAD, "session"):
        # Shards run side by side, so each has one thread. A connection takes as long to open as a question to answer.
        _THREAD.session = Session(threads=1)
        reuse_freed_memory()
    shard = _Shard(family, _THREAD.session, progress)
    shard.solve(members, (FIRST_EFFORT,) * len(family.parts))
    return shard.output.files()


class _Shard:
    """Solves the members of one shard, and gathers their rows in `output`."""

    def __init__(self, family: CompiledFamily, session: Session, progress: Progress) -> None:
        self._family, self._session, self._progress = family, session, progress
        self.output = ShardOutput(family.grid.names)

    def solve(self, members: Members, efforts: tuple[int, ...]) -> None:
        """Output each member, as a task with its answers or as invalid."""
        batch = survey_members(self._family, members, efforts, self.output.reject, self._progress)
        if not len(batch):
            return
        play = play_boxes(batch)
        left = self._solve_whole_boxes(batch, play)
        # Members that share a table must all need the same one, so it is complete.
        budgets = (inf,) if self._family.plan.shared else table_policy.budgets(bounded=play.is_finite, in_sweep=True)
        self._solve_reachable(left, play, budgets)

    def _solve_whole_boxes(self, batch: Batch, play: PlayBoxes) -> Batch:
        """Solve the games that suit the dense pass; the rest are returned."""
        family = self._family
        if not (play.is_finite and (dense_pass := family.dense_pass(play.whole))):
            return batch
        lines = prod(play.whole[name][1] - play.whole[name][0] + 1.0 for name in leading_fields(family.game))
        sizes = np.maximum(volumes(play.by_game), _CELLS_IN_A_LINE * lines)[batch.game_numbers]
        small = sizes <= (inf if family.plan.shared else table_policy.EASY_BOX)
        for place in np.flatnonzero(~small):
            most = table_policy.most_cells(batch.start_counts[place], family.plies, table_policy.LARGEST_HELD_BOX)
            small[place] = sizes[place] <= most
        solved = np.zeros(len(play.by_game), np.bool_)
        for run in batch[small].fitting_memory(sizes[small], joins=family.needs_joins):
            scores = dense_pass(play.by_game[run.games], self._progress)
            solved[run.games] = scores.solved
            table = BatchTable(self._session, run, play.whole, scores, self._progress)
            asked = run[solved[run.game_numbers]]
            done, _ = self._answer(asked, table, can_widen=False, list_starts=not family.starts_are_rows)
            self._keep_scores(scores, np.isin(run.games, asked.game_numbers[done]), asked)
        return batch[~solved[batch.game_numbers]]

    def _keep_scores(self, scores: Scores, wanted: Mask, batch: Batch) -> None:
        """Output the wanted games' positions; in a sweep of answers only, those that `starts` is made of."""
        flagged = self._family.starts_are_rows
        if not self._family.plan.answers_only:
            kept = ((rows, unlucky if flagged else None) for rows, unlucky in scores.groups(wanted, GROUP_ROWS))
            self.output.write_rows("positions", kept)
        elif flagged and wanted.any():
            self.output.write_rows(START_ROWS, scores.groups(wanted, GROUP_ROWS, within=box_of_starts(batch)))

    def _solve_reachable(self, batch: Batch, play: PlayBoxes, budgets: tuple[float, ...]) -> None:
        """Solve as many positions of each game as the first budget allows; those that need more get the next."""
        budget, further = budgets[0], budgets[1:]
        sizes = volumes(play.by_game)[batch.game_numbers]
        expected = np.minimum(sizes, np.maximum(budget, _NEAR_A_START * batch.start_counts))
        for run in batch.fitting_memory(expected, joins=True):
            try:
                found = explore(self._session, run, budget, self._progress)
            except LimitError as error:
                if len(run.games) == 1:
                    self.output.reject(run.members, str(error))
                for half in run.halves():
                    self._solve_reachable(half, play, budgets)
                continue
            asked = self._reject_faulty(run, found.near_faults)
            # Past the last budget only a neighbour's fault widens a game: it is asked once more, without.
            can_widen = bool(found.faults) or (bool(further) and not found.complete)
            table = BatchTable(self._session, asked, play.whole, found.rows, self._progress)
            done, undecided = self._answer(asked, table, can_widen=can_widen, list_starts=True)
            if not self._family.plan.answers_only:
                self.output.add("positions", rows_of(asked[done], found.rows))
            wider = self._reject_faulty(asked[undecided], found.faults)
            del table, found
            if len(wider):
                self._solve_reachable(wider, play, further or budgets)

    def _reject_faulty(self, batch: Batch, faults: Faults) -> Batch:
        """The members whose games have none of the faults."""
        faulty = np.isin(batch.game_numbers, list(faults))
        for place in np.flatnonzero(faulty):
            self.output.reject(batch.members[place : place + 1], faults[int(batch.game_numbers[place])])
        return batch[~faulty]

    def _answer(self, batch: Batch, table: BatchTable, *, can_widen: bool, list_starts: bool) -> tuple[Mask, Mask]:
        """Output the members whose answers stand. Returns which those are, and which need a wider table.

        The rest are faulty, or are solved anew with a longer search.
        """
        start = self._family.start
        done, undecided = np.zeros((2, len(batch)), np.bool_)
        for places, replies in table.ask(batch, self.output.reject):
            if can_widen:
                undecided[places] = replies.need_wider_table
            short = replies.need_longer_search & (np.array(batch.efforts) < LAST_EFFORT) & ~undecided[places, None]
            done[places] = ~undecided[places] & ~short.any(axis=1)
            if len(final := replies.batch[done[places]]):
                self.output.add("answers", table.answers(replies, done[places]))
                self.output.add("games", games_table(final, start))
                if list_starts:
                    self.output.add(LISTED_STARTS, table.starts(final, start))
            self._search_further(replies.batch, short)
        return done, undecided

    def _search_further(self, batch: Batch, short: Mask) -> None:
        """`short` says, for each member and part, whether its search stopped too soon."""
        for parts in sorted(set(map(tuple, short[short.any(axis=1)].tolist()))):
            efforts = tuple(10 * effort if more else effort for effort, more in zip(batch.efforts, parts, strict=True))
            self.solve(batch.members[(short == parts).all(axis=1)], efforts)
