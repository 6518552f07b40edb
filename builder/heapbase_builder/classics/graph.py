"""A token on a graph that is given edge by edge. A player who cannot move loses."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from heapbase_builder.classics.octal import mex

_Neighbours = Mapping[str, Sequence[str]]


class SolvedGraph(NamedTuple):
    """The values of the vertices of a game on a graph.

    `plies` lacks the drawn vertices, and `grundy` those that can reach a cycle.
    """

    plies: dict[str, int]
    grundy: dict[str, int]

    def outcome(self, vertex: str) -> Literal["win", "loss", "draw"]:
        if vertex not in self.plies:
            return "draw"
        return "win" if self.plies[vertex] % 2 else "loss"


def solve_graph(successors: _Neighbours) -> SolvedGraph:
    """The plies and the Grundy values of a graph, worked backwards from the vertices that have no move."""
    predecessors: dict[str, list[str]] = {vertex: [] for vertex in successors}
    for vertex, targets in successors.items():
        for target in targets:
            predecessors[target].append(vertex)
    return SolvedGraph(_plies(successors, predecessors), _grundy_values(successors, predecessors))


def _plies(successors: _Neighbours, predecessors: _Neighbours) -> dict[str, int]:
    """A vertex is settled by its first move to a loss, or else by the last of its moves."""
    unsettled = {vertex: len(targets) for vertex, targets in successors.items()}
    queue = [vertex for vertex, count in unsettled.items() if not count]
    plies = dict.fromkeys(queue, 0)
    for target in queue:
        for vertex in predecessors[target]:
            unsettled[vertex] -= 1
            if vertex not in plies and (plies[target] % 2 == 0 or not unsettled[vertex]):
                plies[vertex] = plies[target] + 1
                queue.append(vertex)
    return plies


def _grundy_values(successors: _Neighbours, predecessors: _Neighbours) -> dict[str, int]:
    unsettled = {vertex: len(targets) for vertex, targets in successors.items()}
    queue = [vertex for vertex, count in unsettled.items() if not count]
    grundy: dict[str, int] = {}
    for target in queue:
        grundy[target] = mex(grundy[option] for option in successors[target])
        for vertex in predecessors[target]:
            unsettled[vertex] -= 1
            if not unsettled[vertex]:
                queue.append(vertex)
    return grundy
