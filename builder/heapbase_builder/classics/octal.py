"""Games whose heaps split: their rules, their values by definition, and the proof of a period."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from operator import xor
from typing import NamedTuple

from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

LONGEST_CODE = 100_000
LEAVES_NOTHING, LEAVES_ONE, LEAVES_TWO = 1, 2, 4


class Period(NamedTuple):
    """G(n + length) = G(n) for every n >= start."""

    start: int
    length: int


class SplittingGame:
    """The rules of an octal game.

    `digits[k]` says what taking k may leave. With `unequal`, the two heaps of a split must differ.
    """

    def __init__(self, digits: Sequence[int], *, unequal: bool = False) -> None:
        self.digits, self.unequal = tuple(digits), unequal

    @classmethod
    def from_code(cls, code: str) -> "SplittingGame":
        """The octal game written `.77`, `0.77`, `4.3` or `4`."""
        parts = re.fullmatch(r"([04]?)(?:[.,·]([0-7]*))?", code)
        if not parts or not (parts[1] or parts[2]):
            raise InputError(Message("classics.not_octal", code=code[:40]))
        digits = (parts[1] or "0") + (parts[2] or "").rstrip("0")
        _check_length(len(digits) - 1)
        return cls([int(digit) for digit in digits])

    @classmethod
    def stripes(cls, lengths: Sequence[int]) -> "SplittingGame":
        _check_length(max(lengths))
        return cls([7 if taken in lengths else 0 for taken in range(max(lengths) + 1)])

    @classmethod
    def subtraction(cls, amounts: Collection[int]) -> "SplittingGame":
        """The game in which a move takes one of these amounts."""
        _check_length(max(amounts))
        return cls([LEAVES_NOTHING | LEAVES_ONE if taken in amounts else 0 for taken in range(max(amounts) + 1)])

    @classmethod
    def bounded_nim(cls, most: int) -> "SplittingGame":
        _check_length(most)
        return cls.subtraction(range(1, most + 1))

    @property
    def code(self) -> str:
        return ("4" if self.digits[0] else "") + "." + ("".join(map(str, self.digits[1:])) or "0")

    @cached_property
    def shrinking(self) -> list[int]:
        """The amounts whose taking may leave one heap."""
        return [taken for taken, digit in enumerate(self.digits) if digit & LEAVES_ONE]

    @cached_property
    def splitting(self) -> list[int]:
        """The amounts whose taking may leave two heaps."""
        return [taken for taken, digit in enumerate(self.digits) if digit & LEAVES_TWO]

    def whole_options(self, heap: int) -> Iterator[int]:
        """What the moves that do not split may leave; 0 is nothing."""
        yield from (heap - taken for taken in self.shrinking if taken < heap)
        if heap < len(self.digits) and self.digits[heap] & LEAVES_NOTHING:
            yield 0

    def largest_smaller_part(self, rest: int) -> int:
        return (rest - 1) // 2 if self.unequal else rest // 2

    def value_by_definition(self, values: Sequence[int], heap: int) -> int:
        """The mex over every move, given the values of smaller heaps."""
        seen = {values[left] for left in self.whole_options(heap)}
        for rest in (heap - taken for taken in self.splitting if heap - taken >= 2):
            parts = self.largest_smaller_part(rest)
            seen.update(map(xor, values[1 : parts + 1], values[rest - 1 : rest - parts - 1 : -1]))
        return mex(seen)


GRUNDYS_GAME = SplittingGame([LEAVES_TWO], unequal=True)


def _check_length(length: int) -> None:
    if length > LONGEST_CODE:
        raise LimitError(Message("classics.move_limit", limit=LONGEST_CODE))


def mex(values: Iterable[int]) -> int:
    """The least number from 0 that is not among the values."""
    seen = set(values)
    return next(value for value in range(len(seen) + 1) if value not in seen)


def proved_period(game: SplittingGame, values: memoryview) -> Period | None:
    """The least period and its least start, if these values prove them.

    By Guy and Smith, 2*start + 2*length + t values do, t being the code's length. The start counts as at least 1:
    a split leaves no empty heap, and the first three values of .4 would otherwise prove that all are 0.
    """
    count, width = len(values), values.itemsize
    reach = (count - len(game.digits) + 1) // 2  # the largest start + length that can be proved
    if game.unequal or reach < 2:
        return None
    # The period is the first shift at which the values from `reach` on recur; searching forward takes linear time.
    backward = values[::-1].tobytes()
    tail = backward[: (count - reach) * width]
    shift = backward.find(tail, width, -width)
    while shift > 0 and shift % width:
        shift = backward.find(tail, shift + 1, -width)
    if shift < 0:
        return None
    length = shift // width
    low, high = 0, reach - length
    while low < high:
        middle = (low + high) // 2
        if values[middle:high].tobytes() == values[middle + length : high + length].tobytes():
            high = middle
        else:
            low = middle + 1
    return Period(low, length)
