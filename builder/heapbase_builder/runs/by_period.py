"""Outcomes at any depth as runs of the unknown, read off the proved period of a game of one heap."""

from collections.abc import Mapping
from math import gcd, inf

from heapbase_builder import limits
from heapbase_builder.messages import Message
from heapbase_builder.periods.repetition import repetition_of
from heapbase_builder.progress import silent
from heapbase_builder.rules.expressions import Expr, Name, Op, substitute
from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.reach import enclose, merge, start_box
from heapbase_builder.rules.task import Task
from heapbase_builder.runs.sets import EVERY, NONE, Residues, RunSet, TooManyRunsError, checked_period, shortest
from heapbase_builder.runs.terms import LinearTerm, Term
from heapbase_builder.solvers.outcomes import OUTCOMES

# The questions' functions that ask for an outcome alone, and the outcome for which each holds.
ANY_DEPTH = {Op("win"): "win", Op("loss"): "loss", Op("draws"): "draw"}
WINNER = Op("winner")


def horizon_beside_outcomes(expr: Expr) -> float:
    """How many plies ahead an expression looks, given that every outcome is known."""
    return horizon(substitute(expr, dict.fromkeys([*ANY_DEPTH, WINNER], Name("outcome"))))


def box_of_period(task: Task) -> Box | None:
    """The box that holds play, if outcomes at any depth are asked, it is too large for rows, and its rules repeat."""
    asked = [expr for part in task.parts() for expr in part.expressions()]
    if not any(horizon(expr) == inf and horizon_beside_outcomes(expr) < inf for expr in asked):
        return None
    starts = [box for part in task.parts() if (box := start_box(task.game, part.start, part.start.ranges()))]
    box = enclose(task.game, merge(starts)) if starts else None
    return box if box and cells(box) > limits.STARTS and repetition_of(task.game, box) else None


class PeriodicOutcomes:
    """Who wins each unfinished position of a box. Raises TooManyRunsError if no period is found."""

    def __init__(self, task: Task, box: Box) -> None:
        from heapbase_builder.periods.search import periodic_line

        line = periodic_line(task.game, box, silent, grundy=False)
        if line is None:
            raise TooManyRunsError(Message("runs.no_period"))
        self._line = line

    def where(self, outcome: str, position: Mapping[str, Term], among: RunSet) -> RunSet:
        """Those of `among` at which the position has this outcome. At all of them it must be unfinished."""
        line, heap = self._line, self._line.repetition.heap
        size, memory = position[heap], {name: term for name, term in position.items() if isinstance(term, int)}
        if not among:
            return among
        if not (isinstance(size, int | LinearTerm) and memory.keys() >= position.keys() - {heap}):
            raise TooManyRunsError(Message("runs.not_linear"))
        slope, offset = (0, size) if isinstance(size, int) else size

        def fits(unknown: int) -> bool:
            return line.outcome_at(memory | {heap: slope * unknown + offset}) == OUTCOMES.index(outcome)

        if not slope:
            return among if fits(0) else RunSet()
        period, _ = line.own_periods(line.state(memory))
        assert period is not None
        # The values of the unknown whose heaps come before the period, and one more on each side.
        near, far = ((line.repetition.heap_at(count) - offset) // slope for count in (0, period.start))
        first, last = min(near, far) - 1, max(near, far) + 1
        length = checked_period(period.length // gcd(slope, period.length))
        is_rising = slope * line.repetition.step > 0
        cycle = range(last + 1, last + 1 + length) if is_rising else range(first - length, first)
        residues = shortest(Residues(length, sum(1 << unknown % length for unknown in cycle if fits(unknown))))
        low, high = among.bounds
        repeating = RunSet.between(last + 1, high, residues) if is_rising else RunSet.between(low, first - 1, residues)
        early = [(unknown, EVERY if fits(unknown) else NONE) for unknown in range(first, last + 1)]
        return among & (repeating | RunSet([*early, (last + 1, NONE)]))
