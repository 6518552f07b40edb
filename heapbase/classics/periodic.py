"""A position of a user's own one-heap game that is too large for a table, answered by the game's proved period."""

from collections.abc import Iterator
from math import inf
from typing import cast

from heapbase.classics.base import Heaps, SolvedPosition
from heapbase.classics.results import Outcome, WinningMove
from heapbase_builder import limits, table_policy
from heapbase_builder.messages import Message
from heapbase_builder.periods.line import Line
from heapbase_builder.periods.repetition import only_heap
from heapbase_builder.periods.search import periodic_line
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.rules.reach import enclose
from heapbase_builder.solvers.outcomes import OUTCOMES


class PeriodicPosition(SolvedPosition):
    """An unfinished position in the box of a line whose outcomes have a period."""

    impartial = False

    def __init__(self, game: Game, fields: Heaps, line: Line) -> None:
        self.fields, self._game, self._line = fields, game, line
        self._here = fields
        self.grundy = line.grundy_at(self._named(fields))
        self.no_grundy = Message("periods.no_values") if line.grundy is None else Message("periods.outcomes_only")
        outcomes, values = line.own_periods(line.state(self._named(fields)))
        period = values or outcomes
        assert period is not None
        self.reason = Message(
            "periods.proved",
            what=Message("periods.values") if values else Message("periods.outcomes"),
            period=period.length,
            side=Message("periods.upwards") if line.repetition.step > 0 else Message("periods.downwards"),
            heap=line.repetition.heap_at(period.start),
        )

    def outcome(self) -> Outcome:
        return self._outcome_at(self._here)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        return (WinningMove(label, to) for label, to in self._steps() if self._grundy_at(to) == value)

    def winning_moves(self) -> Iterator[WinningMove]:
        return (WinningMove(label, to) for label, to in self._steps() if self._outcome_at(to) == "loss")

    def _steps(self) -> Iterator[tuple[str, Heaps]]:
        """The heap may be beyond 64 bits, so the moves are listed at a small heap that has the same ones."""
        for label, to in self._game.successors(near := _near(self._game, self._line, self._here)):
            yield label, tuple(after + far - close for after, far, close in zip(to, self._here, near, strict=True))

    def _outcome_at(self, fields: Heaps) -> Outcome:
        near = _near(self._game, self._line, fields)
        if self._game.is_finished(near):
            return "loss" if self._game.holds(self._game.last_mover_wins, near) else "win"
        outcome = self._line.outcome_at(self._named(fields))
        return "unknown" if outcome is None else cast(Outcome, OUTCOMES[outcome])

    def _grundy_at(self, fields: Heaps) -> int | None:
        is_finished = self._game.is_finished(_near(self._game, self._line, fields))
        return 0 if is_finished else self._line.grundy_at(self._named(fields))

    def _named(self, fields: Heaps) -> dict[str, int]:
        return dict(zip(self._game.names, fields, strict=True))


def _near(game: Game, line: Line, fields: Heaps) -> Heaps:
    heap, nearest = line.repetition.heap, line.repetition.nearest_alike
    return tuple(nearest(value) if name == heap else value for name, value in zip(game.names, fields, strict=True))


def periodic_position(game: Game, fields: Heaps, progress: Progress) -> PeriodicPosition | None:
    """The position, answered by its game's period.

    None where a table is as quick, which also tells how long play lasts, or where no period is proved.
    """
    heap = only_heap(game)
    if heap is None:
        return None
    start: Box = {name: (value, value) for name, value in zip(game.names, fields, strict=True)}
    if start[heap][0] > limits.INT_MAX // 2:
        start[heap] = (limits.INT_MAX // 2, inf)  # intervals are not exact for numbers of any size
    box = enclose(game, start)
    line = periodic_line(game, box, progress) if cells(box) > table_policy.EASY_BOX else None
    if line is None or game.is_finished(_near(game, line, fields)):
        return None
    return PeriodicPosition(game, fields, line)
