"""Sets of integers of any size that are made of few runs: stretches in which membership repeats with a period."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from math import lcm
from operator import and_, or_
from typing import NamedTuple

from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message

MOST_RUNS, LONGEST_PERIOD = 5_000, 100_000


class TooManyRunsError(LimitError):
    """The runs do not stay few."""


class Residues(NamedTuple):
    """The numbers n for which bit `n % period` of `mask` is set."""

    period: int
    mask: int

    def window(self, first: int, length: int) -> int:
        """The bits of so many numbers from `first`."""
        offset = first % self.period
        bits, width = self.mask, self.period
        while width < offset + length:
            bits, width = bits | bits << width, 2 * width
        return bits >> offset & (1 << length) - 1

    def mirrored(self) -> "Residues":
        return Residues(self.period, int(format(self.window(1, self.period), f"0{self.period}b")[::-1], 2))


NONE, EVERY = Residues(1, 0), Residues(1, 1)
# A stretch begins at this number, and lasts until the next one begins.
Stretch = tuple[int, Residues]
_Operation = Callable[[int, int], int]


class RunSet:
    """A finite set. It has `&`, `|` and `-`, and is false when empty. Its last stretch is endless and holds nothing."""

    __slots__ = ("stretches",)

    def __init__(self, stretches: Iterable[Stretch] = ()) -> None:
        """The stretches ascend. Each that is kept holds a whole period, so it is empty only if it is NONE."""
        kept: list[Stretch] = []
        current, given = NONE, list(stretches)
        for place, (first, residues) in enumerate(given, 1):
            length = given[place][0] - first if place < len(given) else 1
            for stretch in ((first, residues),) if length >= residues.period else _plain(first, length, residues):
                if stretch[1] != current:
                    kept.append(stretch)
                    current = stretch[1]
        if len(kept) > 2 * MOST_RUNS:
            raise TooManyRunsError(Message("runs.too_many", limit=MOST_RUNS))
        self.stretches = kept

    @classmethod
    def between(cls, first: int, last: int, residues: Residues = EVERY) -> "RunSet":
        return cls([(first, residues), (last + 1, NONE)] if first <= last else ())

    @classmethod
    def of_run(cls, run: range) -> "RunSet":
        return cls.between(run[0], run[-1], Residues(run.step, 1 << run[0] % run.step) if len(run) > 1 else EVERY)

    @classmethod
    def union(cls, sets: Iterable["RunSet"]) -> "RunSet":
        parts = list(sets) or [cls()]
        while len(parts) > 1:
            parts = [one | other for one, other in zip(parts[::2], [*parts[1::2], cls()], strict=False)]
        return parts[0]

    def __bool__(self) -> bool:
        return bool(self.stretches)

    def __and__(self, other: "RunSet") -> "RunSet":
        if self._lies_apart_from(other):
            return _EMPTY
        if other._plainly_holds(self):
            return self
        return other if self._plainly_holds(other) else self._combined(other, and_)

    def __or__(self, other: "RunSet") -> "RunSet":
        if self is other or not other.stretches:
            return self
        return self._combined(other, or_) if self.stretches else other

    def __sub__(self, other: "RunSet") -> "RunSet":
        if self._lies_apart_from(other):
            return self
        return _EMPTY if other._plainly_holds(self) else self._combined(other, _without)

    def _lies_apart_from(self, other: "RunSet") -> bool:
        """Whether either is empty, or ends before the other begins."""
        ours, theirs = self.stretches, other.stretches
        return not ours or not theirs or ours[-1][0] <= theirs[0][0] or theirs[-1][0] <= ours[0][0]

    def _plainly_holds(self, other: "RunSet") -> bool:
        """Whether this is the other set itself, or begins with an unbroken run around it. Neither may be empty."""
        (first, residues), (end, _) = self.stretches[:2]
        is_around = residues == EVERY and first <= other.stretches[0][0] and other.stretches[-1][0] <= end
        return is_around or self is other

    def _combined(self, other: "RunSet", operation: _Operation) -> "RunSet":
        ours, theirs = dict(self.stretches), dict(other.stretches)
        left = right = NONE
        stretches = []
        for first in sorted(ours.keys() | theirs.keys()):
            left, right = ours.get(first, left), theirs.get(first, right)
            stretches.append((first, _combine(left, right, operation)))
        combined = RunSet(stretches)
        # The same object lets the next operation on it end at once.
        return self if combined.stretches == self.stretches else combined

    @property
    def bounds(self) -> tuple[int, int]:
        """Two numbers between which all members lie. The set must not be empty."""
        return self.stretches[0][0], self.stretches[-1][0] - 1

    def blocks(self) -> Iterator[tuple[range, ...]]:
        """The members in order. The runs of one block have one stride, and their members alternate."""
        return self._extended()._mirrored()._extended()._mirrored()._blocks()

    def _spans(self) -> Iterator[tuple[int, int, Residues]]:
        """Each stretch but the last, with its first number and the one after its last."""
        return ((first, end, residues) for (first, residues), (end, _) in pairwise(self.stretches))

    def _extended(self) -> "RunSet":
        """The same set, with each repeating stretch going on for as long as it fits the plain ones after it."""
        stretches: list[Stretch] = []
        for first, end, residues in self._spans():
            before = stretches[-1][1] if stretches else NONE
            if before.period > 1 and residues.period == 1:
                bits = before.window(first, before.period)
                first += next(_set_bits(~bits if residues == EVERY else bits))
            if first < end:
                stretches.append((first, residues))
        return RunSet([*stretches, *self.stretches[-1:]])

    def _mirrored(self) -> "RunSet":
        """The members with their signs changed."""
        stretches = [(1 - end, residues.mirrored()) for _, end, residues in self._spans()][::-1]
        return RunSet([*stretches, (1 - self.bounds[0], NONE)] if self else ())

    def _blocks(self) -> Iterator[tuple[range, ...]]:
        for first, end, residues in self._spans():
            period, bits = residues.period, residues.window(first, residues.period)
            breaks = (bits & ~(bits << 1)).bit_count() * ((end - first) // period + 1)
            if breaks < bits.bit_count():
                # A few long gaps: the unbroken runs between them are fewer than the residues.
                yield from RunSet([*_plain(first, end - first, residues), (end, NONE)])._blocks()
            elif bits:
                yield tuple(range(first + offset, end, period) for offset in _set_bits(bits))

    def runs(self) -> list[range]:
        return [run for block in self.blocks() for run in block]


_EMPTY = RunSet()


def _without(left: int, right: int) -> int:
    return left & ~right


def _set_bits(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _plain(first: int, length: int, residues: Residues) -> list[Stretch]:
    """A stretch as unbroken runs and gaps."""
    bits = residues.window(first, length)
    edges = _set_bits((bits ^ bits << 1 | 1) & (1 << length) - 1)
    return [(first + offset, EVERY if bits >> offset & 1 else NONE) for offset in edges]


@lru_cache(maxsize=4096)
def _combine(left: Residues, right: Residues, operation: _Operation) -> Residues:
    period = checked_period(lcm(left.period, right.period))
    return shortest(Residues(period, operation(left.window(0, period), right.window(0, period))))


def checked_period(period: int) -> int:
    """The period, unless it is too long for a set to hold."""
    if period > LONGEST_PERIOD:
        raise TooManyRunsError(Message("runs.long_period", period=period, limit=LONGEST_PERIOD))
    return period


def shortest(residues: Residues) -> Residues:
    """The same numbers, with their least period."""
    digits = format(residues.mask, f"0{residues.period}b")
    period = (digits * 2).index(digits, 1)
    return Residues(period, residues.mask & (1 << period) - 1)
