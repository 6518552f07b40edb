"""How hard a task is beside others with the same game and questions. docs/lesson.md gives the measure.

Such tasks take the same reasoning. What differs is the size of the numbers to reason with, and whether an answer is so
small that trying 1, 2, 3 finds it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from statistics import median_low

from heapbase.engine.mistakes.guesses import names_starts
from heapbase.teaching.lesson.choosing import Candidate
from heapbase_builder.rules.model import TaskModel

# Added before a ratio is taken, since 20 and 30 are no further apart for a pupil than 80 and 105.
_TOP_OFFSET, _BOTTOM_OFFSET = 20, 2


class Likeness(IntEnum):
    """How near a member's hardness is to the original's."""

    CLOSE = 0
    NEAR = 1
    FAR = 2


# The greatest ratios of the tops and of the bottoms.
_LIMITS = {Likeness.CLOSE: (1.25, 2), Likeness.NEAR: (1.5, 3)}


@dataclass(frozen=True)
class Hardness:
    """How hard a task is, by the size of its numbers.

    `top` is the largest of a task's parameters and answers, and `bottom` its smallest answer.
    Only answers that are starts count. It `is_degenerate` if an answer is 0, as a count of nothing is, or names one
    start twice, as the least and the greatest.
    """

    top: int
    bottom: int
    is_degenerate: bool

    def likeness(self, model: "Hardness") -> Likeness:
        if self.is_degenerate and not model.is_degenerate:
            return Likeness.FAR
        tops = _ratio(self.top + _TOP_OFFSET, model.top + _TOP_OFFSET)
        bottoms = _ratio(self.bottom + _BOTTOM_OFFSET, model.bottom + _BOTTOM_OFFSET)
        fitting = (likeness for likeness, (top, bottom) in _LIMITS.items() if tops <= top and bottoms <= bottom)
        return next(fitting, Likeness.FAR)


def likeness_to(model: Candidate | None, members: Sequence[Candidate], family: TaskModel) -> dict[Candidate, Likeness]:
    """How like the `model` each member is; with no model, how like the middle one of them."""
    naming = [names_starts(parts) for parts in family.asked.values()]
    measured = {member: _hardness(member, naming) for member in members}
    if model:
        wanted = _hardness(model, naming)
    else:
        top, bottom = (median_low(sizes) for sizes in zip(*((h.top, h.bottom) for h in measured.values()), strict=True))
        wanted = Hardness(top, bottom, is_degenerate=False)
    return {member: hardness.likeness(wanted) for member, hardness in measured.items()}


def _hardness(member: Candidate, naming_starts: Sequence[bool]) -> Hardness:
    answers = [answer for answer, names in zip(member.key, naming_starts, strict=True) if names]
    starts = [abs(value) for answer in answers for value in answer]
    numbers = [abs(value) for value in member.values if isinstance(value, int)]
    is_degenerate = (0,) in member.key or any(len(answer) == 2 and answer[0] == answer[1] for answer in answers)
    return Hardness(max([*starts, *numbers], default=0), min(starts, default=0), is_degenerate)


def _ratio(one: int, other: int) -> float:
    return max(one, other) / min(one, other)
