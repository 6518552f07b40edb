"""The measures that DOCX and PDF share. Lengths are in millimetres."""

import math
import re
from itertools import zip_longest

from heapbase.documents.model import Block, Document, Grid, HalfPage, Paragraph, Picture

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 210, 297, 20
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
_PICTURE_HEIGHT = 215
_LETTER, _CELL_PADDING, _NARROWEST = 2.0, 5.0, 14.0
_SHORT_CELL = 24
_DENSE_MARGIN = 12
HALF_PAGE = (PAGE_HEIGHT - 2 * _DENSE_MARGIN) / 2 - 1.5
_POINT = 25.4 / 72
_TYPE_SIZE, _DENSE_TYPE_SIZE = 12.0, 10.0
_HALF_PAGE_TYPE_SIZES = (12.0, 11.0, 10.0, 9.5, 9.0, 8.5)
_LETTER_WIDTH, _LINE_HEIGHT = 0.48, 1.17  # as parts of the type's size


def margin(document: Document) -> int:
    return _DENSE_MARGIN if document.dense else MARGIN


def type_size(document: Document) -> float:
    """In points. Half pages take the largest size at which as many as possible hold their text."""
    halves = [block for block in document.blocks if isinstance(block, HalfPage)]
    if not halves:
        return _DENSE_TYPE_SIZE if document.dense else _TYPE_SIZE

    def fitting(size: float) -> int:
        return sum(sum(_height(block, size) for block in half.blocks) <= HALF_PAGE for half in halves)

    return max(_HALF_PAGE_TYPE_SIZES, key=fitting)


def _height(block: Block, size: float) -> float:
    """An estimate for a dense page, since only Word itself can measure a DOCX."""
    lines = 2.5
    if isinstance(block, Paragraph):
        letters = (PAGE_WIDTH - 2 * _DENSE_MARGIN) / (size * _POINT * _LETTER_WIDTH)
        lines = 0.25 + sum(math.ceil(len(line) / letters) for line in f"{block.lead} {block.text}".split("\n"))
    elif isinstance(block, Grid):
        lines = 1 + 1.6 * (1 + len(block.rows))
    return lines * size * _POINT * _LINE_HEIGHT


def printable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return re.sub("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "", text)


def picture_width(picture: Picture) -> float:
    """How wide to show a picture: as it is, unless that is too wide or too tall for the page."""
    from docx.image.image import Image

    image = Image.from_blob(picture.png)
    width, height = image.width.mm, image.height.mm
    return min(width, TEXT_WIDTH, width * _PICTURE_HEIGHT / height)


def columns_of(grid: Grid) -> list[tuple[str, ...]]:
    """Each column with its header first; short rows are padded."""
    return list(zip_longest(grid.header, *grid.rows, fillvalue=""))


def column_widths(grid: Grid) -> list[float]:
    """Room for each column's longest line if the page allows; else for its longest word, and a share of the rest."""

    def room(pieces: list[str]) -> float:
        return max(_NARROWEST, _CELL_PADDING + _LETTER * max(map(len, pieces), default=0))

    texts = ["\n".join(column) for column in columns_of(grid)]
    wanted = [room(text.splitlines()) for text in texts]
    if sum(wanted) <= TEXT_WIDTH:
        return wanted
    needed = [room(re.split("[ \n]", text)) for text in texts]
    if sum(needed) >= TEXT_WIDTH:
        return [width * TEXT_WIDTH / sum(needed) for width in needed]
    share = (TEXT_WIDTH - sum(needed)) / (sum(wanted) - sum(needed))
    return [least + (most - least) * share for least, most in zip(needed, wanted, strict=True)]


def centred_columns(grid: Grid) -> list[bool]:
    """Numbers and short labels are centred; prose is not."""
    return [
        all(len(line) <= _SHORT_CELL for cell in column[1:] for line in cell.splitlines())
        for column in columns_of(grid)
    ]
