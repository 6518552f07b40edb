"""The starts of many members: how far each unknown is searched, and where the starts lie."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.families.formulas import Formulas, Mask, Members, box_around, load_row
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import Const
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.rules.proofs import Prover
from heapbase_builder.rules.search import MOST_PROVED_STARTS, Search, plan_search
from heapbase_builder.rules.task import Part, Start
from heapbase_builder.solvers.codegen import Scope
from heapbase_builder.solvers.jit import JitValue, Kernel
from heapbase_builder.solvers.slices import slices

# Stands for an open end.
FAR = 2**62 - 1
# With more starts than this, separate proofs for fewer members are likely to save more than they cost.
_WORTH_A_PROOF = 2_000_000
_SHORTEST_SEARCH = 32
_KEPT_PROVERS = 32

# Indexed by member, by unknown or field, and by end (low, high).
Boxes = NDArray[np.int64]


def volumes(boxes: Boxes) -> NDArray[np.float64]:
    """The number of cells in each box."""
    # Far from 0 floats cannot tell the ends apart, so only the product is taken in them.
    widths = np.diff(boxes.clip(-FAR, FAR))[..., 0] + 1
    return np.asarray(widths.clip(0).prod(axis=1, dtype=np.float64))


def hull_of(boxes: Sequence[Boxes]) -> Boxes:
    """For each member, the least box around all of its boxes."""
    stacked = np.stack(boxes)
    return np.stack([stacked[..., 0].min(axis=0), stacked[..., 1].max(axis=0)], axis=-1)


def _within_far(ends: Sequence[float]) -> list[int]:
    return [int(max(-FAR, min(end, FAR))) for end in ends]


@dataclass(frozen=True)
class SearchedRanges:
    """How far each member's unknowns are searched: finite `ranges`.

    Where `unproved`, starts beyond them may fit, with values in `unsearched`.
    """

    ranges: Boxes
    unproved: Mask
    unsearched: NDArray[np.int64]

    def __getitem__(self, chosen: slice | NDArray[np.bool_]) -> "SearchedRanges":
        return SearchedRanges(self.ranges[chosen], self.unproved[chosen], self.unsearched[chosen])


def is_wide(ranges: Box) -> bool:
    """Whether some range is too long to search whole."""
    return any(high - low > MOST_PROVED_STARTS for low, high in ranges.values())


class RangeCutter:
    """Cuts open ranges down as `solve` would. One proof serves a whole box of members where it can."""

    def __init__(self, game: Game, members: Members, progress: Progress) -> None:
        self._game, self._members, self._progress = game, members, progress
        # The questions' proofs about one box share their work.
        self._prover = lru_cache(_KEPT_PROVERS)(lambda _box: Prover(game))

    def __call__(self, part: Part, written: Boxes, effort: int) -> SearchedRanges:
        found = SearchedRanges(written.copy(), np.zeros(len(written), np.bool_), np.zeros((len(written), 2), np.int64))
        wide = written[..., 1] - written[..., 0] > MOST_PROVED_STARTS
        for rows, plan in self._plans(part, np.flatnonzero(wide.any(axis=1)), effort) if wide.any() else ():
            for place, unknown in enumerate(part.start.unknowns):
                cut, (least, most) = rows[wide[rows, place]], _within_far(plan.ranges[unknown.key])
                low, high = written[cut, place].T
                found.ranges[cut, place, 0] = np.maximum(low, np.minimum(least, high - _SHORTEST_SEARCH))
                found.ranges[cut, place, 1] = np.minimum(high, np.maximum(most, low + _SHORTEST_SEARCH))
            if plan.unsearched is not None:
                found.unproved[rows], found.unsearched[rows] = True, _within_far(plan.unsearched)
        return found

    def _plans(self, part: Part, rows: NDArray[np.intp], effort: int) -> Iterator[tuple[NDArray[np.intp], Search]]:
        self._progress(Message("families.closing_ranges"), 0, 0)
        members = self._members[rows]
        box = box_around(self._game.named("parameter"), members)
        plan = plan_search(self._game, part, self._prover(tuple(box.values())), effort, box)
        if len(rows) == 1 or (plan.unsearched is None and len(rows) * cells(plan.ranges) <= _WORTH_A_PROOF):
            yield rows, plan
            return
        # Parameters with few values are the steps and factors, on which a proof hangs most.
        choices = [(values, column) for column in members.T if len(values := np.unique(column)) > 1]
        values, column = min(choices, key=lambda choice: len(choice[0]))
        lower = column < values[len(values) // 2]
        yield from self._plans(part, rows[lower], effort)
        yield from self._plans(part, rows[~lower], effort)


@contextmanager
def each_start(
    kernel: Kernel, game: Game, start: Start, member: JitValue, parameters: Box, fail: Callable[[], None]
) -> Iterator[Scope]:
    """Code that runs at each start of a member, in ascending order, with its parameters and unknowns in scope.

    The kernel has the arrays `members` and `ranges`, with a row for each member.
    """
    values, ranges = load_row(kernel, "members", member, list(parameters)), kernel.array("ranges")
    unknowns = {key: (max(low, -FAR), min(high, FAR)) for key, (low, high) in start.ranges(parameters).items()}
    with ExitStack() as loops:
        for place, key in enumerate(unknowns):
            low = 2 * (member * len(unknowns) + place)
            values[key] = loops.enter_context(kernel.range(ranges[low], ranges[low + 1] + 1))
        scope = Scope(kernel, values, parameters | unknowns, fail)
        with kernel.when(scope(start.admits(game))):
            yield scope


class StartSurvey:
    """Counts one set of starts and finds where they lie, for any members within `parameters`."""

    def __init__(self, game: Game, start: Start, parameters: Box) -> None:
        self._width = len(game.fields)
        ends = [end for u in start.unknowns for end in (u.low or Const(-FAR), u.high or Const(FAR))]
        self._ends = Formulas(list(parameters), ends)

        kernel = Kernel(start="i64", stop="i64", members="i64*", ranges="i64*", counts="i64*", boxes="i64*")
        boxes = kernel.array("boxes")
        with kernel.range(kernel.number("start"), kernel.number("stop")) as member, kernel.block() as faulty:
            count = kernel.variable(0)
            extremes = [kernel.variable(end) for _ in game.fields for end in (FAR, -FAR)]
            with each_start(kernel, game, start, member, parameters, faulty.jump) as scope:
                count.value += 1
                for value, low, high in zip(map(scope, start.position), extremes[::2], extremes[1::2], strict=True):
                    low.value, high.value = kernel.min(low.value, value), kernel.max(high.value, value)
            kernel.array("counts")[member] = count.value
            for place, extreme in enumerate(extremes):
                boxes[member * len(extremes) + place] = extreme.value
        self._survey = kernel.compile(hand_tuned=True)

    def written(self, members: Members) -> tuple[Boxes, Mask]:
        """The unknowns' ranges as the task gives them, and the members for which they cannot be computed."""
        ends, faulty = self._ends(members)
        return ends.clip(-FAR, FAR).reshape(len(members), ends.shape[1] // 2, 2), faulty

    def __call__(self, members: Members, ranges: Boxes, progress: Progress) -> tuple[NDArray[np.int64], Boxes]:
        """How many starts each member has, or -1 after a fault; and the least box around them."""
        counts, boxes = np.full(len(members), -1, np.int64), np.zeros((len(members), self._width, 2), np.int64)
        arrays = {"members": np.ascontiguousarray(members), "ranges": np.ascontiguousarray(ranges)}
        for start, stop in slices(len(members), int(max(1, 2**30 // volumes(ranges).max(initial=1)))):
            self._survey(start=start, stop=stop, counts=counts, boxes=boxes, **arrays)
            progress(Message("families.finding_starts"), stop, len(members))
        return counts, boxes
