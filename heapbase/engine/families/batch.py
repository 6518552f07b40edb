"""Members that are solved together, with their starts surveyed. Those that are no valid task are turned away here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from heapbase.engine.families.compiled import CompiledFamily
from heapbase.engine.families.plan import BATCH_CELLS
from heapbase_builder import limits
from heapbase_builder.families.formulas import Mask, Members, run_starts
from heapbase_builder.families.starts import Boxes, RangeCutter, SearchedRanges, hull_of, volumes
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.task import Start

# Called with members that are invalid, and why.
Reject = Callable[[Members, str], None]
# A start that SQL joins to its moves takes the memory of this many positions.
_JOINED_START = 12


@dataclass(frozen=True)
class Batch:
    """Valid members of a family. Every array has a row for each, and the members of one game are next to each other."""

    family: CompiledFamily
    members: Members
    game_numbers: NDArray[np.intp]
    start_boxes: Boxes
    start_counts: NDArray[np.int64]
    # One of each for each part of the questions.
    searches: Sequence[SearchedRanges]
    efforts: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, chosen: slice | Mask) -> "Batch":
        if not isinstance(chosen, slice) and chosen.all():
            return self
        return Batch(
            self.family,
            members=self.members[chosen],
            game_numbers=self.game_numbers[chosen],
            start_boxes=self.start_boxes[chosen],
            start_counts=self.start_counts[chosen],
            searches=[searched[chosen] for searched in self.searches],
            efforts=self.efforts,
        )

    @cached_property
    def firsts(self) -> NDArray[np.intp]:
        """The place of each game's first member."""
        return run_starts(self.game_numbers[:, None])

    @property
    def games(self) -> NDArray[np.intp]:
        """The number of each game, once."""
        return self.game_numbers[self.firsts]

    def ranges(self, start: Start) -> Boxes:
        """How far any question searches these starts."""
        return _widest_ranges(self.family, self.searches, start)

    def halves(self) -> list["Batch"]:
        """Two batches of whole games; none if there is only one game."""
        middle = self.firsts[len(self.firsts) // 2]
        return [self[:middle], self[middle:]] if middle else []

    def fitting_memory(self, sizes: NDArray[np.float64], *, joins: bool) -> Iterator["Batch"]:
        """Runs of whole games that fit in memory together. `sizes` has each member's game's number of positions."""
        weights = sizes[self.firsts]
        if joins and len(self):
            weights = np.maximum(weights, _JOINED_START * np.add.reduceat(self.start_counts, self.firsts))
        before = weights.cumsum() - weights
        edges = [*self.firsts[run_starts((before // BATCH_CELLS).astype(np.int64)[:, None])], len(self)]
        return (self[start:stop] for start, stop in pairwise(edges))


def _widest_ranges(family: CompiledFamily, searches: Sequence[SearchedRanges], start: Start) -> Boxes:
    return hull_of([own.ranges for part, own in zip(family.parts, searches, strict=True) if part.start == start])


class _Sieve:
    """Keeps track of which members are still `valid`. Each is rejected once, for the first reason that applies."""

    def __init__(self, members: Members, reject: Reject) -> None:
        self._members, self._reject = members, reject
        self.valid = np.ones(len(members), np.bool_)

    def refuse(self, wrong: Mask, reason: Message) -> None:
        self._reject(self._members[wrong & self.valid], reason)
        self.valid[wrong] = False


def survey_members(
    family: CompiledFamily, members: Members, efforts: tuple[int, ...], reject: Reject, progress: Progress
) -> Batch:
    """The batch of those members that are valid tasks. `efforts` say how hard each part's open ranges are searched."""
    members, written = _written_ranges(family, members, reject)
    cut = RangeCutter(family.task.game, members, progress)
    searches = [cut(part, written[part.start], effort) for part, effort in zip(family.parts, efforts, strict=True)]
    sieve, start_counts, boxes = _Sieve(members, reject), np.zeros(len(members), np.int64), []
    for start in family.starts:
        ranges = _widest_ranges(family, searches, start)
        sieve.refuse(volumes(ranges) > limits.STARTS, Message("families.too_many_starts", limit=limits.STARTS))
        ranges[~sieve.valid] = (1, 0)
        counts, box = family.survey(start)(members, ranges, progress)
        sieve.refuse(counts < 0, Message("families.start_fault"))
        start_counts += counts
        boxes.append(box)
    sieve.refuse(start_counts == 0, Message("families.no_starts"))
    firsts = run_starts(members[:, family.plan.rule_columns])
    batch = Batch(
        family,
        members,
        game_numbers=firsts.searchsorted(np.arange(len(members)), "right") - 1,
        start_boxes=hull_of(boxes),
        start_counts=start_counts,
        searches=searches,
        efforts=efforts,
    )
    return batch[sieve.valid]


def _written_ranges(family: CompiledFamily, members: Members, reject: Reject) -> tuple[Members, dict[Start, Boxes]]:
    """The members all of whose ranges can be computed and are not empty, and their ranges of the unknowns."""
    sieve = _Sieve(members, reject)
    sieve.refuse(family.grid.undecidable(members), Message("families.constraint_fault"))
    empty, faulty = family.has_empty_move(members)
    sieve.refuse(faulty, Message("families.move_range_fault"))
    sieve.refuse(empty[:, 0] != 0, Message("families.move_range_empty"))
    written = {}
    for start in family.starts:
        written[start], faulty = family.survey(start).written(members)
        sieve.refuse(faulty, Message("families.start_range_fault"))
        for unknown, ends in zip(start.unknowns, written[start].swapaxes(0, 1), strict=True):
            sieve.refuse(ends[:, 0] > ends[:, 1], Message("families.start_range_empty", name=unknown.name))
    return members[sieve.valid], {start: ranges[sieve.valid] for start, ranges in written.items()}
