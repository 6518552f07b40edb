"""Scores in memory, a slab at a time, and which slabs the moves from each can reach.

A slab is a run of `SLAB_CELLS` cells, and becomes one file of the table. Only slabs that are held take memory.
"""

from collections.abc import Callable, Iterator

import numpy as np

from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.reach import image
from heapbase_builder.solvers.jit import Array, JitValue, Kernel
from heapbase_builder.solvers.layout import Layout
from heapbase_builder.solvers.pages import zeros
from heapbase_builder.solvers.rows import Integers

SLAB_CELLS = 1 << 22  # a power of 2


def slab_count(cells: int) -> int:
    return -(-cells // SLAB_CELLS)


def slab_cells(number: int, cells: int) -> tuple[int, int]:
    """The half-open range of a slab, in a table of so many cells."""
    return number * SLAB_CELLS, min((number + 1) * SLAB_CELLS, cells)


class ScoreSlabs:
    """The slabs that are held. A kernel finds them through its argument `slabs`, which is `addresses`."""

    def __init__(self, cells: int, bits: int) -> None:
        self.cells, self.bits = cells, bits
        self.slab_bytes = SLAB_CELLS * bits // 8
        self.addresses = np.zeros(slab_count(cells), np.int64)
        self.held: dict[int, Integers] = {}

    def __getitem__(self, number: int) -> Integers:
        start, stop = slab_cells(number, self.cells)
        return self.held[number][: stop - start]

    def hold(self, number: int, *, instead_of: int | None = None) -> None:
        """Give a slab new memory, or that of another slab, which is quicker. Its scores are yet to be written."""
        if instead_of is None:
            self.held[number] = zeros(min(SLAB_CELLS, self.cells), f"i{self.bits // 8}", touched=True)
        else:
            self.held[number] = self.held.pop(instead_of)
            self.addresses[instead_of] = 0
        self.addresses[number] = self.held[number].ctypes.data

    def between(self, start: int, stop: int) -> Integers:
        """The scores of cells start..stop, all of which are held."""
        numbers = range(start // SLAB_CELLS, slab_count(stop))
        parts = [self[number][max(0, start - number * SLAB_CELLS) : stop - number * SLAB_CELLS] for number in numbers]
        if len(parts) == 1:
            return parts[0]
        return np.concatenate(parts) if parts else np.zeros(0, f"i{self.bits // 8}")

    def emit_find(
        self, kernel: Kernel, first: JitValue, last: JitValue, fail_if: Callable[[JitValue], None]
    ) -> tuple[Array, JitValue]:
        """The slab that has the table's cells first..last, and the place of `first` in it.

        It fails unless they are all in one slab that is held. No kernel reaches a score in any other way.
        """
        shift = SLAB_CELLS.bit_length() - 1
        fail_if((first < 0) | (last >= self.cells))
        if len(self.addresses) == 1:
            return kernel.array_at(kernel.array("slabs")[0], f"i{self.bits}*"), first
        address = kernel.array("slabs")[first >> shift]
        fail_if(address.eq(0) | (first >> shift).ne(last >> shift))
        return kernel.array_at(address, f"i{self.bits}*"), first & (SLAB_CELLS - 1)


def slabs_reached(game: Game, layout: Layout, number: int) -> list[range]:
    """Ranges of slabs that hold every result of a move from this one."""
    start, stop = slab_cells(number, layout.count)
    reached = []
    for box in _boxes_around(layout.box, layout.position(start), layout.position(stop - 1)):
        for move in game.moves:
            if (results := image(game, move, box)) and (cells := layout.cells_around(results)):
                reached.append(range(cells.start // SLAB_CELLS, slab_count(cells.stop)))
    return reached


def _boxes_around(whole: Box, first: Position, last: Position) -> Iterator[Box]:
    """Boxes that hold the positions from `first` to `last` in ascending order, and not many times more."""
    lows, highs = (tuple(map(int, ends)) for ends in zip(*whole.values(), strict=True))
    split = 1 + next((place for place in range(len(whole)) if first[place] != last[place]), len(whole) - 1)
    if split < len(whole) and last[split - 1] == first[split - 1] + 1:
        yield from _boxes_around(whole, first, first[:split] + highs[split:])
        yield from _boxes_around(whole, last[:split] + lows[split:], last)
    else:
        ends = zip(first[:split] + lows[split:], last[:split] + highs[split:], strict=True)
        yield dict(zip(whole, ends, strict=True))
