"""Which tasks ask for outcomes at any depth, and can have them from a period."""

from math import inf

from heapbase_builder import limits
from heapbase_builder.periods.repetition import repetition_of
from heapbase_builder.rules.expressions import Expr, Name, Op, substitute
from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.reach import enclose, merge, start_box
from heapbase_builder.rules.task import Task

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
