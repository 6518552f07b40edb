"""A table in memory of what play can reach from a position, or a few, of a game in the task format."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import cast

import numpy as np

from heapbase.engine.solving.lookup import held
from heapbase_builder import table_policy as policy
from heapbase_builder.building import check_impartial, estimate
from heapbase_builder.errors import InputError, LimitError, RuleError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.intervals import Box, cells, is_finite
from heapbase_builder.rules.reach import enclose
from heapbase_builder.solvers.layout import Layout
from heapbase_builder.solvers.ordered import OrderedPass, UnorderedError, guess_direction
from heapbase_builder.solvers.reachable import Explorer
from heapbase_builder.solvers.rows import Rows
from heapbase_queries.strategies import Value

# `position` answers while one waits, so it tries no more moves than these: in a box, and in the general pass.
_BOX_MOVES, _GRAPH_MOVES = 30_000_000_000, 100_000_000
# Grundy values need every move listed, even those for which a running best would do.
_GRUNDY_RAY_MOVES = 5_000_000_000
_QUICK_POSITIONS = 5_000_000
_TOO_LARGE = Message("building.reaches_too_many")


class Probe:
    """The `values` and the `nimbers` of the start and of what its `steps` reach, from a table of `size` positions.

    `no_grundy` says why there are no nimbers.
    """

    def __init__(self, game: Game, start: Position, progress: Progress) -> None:
        self._game, self._start, self._progress = game, start, progress
        self.size, self.no_grundy = 0, ""
        self.values: dict[Position, Value] = {}
        self.nimbers: dict[Position, int] = {}
        try:
            check_impartial(game)
        except InputError as refusal:
            self.no_grundy = _cause(refusal)
        self.steps = [] if game.is_finished(start) else game.successors(start)
        box: Box = {name: (value, value) for name, value in zip(game.names, start, strict=True)}
        if game.is_finished(start):
            self._read(_no_rows(game, grundy=not self.no_grundy))
        elif not self._solve_box(box := enclose(game, box)):
            self._explore(box)

    def _read(self, rows: Rows) -> None:
        positions, self.size = [self._start, *(result for _, result in self.steps)], len(rows)
        with held(self._game, rows) as table:
            self.values = dict(zip(positions, table.values(positions), strict=True))
            if rows.grundy is not None:
                self.nimbers = dict(zip(positions, table.nimbers(positions), strict=True))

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
                self._progress(Message("building.solving"), last - first, layout.count)
            self._read(solver.rows(0, layout.count))
            self.no_grundy = self.no_grundy or ("" if grundy else _TOO_LARGE)
        return bool(self.values)

    def _explore(self, box: Box) -> None:
        """The general pass, over ever more positions until all are in or the moves from the start are settled."""
        explorer = Explorer(self._game, box, np.array([self._start], np.int64), self._progress, large=True)
        most = min(_QUICK_POSITIONS, _GRAPH_MOVES // max(1, len(self.steps)))
        budgets = tuple(min(budget, most) for budget in policy.budgets(bounded=is_finite(box)))
        is_settled = False
        for _ in policy.widenings(explorer, budgets):
            if explorer.complete and not self.no_grundy:
                try:
                    self._read(explorer.solve(grundy=True))
                    return
                except InputError as refusal:
                    self.no_grundy = _cause(refusal)
            self._read(explorer.solve())
            is_settled = all(self.values[result].outcome != "unknown" for _, result in self.steps)
            if is_settled and (self.no_grundy or not is_finite(box)):
                break
        if explorer.fault and not is_settled:
            raise explorer.fault
        self.no_grundy = self.no_grundy or _TOO_LARGE


def nimbers_in(game: Game, box: Box, positions: Sequence[Position], progress: Progress) -> list[int]:
    """The Grundy values of unfinished positions that lie in a box. The error says why if there are none."""
    check_impartial(game)
    explorer = Explorer(game, enclose(game, box), np.array(positions, np.int64), progress, large=False)
    most = int(min(_QUICK_POSITIONS, _GRAPH_MOVES / max(1, estimate(game, box)[1])))
    if len(positions) <= most:
        next(policy.widenings(explorer, (most,)), None)
    if explorer.fault:
        raise explorer.fault
    if not explorer.complete:
        raise LimitError(Message("drawing.grundy_too_far"))
    with held(game, explorer.solve(grundy=True)) as table:
        return table.nimbers(positions)


def _no_rows(game: Game, *, grundy: bool) -> Rows:
    empty = np.zeros(0, np.int32)
    return Rows(dict.fromkeys(game.names, empty), empty.astype(np.int8), empty, grundy=empty if grundy else None)


def _cause(refusal: InputError) -> str:
    message = refusal.args[0]
    return cast(str, message.arguments["cause"] if refusal.code == "building.no_grundy" else message)
