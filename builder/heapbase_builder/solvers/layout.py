"""The cells of a box in ascending order. Each line along the last field is cut to its unfinished stretch."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from heapbase_builder import limits
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import Name
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.intervals import Bounds, Box, cells
from heapbase_builder.solvers import target
from heapbase_builder.solvers.codegen import Scope, Values
from heapbase_builder.solvers.jit import JitValue, Kernel, Variable
from heapbase_builder.solvers.lanes import VECTORS_FROM_CELLS, Lanes, lane_bits
from heapbase_builder.solvers.rows import Integers, narrowest
from heapbase_builder.solvers.slices import slices
from heapbase_builder.solvers.stretches import fields_along

# Below this many cells, cutting the lines saves less than compiling the cutter costs.
SMALL = 200_000
_LINE_ARRAYS = {"firsts": "i64*", "offsets": "i64*"}
# A kernel over a run of cells takes these arguments, from `Layout.run_arguments`.
RUN_ARGUMENTS = {"first_line": "i64", "stop_line": "i64", "start": "i64", "stop": "i64", **_LINE_ARRAYS}


@dataclass(frozen=True)
class LineOfCells:
    """The part of one line that a kernel runs over: cells start..stop, each of which is `origin` + its last field."""

    leading: dict[str, JitValue]
    origin: JitValue
    start: JitValue
    stop: JitValue


def check_box(game: Game, box: Box) -> None:
    """Refuse a box that is not of this game: kernels leave out the checks that its fields' limits make needless."""
    if list(box) != game.names:
        raise InputError(Message("building.other_fields", given=", ".join(box), fields=", ".join(game.names)))
    for name, (least, most) in game.domain.items():
        low, high = box[name]
        if not max(least, -limits.INT_MAX) <= low <= high <= min(most, limits.INT_MAX):
            raise InputError(Message("building.impossible_range", name=name, low=low, high=high))


class Layout:
    """Line `n` holds cells `offsets[n]` up to `offsets[n + 1]`; its last field starts from `firsts[n]`."""

    def __init__(self, game: Game, box: Box, progress: Progress) -> None:
        check_box(game, box)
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

    def _cut(self, game: Game, progress: Progress) -> None:
        cut = self._cutter(game).compile(hand_tuned=True)
        for start, stop in slices(len(self.firsts), max(1, 2**28 // self._shape[-1])):
            cut(start=start, stop=stop, firsts=self.firsts, offsets=self.offsets)
            progress(Message("building.measuring"), stop, len(self.firsts))

    def _cutter(self, game: Game) -> Kernel:
        """Finds the first unfinished cell of each line, and the length of the stretch up to its last."""
        kernel = Kernel(start="i64", stop="i64", **_LINE_ARRAYS)
        low, high = self._ends[self.last]
        bits = lane_bits((self.box, expr) for expr in (game.end, Name(self.last)))
        lanes = None
        if bits and cells(self.box) >= VECTORS_FROM_CELLS:
            lanes = Lanes(kernel, 4 * target.host().vector_bits // bits, bits)

        def skip_blocks(lanes: Lanes, end: Variable, step: int) -> None:
            with kernel.loop() as leave:
                leave.jump(last.value - first.value < lanes.count)
                block = lanes.counting_from(end.value if step > 0 else end.value - (lanes.count - 1))
                leave.jump(
                    kernel.some(Scope(kernel, {**leading, self.last: block}, self.box, leave.jump)(game.end).eq(0))
                )
                end.value += step * lanes.count

        with kernel.range(kernel.number("start"), kernel.number("stop")) as line:
            leading = self._leading_fields(kernel, line)
            first, last = kernel.variable(low), kernel.variable(high)
            for end, step in ((first, 1), (last, -1)):
                if lanes:
                    skip_blocks(lanes, end, step)
                with kernel.loop() as leave:
                    leave.jump(first.value > last.value)
                    # A fault stops the cut, and the solver then meets it and reports it.
                    leave.jump(Scope(kernel, {**leading, self.last: end.value}, self.box, leave.jump)(game.end).eq(0))
                    end.value += step
            kernel.array("firsts")[line] = first.value
            kernel.array("offsets")[line + 1] = last.value - first.value + 1
        return kernel

    def run_arguments(self, start: int, stop: int) -> dict[str, object]:
        values = (*self._lines(start, stop), start, stop, self.firsts, self.offsets)
        return dict(zip(RUN_ARGUMENTS, values, strict=True))

    @contextmanager
    def each_line(self, kernel: Kernel, *, backwards: bool = False) -> Iterator[LineOfCells]:
        """A loop over the lines of the kernel's run of cells."""
        offsets, first, stop = kernel.array("offsets"), kernel.number("first_line"), kernel.number("stop_line")
        with kernel.range(stop - 1, first - 1, -1) if backwards else kernel.range(first, stop) as line:
            yield LineOfCells(
                leading=self._leading_fields(kernel, line),
                origin=offsets[line] - kernel.array("firsts")[line],
                start=kernel.max(offsets[line], kernel.number("start")),
                stop=kernel.min(offsets[line + 1], kernel.number("stop")),
            )

    def scope(self, line: LineOfCells, cell: JitValue, *, fault_status: int) -> Scope:
        """The position at a cell of the line. A fault puts the cell into the array `stopped_at` and ends the kernel."""

        def fail() -> None:
            cell.kernel.array("stopped_at")[0] = cell
            cell.kernel.ret(fault_status)

        position = {**line.leading, self.last: cell - line.origin}
        for name, (low, high) in self._ends.items():
            cell.kernel.assume((position[name] >= low) & (position[name] <= high))
        return Scope(cell.kernel, position, self.box, fail)

    def _leading_fields(self, kernel: Kernel, line: JitValue) -> dict[str, JitValue]:
        fields = {}
        for place, name in enumerate(self._leading):
            rank = line // prod(self._shape[place + 1 : -1])
            fields[name] = (rank % self._shape[place] if place else rank) + self._ends[name][0]
        return fields

    def is_outside(self, position: Scope) -> JitValue:
        outside = position.kernel.constant(0).ne(0)
        for name, (low, high) in self._ends.items():
            if position.box[name][0] < low:
                outside |= position.values[name] < low
            if position.box[name][1] > high:
                outside |= position.values[name] > high
        return outside

    def _line_number(self, position: Mapping[str, Any]) -> Any:
        """The line of a position, whose fields are numbers, arrays or a kernel's values."""
        line = 0
        for name, size in zip(self._leading, self._shape, strict=False):
            line = line * size + (position[name] - self._ends[name][0])
        return line

    def origin(self, kernel: Kernel, position: Values) -> JitValue:
        """What to add to the last field for a cell, on the line of a position inside the box."""
        line = self._line_number(position)
        return kernel.array("offsets")[line] - kernel.array("firsts")[line]

    def cell(self, kernel: Kernel, position: Values) -> JitValue:
        """The cell of an unfinished position inside the box."""
        return self.origin(kernel, position) + position[self.last]

    def cells(self, fields: Mapping[str, Integers]) -> Integers:
        """The cells of unfinished positions inside the box."""
        lines = self._line_number({name: fields[name].astype(np.int64) for name in self._leading})
        return np.asarray(self.offsets[lines] - self.firsts[lines] + fields[self.last])

    def cells_around(self, box: Box) -> range:
        """A run of cells that holds every unfinished position of another box."""
        lows = {name: int(max(low, box[name][0])) for name, (low, _) in self._ends.items()}
        highs = {name: int(min(high, box[name][1])) for name, (_, high) in self._ends.items()}
        if any(lows[name] > highs[name] for name in lows):
            return range(0)

        def cells_before(corner: dict[str, int], last: int) -> int:
            line = self._line_number(corner)
            start, stop = self.offsets[line : line + 2].tolist()
            return int(min(max(start, start + last - int(self.firsts[line])), stop))

        return range(cells_before(lows, lows[self.last]), cells_before(highs, highs[self.last] + 1))

    def _lines(self, start: int, stop: int) -> tuple[int, int]:
        """The lines that hold cells start..stop, as a half-open range."""
        return int(self.offsets.searchsorted(start, "right")) - 1, int(self.offsets.searchsorted(stop))

    def fields(self, start: int, stop: int) -> Mapping[str, Integers]:
        """The positions of cells start..stop, a column for each field."""
        first, last = self._lines(start, stop)
        edges = self.offsets[first : last + 1]
        lengths = np.diff(edges.clip(start, stop))
        ranks = np.unravel_index(np.arange(first, last), self._shape[:-1]) if self._leading else ()
        heads = {name: rank + self._ends[name][0] for name, rank in zip(self._leading, ranks, strict=True)}
        heads[self.last] = self.firsts[first:last] + (start - edges[:-1]).clip(min=0)
        return fields_along({name: own.astype(narrowest(*self.box[name])) for name, own in heads.items()}, lengths)

    def position(self, cell: int) -> Position:
        return tuple(int(column[0]) for column in self.fields(cell, cell + 1).values())
