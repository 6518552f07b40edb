"""Euclid's game."""

from collections.abc import Iterator

from heapbase.classics import theorems
from heapbase.classics.base import Heaps, SolvedPosition, replaced
from heapbase.classics.results import WinningMove
from heapbase_builder.messages import Message


class Euclid(SolvedPosition):
    """Two numbers; a move takes a multiple of the smaller from the larger."""

    reason = Message("classics.euclid")

    def __init__(self, numbers: Heaps) -> None:
        self.fields = self.numbers = numbers
        self.grundy = theorems.euclid_grundy(*numbers)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        small, large = sorted(self.numbers)
        if not small:
            return
        times, rest = divmod(large, small)
        last = theorems.euclid_grundy(small, rest)
        kept = value + 1 if value < last else value if value > last else 0
        for index in (0, 1):
            if kept < times and self.numbers[index] == large:
                move = Message("classics.take_multiple", times=times - kept, small=small, large=large)
                yield WinningMove(move, replaced(self.numbers, index, rest + kept * small))
