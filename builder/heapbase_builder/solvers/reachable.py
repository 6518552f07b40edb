"""The positions reachable from some starts, found one ply at a time through a hash table."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.errors import RuleError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.solvers import retrograde
from heapbase_builder.solvers.codegen import Scope
from heapbase_builder.solvers.graph import FIRST, UNEXPLORED, Graph, Locate
from heapbase_builder.solvers.jit import JitValue, Kernel, Operand
from heapbase_builder.solvers.outcomes import UNKNOWN
from heapbase_builder.solvers.pages import grown
from heapbase_builder.solvers.rows import Rows, narrowest
from heapbase_builder.solvers.slices import slices

_ARGUMENTS = {"nodes": "i64*", "slots": "i32*", "found": "i64*", "capacity": "i64"}
_MULTIPLIER = 0x2545F4914F6CDD1D


def _emit_intern(kernel: Kernel, position: Sequence[JitValue], full: Callable[[], None]) -> JitValue:
    """The position's node, which is added if it is new. There are two slots for each node of capacity."""
    nodes, slots, found, capacity = *map(kernel.array, ("nodes", "slots", "found")), kernel.number("capacity")
    digest = kernel.constant(0)
    for value in position:
        digest = (digest ^ value).wrapping_mul(_MULTIPLIER)
        digest ^= digest >> 32
    slot, node = kernel.variable(digest & (2 * capacity - 1)), kernel.variable()
    with kernel.loop() as leave:
        node.value = slots[slot.value]
        with kernel.when(node.value.eq(0)):
            with kernel.when(found[0].eq(capacity), likely=False):
                full()
            slots[slot.value] = node.value = found[0]
            found[0] = node.value + 1
            for place, value in enumerate(position):
                nodes[node.value * len(position) + place] = value
            leave.jump()
        same = kernel.constant(1).ne(0)
        for place, value in enumerate(position):
            same &= nodes[node.value * len(position) + place].eq(value)
        leave.jump(same)
        slot.value = (slot.value + 1) & (2 * capacity - 1)
    return node.value


class _TolerantGraph(Graph):
    """Leaves a position unexplored where the rules overflow or divide by zero, and goes on."""

    def _emit_node(self, here: Scope, node: Operand, locate: Locate) -> None:
        kernel = here.kernel
        with kernel.block() as done:

            def fail() -> None:
                kernel.array("kinds")[node] = UNEXPLORED
                kernel.array("edges")[node + 1] = kernel.array("edges")[node]
                done.jump()

            super()._emit_node(Scope(kernel, here.values, here.box, fail), node, locate)

    def emptied(self) -> Self:
        """A graph with the same machine code and no positions."""
        graph = copy(self)
        graph.kinds, graph.edges = self.kinds[:FIRST].copy(), self.edges[: FIRST + 1].copy()
        graph.targets, graph._reached = np.zeros(1024, np.int32), np.full(1, FIRST, np.int64)
        return graph


class Explorer:
    """Grows a table outwards from unfinished `starts`, a row for each. All that they reach must lie in `box`."""

    _graph_type: type[Graph] = Graph

    def __init__(self, game: Game, box: Box, starts: NDArray[np.int64], progress: Progress, *, large: bool) -> None:
        def locate(there: Scope, full: Callable[[], None]) -> Operand:
            return _emit_intern(there.kernel, [there.values[name] for name in game.names], full)

        width = len(game.fields)
        self._names, self._progress, self._large = game.names, progress, large
        self._graph = self._graph_type(game, box, locate, _ARGUMENTS, optimise=large)
        kernel = Kernel(positions="i64*", count="i64", **_ARGUMENTS)
        with kernel.range(0, kernel.number("count")) as row:
            _emit_intern(kernel, [kernel.array("positions")[row * width + place] for place in range(width)], kernel.ret)
        self._intern = kernel.compile(optimise=large)
        self._begin(starts)

    def _begin(self, starts: NDArray[np.int64]) -> None:
        self._found = np.full(1, FIRST, np.int64)
        self._index(starts, 1 << (2 * len(starts) + 1024).bit_length())
        self.plies = 0
        self.nearest_settled = 0  # as last solved: how many positions, from the starts outwards, are all unknown
        self.fault: RuleError | None = None

    @property
    def size(self) -> int:
        return self._graph.explored - FIRST

    @property
    def complete(self) -> bool:
        return self._graph.explored == int(self._found[0])

    def _arguments(self) -> dict[str, Any]:
        return {"nodes": self._nodes, "slots": self._slots, "found": self._found, "capacity": len(self._nodes)}

    def _index(self, positions: NDArray[np.int64], capacity: int) -> None:
        self._graph.reserve(capacity)
        self._nodes = grown(positions[:0], capacity)
        self._slots = np.zeros(2 * capacity, np.int32)
        self._found[0] = FIRST
        for start, stop in slices(len(positions)):
            self._intern(positions=positions[start:stop], count=stop - start, **self._arguments())

    def _make_room(self) -> bool:
        if short := int(self._found[0]) == len(self._nodes):
            self._index(self._nodes[FIRST:], 2 * len(self._nodes))
        return short

    def widen(self, plies: float, positions: float) -> None:
        """Take in whole plies, up to `plies` of them, while the table stays within `positions`.

        The table stops short of a position where the rules overflow or divide by zero, and keeps that as its `fault`.
        """
        graph = self._graph
        while not self.complete and not self.fault and self.plies < plies and int(self._found[0]) - FIRST <= positions:
            first, last = graph.explored, int(self._found[0])
            try:
                for _, stop in slices(last - first, 1 << 16):
                    while graph.explored < first + stop:
                        graph.explore(
                            self._nodes[graph.explored : first + stop].copy(), self._make_room, **self._arguments()
                        )
                    self._progress(Message("building.finding"), self.size, 0)
            except RuleError as error:
                self.fault = error
                graph.rewind(first)
                return
            self.plies += 1

    def solve(self, *, grundy: bool = False) -> Rows:
        columns = self._nodes[FIRST : self._graph.explored].T
        fields = {
            name: column.astype(narrowest(column.min(initial=0), column.max(initial=0)))
            for name, column in zip(self._names, columns, strict=True)
        }
        graph = self._graph.reversed(int(self._found[0]), self._progress)
        values = retrograde.solve(graph, grundy, self._progress)[: self.size]
        is_settled = values.outcome != UNKNOWN
        self.nearest_settled = int(is_settled.argmax()) if is_settled.any() else self.size
        return values.at(fields)[np.lexsort(columns[::-1])]


class FamilyExplorer(Explorer):
    """Compiled once for many games. A faulty position has no row and counts as unknown: it stops no other game."""

    _graph_type = _TolerantGraph
    _graph: _TolerantGraph

    def __init__(self, game: Game, box: Box) -> None:
        super().__init__(game, box, np.zeros((0, len(game.fields)), np.int64), silent, large=True)
        self.game = self._graph.game

    def from_starts(self, starts: NDArray[np.int64], progress: Progress) -> Self:
        explorer = copy(self)
        explorer._graph, explorer._progress = self._graph.emptied(), progress
        explorer._begin(starts)
        return explorer

    def faulty_positions(self) -> NDArray[np.int64]:
        """Those nearest to the starts come first."""
        explored = slice(FIRST, self._graph.explored)
        return np.asarray(self._nodes[explored][self._graph.kinds[explored] == UNEXPLORED])

    def solve(self, *, grundy: bool = False) -> Rows:
        rows = super().solve(grundy=grundy)
        faulty = (rows.outcome == UNKNOWN) & (rows.min_plies == 0)
        return rows[~faulty] if faulty.any() else rows
