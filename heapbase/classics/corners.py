"""Turning corners."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from heapbase.classics import theorems
from heapbase.classics.base import SolvedPosition
from heapbase.classics.nimbers import factorings, nim_product, nim_quotient
from heapbase.classics.results import WinningMove
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

Coin = tuple[int, int]
_COORDINATE_BITS = 256
_SHORT_SIDE = 4_096
_TRIES = 40
_TABLE_COINS = 1 << 20


class TurningCorners(SolvedPosition):
    """Coins on a grid; a move flips the corners of a rectangle whose farthest corner shows heads."""

    reason = Message("classics.corners")
    grundy: int

    def __init__(self, heads: Sequence[Coin]) -> None:
        if len(set(heads)) < len(heads):
            raise InputError(Message("classics.head_twice"))
        if max(map(max, heads)).bit_length() > _COORDINATE_BITS:
            raise LimitError(Message("classics.coordinate_limit", bits=_COORDINATE_BITS))
        self.fields = self.heads = tuple(heads)
        self.grundy = theorems.nim_sum(nim_product(*head) for head in heads)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        """Flipping from (x, y) to (x ^ a, y ^ b) changes the value by the nim product of a and b."""
        for x, y in self.heads if value != self.grundy else ():
            pairs = _by_short_side if min(x, y) <= _SHORT_SIDE else self._by_highest_bits
            for a, b in pairs(x, y, self.grundy ^ value):
                corners = set(product((x, x ^ a), (y, y ^ b)))
                move = Message("classics.flip", near_x=x ^ a, near_y=y ^ b, x=x, y=y)
                yield WinningMove(move, tuple(sorted(corners.symmetric_difference(self.heads))))

    def table(self) -> Iterator[Mapping[str, Any]]:
        """The value of a single head on each coin up to the farthest."""
        width, height = (max(side) + 1 for side in zip(*self.heads, strict=True))
        if width * height > _TABLE_COINS:
            raise LimitError(Message("classics.too_many_coins", limit=_TABLE_COINS))
        xs, ys = zip(*product(range(width), range(height)), strict=True)
        yield {"x": xs, "y": ys, "grundy": list(map(nim_product, xs, ys))}

    def _by_highest_bits(self, x: int, y: int, change: int) -> Iterator[Coin]:
        """x ^ a is below x if the highest bit of a is set in x. Looks only where the product rule promises a pair."""
        self.complete = False
        for tops in product(_set_bits(x), _set_bits(y)):
            if nim_product(1 << tops[0], 1 << tops[1]) >> change.bit_length() - 1 & 1:
                failures = 0
                for pair in factorings(change, *tops):
                    failures = 0 if pair else failures + 1
                    if pair:
                        yield pair
                    elif failures > _TRIES:
                        break


def _by_short_side(x: int, y: int, change: int) -> Iterator[Coin]:
    for near in range(min(x, y)):
        short = min(x, y) ^ near
        long = nim_quotient(change, short)
        if max(x, y) ^ long < max(x, y):
            yield (short, long) if x <= y else (long, short)


def _set_bits(number: int) -> list[int]:
    return [place for place in range(number.bit_length()) if number >> place & 1]
