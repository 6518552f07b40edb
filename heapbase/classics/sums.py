"""Several games side by side: a move is made in one of them."""

from collections.abc import Iterator, Sequence

from heapbase.classics import theorems
from heapbase.classics.base import Position
from heapbase.classics.results import WinningMove
from heapbase_builder.errors import InputError


class Sum(Position):
    no_table = "a sum has no table of its own; store its games one by one"
    grundy: int

    def __init__(self, parts: Sequence[tuple[str, Position]]) -> None:
        self.parts = parts
        self.values: list[int] = []
        for number, (name, part) in enumerate(parts, 1):
            if part.grundy is None:
                raise InputError(f"a sum needs the Grundy value of game {number} ({name}), but {part.no_grundy}")
            self.values.append(part.grundy)
            self.notes += (
                f"game {number} ({name}) is worth {part.grundy} by {part.method} ({part.reason})",
                *part.notes,
            )
        self.fields = self.positions = tuple(part.fields or () for _, part in parts)
        self.grundy = theorems.nim_sum(self.values)
        self.reason = "the Sprague-Grundy theorem: a sum is worth the XOR of its games"

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, (name, part) in enumerate(self.parts):
            for move in part.moves_to(self.values[index] ^ self.grundy ^ value):
                after = None if move.to is None else (*self.positions[:index], move.to, *self.positions[index + 1 :])
                yield WinningMove(f"in game {index + 1} ({name}), {move.move}", after)
            self.complete &= part.complete
