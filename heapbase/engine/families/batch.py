"""Members that are solved together, with their starts surveyed. Those that are no valid task are turned away here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from heapbase.engine.families.compiled import CompiledFamily
from heapbase.engine.families.plan import BATCH_CELLS, NO_STARTS
from heapbase_builder import limits
from heapbase_builder.families.formulas import Mask, Members, run_starts
from heapbase_builder.families.starts import Boxes, Searched, Searcher, hull_of, volumes
from heapbase_builder.progress import Progress
from heapbase_builder.rules.task import Start

# Called with members that are invalid, and why.
Reject = Callable[[Members, str], None]
# A start that SQL joins to its moves takes the memory of this many positions.
_JOINED_START = 12
_FAULT = "overflows or divides by zero"


@dataclass(frozen=True)
class Batch:
    """For each member: the number of its game, the search for each part of the questions, and a box around its starts.

    `efforts` are those of the searches. The members of one game are next to each other.
    """

    members: Members
    games: NDArray[np.intp]
    searches: Sequence[Searched]
    boxes: Boxes
    starts: NDArray[np.int64]
    efforts: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, chosen: slice | Mask) -> "Batch":
        if not isinstance(chosen, slice) and chosen.all():
            return self
        searches = [searched[chosen] for searched in self.searches]
        return Batch(
            self.members[chosen], self.games[chosen], searches, self.boxes[chosen], self.starts[chosen], self.efforts
        )

    @cached_property
    def firsts(self) -> NDArray[np.intp]:
        """The first member of each game."""
        return run_starts(self.games[:, None])

    def ranges(self, family: CompiledFamily, start: Start | None) -> Boxes:
        """How far any question searches these starts."""
        return _ranges(family, self.searches, start)

    def batches(self, sizes: NDArray[np.float64], *, joins: bool) -> Iterator["Batch"]:
        """Runs of whole games that fit in memory together. `sizes` has each member's game's number of positions."""
        weights = sizes[self.firsts]
        if joins and len(self):
            weights = np.maximum(weights, _JOINED_START * np.add.reduceat(self.starts, self.firsts))
        before = weights.cumsum() - weights
        edges = [*self.firsts[run_starts((before // BATCH_CELLS).astype(np.int64)[:, None])], len(self)]
        return (self[start:stop] for start, stop in pairwise(edges))


def _ranges(family: CompiledFamily, searches: Sequence[Searched], start: Start | None) -> Boxes:
    return hull_of([own.ranges for part, own in zip(family.parts, searches, strict=True) if part.start == start])


def gather(
    family: CompiledFamily, members: Members, efforts: tuple[int, ...], reject: Reject, progress: Progress
) -> Batch:
    valid = np.ones(len(members), np.bool_)

    def refuse(wrong: Mask, reason: str) -> None:
        reject(members[wrong & valid], reason)
        valid[wrong] = False

    refuse(family.grid.undecidable(members), f"parameters.constraint: {_FAULT}")
    empty, faulty = family.has_empty_move(members)
    refuse(faulty, f"game.moves: the range of a move {_FAULT}")
    refuse(empty[:, 0] != 0, "game.moves: the range of a move is empty")
    written = {}
    for start in dict.fromkeys(part.start for part in family.parts):
        written[start], faulty = family.survey(start).written(members)
        refuse(faulty, f"start: the range of an unknown {_FAULT}")
        for unknown, ends in zip(start.unknowns, written[start].swapaxes(0, 1), strict=True):
            refuse(ends[:, 0] > ends[:, 1], f"start.{unknown.name}: the range is empty")
    members = members[valid]
    search = Searcher(family.task.game, members, progress)
    searches = [
        search(part, written[part.start][valid], effort) for part, effort in zip(family.parts, efforts, strict=True)
    ]

    valid = np.ones(len(members), np.bool_)
    starts, boxes = np.zeros(len(members), np.int64), []
    for start in written:
        ranges = _ranges(family, searches, start)
        refuse(volumes(ranges) > limits.STARTS, f"start: the ranges give over {limits.STARTS:,} starts, the limit")
        ranges[~valid] = (1, 0)
        counts, box = family.survey(start)(members, ranges, progress)
        refuse(counts < 0, f"start: the position, the filter or the end {_FAULT} at a start")
        starts += counts
        boxes.append(box)
    refuse(starts == 0, NO_STARTS)
    games = run_starts(members[:, family.plan.rule_columns]).searchsorted(np.arange(len(members)), "right") - 1
    return Batch(members, games, searches, hull_of(boxes), starts, efforts)[valid]
