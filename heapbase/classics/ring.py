"""A coin on a ring of numbered edges, which are listed so that the coin lies between the last and the first."""

from collections.abc import Iterator, Mapping
from typing import Any

from heapbase.classics import theorems
from heapbase.classics.base import Heaps, SolvedPosition, searched_table, searched_values, win_if
from heapbase.classics.results import Outcome, WinningMove
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message


class Ring(SolvedPosition):
    """A move lowers the number on an edge next to the coin, and takes the coin across that edge."""

    reason = Message("classics.ring")
    no_grundy = Message("classics.ring_too_large")

    def __init__(self, edges: Heaps) -> None:
        if 0 not in edges:
            raise InputError(Message("classics.ring_needs_zero"))
        self.fields = self.edges = edges
        self.values = searched_values(edges, lambda edges: (_cross(edges, *move) for move in _moves(edges)))
        self.grundy = self.values.get(edges)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        return (self._move(*move) for move in _moves(self.edges) if self.values[_cross(self.edges, *move)] == value)

    def outcome(self) -> Outcome:
        return win_if(theorems.ring_wins(self.edges))

    def winning_moves(self) -> Iterator[WinningMove]:
        for edge in (0, -1):
            # All positive numbers are alike to the theorem.
            for lefts in (range(min(1, self.edges[edge])), range(1, self.edges[edge])):
                if lefts and not theorems.ring_wins(_cross(self.edges, edge, lefts[0])):
                    yield from (self._move(edge, left) for left in lefts)

    def table(self) -> Iterator[Mapping[str, Any]]:
        return searched_table(self.values, "edge")

    def _move(self, edge: int, left: int) -> WinningMove:
        old = self.edges[edge]
        if edge:
            move = Message("classics.lower_last", old=old, new=left)
        else:
            move = Message("classics.lower_first", old=old, new=left)
        return WinningMove(move, _cross(self.edges, edge, left))


def _moves(edges: Heaps) -> Iterator[tuple[int, int]]:
    return ((edge, left) for edge in (0, -1) for left in range(edges[edge]))


def _cross(edges: Heaps, edge: int, left: int) -> Heaps:
    return (left, *edges[:-1]) if edge else (*edges[1:], left)
