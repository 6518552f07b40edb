"""Questions 19 to 21 by the two recursions that pupils are taught, for one task after another.

Each gives the least S with an unlucky first move, every S of W2, and the least S of L2. Both are memoised, and
stop at the first S where only the least is asked for.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import TypeVar

Position = TypeVar("Position", bound=Hashable)
Key = list[list[int]]


def _least(starts: dict[int, Position], fits: Callable[[Position], bool]) -> list[int]:
    return next(([s] for s, position in starts.items() if fits(position)), [])


def by_labels(
    moves: Callable[[Position], Sequence[Position]], over: Callable[[Position], bool], starts: dict[int, Position]
) -> Key:
    """Each position is labelled from the labels of its moves."""

    @cache
    def label(position: Position) -> str:
        if over(position):
            return "end"
        after = [label(to) for to in moves(position)]
        if "end" in after:
            return "W1"
        if all(one == "W1" for one in after):
            return "L1"
        if "L1" in after:
            return "W2"
        return "L2" if all(one in ("W1", "W2") for one in after) else ""

    return [
        _least(starts, lambda position: any(label(to) == "W1" for to in moves(position))),
        [s for s, position in starts.items() if label(position) == "W2"],
        _least(starts, lambda position: label(position) == "L2"),
    ]


def by_depth(
    moves: Callable[[Position], Sequence[Position]], over: Callable[[Position], bool], starts: dict[int, Position]
) -> Key:
    """Whether the player who makes ply number `plies` has won by then."""

    @cache
    def wins(position: Position, plies: int) -> bool:
        if over(position):
            return plies % 2 == 0
        if plies == 0:
            return False
        after = (wins(to, plies - 1) for to in moves(position))
        return any(after) if plies % 2 else all(after)

    return [
        _least(starts, lambda position: any(not over(to) and wins(to, 1) for to in moves(position))),
        [s for s, position in starts.items() if not wins(position, 1) and wins(position, 3)],
        _least(starts, lambda position: not wins(position, 2) and wins(position, 4)),
    ]
