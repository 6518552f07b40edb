"""A table in memory of what play can reach from one position of a game in the task format."""

from bisect import bisect_left, bisect_right
from contextlib import suppress
from math import inf
from typing import Literal, NamedTuple, cast

import numpy as np

from heapbase_builder import table_policy as policy
from heapbase_builder.building import check_impartial, estimate
from heapbase_builder.errors import InputError, RuleError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.intervals import Box, cells, is_finite
from heapbase_builder.rules.reach import enclose
from heapbase_builder.solvers.layout import Layout
from heapbase_builder.solvers.ordered import OrderedPass, UnorderedError, guess_direction
from heapbase_builder.solvers.reachable import Explorer
from heapbase_builder.solvers.rows import OUTCOMES, Rows

# `position` answers while one waits, so it tries no more moves than these: in a box, and in the general pass.
_BOX_MOVES, _GRAPH_MOVES = 30_000_000_000, 100_000_000
# Grundy values need every move listed, even those for which a running best would do.
_GRUNDY_RAY_MOVES = 5_000_000_000
_QUICK_POSITIONS = 5_000_000
_TOO_LARGE = Message("building.reaches_too_many")

Outcome = Literal["win", "loss", "draw", "unknown"]


class Entry(NamedTuple):
    outcome: Outcome
    plies: int | None = None
    grundy: int | None = None


class Probe:
    """`probe[position]` answers for the start and what its `steps` reach. `no_grundy` says why values are lacking."""

    def __init__(self, game: Game, start: Position, progress: Progress) -> None:
        self._game, self._start, self._progress = game, start, progress
        self._rows: Rows | None = None
        self.no_grundy = ""
        try:
            check_impartial(game)
        except InputError as refusal:
            self.no_grundy = _cause(refusal)
        self.steps = [] if game.is_finished(start) else game.successors(start)
        if not game.is_finished(start):
            box = enclose(game, {name: (value, value) for name, value in zip(game.names, start, strict=True)})
            if not self._solve_box(box):
                self._explore(box)

    @property
    def size(self) -> int:
        return len(self._rows or ())

    def __getitem__(self, position: Position) -> Entry:
        game, rows = self._game, self._rows
        if rows is None or game.is_finished(position):
            if game.holds(game.last_mover_wins, position):
                return Entry("loss", 0, None if self.no_grundy else 0)
            return Entry("win", int(game.losing_move_counts))
        low, high = 0, len(rows)
        for column, value in zip(rows.fields.values(), position, strict=True):
            low, high = bisect_left(column, value, low, high), bisect_right(column, value, low, high)
        if low == high:
            return Entry("unknown")
        plies = int(rows.min_plies[low]) if rows.exact is None or rows.exact[low] else None
        return Entry(
            cast(Outcome, OUTCOMES[rows.outcome[low]]), plies, None if rows.grundy is None else int(rows.grundy[low])
        )

    def _solve_box(self, box: Box) -> bool:
        """The ordered pass, if it serves."""
        game = self._game
        if not is_finite(box) or cells(box) > policy.most_cells(1, inf, policy.LARGEST_HELD_BOX):
            return False
        if not (direction := guess_direction(game, box)):
            return False
        positions, moves_each = estimate(game, box)
        only_rays = policy.lists_no_amounts(game)
        if positions * moves_each > _BOX_MOVES and not only_rays:
            return False
        grundy = not self.no_grundy and not (only_rays and positions * moves_each > _GRUNDY_RAY_MOVES)
        # The box may hold a faulty position that play never reaches.
        with suppress(UnorderedError, RuleError):
            layout = Layout(game, box, self._progress)
            solver = OrderedPass(game, layout, direction, 32, grundy)
            for first, last in solver.run():
                self._progress("solving", last - first, layout.count)
            self._rows = solver.rows(0, layout.count)
            self.no_grundy = self.no_grundy or ("" if grundy else _TOO_LARGE)
        return self._rows is not None

    def _explore(self, box: Box) -> None:
        """The general pass, over ever more positions until all are in or the moves from the start are settled."""
        explorer = Explorer(self._game, box, np.array([self._start], np.int64), self._progress, large=True)
        most = min(_QUICK_POSITIONS, _GRAPH_MOVES // max(1, len(self.steps)))
        for budget in dict.fromkeys(min(budget, most) for budget in policy.budgets(bounded=is_finite(box))):
            explorer.widen(inf, budget)
            if explorer.complete and not self.no_grundy:
                try:
                    self._rows = explorer.solve(grundy=True)
                    return
                except InputError as refusal:
                    self.no_grundy = _cause(refusal)
            self._rows = explorer.solve()
            settled = all(self[to].outcome != "unknown" for _, to in self.steps)
            if explorer.fault and not settled:
                raise explorer.fault
            if explorer.complete or explorer.fault or (settled and (self.no_grundy or not is_finite(box))):
                break
        self.no_grundy = self.no_grundy or _TOO_LARGE


def _cause(refusal: InputError) -> str:
    message = refusal.args[0]
    return cast(str, message.arguments["cause"] if refusal.code == "building.no_grundy" else message)
