"""Which characters of a PDF's page a person would not read: those that are struck out, covered, white or tiny."""

from collections import defaultdict
from collections.abc import Iterator
from ctypes import addressof, c_int, c_uint
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from heapbase.tasks.formats.pdf_drawings import MOST_DRAWINGS, SEGMENTS_OF_A_RECTANGLE, box_of
from heapbase.tasks.formats.pdf_layout import Box, turned_box
from heapbase.tasks.formats.pdf_letters import PlacedCharacter
from heapbase.tasks.formats.signs import UNKNOWN, WHITE_FROM

# In points: no rule that is farther above a baseline goes through its letters.
_TALLEST = 15
_PALE_FROM = 170
_SMALLEST_SHARE = 0.25
_MOST_NOTES = _MOST_PATCHES = 200
_MOST_OBJECTS = 50_000
# What an editor of PDFs lays over the text to correct it.
_CORRECTIONS = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_REDACT)


class _Fill(Enum):
    """How a colour shows on white paper."""

    WHITE = auto()
    PALE = auto()
    PLAIN = auto()


class _Ink(NamedTuple):
    """How a text object is painted, and how many white patches were painted before it."""

    fill: _Fill
    is_painted: bool
    patches_below: int


def without_struck(glyphs: list[PlacedCharacter], rules: list[Box]) -> list[PlacedCharacter]:
    """A rule strikes letters out if it goes through their middles and no further. A table's border goes further."""
    lines: dict[int, list[PlacedCharacter]] = defaultdict(list)
    for glyph in glyphs:
        lines[round(glyph.box.bottom)].append(glyph)
    struck: set[int] = set()
    for rule in rules:
        level = (glyph for baseline, line in lines.items() if 0 < baseline - rule.top < _TALLEST for glyph in line)
        if crossed := [glyph for glyph in level if _goes_through(rule, glyph)]:
            span = max(glyph.box.right for glyph in crossed) - min(glyph.box.left for glyph in crossed)
            if rule.width < span + 1.5 * crossed[0].size:
                struck.update(glyph.index for glyph in crossed)
    return [glyph for glyph in glyphs if glyph.index not in struck]


def _goes_through(rule: Box, glyph: PlacedCharacter) -> bool:
    above_baseline = glyph.box.bottom - (rule.top + rule.bottom) / 2
    middle = (glyph.box.left + glyph.box.right) / 2
    is_wide = rule.width > 0.7 * glyph.box.width
    return is_wide and rule.left < middle < rule.right and 0.15 * glyph.size < above_baseline < 0.45 * glyph.size


def with_annotations(glyphs: list[PlacedCharacter], page: pdfium.PdfPage, angle: int) -> list[PlacedCharacter]:
    """What was struck out in a viewer is gone. What was written over is not known."""
    for kind, box in islice(_annotations(page, angle), _MOST_NOTES):
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            glyphs = [glyph for glyph in glyphs if not box.holds_middle_of(glyph.box)]
        elif kind in _CORRECTIONS:
            for glyph in glyphs:
                if box.holds_middle_of(glyph.box):
                    glyph.text = UNKNOWN
    return glyphs


def _annotations(page: pdfium.PdfPage, angle: int) -> Iterator[tuple[int, Box]]:
    """Their kinds and places. One that marks several lines has a place on each."""
    corners, whole = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind, boxes = raw.FPDFAnnot_GetSubtype(note), []
        for at in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
            raw.FPDFAnnot_GetAttachmentPoints(note, at, corners)
            xs, ys = (corners.x1, corners.x2, corners.x3, corners.x4), (corners.y1, corners.y2, corners.y3, corners.y4)
            boxes.append(turned_box(min(xs), min(ys), max(xs), max(ys), angle))
        if not boxes and raw.FPDFAnnot_GetRect(note, whole):
            boxes.append(turned_box(whole.left, whole.bottom, whole.right, whole.top, angle))
        raw.FPDFPage_CloseAnnot(note)
        yield from ((kind, box) for box in boxes)


class PagePaint:
    """What is painted under and over a page's text, whose usual size is `size`."""

    def __init__(self, page: pdfium.PdfPage, angle: int, size: float) -> None:
        self._page, self._angle, self._size = page, angle, size
        self._inks: dict[int, _Ink] = {}
        self._patches: list[Box] = []
        for drawn in islice(page.get_objects(), _MOST_OBJECTS):
            if drawn.type == raw.FPDF_PAGEOBJ_TEXT:
                mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
                fill = _fill(drawn) if mode == raw.FPDF_TEXTRENDERMODE_FILL else _Fill.PLAIN
                is_painted = mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE
                self._inks[addressof(drawn.raw.contents)] = _Ink(fill, is_painted, len(self._patches))
            elif len(self._patches) < _MOST_PATCHES and _is_white_rectangle(drawn):
                box = box_of(drawn, angle)
                if box.height < 2 * size:
                    self._patches.append(box)

    def mark(self, glyph: PlacedCharacter) -> None:
        """Say whether it is `unseen` or `pale`."""
        fill, is_painted, patches_below = self._inks.get(glyph.drawn_by, (_Fill.PLAIN, True, _MOST_PATCHES))
        is_blank = fill is _Fill.WHITE and not any(map(glyph.box.overlaps, self._backgrounds))
        # A number is corrected in a finished PDF by painting a white patch over it.
        is_covered = any(patch.holds_middle_of(glyph.box) for patch in self._patches[patches_below:])
        glyph.pale = fill is _Fill.PALE
        glyph.unseen = not is_painted or is_covered or is_blank or glyph.size < _SMALLEST_SHARE * self._size

    @cached_property
    def _backgrounds(self) -> list[Box]:
        """What white letters would show against."""
        kinds = [raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING, raw.FPDF_PAGEOBJ_PATH]
        return [
            box_of(drawn, self._angle)
            for drawn in islice(self._page.get_objects(kinds), MOST_DRAWINGS)
            if drawn.type != raw.FPDF_PAGEOBJ_PATH or (_is_filled(drawn) and _fill(drawn) is not _Fill.WHITE)
        ]


def _fill(drawn: pdfium.PdfObject) -> _Fill:
    red, green, blue, opacity = c_uint(), c_uint(), c_uint(), c_uint()
    if not raw.FPDFPageObj_GetFillColor(drawn, red, green, blue, opacity):
        return _Fill.PLAIN
    darkness = (255 - min(red.value, green.value, blue.value)) * opacity.value / 255
    # A group of objects may be see-through as a whole.
    if drawn.container is not None and raw.FPDFPageObj_GetFillColor(drawn.container, red, green, blue, opacity):
        darkness *= opacity.value / 255
    lightness = 255 - darkness
    if lightness >= WHITE_FROM:
        return _Fill.WHITE
    return _Fill.PALE if lightness >= _PALE_FROM else _Fill.PLAIN


def _is_filled(path: pdfium.PdfObject) -> bool:
    filling, stroking = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path, filling, stroking)
    return bool(filling.value)


def _is_white_rectangle(drawn: pdfium.PdfObject) -> bool:
    if drawn.type != raw.FPDF_PAGEOBJ_PATH or raw.FPDFPath_CountSegments(drawn) > SEGMENTS_OF_A_RECTANGLE:
        return False
    return _is_filled(drawn) and _fill(drawn) is _Fill.WHITE and not raw.FPDFPageObj_HasTransparency(drawn)
