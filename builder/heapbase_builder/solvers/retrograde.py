"""The general pass: count each position's unresolved moves, and settle positions in order of plies."""

from enum import Enum, auto
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.solvers.graph import FIRST, STUCK_LOSS, STUCK_WIN, UNEXPLORED, ReversedGraph
from heapbase_builder.solvers.jit import Compiled, JitValue, Kernel, Label
from heapbase_builder.solvers.outcomes import DRAW, LOSS, UNKNOWN, WIN
from heapbase_builder.solvers.pages import zeros
from heapbase_builder.solvers.rows import Rows

# Until a node is settled, its `plies` holds minus the number of moves that it still waits for.
_ARRAYS = {
    **{"back_starts": "i32*", "sources": "i32*", "queue": "i32*", "tail": "i64*"},
    **{"outcome": "i8*", "plies": "i32*", "exact": "u8*"},
    **{"starts": "i32*", "targets": "i32*", "nimbers": "i32*", "seen_from": "i32*"},
}


class _Stage(Enum):
    """What one backward pass over the graph finds."""

    OUTCOMES = auto()
    BOUNDS = auto()
    NIMBERS = auto()


def no_grundy_values(cause: Message) -> InputError:
    return InputError(Message("building.no_grundy", cause=cause))


def solve(graph: ReversedGraph, grundy: bool, progress: Progress) -> Rows:
    """The value of each node from FIRST on, with no fields. The graph's `kinds` and `moves` are used up."""
    lost, won, unexplored = (np.flatnonzero(graph.kinds == kind) for kind in (STUCK_LOSS, STUCK_WIN, UNEXPLORED))
    if grundy and graph.leaks:
        raise no_grundy_values(Message("building.play_leaves"))
    work = _Settling(graph, progress)
    nimbers = work.nimbers(graph.moves.copy()) if grundy else None
    outcome, exact = graph.kinds, work.arrays["exact"]

    def waiting(moves: NDArray[np.int32]) -> NDArray[np.int32]:
        np.negative(moves, out=moves)
        moves[won] = graph.game.losing_move_counts
        return moves

    plies = waiting(graph.moves.copy() if graph.leaks else graph.moves)
    work.settle(_Stage.OUTCOMES, plies, lost, won)
    if graph.leaks:
        plies, exact[:], exact[won] = waiting(graph.moves), outcome == LOSS, True
        work.settle(_Stage.BOUNDS, plies, lost, unexplored, won)
    else:
        np.not_equal(outcome, DRAW, out=exact.view(np.bool_))
    np.maximum(plies, -1, out=plies)
    return Rows({}, outcome, plies, exact.view(np.bool_), nimbers)[FIRST:]


class _Settling:
    """The arrays of one graph's values, and the passes that fill them."""

    def __init__(self, graph: ReversedGraph, progress: Progress) -> None:
        self._sources, self._progress = graph.sources, progress
        count, unused = len(graph.sources), np.zeros(0, np.int32)
        self.arrays: dict[str, NDArray[Any]] = dict.fromkeys(_ARRAYS, unused) | {
            **{"back_starts": graph.sources.starts, "sources": graph.sources.nodes},
            **{"queue": zeros(count, np.int32), "tail": zeros(1, np.int64)},
            **{"outcome": graph.kinds, "exact": zeros(count, np.uint8)},
        }

    def settle(self, stage: _Stage, plies: NDArray[np.int32], *seeds: NDArray[np.intp]) -> int:
        """Work back from the seeds, taken in order. Returns how many nodes were settled."""
        queue, tail, first = self.arrays["queue"], self.arrays["tail"], np.concatenate(seeds)
        queue[: len(first)], tail[0] = first, len(first)
        step, head, settled = _kernel(stage, self._sources.is_large), 0, 0
        for start, stop in self._sources.slices():
            done = step(start=head, stop=head + stop - start, **self.arrays | {"plies": plies}) - head
            head, settled = head + done, settled + done
            self._progress(Message("building.solving"), settled, len(self._sources))
            if head == tail[0]:
                break
            if (left := int(tail[0]) - head) <= head:  # moved to the front, the queue stays on pages already touched
                queue[:left], tail[0], head = queue[head : head + left], left, 0
        return settled

    def nimbers(self, moves: NDArray[np.int32]) -> NDArray[np.int32]:
        count, targets = len(moves), self._sources.reversed(self._progress)
        nimbers = zeros(count, np.int32)
        self.arrays |= {"starts": targets.starts, "targets": targets.nodes}
        self.arrays |= {"nimbers": nimbers, "seen_from": zeros(count, np.int32)}
        if self.settle(_Stage.NIMBERS, -moves, np.flatnonzero(moves == 0)) < count:
            raise no_grundy_values(Message("building.has_cycle"))
        return nimbers


@cache
def _kernel(stage: _Stage, optimise: bool) -> Compiled:
    """Settles the nodes at places start..stop of the queue, and returns the place that it got to."""
    kernel = Kernel(start="i64", stop="i64", **_ARRAYS)
    back_starts, queue, tail = map(kernel.array, ("back_starts", "queue", "tail"))
    with kernel.range(kernel.number("start"), kernel.number("stop")) as place:
        with kernel.when(place >= tail[0]):
            kernel.ret(place)
        node = queue[place]
        result, level = kernel.array("outcome")[node], kernel.array("plies")[node] + 1
        if stage is _Stage.NIMBERS:
            _emit_nimber(kernel, node)
        with kernel.range(back_starts[node], back_starts[node + 1]) as link, kernel.block() as unsettled:
            parent = kernel.array("sources")[link]
            match stage:
                case _Stage.OUTCOMES:
                    _emit_outcome(parent, result, level, unsettled)
                case _Stage.BOUNDS:
                    _emit_bound(parent, node, result, level, unsettled)
                case _Stage.NIMBERS:
                    unsettled.jump(_waits_for_more(parent))
            queue[tail[0]] = parent
            tail[0] += 1
    kernel.ret(kernel.number("stop"))
    return kernel.compile(optimise=optimise)


def _waits_for_more(node: JitValue) -> JitValue:
    """Count off one of the node's moves."""
    plies = node.kernel.array("plies")
    plies[node] += 1
    return plies[node] < 0


def _emit_outcome(parent: JitValue, result: JitValue, level: JitValue, unsettled: Label) -> None:
    kernel = parent.kernel
    outcome, plies = kernel.array("outcome"), kernel.array("plies")
    unsettled.jump(plies[parent] >= 0)
    unsettled.jump(_waits_for_more(parent) & result.ne(LOSS))
    outcome[parent], plies[parent] = kernel.select(result.eq(LOSS), WIN, LOSS), level


def _emit_bound(parent: JitValue, node: JitValue, result: JitValue, level: JitValue, unsettled: Label) -> None:
    """A loss is as long as its longest move. Anything else may be as short as its shortest way out."""
    kernel = parent.kernel
    outcome, plies, exact = map(kernel.array, ("outcome", "plies", "exact"))
    with kernel.when(outcome[parent].eq(LOSS)):
        exact[parent] &= exact[node]
        unsettled.jump(_waits_for_more(parent))
    with kernel.when(outcome[parent].ne(LOSS)):
        unsettled.jump(result.eq(WIN))
        earlier = plies[parent]
        with kernel.when(result.eq(LOSS) & ((earlier < 0) | earlier.eq(level))):
            exact[parent] |= exact[node]
        unsettled.jump(earlier >= 0)
        outcome[parent] = kernel.select(outcome[parent].eq(DRAW), UNKNOWN, outcome[parent])
    plies[parent] = level


def _emit_nimber(kernel: Kernel, node: JitValue) -> None:
    starts, nimbers, seen_from = map(kernel.array, ("starts", "nimbers", "seen_from"))
    with kernel.range(starts[node], starts[node + 1]) as link:
        seen_from[nimbers[kernel.array("targets")[link]]] = node + 1
    with kernel.loop() as leave:
        leave.jump(seen_from[nimbers[node]].ne(node + 1))
        nimbers[node] += 1
