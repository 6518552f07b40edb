"""A token on a user's graph, and the pawn of the green game."""

from collections.abc import Iterator, Mapping
from typing import Any
from unicodedata import normalize

from heapbase.classics import theorems
from heapbase.classics.base import Position, win_if
from heapbase.classics.buchi import Arena, ann_wins_from
from heapbase.classics.edge_list import EdgeList
from heapbase.classics.results import Outcome, WinningMove
from heapbase_builder.classics.graph import solve_graph
from heapbase_builder.errors import InputError, did_you_mean


class TokensOnGraph(Position):
    """Several tokens are a sum of games: a move slides one of them."""

    method = "table"

    def __init__(self, vertices: tuple[str, ...], graph: EdgeList) -> None:
        vertices = tuple(normalize("NFKC", vertex) for vertex in vertices)
        for vertex in vertices:
            if vertex not in graph.successors:
                raise InputError(f"the graph has no vertex '{vertex}'; {did_you_mean(vertex, graph.successors)}")
        self.fields = self.vertices = vertices
        self.successors, self.notes = graph
        self.solved = solve_graph(self.successors)
        if all(vertex in self.solved.grundy for vertex in vertices):
            self.grundy = theorems.nim_sum(self.solved.grundy[vertex] for vertex in vertices)
            self.reason = "a vertex is worth the mex of its successors, and tokens add by XOR"
        elif len(vertices) > 1:
            raise InputError("several tokens add up by Grundy values, and a token that can reach a cycle has none")
        else:
            self.impartial, self.no_grundy = False, "the token can reach a cycle"
            self.reason = "backward induction over the graph; endless play is a draw"
        if self.outcome() == "draw":
            drawn = [to for to in self.successors[vertices[0]] if to not in self.solved.plies]
            self.notes += (f"the draw is kept by moving to: {', '.join(drawn[:20])}{', ...' * (len(drawn) > 20)}",)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        values, change = self.solved.grundy, (self.grundy or 0) ^ value
        for index, vertex in enumerate(self.vertices):
            yield from (
                self._move(index, to) for to in self.successors[vertex] if values[to] == values[vertex] ^ change
            )

    def outcome(self) -> Outcome:
        return self.solved.outcome(self.vertices[0]) if self.grundy is None else super().outcome()

    def winning_moves(self) -> Iterator[WinningMove]:
        if len(self.vertices) > 1:
            return self.moves_to(0)
        # The quickest comes first: on a cycle, other winning moves may go round for ever.
        lost = [to for to in self.successors[self.vertices[0]] if self.solved.outcome(to) == "loss"]
        return (self._move(0, to) for to in sorted(lost, key=self.solved.plies.__getitem__))

    def table(self) -> Iterator[Mapping[str, Any]]:
        vertices = list(self.successors)
        yield {
            "vertex": vertices,
            "outcome": list(map(self.solved.outcome, vertices)),
            "plies": list(map(self.solved.plies.get, vertices)),
            "grundy": list(map(self.solved.grundy.get, vertices)),
        }

    def _move(self, index: int, to: str) -> WinningMove:
        after = (*self.vertices[:index], to, *self.vertices[index + 1 :])
        return WinningMove(f"move from {self.vertices[index]} to {to}", after)


class GreenGame(Position):
    method, reason = "search", "the Buchi game on the green fields, by repeated attractors"
    impartial, no_grundy = False, "the players have different moves"

    def __init__(self, number: int, arena: Arena) -> None:
        if not 1 <= number <= len(arena.successors):
            raise InputError(f"there is no field {number}: the fields are 1 to {len(arena.successors)}")
        self.fields, self.field, self.arena = (number,), number - 1, arena
        self.ann_moves, self.ann_wins = self.field < arena.anns, self.field in ann_wins_from(arena)
        self.notes = (f"{'Ann' if self.ann_moves else 'Billy'} moves, and {'Ann' if self.ann_wins else 'Billy'} wins",)

    def outcome(self) -> Outcome:
        return win_if(self.ann_moves == self.ann_wins)

    def winning_moves(self) -> Iterator[WinningMove]:
        """The game ends if the pawn comes back here, so a move wins if it would as the field's only edge."""
        for to in dict.fromkeys(self.arena.successors[self.field]):
            successors = list(self.arena.successors)
            successors[self.field] = [to]
            if (self.field in ann_wins_from(self.arena._replace(successors=successors))) == self.ann_moves:
                yield WinningMove(f"move to field {to + 1}", (to + 1,))

    def table(self) -> Iterator[Mapping[str, Any]]:
        fields, anns, starts = range(len(self.arena.successors)), self.arena.anns, ann_wins_from(self.arena)
        yield {
            "field": [field + 1 for field in fields],
            "owner": ["Ann" if field < anns else "Billy" for field in fields],
            "outcome": [win_if((field < anns) == (field in starts)) for field in fields],
        }
