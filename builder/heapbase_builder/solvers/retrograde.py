"""The general pass: count each position's unresolved moves, and settle positions in order of plies."""

from functools import cache
from typing import Any

import numpy as np

from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress
from heapbase_builder.solvers.graph import FINISHED, FIRST, OUTSIDE, STUCK_LOSS, STUCK_WIN, UNEXPLORED, Graph
from heapbase_builder.solvers.jit import Compiled, Kernel, Value
from heapbase_builder.solvers.layout import SMALL
from heapbase_builder.solvers.pages import zeros
from heapbase_builder.solvers.rows import DRAW, LOSS, UNKNOWN, WIN, Integers, Rows
from heapbase_builder.solvers.slices import slices

_COUNT, _REVERSE, _OUTCOMES, _BOUNDS, _NIMBERS = range(5)
_ARRAYS = {
    **{"edges": "i64*", "targets": "i32*", "back_edges": "i32*", "sources": "i32*", "queue": "i32*", "tail": "i64*"},
    **{"waiting": "i32*", "outcome": "i8*", "plies": "i32*", "exact": "u8*", "nimbers": "i32*", "seen_from": "i32*"},
}


@cache
def _kernel(stage: int, optimise: bool) -> Compiled:
    """One stage over nodes start..stop, or over those places in the queue."""
    kernel = Kernel(start="i64", stop="i64", **_ARRAYS)
    edges, targets, back_edges, sources, queue, tail, waiting, outcome, plies, exact, nimbers, seen_from = map(
        kernel.array, _ARRAYS
    )

    def push(node: Value) -> None:
        queue[tail[0]] = node
        tail[0] += 1

    def last_to_wait_for(node: Value) -> Value:
        waiting[node] -= 1
        return waiting[node].eq(0)

    with kernel.range(kernel.number("start"), kernel.number("stop")) as index:
        if stage in (_COUNT, _REVERSE):
            with kernel.range(edges[index], edges[index + 1]) as edge:
                back_edges[targets[edge]] += 1 if stage == _COUNT else -1
                if stage == _REVERSE:
                    sources[back_edges[targets[edge]]] = index
        else:
            with kernel.when(index >= tail[0]):
                kernel.ret(1)
            node = queue[index]
            result, level = outcome[node], plies[node] + 1
            if stage == _NIMBERS:
                with kernel.range(edges[node], edges[node + 1]) as edge:
                    seen_from[nimbers[targets[edge]]] = node + 1
                with kernel.loop() as leave:
                    leave.jump(seen_from[nimbers[node]].ne(node + 1))
                    nimbers[node] += 1
            with kernel.range(back_edges[node], back_edges[node + 1]) as edge, kernel.block() as done:
                parent = sources[edge]
                if stage == _OUTCOMES:
                    done.jump(outcome[parent].ne(DRAW))
                    done.jump(~last_to_wait_for(parent) & result.ne(LOSS))
                    outcome[parent], plies[parent] = kernel.select(result.eq(LOSS), WIN, LOSS), level
                elif stage == _BOUNDS:
                    # A loss is as long as its longest move. Anything else may be as short as its shortest way out.
                    with kernel.when(outcome[parent].eq(LOSS)):
                        exact[parent] &= exact[node]
                        done.jump(~last_to_wait_for(parent))
                    done.jump(outcome[parent].ne(LOSS) & result.eq(WIN))
                    earlier = plies[parent]
                    with kernel.when(result.eq(LOSS) & ((earlier < 0) | earlier.eq(level))):
                        exact[parent] |= exact[node]
                    done.jump(earlier >= 0)
                    outcome[parent], plies[parent] = (
                        kernel.select(outcome[parent].eq(DRAW), UNKNOWN, outcome[parent]),
                        level,
                    )
                else:
                    done.jump(~last_to_wait_for(parent))
                push(parent)
    return kernel.compile(optimise=optimise)


class _Pass:
    def __init__(self, graph: Graph, nodes: int, progress: Progress) -> None:
        self._nodes, self._progress = nodes, progress
        edges, self.kinds = graph.edges[: nodes + 1], graph.kinds[:nodes]
        edges[graph.explored :], self.kinds[graph.explored :] = edges[graph.explored], UNEXPLORED
        sizes = {"back_edges": nodes + 1, "sources": int(edges[-1]), "tail": 1}
        self.arrays: dict[str, Any] = {
            name: zeros(sizes.get(name, nodes), f"{kind[0]}{int(kind[1:-1]) // 8}") for name, kind in _ARRAYS.items()
        } | {"edges": edges, "targets": graph.targets}
        self._run(_COUNT)
        self.leaks = bool(self.arrays["back_edges"][OUTSIDE]) or nodes > graph.explored
        np.cumsum(self.arrays["back_edges"], dtype=np.int32, out=self.arrays["back_edges"])
        self._run(_REVERSE)

    def _run(self, stage: int) -> None:
        moves = len(self.arrays["sources"])
        step = _kernel(stage, moves > 5 * SMALL)
        for start, stop in slices(self._nodes, max(1, 2**21 // (1 + moves // self._nodes))):
            if step(start=start, stop=stop, **self.arrays):
                return
            self._progress("solving" if stage > _REVERSE else "reversing moves", stop, self._nodes)

    def settle(self, stage: int, *seeds: Any) -> int:
        """Work back from the nodes in the masks, taken in order. Returns how many nodes were settled."""
        first = np.concatenate([np.flatnonzero(mask) for mask in seeds])
        self.arrays["queue"][: len(first)], self.arrays["tail"][0] = first, len(first)
        np.subtract(self.arrays["edges"][1:], self.arrays["edges"][:-1], out=self.arrays["waiting"])
        self._run(stage)
        return int(self.arrays["tail"][0])


def solve(graph: Graph, nodes: int, fields: dict[str, Integers], grundy: bool, progress: Progress) -> Rows:
    """Rows for the explored nodes, whose positions are `fields`. Other nodes, up to `nodes`, are unknown."""
    work = _Pass(graph, nodes, progress)
    outcome, plies, exact = (work.arrays[name] for name in ("outcome", "plies", "exact"))
    lost, won, unexplored = (work.kinds == kind for kind in (STUCK_LOSS, STUCK_WIN, UNEXPLORED))

    def seed_plies() -> None:
        plies[:], plies[lost], plies[won] = -1, 0, graph.game.losing_move_counts

    outcome[:], outcome[lost], outcome[won], outcome[unexplored] = DRAW, LOSS, WIN, UNKNOWN
    seed_plies()
    work.settle(_OUTCOMES, lost, won)
    if work.leaks:
        seed_plies()
        plies[unexplored], exact[:] = 0, (outcome == LOSS) | won
        work.settle(_BOUNDS, lost, unexplored, won)
    else:
        exact[:] = outcome != DRAW
    if grundy:
        if work.leaks:
            raise InputError("no Grundy values: play can leave the table; give ranges that hold all of it")
        if work.settle(_NIMBERS, np.diff(work.arrays["edges"]) == 0) < nodes:
            raise InputError("no Grundy values: the game has a cycle, so play need not end")
    real = slice(FIRST, graph.explored)
    nimbers = work.arrays["nimbers"][real] if grundy else None
    rows = Rows(fields, outcome[real], plies[real], exact[real].view(np.bool_), nimbers)
    finished = work.kinds[real] == FINISHED
    return rows[~finished] if finished.any() else rows
