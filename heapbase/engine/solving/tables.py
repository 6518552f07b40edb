"""Tables for a task's starts, from the cheapest to the widest: a stored one, a whole box, the reachable positions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from heapbase.engine.solving.naming import holds_game
from heapbase_builder import limits
from heapbase_builder import table_policy as policy
from heapbase_builder.building import build_box, estimate, write_rows
from heapbase_builder.errors import DamagedTableError, InputError, LimitError, RuleError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import TRUE
from heapbase_builder.rules.intervals import Box, cells, is_finite, is_inside
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.reach import enclose, merge, start_box
from heapbase_builder.rules.task import Start, Task, compile_task
from heapbase_builder.runs.classes import MOST_PLIES
from heapbase_builder.solvers.reachable import Explorer
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Draft, Store
from heapbase_queries.session import Session, translated
from heapbase_queries.steps import RulesSql
from heapbase_queries.translate import columns

# More starts than this are worth optimised machine code.
_MANY_STARTS = 20_000


@dataclass
class TablePlan:
    """What the `starts` of a task need. They are finite. Of a long range only the `samples` count, if any are given.

    A plan that `gives_up_early` is for starts whose play is not expected to fit any table.
    """

    task: Task
    starts: Sequence[Start]
    session: Session
    progress: Progress
    samples: Sequence[range] = ()
    gives_up_early: bool = False

    def __post_init__(self) -> None:
        game = self.task.game
        self._rules = RulesSql(game, {}, "", samples=self.samples)
        self.start_count = max(map(self._rules.start_count, self.starts))
        if self.start_count > limits.STARTS:
            raise LimitError(Message("solve.too_many_starts", count=self.start_count, limit=limits.STARTS))
        boxes = [box for start in self.starts if (box := start_box(game, start, start.ranges()))]
        if not boxes or not self.session.rows(f"{self._starts_sql()} LIMIT 1", "start"):
            raise InputError(Message("solve.no_starts"))
        self.box: Box = enclose(game, merge(boxes))
        moves = self.start_count * estimate(game, merge(boxes))[1] if is_finite(merge(boxes)) else 0
        if moves > limits.GRAPH_MOVES:
            raise LimitError(Message("solve.too_many_moves", count=moves, limit=limits.GRAPH_MOVES))
        self._plies = 1 + max(horizon(expr) for part in self.task.parts() for expr in part.expressions())
        if self.samples:
            self._plies = min(self._plies, MOST_PLIES + 1)  # any deeper outcome comes from a period

    def narrows(self, stored: Manifest) -> bool:
        """Whether these are some of the starts for which a table of the same rules was made."""
        made_for = compile_task(stored.rules).start if stored.rules else None
        if made_for is None or not stored.starts:
            return False
        searched = {unknown.key: stored.starts[unknown.name] for unknown in made_for.unknowns}
        return all(
            start.position == made_for.position
            and made_for.filter in (TRUE, start.filter)
            and is_inside(start.ranges(), searched)
            for start in self.starts
        )

    def is_served_by(self, stored: Manifest) -> bool:
        """Whether a table of the same rules has every position that play can reach, all settled."""
        return is_inside(self.box, stored.ranges) and stored.all_known and not stored.reachable_only

    def reusable(self, store: Store) -> Manifest | None:
        """A sound table that serves, and is not so large that reading it takes longer than building anew."""
        most_rows = max(policy.EASY_BOX, 16 * self.start_count) if self._plies < inf else inf
        for stored in store.with_rules(self.task.game.key):
            if stored.rows <= most_rows and holds_game(stored, self.task) and self.is_served_by(stored):
                with suppress(DamagedTableError):
                    store.check(stored, stored.files_of("positions"))
                    return stored
        return None

    def fill(self, draft: Draft, manifest: Manifest) -> Iterator[Manifest]:
        """Fill the draft with ever wider tables, for as long as the caller asks and it is possible."""
        if policy.takes_whole_box(self.task.game, self.box, self.start_count, self._plies, policy.LARGEST_STORED_BOX):
            # The box may hold a faulty position that play never reaches.
            with suppress(RuleError):
                solver = build_box(self.task.game, self.box, draft, self.progress)
                ranges = {name: (int(low), int(high)) for name, (low, high) in self.box.items()}
                manifest = replace(manifest, ranges=ranges, solver=solver)
            if draft.files:
                yield draft.describe(manifest)
                return
        positions, bounded = self._start_positions(), is_finite(self.box)
        large = len(positions) > _MANY_STARTS or (bounded and not self.samples and cells(self.box) > policy.EASY_BOX)
        explorer = Explorer(self.task.game, self.box, positions, self.progress, large=large)
        explorer.widen(
            policy.first_plies(self._plies), policy.first_budget(len(positions), hopeless=self.gives_up_early)
        )
        if explorer.fault:
            raise explorer.fault
        near_starts = explorer.size
        is_endless = bounded and self._plies == inf and policy.outgrows_every_table(self.task.game, self.box)
        may_hold_all = bounded and not self.samples and not self.gives_up_early
        for _ in policy.widenings(explorer, policy.budgets(bounded=may_hold_all)):
            rows = explorer.solve()
            draft.clear()
            write_rows(rows, draft, self.progress)
            ranges = {name: (int(values.min()), int(values.max())) for name, values in rows.fields.items()}
            yield draft.describe(replace(manifest, ranges=ranges, reachable_only=True, solver="retrograde"))
            if is_endless and explorer.nearest_settled >= near_starts:
                break  # nothing is known even near the starts, and a wider table is but a few plies deeper
        if explorer.fault:
            raise explorer.fault

    def _starts_sql(self) -> str:
        fields = ", ".join(columns(self.task.game.names))
        return " UNION ALL ".join(f"SELECT {fields} FROM ({self._rules.starts(start)})" for start in self.starts)

    def _start_positions(self) -> NDArray[np.int64]:
        with translated(RuleError, "start"):
            found = self.session.execute(self._starts_sql()).fetchnumpy()
        return np.column_stack([np.asarray(column, np.int64) for column in found.values()])
