"""A token on a graph that is given edge by edge. A player who cannot move loses."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from heapbase_builder.classics.octal import mex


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


def solve_graph(successors: Mapping[str, Sequence[str]]) -> SolvedGraph:
    predecessors: dict[str, list[str]] = {vertex: [] for vertex in successors}
    for vertex, targets in successors.items():
        for target in targets:
            predecessors[target].append(vertex)
    ends = [vertex for vertex, targets in successors.items() if not targets]

    plies, queue = dict.fromkeys(ends, 0), list(ends)
    unsettled = {vertex: len(targets) for vertex, targets in successors.items()}
    for target in queue:
        for vertex in predecessors[target]:
            unsettled[vertex] -= 1
            if vertex not in plies and (plies[target] % 2 == 0 or not unsettled[vertex]):
                plies[vertex] = plies[target] + 1
                queue.append(vertex)

    grundy: dict[str, int] = {}
    unsettled, queue = {vertex: len(targets) for vertex, targets in successors.items()}, list(ends)
    for target in queue:
        grundy[target] = mex(grundy[option] for option in successors[target])
        for vertex in predecessors[target]:
            unsettled[vertex] -= 1
            if not unsettled[vertex]:
                queue.append(vertex)
    return SolvedGraph(plies, grundy)
