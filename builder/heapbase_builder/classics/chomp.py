"""The Grundy value of every Chomp board that fits inside a given one.

A board is its row lengths, longest first. Boards are numbered in lexicographic order, so a bite leads to a smaller
number, and a board's number is a sum of one term for each row.
"""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.solvers.jit import Compiled, Kernel

MOST_CELLS = 10_000
# Boards times cells, which is about twice the number of bites: 14x15 fits.
MOST_WORK = 20_000_000_000
_STRETCH_WORK = 200_000_000

Board = tuple[int, ...]


def bite(board: Board, row: int, column: int) -> Board:
    """What is left without that cell, counted from 0, and all below it and to its right."""
    return board[:row] + (tuple(min(length, column) for length in board[row:]) if column else ())


def _row_terms(board: Board) -> list[list[int]]:
    """For each row and length: in how many ways that row is shorter, with the rows below it."""
    terms: list[list[int]] = []
    for length in reversed(board):
        below = terms[-1] if terms else [0, 1]
        terms.append([0, *accumulate(below[min(shorter + 1, len(below) - 1)] for shorter in range(length + 1))])
    return terms[::-1]


def fits_table(board: Board) -> bool:
    return sum(board) <= MOST_CELLS and _row_terms(board)[0][-1] * sum(board) <= MOST_WORK


class ChompTable:
    """Every board of Chomp up to some size.

    `table[board]` is a Grundy value. Nobody may eat the poisoned cell, so that cell alone is worth 0.
    """

    def __init__(self, board: Board, progress: Progress = silent) -> None:
        if not fits_table(board):
            raise LimitError(Message("classics.chomp_limit"))
        self.board, self._terms = board, _row_terms(board)
        count, cells, stride = self._terms[0][-1], sum(board), board[0] + 2
        self.values = array("B" if cells < 256 else "H", [0]) * count
        self.values[0] = cells  # the empty board: no real value is so large, so eating the poison never counts
        arguments = {
            "values": self.values,
            "terms": array("q", [term for row in self._terms for term in row + [0] * (stride - len(row))]),
            "stride": stride,
            "longest": array("q", board),
            "rows": len(board),
            "lengths": array("q", [0]) * (len(board) + 1),
            "own_terms": array("q", [0]) * len(board),
            "seen_by": array("i", [0]) * (cells + 1),
        }
        stretch = _STRETCH_WORK // cells
        for start in range(1, count, stretch):
            progress(Message("classics.chomp_boards"), start, count)
            _kernel(8 * self.values.itemsize)(start=start, stop=min(count, start + stretch), **arguments)

    def __getitem__(self, board: Sequence[int]) -> int:
        return self.values[sum(terms[length] for terms, length in zip(self._terms, board, strict=False))]

    def columns(self, start: int, stop: int) -> dict[str, Any]:
        """The boards with these numbers, as an array for each row, and their values."""
        import numpy as np

        numbers, columns = np.arange(start, stop), {}
        for row, terms in enumerate(map(np.array, self._terms), 1):
            columns[f"row{row}"] = lengths = terms.searchsorted(numbers, "right") - 1
            numbers -= terms[lengths]
        return columns | {"grundy": np.asarray(self.values[start:stop])}


@cache
def _kernel(value_bits: int) -> Compiled:
    """Fills `values` from `start` to `stop`; `lengths` and `own_terms` hold the board before `start`."""
    numbers = dict.fromkeys(("start", "stop", "stride", "rows"), "i64")
    arrays = dict.fromkeys(("terms", "longest", "lengths", "own_terms"), "i64*")
    kernel = Kernel(values=f"u{value_bits}*", seen_by="i32*", **numbers, **arrays)
    terms, longest, lengths, own_terms = map(kernel.array, arrays)
    start, stop, stride, rows = map(kernel.number, numbers)
    values, seen_by = kernel.array("values"), kernel.array("seen_by")
    with kernel.range(start, stop) as board:
        last = kernel.variable(rows - 1)
        with kernel.loop() as grows:
            grows.jump(last.value.eq(0))
            grows.jump(lengths[last.value] < kernel.min(longest[last.value], lengths[last.value - 1]))
            lengths[last.value] = own_terms[last.value] = 0
            last.value -= 1
        lengths[last.value] += 1
        own_terms[last.value] = terms[last.value * stride + lengths[last.value]]

        height = kernel.variable(last.value + 1)
        with kernel.range(0, lengths[0]) as column:
            with kernel.loop() as reaches:
                reaches.jump(lengths[height.value - 1] > column)
                height.value -= 1
            left = kernel.variable(board)
            with kernel.range(height.value - 1, -1, -1) as row:
                left.value += terms[row * stride + column] - own_terms[row]
                seen_by[values[left.value]] = board
        value = kernel.variable(0)
        with kernel.loop() as missing:
            missing.jump(seen_by[value.value].ne(board))
            value.value += 1
        values[board] = value.value
    return kernel.compile(hand_tuned=True)
