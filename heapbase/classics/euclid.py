"""Euclid's game."""

from collections.abc import Iterator

from heapbase.classics import theorems
from heapbase.classics.base import Heaps, Position, replaced
from heapbase.classics.results import WinningMove


class Euclid(Position):
    reason = "Cole and Davie: a <= b wins if a = b or b*b - a*b - a*a > 0; the value follows Euclid's algorithm"

    def __init__(self, numbers: Heaps) -> None:
        self.fields = self.numbers = numbers
        self.grundy = theorems.euclid_grundy(*numbers)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        small, large = sorted(self.numbers)
        if not small:
            return
        times, rest = divmod(large, small)
        last = theorems.euclid_grundy(small, rest)
        kept = 0 if value == last else value + (value < last)
        for index in (0, 1):
            if kept < times and self.numbers[index] == large:
                move = f"take {times - kept} * {small} from {large}"
                yield WinningMove(move, replaced(self.numbers, index, rest + kept * small))
