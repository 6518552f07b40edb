"""Wythoff's game. Its theorem tells who wins; Grundy values have no formula, and come from the builder's table."""

from collections.abc import Iterator

from heapbase.classics import theorems
from heapbase.classics.base import Heaps, SolvedPosition, taking, win_if
from heapbase.classics.results import Outcome, WinningMove
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress

_TABLE_MOVES, _TABLE_SIDE = 2_100_000_000, 20_000


class Wythoff(SolvedPosition):
    """Two heaps; a move takes any amount from one, or the same amount from both."""

    reason = Message("classics.wythoff")
    no_grundy = Message("classics.wythoff_too_large")

    def __init__(self, heaps: Heaps, progress: Progress) -> None:
        self.fields = self.heaps = heaps
        if (heaps[0] + 1) * (heaps[1] + 1) * sum(heaps) <= _TABLE_MOVES and max(heaps) <= _TABLE_SIDE:
            from heapbase.classics.tabled import TabledPosition, catalogue_game

            self.solved = TabledPosition(catalogue_game("wythoff"), heaps, progress)
            self.grundy = self.solved.grundy
            self.notes = (Message("classics.value_from_table", table=self.solved.reason),)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        return (taking(self.heaps, to) for _, to in self.solved.steps_to(value))

    def outcome(self) -> Outcome:
        return win_if(theorems.wythoff_wins(*self.heaps))

    def winning_moves(self) -> Iterator[WinningMove]:
        first, second = self.heaps
        both = min(self.heaps) - theorems.wythoff_smaller(abs(first - second))
        partners = (theorems.wythoff_partner(second), second), (first, theorems.wythoff_partner(first))
        options = (*partners, (first - both, second - both))
        return (taking(self.heaps, option) for option in options if sum(option) < first + second)
