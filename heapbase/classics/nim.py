"""Nim and its relatives."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

from heapbase.classics import theorems
from heapbase.classics.base import Heaps, SolvedPosition, replaced, searched_table, searched_values, taking, win_if
from heapbase.classics.results import Outcome, WinningMove
from heapbase_builder.messages import Message


class Nim(SolvedPosition):
    """A move takes any amount from one heap."""

    reason = Message("classics.bouton")
    grundy: int

    def __init__(self, heaps: Heaps) -> None:
        self.fields = self.heaps = heaps
        self.grundy = theorems.nim_sum(heaps)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, left in theorems.nim_moves(self.heaps, self.grundy ^ value):
            yield taking(self.heaps, replaced(self.heaps, index, left))


class Chocolate(Nim):
    """A bar that is broken along one side, which is Nim on its sides less one."""

    reason = Message("classics.chocolate")

    def __init__(self, sides: Heaps) -> None:
        super().__init__(tuple(side - 1 for side in sides))
        self.fields = self.sides = sides

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, left in theorems.nim_moves(self.heaps, self.grundy ^ value):
            move = Message("classics.shorten", side=index + 1, old=self.sides[index], new=left + 1)
            yield WinningMove(move, replaced(self.sides, index, left + 1))


class BoundedNim(SolvedPosition):
    """Nim in which a move takes at most so many."""

    grundy: int

    def __init__(self, heaps: Heaps, most: int) -> None:
        self.fields = self.heaps = heaps
        self.modulus = most + 1
        self.grundy = theorems.nim_sum(heap % self.modulus for heap in heaps)
        self.reason = Message("classics.bounded_nim", most=most, modulus=self.modulus)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, heap in enumerate(self.heaps):
            wanted = heap % self.modulus ^ self.grundy ^ value
            taken = (heap - wanted) % self.modulus
            if wanted < self.modulus and 0 < taken <= heap:
                yield taking(self.heaps, replaced(self.heaps, index, heap - taken))


class MisereNim(SolvedPosition):
    """Nim in which whoever takes the last loses."""

    reason = Message("classics.misere")
    impartial, no_grundy = False, Message("classics.misere_has_none")

    def __init__(self, heaps: Heaps) -> None:
        self.fields = self.heaps = heaps
        self.notes = () if any(heaps) else (Message("classics.stuck_wins"),)

    def outcome(self) -> Outcome:
        return win_if(theorems.misere_nim_wins(self.heaps))

    def winning_moves(self) -> Iterator[WinningMove]:
        total, large_heaps = theorems.nim_sum(self.heaps), len([heap for heap in self.heaps if heap > 1])
        for index, heap in enumerate(self.heaps):
            others_are_small = large_heaps == 0 or (large_heaps == 1 and heap > 1)
            wanted_total = 1 if others_are_small else 0
            if (left := heap ^ total ^ wanted_total) < heap:
                yield taking(self.heaps, replaced(self.heaps, index, left))


class MooresNim(SolvedPosition):
    """Nim in which a move may take from several heaps, up to `most_heaps`."""

    no_grundy = Message("classics.moore_too_large")

    def __init__(self, heaps: Heaps, most_heaps: int) -> None:
        self.fields = self.heaps = heaps
        self.most_heaps = most_heaps
        self.reason = Message("classics.moore", modulus=most_heaps + 1)
        self.values = searched_values(_sorted(heaps), lambda heaps: map(_sorted, self._options(heaps, most_heaps)))
        self.grundy = self.values.get(_sorted(heaps))

    def table(self) -> Iterator[Mapping[str, Any]]:
        return searched_table(self.values, "heap")

    def _options(self, heaps: Heaps, most_heaps: int, first: int = 0) -> Iterator[Heaps]:
        for index in range(first, len(heaps) if most_heaps else 0):
            for left in range(heaps[index]):
                option = replaced(heaps, index, left)
                yield option
                yield from self._options(option, most_heaps - 1, index + 1)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        options = self._options(self.heaps, self.most_heaps)
        return (taking(self.heaps, option) for option in options if self.values[_sorted(option)] == value)

    def outcome(self) -> Outcome:
        return win_if(theorems.moores_nim_wins(self.heaps, self.most_heaps))

    def winning_moves(self) -> Iterator[WinningMove]:
        """Chooses the new heaps' bits from the highest place down. Every choice can be completed."""
        places = max(self.heaps).bit_length()
        stack = [self._fill_place(self.heaps, (), places - 1)]
        while stack:
            choice = next(stack[-1], None)
            if choice is None:
                stack.pop()
            elif len(stack) == places:
                yield taking(self.heaps, choice[0])
            else:
                stack.append(self._fill_place(*choice, places - 1 - len(stack)))

    def _fill_place(self, heaps: Heaps, lowered: Heaps, place: int) -> Iterator[tuple[Heaps, Heaps]]:
        """A `lowered` heap may have any bit here; any other may only lose a one, and is then lowered."""
        bit = 1 << place
        ones = [index for index, heap in enumerate(heaps) if heap & bit and index not in lowered]
        for losing in range(min(len(ones), self.most_heaps - len(lowered)) + 1):
            gaining = (losing - len(ones)) % (self.most_heaps + 1)
            for losers in combinations(ones, losing) if gaining <= len(lowered) else ():
                for gainers in combinations(lowered, gaining):
                    after = list(heaps)
                    for index in lowered + losers:
                        after[index] = after[index] & ~bit | (bit if index in gainers else 0)
                    yield tuple(after), lowered + losers


def _sorted(heaps: Heaps) -> Heaps:
    return tuple(sorted(heaps))
