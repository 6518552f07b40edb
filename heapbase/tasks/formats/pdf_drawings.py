"""What a page's pictures and lines do to its text: stand for a formula, strike words out, or lie behind them."""

from collections.abc import Iterator
from ctypes import c_int, c_uint
from dataclasses import replace
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from heapbase.tasks.formats.pdf_layout import Box, Piece, turned_box
from heapbase.tasks.formats.signs import FORMULA, PICTURE

_MOST_DRAWINGS = 5_000
# A frame has no more.
_SEGMENTS_OF_A_RECTANGLE = 6
_WHITE_FROM = 250
_SHARE_OF_A_SCAN = 0.4


def drawings_on(page: pdfium.PdfPage, angle: int, size: float) -> tuple[list[Box], list[Box]]:
    """Images, with outlines as small as letters of this size; and thin rules, which may underline the text."""
    drawings, rules = [], []
    for drawn in islice(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]), _MOST_DRAWINGS):
        box = _box_of(drawn, angle)
        if box.height < 0.2 * size:
            rules.append(box)
        elif box.height > 0.45 * size:
            is_outline = box.height < 1.5 * size and raw.FPDFPath_CountSegments(drawn) > _SEGMENTS_OF_A_RECTANGLE
            if is_outline or drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
                drawings.append(box)
    return drawings, rules


def _box_of(drawn: pdfium.PdfObject, angle: int) -> Box:
    bounds, form = drawn.get_bounds(), drawn.container
    while form is not None:
        bounds, form = form.get_matrix().on_rect(*bounds), form.container
    left, bottom, right, top = bounds
    return turned_box(left, bottom, right, top, angle)


def is_mostly_pictures(page: pdfium.PdfPage) -> bool:
    boxes = (_box_of(image, 0) for image in islice(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), _MOST_DRAWINGS))
    return bool(sum(box.width * box.height for box in boxes) > _SHARE_OF_A_SCAN * page.get_width() * page.get_height())


def has_blank_fill(handle: object) -> bool:
    """Whether a text or a shape is filled with white, or with nothing."""
    red, green, blue, opacity = c_uint(), c_uint(), c_uint(), c_uint()
    if not raw.FPDFPageObj_GetFillColor(handle, red, green, blue, opacity):
        return False
    return not opacity.value or min(red.value, green.value, blue.value) >= _WHITE_FROM


def backgrounds_on(page: pdfium.PdfPage, angle: int) -> list[Box]:
    """What white letters would show against."""
    kinds = [raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING, raw.FPDF_PAGEOBJ_PATH]
    return [_box_of(drawn, angle) for drawn in islice(page.get_objects(kinds), _MOST_DRAWINGS) if _is_coloured(drawn)]


def _is_coloured(drawn: pdfium.PdfObject) -> bool:
    if drawn.type != raw.FPDF_PAGEOBJ_PATH:
        return True
    filling, stroking = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(drawn, filling, stroking)
    return bool(filling.value) and not has_blank_fill(drawn)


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
        if beside and drawing.height < 2.6 * size:
            line = min(beside, key=lambda box: abs(box.top + box.bottom - drawing.top - drawing.bottom))
            yield Piece(FORMULA, replace(line, left=drawing.left, right=drawing.right), size)
        elif not level:
            yield Piece(PICTURE, drawing, size)


def _middle(box: Box) -> Box:
    """An image's blank edges may well reach the words around it."""
    across, down = box.width / 4, box.height / 4
    return Box(box.left + across, box.right - across, box.top + down, box.bottom - down)
