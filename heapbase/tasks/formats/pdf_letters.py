"""The characters of a PDF's page: which they are, and where they stand."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_double, c_void_p, cast, create_string_buffer
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from heapbase.tasks.formats.pdf_layout import Box, turned, turned_box
from heapbase.tasks.formats.signs import UNKNOWN, symbol

# What the codes of a font stand for, where the font does not say.
Codes = dict[int, str]

# Old fonts keep their Russian letters at the codes of cp1251, which then read as «Ïåòÿ». So does TeX, with more signs.
_CP1251 = {code: bytes([code]).decode("cp1251") for code in (*range(0x20, 0x7F), 0xA8, 0xB8, *range(0xC0, 0x100))}
_CP1251 |= dict(zip(b"\x10\x11\x15\x16\x88\x9c\x9d\xbc\xbe\xbf", "“”–—•Ё№ё«»", strict=True))
# A font that lost its table leaves the numbers of its glyphs. Those of Times New Roman and Arial read as «ɉɟɬɹ».
_GLYPH_NUMBERS = {code - 29: chr(code) for code in range(0x20, 0x7F)} | {570 + at: chr(0x410 + at) for at in range(64)}
_GLYPH_NUMBERS |= dict(zip((135, 148, 149, 169, 170, 177, 178, 237, 634, 651), "•≤≥«»–—−ё№", strict=True))
# TeX's fonts of signs, which need not say what they draw: «1 ⩽ S» has the codes of «1 6 S».
_TEX_SIGNS = {"MSAM": {0x36: "≤", 0x3E: "≥"}, "CMSY": {0x00: "−", 0x01: "·", 0x0F: "•", 0x14: "≤", 0x15: "≥"}}
# In font sizes, and in points.
_OVERPRINT, _CELL = 0.12, 2


@dataclass
class PlacedCharacter:
    """One character, placed in the frame that is turned by its own `angle`.

    `drawn_by` is the address of PDFium's text object. It is `unseen` if it is not painted, covered, tiny or white
    on white, and `pale` if it is as faint as a watermark.
    """

    index: int
    text: str
    angle: int
    box: Box
    size: float
    after_space: bool
    drawn_by: int
    unseen: bool = False
    pale: bool = False


def russian_codes(text: str) -> Codes:
    """The table that makes Russian of a document's text; an empty one if most of it needs none."""
    letters: dict[str, Codes] = {"[a-zа-я]": {}, "[à-ÿ]": _CP1251, "[ɚ-ɹ]": _GLYPH_NUMBERS}
    return letters[max(letters, key=lambda pattern: len(re.findall(pattern, text)))]


def recoded_text(letters: pdfium.PdfTextPage, codes: Codes) -> str:
    """PDFium's own text lacks the lowest codes, which may stand for spaces."""
    return "".join(_character(letters, index, codes) for index in range(letters.count_chars()))


def glyphs_on(page: pdfium.PdfPage, letters: pdfium.PdfTextPage, codes: Codes) -> Iterator[PlacedCharacter]:
    """Without those that are cropped away, as when a sheet of two pages was cut in two."""
    x, y, matrix, box, handle = c_double(), c_double(), raw.FS_MATRIX(), raw.FS_RECTF(), letters.raw
    page_left, page_bottom, page_right, page_top = page.get_bbox()
    after_space = False
    for index in range(letters.count_chars()):
        text = _character(letters, index, codes)
        if text.isspace():
            # PDFium's own guess puts spaces between spread letters too.
            after_space |= not raw.FPDFText_IsGenerated(handle, index)
            continue
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        scale = math.hypot(matrix.a, matrix.b)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * scale
        is_on_page = page_left <= x.value <= page_right and page_bottom <= y.value <= page_top
        if size > 0 and is_on_page and math.isfinite(size + box.left + box.right + box.top + box.bottom):
            angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 10) * 10 % 360
            left, baseline = turned(x.value, y.value, angle)
            around = turned_box(box.left, box.bottom, box.right, box.top, angle)
            if around.width > 3 * size and not _font_name(letters, index):
                size = around.height  # a bitmap font may have a scale of its own
            # The box of a slanted letter leans over the space after it.
            slant = (matrix.a * matrix.c + matrix.b * matrix.d) / scale**2
            right = around.right - max(0.0, slant) * (baseline - around.top)
            body = Box(left, max(left, right), baseline - 0.7 * size, baseline)
            drawn_by = cast(raw.FPDFText_GetTextObject(handle, index), c_void_p).value or 0
            yield PlacedCharacter(index, text, angle, body, size, after_space, drawn_by)
        after_space = False


def without_overprint(glyphs: list[PlacedCharacter]) -> list[PlacedCharacter]:
    """Some programs make a letter bold, or give it a shadow, by drawing it twice."""
    earlier: dict[tuple[str, int], list[PlacedCharacter]] = defaultdict(list)
    kept = []
    for glyph in glyphs:
        cell, reach = round(glyph.box.left / _CELL), _OVERPRINT * glyph.size
        twins = (twin for near in (cell - 1, cell, cell + 1) for twin in earlier[glyph.text, near])
        if not any(
            twin.drawn_by != glyph.drawn_by
            and twin.unseen == glyph.unseen
            and math.hypot(twin.box.left - glyph.box.left, twin.box.bottom - glyph.box.bottom) < reach
            for twin in twins
        ):
            earlier[glyph.text, cell].append(glyph)
            kept.append(glyph)
    return kept


def _character(letters: pdfium.PdfTextPage, index: int, codes: Codes) -> str:
    code = raw.FPDFText_GetUnicode(letters.raw, index)
    if 0x410 <= code <= 0x451 or (code == 0x20 and codes is not _GLYPH_NUMBERS):
        return chr(code)
    if code in (0xF020, 0x200B, 0xFEFF):
        return " "
    if code == 0xAD or raw.FPDFText_IsHyphen(letters.raw, index) == 1:
        return "-"
    is_unexplained = code > 0x10FFFF or raw.FPDFText_HasUnicodeMapError(letters.raw, index) == 1
    family = _font_family(letters, index) if is_unexplained or 0xA0 < code < 0x100 else ""
    if family == "Symbol" and 0xA0 < code < 0x100 and chr(code) not in "×÷·":
        return symbol(code)
    if not is_unexplained:
        return codes.get(code, chr(code)) if codes is _CP1251 or code > 0xFF else chr(code)
    if family in _TEX_SIGNS:
        codes = _TEX_SIGNS[family]
    elif codes is _GLYPH_NUMBERS and code <= 0xFF and family not in ("Times", "Arial"):
        codes = {3: " "}
    # A code that the font does not explain may well look like a digit.
    return codes.get(code, UNKNOWN)


def _font_family(letters: pdfium.PdfTextPage, index: int) -> str:
    """One of those whose codes we know, or nothing."""
    family = re.search(rb"(?:^|\+)(Symbol|MSAM|CMSY|Times|Arial)", _font_name(letters, index))
    return family[1].decode() if family else ""


def _font_name(letters: pdfium.PdfTextPage, index: int) -> bytes:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(letters.raw, index, name, len(name), None)
    return name.value
