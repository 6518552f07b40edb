"""The fields of positions that lie along lines, told by where each line begins.

Spelling them out a row at a time takes longer than solving the rows, so the store encodes and hashes them as they are.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from heapbase_builder.solvers.rows import Integers

# Mean lengths: up to the first, lines are spelled out at once; beyond the second, it pays to spell each by itself.
_SHORT_LINE, _LONG_LINE = 16, 1000


@dataclass(frozen=True)
class Stretches:
    """A column in which each of the `heads` goes on for its length, by a `step` of 0 or 1. No length is 0."""

    heads: Integers
    lengths: Integers
    step: int

    def __len__(self) -> int:
        return int(self.lengths.sum())

    @property
    def itemsize(self) -> int:
        return self.heads.itemsize

    @property
    def tails(self) -> Integers:
        """The last value of each stretch."""
        return (self.heads + self.step * (self.lengths - 1)).astype(self.heads.dtype)

    def min(self) -> int:
        return int(self.heads.min())

    def max(self) -> int:
        return int(self.tails.max())

    def spelled(self) -> Integers:
        """The column as an array, with a value for each row."""
        heads, lengths, count = self.heads, self.lengths, len(self)
        starts = lengths.cumsum() - lengths
        if count <= _LONG_LINE * len(heads):
            if not self.step:
                return heads.repeat(lengths)
            counted: Integers = (heads - starts).astype(heads.dtype).repeat(lengths)
            counted += np.arange(count, dtype=heads.dtype)
            return counted
        # np.repeat copies one number at a time. Adding to an array in the cache is faster, even than filling.
        result, steps = np.empty(count, heads.dtype), self.step * np.arange(lengths.max(), dtype=heads.dtype)
        for head, start, length in zip(heads, starts.tolist(), lengths.tolist(), strict=True):
            np.add(steps[:length], head, out=result[start : start + length])
        return result


class LineFields(Mapping[str, Integers]):
    """A column for each field, spelled out whenever it is asked for. Along a line only the last field changes."""

    def __init__(self, heads: Mapping[str, Integers], lengths: Integers) -> None:
        *_, last = heads
        self.lengths = lengths[lengths > 0]
        self.stretches = {
            name: Stretches(own[lengths > 0], self.lengths, step=1 if name == last else 0)
            for name, own in heads.items()
        }

    def __getitem__(self, name: str) -> Integers:
        return self.stretches[name].spelled()

    def __iter__(self) -> Iterator[str]:
        return iter(self.stretches)

    def __len__(self) -> int:
        return len(self.stretches)


def fields_along(heads: Mapping[str, Integers], lengths: Integers) -> Mapping[str, Integers]:
    """The fields of lines that begin at the `heads`. Short lines are quicker to handle once they are spelled out."""
    fields = LineFields(heads, lengths)
    return fields if lengths.sum() > _SHORT_LINE * len(fields.lengths) else dict(fields)
