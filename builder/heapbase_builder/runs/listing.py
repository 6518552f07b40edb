"""A list of numbers that is too long to write out, held as its runs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import overload

# Fewer numbers in even steps are written one by one.
_SHORTEST_RUN = 5


class Runs(Sequence[int]):
    """A list that is too long to write out. It has a length, items and short slices, and equals the same list.

    `runs` are its parts in order, as ranges. Where ranges overlap, their numbers alternate in the list.

    >>> values = Runs([(range(3, 10**15),)])
    >>> len(values), values[-1], values[:2], str(values)
    (999999999999997, 999999999999999, [3, 4], '3..999999999999999')
    """

    def __init__(self, blocks: Iterable[tuple[range, ...]]) -> None:
        self._blocks = list(blocks)

    @property
    def runs(self) -> list[range]:
        return [run for block in self._blocks for run in block]

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def __bool__(self) -> bool:
        return bool(self._blocks)

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: int | slice) -> int | list[int]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        place = range(len(self))[index]
        for block in self._blocks:
            if place < (length := sum(map(len, block))):
                return block[place % len(block)][place // len(block)]
            place -= length
        raise IndexError(index)

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(block[0] if len(block) == 1 else _in_turns(block) for block in self._blocks)

    def __contains__(self, value: object) -> bool:
        return isinstance(value, int) and any(value in run for run in self.runs)

    def __add__(self, other: "Runs") -> "Runs":
        return Runs(self._blocks + other._blocks)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Runs):
            return self.runs == other.runs
        return isinstance(other, list) and len(self) == len(other) and list(self) == other

    def __hash__(self) -> int:
        return hash(tuple(self.runs))

    def __str__(self) -> str:
        return " ".join(written_runs(self, "step"))

    def __repr__(self) -> str:
        return f"<Runs {self}>"

    def backwards(self) -> "Runs":
        """The same numbers from the last to the first. These must ascend."""
        return Runs(
            tuple(sorted((run[::-1] for run in block), key=lambda run: -run[0])) for block in reversed(self._blocks)
        )

    def mapped(self, factor: int, offset: int) -> "Runs":
        """Each number times the factor, plus the offset."""
        return Runs(
            tuple(range(r.start * factor + offset, r.stop * factor + offset, r.step * factor) for r in block)
            for block in self._blocks
        )


def _in_turns(block: tuple[range, ...]) -> Iterator[int]:
    return (value for turn in zip_longest(*block) for value in turn if value is not None)


def as_list(values: Sequence[int]) -> Sequence[int]:
    """The values as a list, unless they are too many for one."""
    return values if isinstance(values, Runs) else list(values)


def as_runs(values: Sequence[int]) -> Runs:
    """Any list as runs. A number that is in no long run is a run of its own."""
    if isinstance(values, Runs):
        return values
    runs, first = [], 0
    while first < len(values):
        end = first + 1
        stride = values[end] - values[first] if end < len(values) else 0
        while stride and end < len(values) and values[end] - values[end - 1] == stride:
            end += 1
        if end - first < _SHORTEST_RUN:
            end, stride = first + 1, 1
        runs.append(range(values[first], values[end - 1] + stride, stride))
        first = end
    return Runs((run,) for run in runs)


def written_runs(values: Sequence[int], step: str, between: str = "..") -> Iterator[str]:
    """The whole list in pieces such as 7, 18..68 and 3..99 (step 2). `step` is that word."""
    for run in as_runs(values).runs:
        if len(run) < _SHORTEST_RUN:
            yield from map(str, run)
        else:
            yield f"{run[0]}{between}{run[-1]}" + ("" if abs(run.step) == 1 else f" ({step} {abs(run.step)})")
