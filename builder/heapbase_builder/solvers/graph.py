"""A game's moves as a graph, over a box or over the positions reachable from some starts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder import limits
from heapbase_builder.capacity import require_memory
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.solvers.codegen import Scope, each_result, playable_moves, prepare
from heapbase_builder.solvers.jit import JitValue, Kernel, Operand
from heapbase_builder.solvers.layout import RUN_ARGUMENTS, SMALL, Layout
from heapbase_builder.solvers.links import GATHERING_ARGUMENTS, Links, emit_link, gather_links
from heapbase_builder.solvers.outcomes import DRAW, LOSS, OUTCOMES, UNKNOWN, WIN
from heapbase_builder.solvers.pages import grown, zeros
from heapbase_builder.solvers.slices import slices

# Three nodes stand for all positions outside the graph; real ones are numbered from FIRST.
LOST, WON, OUTSIDE, FIRST = range(4)
# A node's kind is the outcome that it has unless its moves give another, or else FINISHED.
PLAYING, STUCK_LOSS, STUCK_WIN, UNEXPLORED, FINISHED = DRAW, LOSS, WIN, UNKNOWN, len(OUTCOMES)
_FIRST_KINDS = (STUCK_LOSS, STUCK_WIN, UNEXPLORED)
_FAULT, _FULL = -1, -2
# A box lists its moves only backwards. Reachable positions list them both ways, and keep their fields and an index.
BOX_BYTES_PER_NODE, _BOX_BYTES_PER_MOVE = 15, 4
_BYTES_PER_NODE, _BYTES_PER_MOVE = 48, 12

# Emits the node of an unfinished position. It may call the second argument to ask for more room and be run again.
Locate = Callable[[Scope, Callable[[], None]], Operand]


@dataclass(frozen=True)
class ReversedGraph:
    """What the general pass works on: for each node its kind, its number of `moves`, and the `sources` that lead to it.

    It `leaks` if a move leads to a position whose own moves are not known.
    """

    game: Game
    kinds: NDArray[np.int8]
    moves: NDArray[np.int32]
    sources: Links
    leaks: bool


def _emit_moves(
    game: Game, here: Scope, locate: Callable[[Scope], Operand], link: Callable[[JitValue, JitValue], None]
) -> tuple[JitValue, JitValue]:
    """Emit `link(number of the move, its target)` for each move from a position. Returns its kind and their count."""
    kernel = here.kernel
    kind, count, target = kernel.variable(FINISHED), kernel.variable(0), kernel.variable()
    with kernel.when(here(game.end).eq(0)):
        for move in playable_moves(game, here.box):
            with each_result(game, move, here) as (there, _):
                with kernel.block() as found:
                    with kernel.when(there(game.end)):
                        target.value = kernel.select(there(game.last_mover_wins), LOST, WON)
                        found.jump()
                    target.value = locate(there)
                link(count.value, target.value)
                count.value += 1
        kind.value = PLAYING
        with kernel.when(count.value.eq(0)):
            kind.value = kernel.select(here(game.stuck_loses), STUCK_LOSS, STUCK_WIN)
    return kind.value, count.value


def _require_nodes(nodes: int, needed: float) -> None:
    if nodes > limits.GRAPH_POSITIONS:
        raise LimitError(Message("building.too_many_nodes", limit=limits.GRAPH_POSITIONS))
    require_memory(needed, Message("building.graph_of_positions", count=nodes))


def _require_moves(moves: int, needed: float) -> None:
    if moves > limits.GRAPH_MOVES:
        raise LimitError(Message("building.too_many_links", count=moves, limit=limits.GRAPH_MOVES))
    require_memory(needed, Message("building.graph_of_moves", count=moves))


class Graph:
    """Node `n` has the successors `targets[edges[n] : edges[n + 1]]`. The first `explored` nodes are filled in."""

    def __init__(self, game: Game, box: Box, locate: Locate, arguments: dict[str, str], optimise: bool) -> None:
        self.game, box = prepare(game, box)
        self.kinds = np.array(_FIRST_KINDS, np.int8)
        self.edges = np.zeros(FIRST + 1, np.int32)
        self.targets = np.zeros(1024, np.int32)
        self._reached = np.full(1, FIRST, np.int64)
        kernel = Kernel(
            **{"positions": "i64*", "start": "i64", "stop": "i64", "room": "i64", "reached": "i64*"},
            **{"kinds": "i8*", "edges": "i32*", "targets": "i32*", **arguments},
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
        kernel = here.kernel
        first = kernel.array("edges")[node]

        def link(number: JitValue, target: JitValue) -> None:
            with kernel.when(first + number >= kernel.number("room"), likely=False):
                kernel.ret(_FULL)
            kernel.array("targets")[first + number] = target

        kind, count = _emit_moves(self.game, here, lambda there: locate(there, lambda: kernel.ret(_FULL)), link)
        kernel.array("kinds")[node] = kind
        kernel.array("edges")[node + 1] = first + count

    def reserve(self, nodes: int) -> None:
        _require_nodes(nodes, (nodes - len(self.kinds)) * _BYTES_PER_NODE)
        self.kinds, self.edges = grown(self.kinds, nodes), grown(self.edges, nodes + 1)

    def _reserve_edges(self, edges: int) -> None:
        _require_moves(edges, edges * _BYTES_PER_MOVE)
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
            self._reserve_edges(2 * len(self.targets))
        return self.explored - start

    def reversed(self, nodes: int, progress: Progress) -> ReversedGraph:
        """The graph of `nodes` nodes, of which those that are not explored yet have no moves."""
        edges, kinds = self.edges[: nodes + 1], self.kinds[:nodes]
        edges[self.explored :], kinds[self.explored :] = edges[self.explored], UNEXPLORED
        sources = Links(edges, self.targets[: edges[-1]]).reversed(progress)
        return ReversedGraph(
            self.game, kinds.copy(), np.diff(edges), sources, leaks=bool((kinds[FIRST:] == UNEXPLORED).any())
        )


def box_graph(game: Game, layout: Layout, moves_each: float, progress: Progress) -> ReversedGraph:
    """Cell `n` is node `FIRST + n`. The moves are worked out twice from the rules, to save keeping them forwards."""
    game, _ = prepare(game, layout.box)
    nodes, expected_moves = FIRST + layout.count, int(layout.count * moves_each)
    _require_nodes(nodes, nodes * BOX_BYTES_PER_NODE)
    _require_moves(expected_moves, nodes * BOX_BYTES_PER_NODE + expected_moves * _BOX_BYTES_PER_MOVE)
    list_moves = _box_kernel(game, layout).compile(optimise=expected_moves > SMALL)
    kinds, moves = zeros(nodes, np.int8, touched=True), zeros(nodes, np.int32, touched=True)
    kinds[:FIRST], stopped_at = _FIRST_KINDS, np.zeros(1, np.int64)

    def each_link(filling: bool, **arguments: object) -> None:
        total, stage = 0, Message("building.reversing") if filling else Message("building.listing")
        for start, stop in slices(layout.count, max(1, int(2**22 / (1 + moves_each)))):
            arguments |= layout.run_arguments(start, stop)
            count = list_moves(kinds=kinds, moves=moves, stopped_at=stopped_at, filling=filling, **arguments)
            if count == _FAULT:
                game.raise_fault(layout.position(int(stopped_at[0])))
            total += count
            progress(stage, stop, layout.count)
        if not filling:
            _require_moves(total, total * _BOX_BYTES_PER_MOVE)

    sources = gather_links(nodes, each_link)
    return ReversedGraph(game, kinds, moves, sources, leaks=bool(sources.starts[OUTSIDE] < sources.starts[FIRST]))


def _box_kernel(game: Game, layout: Layout) -> Kernel:
    """Gathers the links from a run of cells, and returns their number."""
    kernel = Kernel(kinds="i8*", moves="i32*", stopped_at="i64*", **RUN_ARGUMENTS, **GATHERING_ARGUMENTS)
    total = kernel.variable(0)

    def locate(there: Scope) -> Operand:
        node = kernel.variable(OUTSIDE)
        with kernel.when(~layout.is_outside(there), likely=True):
            node.value = layout.cell(kernel, there.values) + FIRST
        return node.value

    with layout.each_line(kernel) as line, kernel.range(line.start, line.stop) as cell:
        node = FIRST + cell
        here = layout.scope(line, cell, fault_status=_FAULT)
        kind, count = _emit_moves(game, here, locate, lambda _, target: emit_link(kernel, node, target))
        kernel.array("kinds")[node], kernel.array("moves")[node] = kind, count
        total.value += count
    kernel.ret(total.value)
    return kernel
