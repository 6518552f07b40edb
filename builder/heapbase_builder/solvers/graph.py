"""A game's moves as an edge list, over a box or over the positions reachable from some starts."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder import limits
from heapbase_builder.capacity import require_memory
from heapbase_builder.errors import LimitError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.solvers.codegen import Scope, each_result, playable_moves, prepare
from heapbase_builder.solvers.jit import Kernel, Operand
from heapbase_builder.solvers.layout import ARGUMENTS, SMALL, Layout
from heapbase_builder.solvers.pages import grown
from heapbase_builder.solvers.slices import slices

# Three nodes stand for all positions outside the graph; real ones are numbered from FIRST.
LOST, WON, OUTSIDE, FIRST = range(4)
# A node's kind.
PLAYING, STUCK_LOSS, STUCK_WIN, FINISHED, UNEXPLORED = range(5)
_FAULT, _FULL = 1, 2
BYTES_PER_NODE, BYTES_PER_EDGE = 48, 12

# Emits the node of an unfinished position. It may call the second argument to ask for more room and be run again.
Locate = Callable[[Scope, Callable[[], None]], Operand]


class Graph:
    """Node `n` has the successors `targets[edges[n] : edges[n + 1]]`. The first `explored` nodes are filled in."""

    def __init__(self, game: Game, box: Box, locate: Locate, arguments: dict[str, str], optimise: bool) -> None:
        self.game, box = prepare(game, box)
        self.kinds = np.array([STUCK_LOSS, STUCK_WIN, UNEXPLORED], np.uint8)
        self.edges = np.zeros(FIRST + 1, np.int64)
        self.targets = np.zeros(1024, np.int32)
        self._reached = np.full(1, FIRST, np.int64)
        kernel = Kernel(
            **{"positions": "i64*", "start": "i64", "stop": "i64", "room": "i64", "reached": "i64*"},
            **{"kinds": "u8*", "edges": "i64*", "targets": "i32*", **arguments},
        )
        with kernel.range(kernel.number("start"), kernel.number("stop")) as node:
            row = (node - kernel.number("start")) * len(box)
            values = {name: kernel.array("positions")[row + place] for place, name in enumerate(box)}
            self._emit_node(Scope(kernel, values, box, lambda: kernel.ret(_FAULT)), node, locate)
            kernel.array("reached")[0] = node + 1
        self._expand = kernel.compile(optimise=optimise)

    @property
    def explored(self) -> int:
        return int(self._reached[0])

    def rewind(self, explored: int) -> None:
        self._reached[0] = explored

    def _emit_node(self, here: Scope, node: Operand, locate: Locate) -> None:
        kernel, game = here.kernel, self.game
        first = kernel.array("edges")[node]
        edge, kind = kernel.variable(first), kernel.variable(FINISHED)
        with kernel.when(here(game.end).eq(0)):
            for move in playable_moves(game, here.box):
                with each_result(game, move, here) as (there, _):
                    with kernel.when(edge.value >= kernel.number("room"), likely=False):
                        kernel.ret(_FULL)
                    with kernel.block() as done:
                        with kernel.when(there(game.end)):
                            kernel.array("targets")[edge.value] = kernel.select(there(game.last_mover_wins), LOST, WON)
                            done.jump()
                        kernel.array("targets")[edge.value] = locate(there, lambda: kernel.ret(_FULL))
                    edge.value += 1
            kind.value = PLAYING
            with kernel.when(edge.value.eq(first)):
                kind.value = kernel.select(here(game.stuck_loses), STUCK_LOSS, STUCK_WIN)
        kernel.array("kinds")[node] = kind.value
        kernel.array("edges")[node + 1] = edge.value

    def reserve(self, nodes: int) -> None:
        if nodes > limits.GRAPH_POSITIONS:
            raise LimitError(f"the general pass needs over {limits.GRAPH_POSITIONS:,} positions, which is its limit")
        require_memory((nodes - len(self.kinds)) * BYTES_PER_NODE, f"a graph of {nodes:,} positions")
        self.kinds, self.edges = grown(self.kinds, nodes), grown(self.edges, nodes + 1)

    def reserve_edges(self, edges: int) -> None:
        if edges > limits.GRAPH_MOVES:
            raise LimitError(f"the general pass needs about {edges:,} moves; its limit is {limits.GRAPH_MOVES:,}")
        require_memory(edges * BYTES_PER_EDGE, f"a graph of {edges:,} moves")
        self.targets = grown(self.targets, edges)

    def explore(self, positions: NDArray[np.int64], short_of_nodes: Callable[[], bool], **arguments: Any) -> int:
        """Fill in the next nodes, which have these positions, until room runs out. Returns how many were done."""
        start = self.explored
        status = self._expand(
            **{"positions": positions, "start": start, "stop": start + len(positions), "room": len(self.targets)},
            **{"reached": self._reached, "kinds": self.kinds, "edges": self.edges, "targets": self.targets},
            **arguments,
        )
        if status == _FAULT:
            self.game.raise_fault(positions[self.explored - start].tolist())
        if status == _FULL and not short_of_nodes():
            self.reserve_edges(2 * len(self.targets))
        return self.explored - start


def box_graph(game: Game, layout: Layout, moves_each: float, progress: Progress) -> Graph:
    def locate(there: Scope, _: Callable[[], None]) -> Operand:
        node = there.kernel.variable(OUTSIDE)
        with there.kernel.when(~layout.is_outside(there)):
            node.value = layout.cell(there.kernel, there.values) + FIRST
        return node.value

    edges = int(layout.count * moves_each) + 1024
    require_memory(layout.count * BYTES_PER_NODE + edges * BYTES_PER_EDGE, f"a graph of {layout.count:,} positions")
    graph = Graph(game, layout.box, locate, ARGUMENTS, optimise=edges > SMALL)
    graph.reserve(FIRST + layout.count)
    graph.reserve_edges(edges)
    for start, stop in slices(layout.count, 1 << 16):
        positions = np.stack(list(layout.fields(start, stop).values()), axis=1, dtype=np.int64)
        while len(positions):
            positions = positions[graph.explore(positions, lambda: False, **layout.arguments) :]
        progress("listing moves", stop, layout.count)
    return graph
