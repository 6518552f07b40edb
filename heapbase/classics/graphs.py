"""A token on a user's graph, and the pawn of the green game."""

from collections.abc import Iterator, Mapping
from typing import Any

from heapbase.classics import theorems
from heapbase.classics.base import SolvedPosition, win_if
from heapbase.classics.buchi import Arena, ann_wins_from
from heapbase.classics.edge_list import EdgeList, plain_text
from heapbase.classics.results import Outcome, WinningMove
from heapbase_builder.classics.graph import solve_graph
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message

_DRAWN_SHOWN = 20


class TokensOnGraph(SolvedPosition):
    """Tokens on the vertices of a graph. Several are a sum of games: a move slides one of them."""

    method = "table"

    def __init__(self, vertices: tuple[str, ...], graph: EdgeList) -> None:
        vertices = tuple(map(plain_text, vertices))
        for vertex in vertices:
            if vertex not in graph.successors:
                raise InputError(
                    Message("classics.no_vertex", vertex=vertex, hint=did_you_mean(vertex, graph.successors))
                )
        self.fields = self.vertices = vertices
        self.successors, self.notes = graph
        self.solved = solve_graph(self.successors)
        if all(vertex in self.solved.grundy for vertex in vertices):
            self.grundy = theorems.nim_sum(self.solved.grundy[vertex] for vertex in vertices)
            self.reason = Message("classics.graph_mex")
        elif len(vertices) > 1:
            raise InputError(Message("classics.tokens_on_cycle"))
        else:
            self.impartial, self.no_grundy = False, Message("classics.reaches_cycle")
            self.reason = Message("classics.graph_induction")
        if self.outcome() == "draw":
            drawn = [to for to in self.successors[vertices[0]] if to not in self.solved.plies]
            shown = drawn if len(drawn) <= _DRAWN_SHOWN else [*drawn[:_DRAWN_SHOWN], "..."]
            self.notes += (Message("classics.draw_kept", vertices=", ".join(shown)),)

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
        return WinningMove(Message("classics.slide", source=self.vertices[index], target=to), after)


def _player(*, is_ann: bool) -> Message:
    return Message("classics.ann") if is_ann else Message("classics.billy")


class GreenGame(SolvedPosition):
    """The pawn on one field of the green game's board."""

    method, reason = "search", Message("classics.buchi")
    impartial, no_grundy = False, Message("classics.partisan")

    def __init__(self, number: int, arena: Arena) -> None:
        if not 1 <= number <= len(arena.successors):
            raise InputError(Message("classics.no_field", field=number, last=len(arena.successors)))
        self.fields, self.field, self.arena = (number,), number - 1, arena
        self.ann_moves, self.ann_wins = self.field < arena.anns, self.field in ann_wins_from(arena)
        self.notes = (
            Message(
                "classics.green_winner", mover=_player(is_ann=self.ann_moves), winner=_player(is_ann=self.ann_wins)
            ),
        )

    def outcome(self) -> Outcome:
        return win_if(self.ann_moves == self.ann_wins)

    def winning_moves(self) -> Iterator[WinningMove]:
        """The game ends if the pawn comes back here, so a move wins if it would as the field's only edge."""
        for to in dict.fromkeys(self.arena.successors[self.field]):
            successors = list(self.arena.successors)
            successors[self.field] = [to]
            if (self.field in ann_wins_from(self.arena._replace(successors=successors))) == self.ann_moves:
                yield WinningMove(Message("classics.to_field", field=to + 1), (to + 1,))

    def table(self) -> Iterator[Mapping[str, Any]]:
        fields, anns, starts = range(len(self.arena.successors)), self.arena.anns, ann_wins_from(self.arena)
        yield {
            "field": [field + 1 for field in fields],
            "owner": ["Ann" if field < anns else "Billy" for field in fields],
            "outcome": [win_if((field < anns) == (field in starts)) for field in fields],
        }
