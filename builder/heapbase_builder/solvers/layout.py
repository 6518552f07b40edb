"""The cells of a box in ascending order. Each line along the last field is cut to its unfinished stretch."""

from math import prod

import numpy as np

from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.solvers.codegen import Scope, Values
from heapbase_builder.solvers.jit import Kernel, Value
from heapbase_builder.solvers.rows import Integers, narrowest
from heapbase_builder.solvers.slices import slices

# Below this many cells, cutting the lines saves less than compiling the cutter costs.
SMALL = 200_000
_LONG_RUN = 1000
# Kernels that look cells up take these arguments, from `Layout.arguments`.
ARGUMENTS = {"firsts": "i64*", "offsets": "i64*"}


class Layout:
    """Line `n` holds cells `offsets[n]` up to `offsets[n + 1]`; its last field starts from `firsts[n]`."""

    def __init__(self, game: Game, box: Box, progress: Progress) -> None:
        self.box = box
        self._ends = {name: (int(low), int(high)) for name, (low, high) in box.items()}
        *self._leading, self.last = box
        self._shape = [self._ends[name][1] - self._ends[name][0] + 1 for name in box]
        lines, width = prod(self._shape[:-1]), self._shape[-1]
        self.firsts = np.full(lines, self._ends[self.last][0], np.int64)
        self.offsets = np.zeros(lines + 1, np.int64)
        self.offsets[1:] = width
        if lines > 1 and lines * width > SMALL and Bounds(box).truth(game.end) is None:
            self._cut(game, progress)
        np.cumsum(self.offsets, out=self.offsets)
        self.count = int(self.offsets[-1])

    @property
    def arguments(self) -> dict[str, Integers]:
        return {"firsts": self.firsts, "offsets": self.offsets}

    def _cut(self, game: Game, progress: Progress) -> None:
        kernel = Kernel(start="i64", stop="i64", **ARGUMENTS)
        low, high = self._ends[self.last]
        with kernel.range(kernel.number("start"), kernel.number("stop")) as line:
            leading = self.leading_fields(kernel, line)
            first, last = kernel.variable(low), kernel.variable(high)
            for end, step in ((first, 1), (last, -1)):
                with kernel.loop() as leave:
                    leave.jump(first.value > last.value)
                    # A fault stops the cut, and the solver then meets it and reports it.
                    leave.jump(Scope(kernel, {**leading, self.last: end.value}, self.box, leave.jump)(game.end).eq(0))
                    end.value += step
            kernel.array("firsts")[line] = first.value
            kernel.array("offsets")[line + 1] = last.value - first.value + 1
        cut = kernel.compile()
        for start, stop in slices(len(self.firsts), max(1, 2**26 // self._shape[-1])):
            cut(start=start, stop=stop, **self.arguments)
            progress("measuring", stop, len(self.firsts))

    def leading_fields(self, kernel: Kernel, line: Value) -> dict[str, Value]:
        fields = {}
        for place, name in enumerate(self._leading):
            rank = line // prod(self._shape[place + 1 : -1])
            fields[name] = (rank % self._shape[place] if place else rank) + self._ends[name][0]
        return fields

    def is_outside(self, position: Scope) -> Value:
        outside = position.kernel.constant(0).ne(0)
        for name, (low, high) in self._ends.items():
            if position.box[name][0] < low:
                outside |= position.values[name] < low
            if position.box[name][1] > high:
                outside |= position.values[name] > high
        return outside

    def line(self, kernel: Kernel, position: Values) -> Value:
        line = kernel.constant(0)
        for name, size in zip(self._leading, self._shape, strict=False):
            line = line * size + (position[name] - self._ends[name][0])
        return line

    def cell(self, kernel: Kernel, position: Values) -> Value:
        """The cell of an unfinished position inside the box."""
        line = self.line(kernel, position)
        return (kernel.array("offsets")[line] - kernel.array("firsts")[line]) + position[self.last]

    def lines(self, start: int, stop: int) -> tuple[int, int]:
        """The lines that hold cells start..stop, as a half-open range."""
        return int(self.offsets.searchsorted(start, "right")) - 1, int(self.offsets.searchsorted(stop))

    def fields(self, start: int, stop: int) -> dict[str, Integers]:
        """The positions of cells start..stop, a column for each field."""
        first, last = self.lines(start, stop)
        edges = self.offsets[first : last + 1]
        lengths = np.diff(edges.clip(start, stop))
        ranks = np.unravel_index(np.arange(first, last), self._shape[:-1]) if self._leading else ()
        heads = [rank + self._ends[name][0] for name, rank in zip(self._leading, ranks, strict=True)]
        heads.append(self.firsts[first:last] - (edges[:-1] - start))
        columns = {
            name: _repeat(head.astype(narrowest(*self.box[name])), lengths)
            for name, head in zip(self.box, heads, strict=True)
        }
        columns[self.last] += np.arange(stop - start, dtype=columns[self.last].dtype)
        return columns

    def position(self, cell: int) -> Position:
        return tuple(int(column[0]) for column in self.fields(cell, cell + 1).values())


def _repeat(values: Integers, lengths: Integers) -> Integers:
    """np.repeat, which copies one number at a time; long runs are filled several times faster."""
    if lengths.mean() < _LONG_RUN:
        return values.repeat(lengths)
    result, stops = np.empty(lengths.sum(), values.dtype), lengths.cumsum()
    for value, start, stop in zip(values.tolist(), (stops - lengths).tolist(), stops.tolist(), strict=True):
        result[start:stop] = value
    return result
