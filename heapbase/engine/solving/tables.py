"""Tables for a task's starts, from the cheapest to the widest: a stored one, a whole box, the reachable positions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from heapbase_builder import limits
from heapbase_builder import table_policy as policy
from heapbase_builder.building import build_box, estimate, write_rows
from heapbase_builder.errors import DamagedTableError, InputError, LimitError, RuleError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.intervals import Box, cells, is_finite
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.reach import enclose, merge, start_box
from heapbase_builder.rules.task import Start, Task
from heapbase_builder.solvers.reachable import Explorer
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Draft, Store
from heapbase_queries.session import Session, translated
from heapbase_queries.steps import RulesSql
from heapbase_queries.translate import columns

_NO_STARTS = "there are no starts: each is finished already, negative or filtered out; check the end and the range"


@dataclass
class TablePlan:
    """What the `starts` of a task need. They are finite."""

    task: Task
    starts: Sequence[Start]
    session: Session
    progress: Progress

    def __post_init__(self) -> None:
        game = self.task.game
        self._count = max(cells(start.ranges()) for start in self.starts)
        if self._count > limits.STARTS:
            raise LimitError(
                f"the ranges give {self._count:,.0f} starts, and the limit is {limits.STARTS:,}; narrow them"
            )
        boxes = [box for start in self.starts if (box := start_box(game, start, start.ranges()))]
        if not boxes or not self.session.rows(f"{self._starts_sql()} LIMIT 1", "start"):
            raise InputError(_NO_STARTS)
        self.box: Box = enclose(game, merge(boxes))
        moves = self._count * estimate(game, merge(boxes))[1] if is_finite(merge(boxes)) else 0
        if moves > limits.GRAPH_MOVES:
            raise LimitError(
                f"the starts have about {moves:,.0f} moves, and the limit is {limits.GRAPH_MOVES:,};"
                " narrow the range, or use `build`"
            )
        self._plies = 1 + max(horizon(expr) for part in self.task.parts() for expr in part.expressions())

    def is_served_by(self, stored: Manifest) -> bool:
        """Whether a table of the same rules has every position that play can reach, all settled."""
        inside = all(
            stored.ranges[name][0] <= low and high <= stored.ranges[name][1] for name, (low, high) in self.box.items()
        )
        return inside and stored.all_known and not stored.reachable_only

    def reusable(self, store: Store) -> Manifest | None:
        """A sound table that serves, and is not so large that reading it takes longer than building anew."""
        most_rows = max(policy.EASY_BOX, 16 * self._count) if self._plies < inf else inf
        for stored in store.with_rules(self.task.game.key):
            if stored.kind in ("game", "task") and self.is_served_by(stored) and stored.rows <= most_rows:
                with suppress(DamagedTableError):
                    store.check(stored, stored.files_of("positions"))
                    return stored
        return None

    def fill(self, draft: Draft, manifest: Manifest) -> Iterator[Manifest]:
        """Fill the draft with ever wider tables, for as long as the caller asks and it is possible."""
        if policy.takes_whole_box(self.task.game, self.box, self._count, self._plies, policy.LARGEST_STORED_BOX):
            # The box may hold a faulty position that play never reaches.
            with suppress(RuleError):
                solver = build_box(self.task.game, self.box, draft, self.progress)
                ranges = {name: (int(low), int(high)) for name, (low, high) in self.box.items()}
                manifest = replace(manifest, ranges=ranges, solver=solver)
            if draft.files:
                yield draft.describe(manifest)
                return
        positions, bounded = self._start_positions(), is_finite(self.box)
        large = len(positions) > 20_000 or (bounded and cells(self.box) > policy.EASY_BOX)
        explorer = Explorer(self.task.game, self.box, positions, self.progress, large=large)
        explorer.widen(policy.first_plies(self._plies), policy.BOUNDED_BUDGETS[-1])
        if explorer.fault:
            raise explorer.fault
        for _ in policy.widenings(explorer, policy.budgets(bounded=bounded)):
            rows = explorer.solve()
            draft.clear()
            write_rows(rows, draft, self.progress)
            ranges = {name: (int(values.min()), int(values.max())) for name, values in rows.fields.items()}
            yield draft.describe(replace(manifest, ranges=ranges, reachable_only=True, solver="retrograde"))
        if explorer.fault:
            raise explorer.fault

    def _starts_sql(self) -> str:
        rules, fields = RulesSql(self.task.game, {}, ""), ", ".join(columns(self.task.game.names))
        return " UNION ALL ".join(f"SELECT {fields} FROM ({rules.starts(start)})" for start in self.starts)

    def _start_positions(self) -> NDArray[np.int64]:
        with translated(RuleError, "start"):
            found = self.session.execute(self._starts_sql()).fetchnumpy()
        return np.column_stack([np.asarray(column, np.int64) for column in found.values()])
