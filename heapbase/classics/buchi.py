"""The green game. With best play its first loop holds a green field just when Ann can come back to green for ever."""

from collections.abc import Sequence
from typing import NamedTuple


class Arena(NamedTuple):
    """Fields count from 0, and Ann owns the first `anns` of them. Every field has a successor."""

    anns: int
    green: set[int]
    successors: Sequence[Sequence[int]]


def ann_wins_from(arena: Arena) -> set[int]:
    """Takes away, again and again, the fields from which Billy can get to where Ann cannot force a green one."""
    predecessors: list[list[int]] = [[] for _ in arena.successors]
    for field, successors in enumerate(arena.successors):
        for successor in successors:
            predecessors[successor].append(field)
    alive = set(range(len(arena.successors)))
    exits = [len(successors) for successors in arena.successors]  # edges to fields that are alive

    def attractor(targets: set[int], *, for_ann: bool) -> set[int]:
        """The fields from which that player can force the pawn to a target."""
        reached, queue, escapes = set(targets), list(targets), exits.copy()
        for target in queue:
            for field in predecessors[target]:
                if field not in reached and field in alive:
                    escapes[field] -= 1
                    if (field < arena.anns) == for_ann or not escapes[field]:
                        reached.add(field)
                        queue.append(field)
        return reached

    while barren := alive - attractor(arena.green & alive, for_ann=True):
        for lost in attractor(barren, for_ann=False):
            alive.remove(lost)
            for field in predecessors[lost]:
                exits[field] -= 1
    return alive
