"""A document's blocks as plain text."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from textwrap import fill, indent

from heapbase.documents.model import Code, Grid, Heading, Paragraph
from heapbase.teaching.explaining.words import NO_BREAK, unbroken
from heapbase.teaching.plotting.board import BoardPicture

_WIDTH = 100


def as_text(blocks: Iterable[object]) -> str:
    """Trees are left out: the tables of strategies say the same."""
    return "\n\n".join(text for block in blocks if (text := _text(block))) + "\n"


def _text(block: object) -> str:
    match block:
        case Heading(text, level):
            return f"{text}\n{('=' if level == 1 else '-') * len(text)}"
        case Paragraph(text, lead):
            lines = f"{lead} {text}".strip().split("\n")
            return "\n".join(fill(unbroken(line), _WIDTH, break_on_hyphens=False) for line in lines).replace(
                NO_BREAK, " "
            )
        case Code(text):
            return indent(text, "    ")
        case Grid():
            return "\n".join(_grid_lines(block))
        case BoardPicture():
            return "\n\n".join("\n".join(_grid_lines(grid)) for grid in _board_grids(block))
    return ""


def _grid_lines(grid: Grid) -> Iterator[str]:
    header = list(zip_longest(*(title.split("\n") for title in grid.header), fillvalue=""))
    widths = [max(map(len, column)) for column in zip(*header, *grid.rows, strict=True)]
    for row in (*header, ["-" * width for width in widths], *grid.rows):
        yield ("  " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip()


def _board_grids(board: BoardPicture) -> Iterator[Grid]:
    """As many as it takes for each to fit a line."""
    widths = [
        len(" | ") + max(map(len, [*title.split("\n"), *(row.cells[column] for row in board.rows)]))
        for column, title in enumerate(board.columns)
    ]
    margin = 2 + max(len(board.letter), *(len(row.title) for row in board.rows))
    for band in board.bands(widths, _WIDTH - margin):
        header = [board.letter, *(board.columns[column] for column in band)]
        yield Grid(header, [[row.title, *(row.cells[column] for column in band)] for row in board.rows])
