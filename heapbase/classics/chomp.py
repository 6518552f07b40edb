"""Chomp: by a table of every smaller board, and beyond that by what is proved of rectangles."""

from collections.abc import Iterator, Mapping
from typing import Any

from heapbase.classics.base import SolvedPosition, win_if
from heapbase.classics.results import Outcome, WinningMove
from heapbase_builder.classics.chomp import MOST_CELLS, Board, ChompTable, bite, fits_table
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress

_FILE_ROWS = 1 << 20


class ChompBoard(SolvedPosition):
    """A board that is small enough for a table of all the boards within it."""

    method = "table"

    def __init__(self, board: Board, progress: Progress) -> None:
        self.fields = self.board = board
        self.solved = ChompTable(board, progress)
        self.grundy = self.solved[board]
        self.reason = Message("classics.chomp_table", count=len(self.solved.values) - 1)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for row, length in enumerate(self.board):
            for column in range(0 if row else 1, length):
                if self.solved[bite(self.board, row, column)] == value:
                    yield _move(self.board, row, column)

    def table(self) -> Iterator[Mapping[str, Any]]:
        count = len(self.solved.values)
        return (self.solved.columns(start, min(count, start + _FILE_ROWS)) for start in range(1, count, _FILE_ROWS))


class LargeRectangle(SolvedPosition):
    """A whole rectangle beyond any table. Who wins is known, but a winning move only for some shapes."""

    no_grundy = no_table = Message("classics.board_too_large")

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns = rows, columns
        self.fields = self.board = (columns,) * rows if rows <= MOST_CELLS else None
        self.cell: tuple[int, int] | None = None
        if min(rows, columns) == 1:
            self.grundy, self.reason = rows * columns - 1, Message("classics.chomp_line")
        elif min(rows, columns) == 2:
            self.cell, self.reason = (rows - 1, columns - 1), Message("classics.chomp_two_lines")
        elif rows == columns:
            self.cell, self.reason = (1, 1), Message("classics.chomp_square")
        else:
            self.complete, self.reason = False, Message("classics.chomp_stealing")
            self.notes = (Message("classics.chomp_no_move"),)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        if value < self.rows * self.columns - 1:
            yield _move(self.board, *((0, value + 1) if self.rows == 1 else (value + 1, 0)))

    def outcome(self) -> Outcome:
        return win_if(self.rows * self.columns > 1)

    def winning_moves(self) -> Iterator[WinningMove]:
        if self.grundy is not None:
            yield from self.moves_to(0)
        elif self.cell:
            yield _move(self.board, *self.cell)


def rectangle(rows: int, columns: int, progress: Progress) -> SolvedPosition:
    """A whole bar: solved by a table if it is small enough, and otherwise told by what is known."""
    if rows * columns <= MOST_CELLS and fits_table((columns,) * rows):
        return ChompBoard((columns,) * rows, progress)
    return LargeRectangle(rows, columns)


def _move(board: Board | None, row: int, column: int) -> WinningMove:
    return WinningMove(Message("classics.eat", row=row + 1, column=column + 1), board and bite(board, row, column))
