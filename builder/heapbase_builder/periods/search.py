"""Solving ever more heaps by the general pass until their values prove a period: for one game, or for a family."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf, prod

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.building import check_impartial, estimate
from heapbase_builder.errors import InputError
from heapbase_builder.families.formulas import Formulas
from heapbase_builder.periods.line import Line
from heapbase_builder.periods.repetition import Repetition, repetition_of
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.reach import enclose
from heapbase_builder.solvers.outcomes import LOSS, WIN
from heapbase_builder.solvers.reachable import FamilyExplorer
from heapbase_builder.solvers.rows import Rows

# A game is given up at this size, which takes a second or two; and so many are solved at once.
_MOST_POSITIONS, _MOST_MOVES = 2_000_000, 100_000_000
_FEWEST_HEAPS, _GROWTH = 128, 4
_FIXED = ("parameter", "unknown")


def periodic_line(game: Game, box: Box, progress: Progress, *, grundy: bool = True, plies: int = 0) -> Line | None:
    """The solved heaps of a game whose play `box` holds, if they prove a period of its outcomes.

    With `plies`, the line also has the length of best play, cut off at that number.
    """
    repetition = repetition_of(game, box)
    if repetition is None or any(box[name][0] < box[name][1] for name in game.named(*_FIXED)):
        return None
    fixed = np.array([[box[name][0] for name in game.named(*_FIXED)]], np.int64)
    (line,) = LineSolver(game, box, repetition, grundy=grundy, plies=plies).lines(fixed, progress)
    return line if line and line.outcome_period else None


def every_heap(game: Game, heap: str, parameters: Box) -> Box:
    """The box that holds play from heaps 0, 1, 2 and so on, with memory as it is at the start."""
    memory = {field.name: Bounds(parameters)(field.initial) for field in game.fields if field.initial is not None}
    starts = parameters | {heap: (0, inf)} | memory
    box = enclose(game, {name: starts[name] for name in game.names})
    return box | {heap: (min(0, box[heap][0]), inf)}


class LineSolver:
    """Compiled once for all games that differ only in their parameters. Grundy values are found where they exist."""

    def __init__(self, game: Game, box: Box, repetition: Repetition, *, grundy: bool, plies: int = 0) -> None:
        self._game, self._repetition, self._grundy = game, repetition, grundy and _is_impartial(game)
        self._most_plies = plies
        self._memory = {name: range(int(box[name][0]), int(box[name][1]) + 1) for name in game.named("memory")}
        self._states = prod(map(len, self._memory.values()))
        low, high = box[repetition.heap]
        heaps = int(min(high - low + 1, _MOST_POSITIONS // self._states))
        ends = sorted((repetition.first, repetition.heap_at(max(0, heaps - 1))))
        box = box | {repetition.heap: (ends[0], ends[1])}
        self._positions = int(min(_MOST_POSITIONS, _MOST_MOVES / max(1, estimate(game, box)[1])))
        self.most_heaps = min(heaps, self._positions // self._states)
        self._explorer = FamilyExplorer(game, box)
        self._verdicts = Formulas(game.names, [game.end, game.last_mover_wins])

    def lines(self, members: NDArray[np.int64], progress: Progress, least_heaps: int = 0) -> list[Line | None]:
        """For each row of parameters its longest line; None where the rules fail or lead outside the line."""
        lines: list[Line | None] = [None] * len(members)
        pending = list(range(len(members)))
        for heaps in self._lengths(least_heaps):
            together = max(1, self._positions // (heaps * self._states))
            for start in range(0, len(pending), together):
                batch = pending[start : start + together]
                for member, line in zip(batch, self._solve(members[batch], heaps, progress), strict=True):
                    lines[member] = line or lines[member]
            pending = [member for member in pending if not ((line := lines[member]) and line.is_settled)]
        return lines

    def _lengths(self, least: int) -> Iterator[int]:
        repetition = self._repetition
        heaps = max(least, _FEWEST_HEAPS, repetition.regular + 4 * (repetition.reach + repetition.modulus))
        while heaps < self.most_heaps:
            yield heaps
            heaps *= _GROWTH
        if self.most_heaps:
            yield self.most_heaps

    def _solve(self, members: NDArray[np.int64], heaps: int, progress: Progress) -> Sequence[Line | None]:
        positions = self._positions_of(members, heaps)
        verdicts, faulty = self._verdicts(positions)
        is_open = verdicts[:, 0] == 0
        rows = None if faulty.any() else self._rows(positions[is_open], progress)
        if rows is None:
            return self._apart(members, heaps, progress)
        # Rows ascend by field, which is not the order of a line whose heaps are counted downwards.
        places = np.flatnonzero(is_open)[np.lexsort(positions[is_open].T[::-1])]
        outcomes = np.where(verdicts[:, 1], LOSS, WIN).astype(np.int8)
        grundy, shape = np.zeros(len(positions), np.int32), (len(members), heaps, self._states)
        outcomes[places], grundy[places] = rows.outcome, 0 if rows.grundy is None else rows.grundy
        plies = np.zeros(len(positions), np.int8)
        plies[places] = rows.min_plies.clip(max=self._most_plies)
        return [
            Line(
                self._repetition,
                self._memory,
                outcomes.reshape(shape)[member],
                None if rows.grundy is None else grundy.reshape(shape)[member],
                plies.reshape(shape)[member] if self._most_plies else None,
            )
            for member in range(len(members))
        ]

    def _apart(self, members: NDArray[np.int64], heaps: int, progress: Progress) -> Sequence[Line | None]:
        """One faulty game must not cost the others their lines."""
        if len(members) == 1:
            return [None]
        return [line for half in np.array_split(members, 2) for line in self._solve(half, heaps, progress)]

    def _positions_of(self, members: NDArray[np.int64], heaps: int) -> NDArray[np.int64]:
        """Every state of every heap of every member, in that order."""
        member, count, *states = np.indices((len(members), heaps, *map(len, self._memory.values()))).reshape(
            2 + len(self._memory), -1
        )
        columns = dict(zip(self._game.named(*_FIXED), members[member].T, strict=True))
        columns[self._repetition.heap] = self._repetition.first + count * self._repetition.step
        for (name, values), state in zip(self._memory.items(), states, strict=True):
            columns[name] = values.start + state
        return np.column_stack([columns[name] for name in self._game.names])

    def _rows(self, positions: NDArray[np.int64], progress: Progress) -> Rows | None:
        """The values of unfinished positions, if no move leads out of them and no rule fails."""
        explorer = self._explorer.from_starts(positions, progress)
        explorer.widen(1, len(positions))
        if not explorer.complete or len(explorer.faulty_positions()):
            return None
        with suppress(InputError):  # a cycle, which leaves outcomes but no Grundy values
            return explorer.solve(grundy=self._grundy)
        return explorer.solve()


def _is_impartial(game: Game) -> bool:
    try:
        check_impartial(game)
    except InputError:
        return False
    return True
