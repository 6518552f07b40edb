"""Nim and its relatives."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

from heapbase.classics import theorems
from heapbase.classics.base import Heaps, Position, replaced, searched_table, searched_values, taking, win_if
from heapbase.classics.results import Outcome, WinningMove


class Nim(Position):
    reason = "Bouton's theorem: a position is worth the XOR of its heaps"
    grundy: int

    def __init__(self, heaps: Heaps) -> None:
        self.fields = self.heaps = heaps
        self.grundy = theorems.nim_sum(heaps)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, left in theorems.nim_moves(self.heaps, self.grundy ^ value):
            yield taking(self.heaps, replaced(self.heaps, index, left))


class Chocolate(Nim):
    reason = "chocolate is Nim on the sides less one (Bouton's theorem)"

    def __init__(self, sides: Heaps) -> None:
        super().__init__(tuple(side - 1 for side in sides))
        self.fields = self.sides = sides

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, left in theorems.nim_moves(self.heaps, self.grundy ^ value):
            move = f"shorten side {index + 1} from {self.sides[index]} to {left + 1}"
            yield WinningMove(move, replaced(self.sides, index, left + 1))


class BoundedNim(Position):
    grundy: int

    def __init__(self, heaps: Heaps, most: int) -> None:
        self.fields = self.heaps = heaps
        self.modulus = most + 1
        self.grundy = theorems.nim_sum(heap % self.modulus for heap in heaps)
        self.reason = f"with at most {most} taken a heap is worth its size mod {self.modulus}, and heaps add by XOR"

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, heap in enumerate(self.heaps):
            wanted = heap % self.modulus ^ self.grundy ^ value
            taken = (heap - wanted) % self.modulus
            if wanted < self.modulus and 0 < taken <= heap:
                yield taking(self.heaps, replaced(self.heaps, index, heap - taken))


class MisereNim(Position):
    reason = "Bouton's misere rule: as Nim while a heap exceeds 1, otherwise an odd number of ones loses"
    impartial, no_grundy = False, "misere play has none"

    def __init__(self, heaps: Heaps) -> None:
        self.fields = self.heaps = heaps
        self.notes = () if any(heaps) else ("no move is left, which wins",)

    def outcome(self) -> Outcome:
        return win_if(theorems.misere_nim_wins(self.heaps))

    def winning_moves(self) -> Iterator[WinningMove]:
        total, large_heaps = theorems.nim_sum(self.heaps), sum(heap > 1 for heap in self.heaps)
        for index, heap in enumerate(self.heaps):
            others_are_small = large_heaps == (heap > 1)
            if (left := heap ^ total ^ others_are_small) < heap:
                yield taking(self.heaps, replaced(self.heaps, index, left))


class MooresNim(Position):
    no_grundy = "Moore's theorem tells only who wins, and the position is too large to search"

    def __init__(self, heaps: Heaps, most_heaps: int) -> None:
        self.fields = self.heaps = heaps
        self.most_heaps = most_heaps
        self.reason = (
            f"Moore's theorem: a position loses if each binary place holds a multiple of {most_heaps + 1} ones"
        )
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
