"""Outcomes as runs of the unknown, read off the proved period of a game of one heap."""

from collections.abc import Mapping
from math import gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.messages import Message
from heapbase_builder.periods.line import least_period
from heapbase_builder.periods.search import periodic_line
from heapbase_builder.progress import silent
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.task import Task
from heapbase_builder.runs.sets import EVERY, NONE, Residues, RunSet, TooManyRunsError, checked_period, shortest
from heapbase_builder.runs.terms import LinearTerm, Term, linear_at_least
from heapbase_builder.solvers.outcomes import OUTCOMES


class _LinePattern(NamedTuple):
    """Where something holds along a line of heaps, by their count: as `early` says, then as `cycle` does for ever."""

    early: NDArray[np.bool_]
    cycle: NDArray[np.bool_]

    def holds_at(self, count: int) -> bool:
        beyond = count - len(self.early)
        return bool(self.early[count] if beyond < 0 else self.cycle[beyond % len(self.cycle)])

    def among(self, values: RunSet, count: LinearTerm) -> RunSet:
        """The values of the unknown at which it holds of the heap with this count."""
        far = linear_at_least(count, len(self.early), values)
        near = linear_at_least(count, 0, values - far)
        return self._among_early(near, count) | self._among_cycles(far, count)

    def _among_early(self, values: RunSet, count: LinearTerm) -> RunSet:
        if not values:
            return values
        low, high = values.bounds
        fits = self.early[count.slope * low + count.offset :: count.slope][: high - low + 1]
        edges = np.flatnonzero(np.diff(fits, prepend=False, append=False)).tolist()
        return values & RunSet((low + edge, NONE if place % 2 else EVERY) for place, edge in enumerate(edges))

    def _among_cycles(self, values: RunSet, count: LinearTerm) -> RunSet:
        if not values:
            return values
        length = len(self.cycle)
        period = checked_period(length // gcd(count.slope, length))
        first, stride = (count.offset - len(self.early)) % length, count.slope % length
        fits = self.cycle[(first + stride * np.arange(period)) % length]
        mask = int.from_bytes(np.packbits(fits, bitorder="little").tobytes(), "little")
        return values & RunSet.between(*values.bounds, shortest(Residues(period, mask)))


class PeriodicOutcomes:
    """Who wins each unfinished position of a box, and how soon. Raises TooManyRunsError if no period is found.

    It tells of games that last up to `most_plies`. That is as many as are asked for, or 0 if they prove no period.
    """

    def __init__(self, task: Task, box: Box, plies: int) -> None:
        line = periodic_line(task.game, box, silent, grundy=False, plies=plies + 1)
        if line is None:
            raise TooManyRunsError(Message("runs.no_period"))
        self._line, self.most_plies = line, plies if line.plies_period else 0
        self._patterns: dict[tuple[str, int | None, int], _LinePattern] = {}

    def where(self, outcome: str, position: Mapping[str, Term], among: RunSet, plies: int | None = None) -> RunSet:
        """Those of `among` at which the position has this outcome, within `plies` if they are given.

        At all of `among` the position must be unfinished.
        """
        if not among:
            return among
        repetition = self._line.repetition
        size, memory = position[repetition.heap], {n: term for n, term in position.items() if isinstance(term, int)}
        if not (isinstance(size, int | LinearTerm) and memory.keys() >= position.keys() - {repetition.heap}):
            raise TooManyRunsError(Message("runs.not_linear"))
        pattern = self._pattern(outcome, plies, self._line.state(memory))
        if isinstance(size, int):
            return among if pattern.holds_at(repetition.count_of(size)) else RunSet()
        return pattern.among(among, LinearTerm(size.slope * repetition.step, repetition.count_of(size.offset)))

    def _pattern(self, outcome: str, plies: int | None, state: int) -> _LinePattern:
        if (outcome, plies, state) not in self._patterns:
            line = self._line
            fits, period = line.outcomes[:, state] == OUTCOMES.index(outcome), line.outcome_period
            if plies is not None and line.plies is not None:
                fits, period = fits & (line.plies[:, state] <= plies), line.plies_period
            assert period is not None
            own = least_period(fits, period.length)
            self._patterns[outcome, plies, state] = _LinePattern(fits[: own.start], fits[own.start :][: own.length])
        return self._patterns[outcome, plies, state]
