"""The text of a PDF's pages that speak of a game. PDFium gives letters and their places; `pdf_layout` makes lines."""

import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, create_string_buffer
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from heapbase.tasks.formats.pdf_drawings import (
    backgrounds_on,
    drawings_on,
    has_blank_fill,
    is_mostly_pictures,
    marks_of,
)
from heapbase.tasks.formats.pdf_layout import Box, Piece, page_lines, turned, turned_box
from heapbase.tasks.formats.pdf_margins import without_running_heads
from heapbase.tasks.formats.signs import PICTURE, RECOGNISED, UNKNOWN, symbol
from heapbase.tasks.vocabulary import PAGES_LEFT_OUT, topics
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

MAX_PAGES = 500
MAX_PAGE_CHARACTERS = 30_000
MAX_CHARACTERS = 2_000_000

_FEWEST_LETTERS = 100
# A scanned page may have a running head or a stamp as text.
_MOST_LETTERS_OF_A_SCAN = 300
# In points: no rule that is farther above a baseline goes through its letters.
_TALLEST = 15
# Old fonts keep their Russian letters at the codes of cp1251, which then read as «Ïåòÿ».
_AS_CP1251 = {code: bytes([code]).decode("cp1251") for code in (0xA8, 0xB8, *range(0xC0, 0x100))}
# PDFium is not safe in threads, and the page solves in several.
_PDFIUM = threading.Lock()


def pdf_text(data: bytes) -> tuple[str, tuple[int, ...]]:
    """The text, and the numbers of the pages that are scans, counted from 1."""
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                return _text(document)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(Message("documents.password")) from None
            raise InputError(Message("documents.damaged", kind="PDF", reason=str(error))) from None


def _text(document: pdfium.PdfDocument) -> tuple[str, tuple[int, ...]]:
    if len(document) > MAX_PAGES:
        raise LimitError(Message("documents.too_many_pages", pages=len(document), limit=MAX_PAGES))
    rough = list(_rough_texts(document))
    whole = "".join(rough)
    recoding = _AS_CP1251 if len(re.findall("[à-ÿ]", whole)) > len(re.findall("[a-zа-я]", whole)) else {}
    rough = [text.translate(recoding) for text in rough]
    # Laying out is the slow part, and only a few pages of a paper need it.
    wanted = {at + step for at, text in enumerate(rough) if len(topics(text)) >= 3 for step in (-1, 0, 1)}
    numbers = [number for number in range(len(rough)) if number in wanted]
    if not numbers:
        raise InputError(_why_no_game(rough))
    scans = [number for number, text in enumerate(rough) if _is_scan(document, number, text)]
    pages = []
    for number in numbers:
        with closing(document[number]) as page:
            pages.append(_pieces(page, recoding))
    lines = []
    for number, pieces in zip(numbers, without_running_heads(pages), strict=True):
        ending = RECOGNISED if any(piece.unseen for piece in pieces) else ""
        if pieces:
            lines += [line + ending for line in page_lines(pieces)]
        if number in scans and PICTURE not in (piece.text for piece in pieces):
            lines.append(PICTURE)  # the statement may go on there
        if number + 1 not in wanted:
            lines.append(PAGES_LEFT_OUT)
    return "\n".join(lines), tuple(number + 1 for number in scans)


def _is_scan(document: pdfium.PdfDocument, number: int, text: str) -> bool:
    if len(text) > _MOST_LETTERS_OF_A_SCAN or topics(text):
        return False
    with closing(document[number]) as page:
        return is_mostly_pictures(page)


def _rough_texts(document: pdfium.PdfDocument) -> Iterator[str]:
    total = 0
    for number in range(len(document)):
        with closing(document[number]) as page:
            letters = page.get_textpage()
            total += letters.count_chars()
            if letters.count_chars() > MAX_PAGE_CHARACTERS or total > MAX_CHARACTERS:
                raise LimitError(Message("documents.too_much_text", page=MAX_PAGE_CHARACTERS, limit=MAX_CHARACTERS))
            yield letters.get_text_range()


def _why_no_game(pages: list[str]) -> Message:
    blank = sum(1 for text in pages if len("".join(text.split())) < _FEWEST_LETTERS)
    if blank == len(pages):
        return Message("documents.scan")
    if len(re.findall("[а-я]", "".join(pages))) < _FEWEST_LETTERS:
        return Message("documents.no_russian")
    return Message("documents.partly_scan", blank=blank, pages=len(pages)) if blank else Message("documents.no_game")


@dataclass
class _PlacedCharacter:
    """One character, placed in the frame that is turned by its own `angle`."""

    index: int
    text: str
    angle: int
    box: Box
    size: float
    after_space: bool
    unseen: bool = False


def _glyphs(letters: pdfium.PdfTextPage) -> Iterator[_PlacedCharacter]:
    x, y, matrix, box, handle = c_double(), c_double(), raw.FS_MATRIX(), raw.FS_RECTF(), letters.raw
    after_space = False
    for index in range(letters.count_chars()):
        text = _character(letters, index)
        if text.isspace():
            # PDFium guesses spaces between spread letters too, but sees better past an italic that leans over one.
            after_space |= not raw.FPDFText_IsGenerated(handle, index) or _character(letters, index - 1) in "SKNMxyk"
            continue
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.a, matrix.b)
        if size > 0 and math.isfinite(size + x.value + y.value + box.left + box.right):
            angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 10) * 10 % 360
            left, baseline = turned(x.value, y.value, angle)
            right = turned_box(box.left, box.bottom, box.right, box.top, angle).right
            body = Box(left, max(left, right), baseline - 0.7 * size, baseline)
            yield _PlacedCharacter(index, text, angle, body, size, after_space)
        after_space = False


def _character(letters: pdfium.PdfTextPage, index: int) -> str:
    code = raw.FPDFText_GetUnicode(letters.raw, index)
    if 0x410 <= code <= 0x451 or code == 0x20:
        return chr(code)
    if code in (0xF020, 0x200B, 0xFEFF):
        return " "
    if code == 0xAD or raw.FPDFText_IsHyphen(letters.raw, index) == 1:
        return "-"
    if 0xA0 < code < 0x100 and chr(code) not in "×÷·":
        font = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(letters.raw, index, font, len(font), None)
        if re.search(rb"(^|\+)Symbol", font.value):
            return symbol(code)
    # A code that the font does not explain may well look like a digit.
    return UNKNOWN if code > 0x10FFFF or raw.FPDFText_HasUnicodeMapError(letters.raw, index) == 1 else chr(code)


def _pieces(page: pdfium.PdfPage, recoding: dict[int, str]) -> list[Piece]:
    """The page's text and the pictures among it, without watermarks: those are slanted, or huge."""
    letters = page.get_textpage()
    glyphs = list(_glyphs(letters))
    if not glyphs:
        return []
    ((angle, _),) = Counter(glyph.angle for glyph in glyphs).most_common(1)
    size = median(glyph.size for glyph in glyphs if glyph.angle == angle)
    glyphs = [glyph for glyph in glyphs if glyph.angle == angle and glyph.size < 3 * size]
    drawings, rules = drawings_on(page, angle, size)
    for glyph in glyphs:
        if glyph.text in "<>" and any(_underlines(rule, glyph) for rule in rules):
            glyph.text = "≤" if glyph.text == "<" else "≥"
    glyphs = _without_struck(glyphs, rules)
    _mark_unseen(glyphs, letters, page, angle)
    pieces = [_piece(run, recoding) for run in _runs(glyphs)] if glyphs else []
    seen = [piece for piece in pieces if not piece.unseen]
    # Mostly unseen text is what a program recognised in a scan.
    if 2 * sum(len(piece.text) for piece in seen) < sum(len(piece.text) for piece in pieces):
        return pieces
    return seen + list(marks_of(drawings, seen, size))


def _without_struck(glyphs: list[_PlacedCharacter], rules: list[Box]) -> list[_PlacedCharacter]:
    """A rule strikes letters out if it goes through their middles and no further. A table's border goes further."""
    lines: dict[int, list[_PlacedCharacter]] = defaultdict(list)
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


def _goes_through(rule: Box, glyph: _PlacedCharacter) -> bool:
    above_baseline = glyph.box.bottom - (rule.top + rule.bottom) / 2
    middle = (glyph.box.left + glyph.box.right) / 2
    is_wide = rule.width > 0.7 * glyph.box.width
    return is_wide and rule.left < middle < rule.right and 0.15 * glyph.size < above_baseline < 0.45 * glyph.size


def _mark_unseen(glyphs: list[_PlacedCharacter], letters: pdfium.PdfTextPage, page: pdfium.PdfPage, angle: int) -> None:
    """Letters that are not painted, or are white on white."""
    backgrounds = cache(lambda: backgrounds_on(page, angle))
    for glyph in glyphs:
        drawn = raw.FPDFText_GetTextObject(letters.raw, glyph.index)
        mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
        if mode == raw.FPDF_TEXTRENDERMODE_FILL and has_blank_fill(drawn):
            glyph.unseen = not any(map(glyph.box.overlaps, backgrounds()))
        else:
            glyph.unseen = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _runs(glyphs: list[_PlacedCharacter]) -> list[list[_PlacedCharacter]]:
    """Glyphs that were drawn one after another along a line."""
    runs = [[glyphs[0]]]
    for glyph in glyphs[1:]:
        last = runs[-1][-1]
        level = abs(glyph.box.bottom - last.box.bottom) < 0.1 * last.size
        is_next = last.box.left - 0.1 <= glyph.box.left < last.box.right + 0.7 * last.size
        if level and is_next and glyph.unseen == last.unseen:
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    return runs


def _piece(run: list[_PlacedCharacter], recoding: dict[int, str]) -> Piece:
    first, last = run[0], run[-1]
    gaps = [after.box.left - before.box.right for before, after in pairwise(run)]
    # Some programs justify a line by spreading its letters.
    spread = max(0.0, median(gaps)) if sum(glyph.text.isalpha() for glyph in run) > 4 else 0.0
    text = first.text
    for glyph, gap in zip(run[1:], gaps, strict=True):
        text += f" {glyph.text}" if glyph.after_space or gap > spread + 0.13 * glyph.size else glyph.text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(recoding)
    box, size = replace(first.box, right=last.box.right), median(glyph.size for glyph in run)
    return Piece(text, box, size, unseen=first.unseen)


def _underlines(rule: Box, glyph: _PlacedCharacter) -> bool:
    below = -0.1 * glyph.size < rule.top - glyph.box.bottom < 0.25 * glyph.size
    return below and rule.width < 1.5 * glyph.size and rule.shares_columns(glyph.box)
