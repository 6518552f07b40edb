"""The strip or map of a worked solution, as far as it is filled in. Equal neighbours share a cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from heapbase.documents.drawing import Drawing, Lettering, Polygon, Shape, text_width
from heapbase.documents.figures import FAINT
from heapbase.teaching.plotting.legend import look_of

UNMARKED, GAME_OVER = "", "конец"
# In points.
_WIDEST, _ROW, _HEAD_LINE, _BAND_GAP, _MARGIN, _TYPE = 480, 16, 10, 5, 2, 8.5
_EMPTY_CELL, _FINAL_CELL = "#f1f2f4", "#d5d8de"


@dataclass(frozen=True)
class BoardRow:
    """One row of a map. Its `cells` are classes such as W2, GAME_OVER or UNMARKED."""

    title: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class BoardPicture:
    """A strip or map after one step of a solution, with the `newest` class in bold.

    `columns` are the values of `letter` that each cell stands for, in one line or two.
    """

    letter: str
    columns: tuple[str, ...]
    rows: tuple[BoardRow, ...]
    newest: str
    caption: str

    def bands(self, widths: Sequence[float], room: float) -> list[range]:
        """The columns, of these widths, in as many groups as it takes for each to fit the room."""
        bands, first, used = [], 0, 0.0
        for column, width in enumerate(widths):
            if used and used + width > room:
                bands.append(range(first, column))
                first, used = column, 0.0
            used += width
        return [*bands, range(first, len(widths))]

    def drawing(self) -> Drawing:
        left = _MARGIN + max(text_width(title, _TYPE) for title in (self.letter, *(row.title for row in self.rows))) + 4
        widths = [
            max(text_width(text, _TYPE) for text in ("W2 ", *title.split("\n"), *(row.cells[at] for row in self.rows)))
            + 3.5
            for at, title in enumerate(self.columns)
        ]
        head = _HEAD_LINE * max(len(title.split("\n")) for title in self.columns) + 2
        drawing = Drawing(0, _MARGIN)
        for band in self.bands(widths, _WIDEST - left):
            top, x = drawing.height + head, left
            drawing.shapes += self._titles(top)
            for column in band:
                drawing.shapes += self._column(column, x, top, widths[column])
                x += widths[column]
            drawing.width = max(drawing.width, x + _MARGIN)
            drawing.height = top + len(self.rows) * _ROW + _BAND_GAP
        return drawing

    def _titles(self, top: float) -> Iterator[Shape]:
        yield Lettering((_MARGIN, top - 6), self.letter, _TYPE, FAINT, centred=False)
        for number, row in enumerate(self.rows):
            yield Lettering((_MARGIN, top + (number + 0.5) * _ROW), row.title, _TYPE, centred=False)

    def _column(self, column: int, left: float, top: float, width: float) -> Iterator[Shape]:
        middle = left + width / 2
        for number, line in enumerate(reversed(self.columns[column].split("\n"))):
            yield Lettering((middle, top - 6 - number * _HEAD_LINE), line, _TYPE)
        for number, row in enumerate(self.rows):
            code, y = row.cells[column], top + number * _ROW
            paper, ink = _colours(code)
            yield Polygon.box((left + 0.5, y + 0.5), width - 1, _ROW - 1, paper)
            if code:
                yield Lettering((middle, y + _ROW / 2), code, _TYPE, ink, bold=code == self.newest)


def _colours(code: str) -> tuple[str, str]:
    if code in (UNMARKED, GAME_OVER):
        return _FINAL_CELL if code else _EMPTY_CELL, FAINT
    return look_of(code).colour, look_of(code).ink
