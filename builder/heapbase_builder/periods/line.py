"""The solved heaps of one game, and the periods that they prove."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.classics.octal import Period
from heapbase_builder.periods.repetition import Repetition

Values = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Line:
    """The values of the heaps nearest to a game's end, and by their period those of all heaps in its box.

    `outcomes` and `grundy` have a row for each heap, counted as `repetition` says, finished ones too. They have a
    column for each state of memory, in ascending order; `memory` has each field's range. So has `plies`, where it is
    asked for: the length of best play, cut off at some number, which makes it repeat too.
    """

    repetition: Repetition
    memory: dict[str, range]
    outcomes: Values
    grundy: Values | None
    plies: Values | None = None

    @cached_property
    def outcome_period(self) -> Period | None:
        """The proved period of the outcomes, in counts of heaps, for all states of memory at once."""
        return _proved_period(self.outcomes, self.repetition)

    @cached_property
    def grundy_period(self) -> Period | None:
        return None if self.grundy is None else _proved_period(self.grundy, self.repetition)

    @cached_property
    def plies_period(self) -> Period | None:
        """Of the outcomes and the plies together."""
        return None if self.plies is None else _proved_period(np.dstack([self.outcomes, self.plies]), self.repetition)

    @property
    def is_settled(self) -> bool:
        """Whether more heaps could prove nothing more."""
        lacks_grundy = self.grundy is not None and self.grundy_period is None
        lacks_plies = self.plies is not None and self.plies_period is None
        return self.outcome_period is not None and not lacks_grundy and not lacks_plies

    def state(self, position: Mapping[str, int]) -> int:
        """The column of a position's memory."""
        state = 0
        for name, values in self.memory.items():
            state = state * len(values) + values.index(position[name])
        return state

    def own_periods(self, state: int) -> tuple[Period | None, Period | None]:
        """The least periods of the outcomes and the Grundy values in one state, which may be less than those of all."""
        outcomes, grundy = self.outcome_period, self.grundy_period
        return (
            outcomes and least_period(self.outcomes[:, state], outcomes.length),
            None if self.grundy is None else grundy and least_period(self.grundy[:, state], grundy.length),
        )

    def outcome_at(self, position: Mapping[str, int]) -> int | None:
        """A number from OUTCOMES, for a heap of any size; None if the period is not known."""
        return self._at(self.outcomes, self.outcome_period, position)

    def grundy_at(self, position: Mapping[str, int]) -> int | None:
        return None if self.grundy is None else self._at(self.grundy, self.grundy_period, position)

    def _at(self, values: Values, period: Period | None, position: Mapping[str, int]) -> int | None:
        count = self.repetition.count_of(position[self.repetition.heap])
        if count >= len(values) and period:
            count = period.start + (count - period.start) % period.length
        return int(values[count, self.state(position)]) if 0 <= count < len(values) else None


def _proved_period(values: Values, repetition: Repetition) -> Period | None:
    """The period that follows if the last `reach` rows stand earlier too, among regular heaps, in step with the rules.

    Each later row is worked out from the `reach` rows before it by the same rules, so it repeats as well.
    """
    backward = values[repetition.regular :][::-1].tobytes()
    row = values[:1].nbytes
    window = backward[: repetition.reach * row]
    shift = _next_aligned(backward, window, repetition.modulus * row) if len(window) < len(backward) else None
    return None if shift is None else least_period(values, shift // row)


def least_period(values: Values, length: int) -> Period:
    """The least period and its least start, for values that go on repeating their last `length` rows."""
    cycle, row = values[-length:].tobytes(), values[:1].nbytes
    length = (_next_aligned(cycle + cycle, cycle, row) or len(cycle)) // row
    differs = (values[:-length] != values[length:]).reshape(len(values) - length, values[0].size).any(axis=1)
    return Period(int(np.flatnonzero(differs).max(initial=-1)) + 1, length)


def _next_aligned(data: bytes, wanted: bytes, alignment: int) -> int | None:
    """The least positive multiple of `alignment` at which `wanted` stands in the data."""
    place = data.find(wanted, alignment)
    while place > 0 and place % alignment:
        place = data.find(wanted, place + alignment - place % alignment)
    return place if place > 0 else None
