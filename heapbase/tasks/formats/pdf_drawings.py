"""What a page's pictures and lines do to its text: stand for a formula or a picture in it, or only adorn it."""

from collections.abc import Iterator
from dataclasses import astuple, replace
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from heapbase.tasks.formats.pdf_layout import Box, Piece, turned_box
from heapbase.tasks.formats.signs import FORMULA, PICTURE

MOST_DRAWINGS = 5_000
# A frame has no more.
SEGMENTS_OF_A_RECTANGLE = 6
# Nor has a box with round corners, and a word that is drawn has more.
_SEGMENTS_OF_A_BUTTON = 24
_TALLEST_FORMULA = 2.6
_SHARE_OF_A_SCAN = 0.4

# The length and the place of an image, by which a logo or a watermark is known on another page.
ImageKey = tuple[int, ...]


def drawings_on(page: pdfium.PdfPage, angle: int, size: float, logos: set[ImageKey]) -> tuple[list[Box], list[Box]]:
    """Images other than `logos`, with outlines as small as letters of this size; and thin rules."""
    drawings, rules = [], []
    for drawn in islice(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]), MOST_DRAWINGS):
        box = box_of(drawn, angle)
        if box.height < 0.2 * size:
            rules.append(box)
        elif box.height > 0.45 * size:
            plainest = _SEGMENTS_OF_A_BUTTON if box.width > 3 * size else SEGMENTS_OF_A_RECTANGLE
            is_outline = box.height < 1.5 * size and raw.FPDFPath_CountSegments(drawn) > plainest
            is_image = drawn.type == raw.FPDF_PAGEOBJ_IMAGE
            if is_outline or (is_image and (box.height < _TALLEST_FORMULA * size or _key(drawn) not in logos)):
                drawings.append(box)
    return drawings, rules


def box_of(drawn: pdfium.PdfObject, angle: int) -> Box:
    bounds, form = drawn.get_bounds(), drawn.container
    while form is not None:
        bounds, form = form.get_matrix().on_rect(*bounds), form.container
    left, bottom, right, top = bounds
    return turned_box(left, bottom, right, top, angle)


def image_keys(page: pdfium.PdfPage) -> set[ImageKey]:
    return set(map(_key, islice(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), MOST_DRAWINGS)))


def _key(image: pdfium.PdfObject) -> ImageKey:
    return raw.FPDFImageObj_GetImageDataRaw(image, None, 0), *map(round, astuple(box_of(image, 0)))


def is_mostly_pictures(page: pdfium.PdfPage) -> bool:
    boxes = (box_of(image, 0) for image in islice(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), MOST_DRAWINGS))
    return bool(sum(box.width * box.height for box in boxes) > _SHARE_OF_A_SCAN * page.get_width() * page.get_height())


def marks_of(drawings: list[Box], pieces: list[Piece], size: float) -> Iterator[Piece]:
    """What stands for drawings in the text. One that lies under the text, or is large and beside it, is decoration."""
    beneath = {drawing for drawing in drawings if any(_middle(drawing).overlaps(piece.box) for piece in pieces)}
    # A watermark may come in tiles, of which some miss the text.
    tiles = [drawing for drawing in beneath if 1.5 * size < drawing.height < 8 * size]
    for drawing in drawings:
        if drawing in beneath or any(map(drawing.overlaps, tiles)):
            continue
        level = [piece.box for piece in pieces if _middle(drawing).shares_rows(piece.box)]
        beside = [box for box in level if drawing.distance(box) < 2 * size]
        if beside and drawing.height < _TALLEST_FORMULA * size:
            line = min(beside, key=lambda box: abs(box.top + box.bottom - drawing.top - drawing.bottom))
            yield Piece(FORMULA, replace(line, left=drawing.left, right=drawing.right), size)
        elif not level:
            yield Piece(PICTURE, drawing, size)


def _middle(box: Box) -> Box:
    """An image's blank edges may well reach the words around it."""
    across, down = box.width / 4, box.height / 4
    return Box(box.left + across, box.right - across, box.top + down, box.bottom - down)
