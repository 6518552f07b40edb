"""Several games side by side: a move is made in one of them."""

from collections.abc import Iterator, Sequence

from heapbase.classics import theorems
from heapbase.classics.base import SolvedPosition
from heapbase.classics.results import WinningMove, method_name
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message


class Sum(SolvedPosition):
    """Positions of several games, whose Grundy values add by XOR."""

    no_table = Message("classics.sum_has_no_table")
    grundy: int

    def __init__(self, parts: Sequence[tuple[str, SolvedPosition]]) -> None:
        self.parts = parts
        self.values: list[int] = []
        for number, (name, part) in enumerate(parts, 1):
            if part.grundy is None:
                raise InputError(Message("classics.sum_needs_value", number=number, game=name, why=part.no_grundy))
            self.values.append(part.grundy)
            self.notes += (
                Message(
                    "classics.part_of_sum",
                    number=number,
                    game=name,
                    value=part.grundy,
                    method=method_name(part.method),
                    reason=part.reason,
                ),
                *part.notes,
            )
        self.fields = self.positions = tuple(part.fields or () for _, part in parts)
        self.grundy = theorems.nim_sum(self.values)
        self.reason = Message("classics.sprague_grundy")

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, (name, part) in enumerate(self.parts):
            for move in part.moves_to(self.values[index] ^ self.grundy ^ value):
                after = None if move.to is None else (*self.positions[:index], move.to, *self.positions[index + 1 :])
                yield WinningMove(Message("classics.move_in_sum", number=index + 1, game=name, move=move.move), after)
            self.complete &= part.complete
