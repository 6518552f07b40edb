"""The text of a PDF's pages that speak of a game. PDFium gives letters and their places; `pdf_layout` makes lines."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from heapbase.tasks.formats.pdf_drawings import ImageKey, drawings_on, image_keys, is_mostly_pictures, marks_of
from heapbase.tasks.formats.pdf_layout import Box, Piece, page_lines
from heapbase.tasks.formats.pdf_letters import (
    Codes,
    PlacedCharacter,
    glyphs_on,
    recoded_text,
    russian_codes,
    without_overprint,
)
from heapbase.tasks.formats.pdf_margins import tiers_of, without_running_heads
from heapbase.tasks.formats.pdf_visibility import PagePaint, with_annotations, without_struck
from heapbase.tasks.formats.signs import MAX_CHARACTERS, PICTURE, RECOGNISED
from heapbase.tasks.vocabulary import PAGES_LEFT_OUT, topics
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

MAX_PAGES = 500
MAX_PAGE_CHARACTERS = 30_000

_FEWEST_LETTERS = 100
_MOST_PAGES_WITHOUT_COVER = 4
# A scanned page may have a running head or a stamp as text.
_MOST_LETTERS_OF_A_SCAN = 300
# In font sizes: the widest that are no spaces.
_GAP_IN_A_WORD, _GAP_IN_A_NUMBER = 0.13, 0.2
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
    rough = list(_rough_texts(document, {}))
    if codes := russian_codes("".join(rough)):
        rough = list(_rough_texts(document, codes))
    numbers = _pages_with_games(rough)
    if not numbers:
        raise InputError(_why_no_game(rough))
    scans = [number for number, text in enumerate(rough) if _is_scan(document, number, text)]
    lines = []
    for number, page in _lines_by_page(document, numbers, codes).items():
        lines += page
        if number in scans and PICTURE not in page:
            lines.append(PICTURE)  # the statement may go on there
        if number + 1 < len(rough) and number + 1 not in numbers:
            lines.append(PAGES_LEFT_OUT)
    has_only_cover = scans == [0] and len(rough) > _MOST_PAGES_WITHOUT_COVER
    return "\n".join(lines), () if has_only_cover else tuple(number + 1 for number in scans)


def _pages_with_games(texts: list[str]) -> list[int]:
    """With their neighbours. Laying out is the slow part, and only these few pages of a paper need it."""
    wanted: set[int] = set()
    follows_game = False
    for number, text in enumerate(texts):
        # A question on a page of its own says little of the game.
        fewest_topics = 1 if follows_game else 3
        follows_game = len(topics(text)) >= fewest_topics
        if follows_game:
            wanted.update((number - 1, number, number + 1))
    return [number for number in range(len(texts)) if number in wanted]


def _lines_by_page(document: pdfium.PdfDocument, numbers: list[int], codes: Codes) -> dict[int, list[str]]:
    logos, rules = _logos(document, numbers), {}
    tiers: list[tuple[int, list[Piece]]] = []
    for number in numbers:
        with closing(document[number]) as page:
            pieces, rules[number] = _pieces_and_rules(page, logos, codes)
        tiers += [(number, tier) for tier in tiers_of(pieces)]
    lines: dict[int, list[str]] = {number: [] for number in numbers}
    bodies = without_running_heads([tier for _, tier in tiers])
    for (number, _), body in zip(tiers, bodies, strict=True):
        ending = RECOGNISED if any(piece.unseen for piece in body) else ""
        if body:
            lines[number] += [line + ending for line in page_lines(body, rules[number])]
    return lines


def _logos(document: pdfium.PdfDocument, numbers: list[int]) -> set[ImageKey]:
    """The images that most of these pages have."""
    images = Counter[ImageKey]()
    for number in numbers:
        with closing(document[number]) as page:
            images.update(image_keys(page))
    return {image for image, pages in images.items() if pages > max(1, len(numbers) / 2)}


def _is_scan(document: pdfium.PdfDocument, number: int, text: str) -> bool:
    if len(text) > _MOST_LETTERS_OF_A_SCAN or topics(text):
        return False
    with closing(document[number]) as page:
        return is_mostly_pictures(page)


def _rough_texts(document: pdfium.PdfDocument, codes: Codes) -> Iterator[str]:
    total = 0
    for number in range(len(document)):
        with closing(document[number]) as page:
            letters = page.get_textpage()
            total += letters.count_chars()
            if letters.count_chars() > MAX_PAGE_CHARACTERS or total > MAX_CHARACTERS:
                raise LimitError(Message("documents.too_much_text", page=MAX_PAGE_CHARACTERS, limit=MAX_CHARACTERS))
            text = recoded_text(letters, codes) if codes else letters.get_text_range()
            # PDFium may take a page for vertical writing, and give each letter a line.
            if text.count("\n") > len(text) / 4:
                text = "\n".join(_piece(run).text for run in _runs(list(glyphs_on(page, letters, codes))))
            yield text


def _why_no_game(pages: list[str]) -> Message:
    blank = sum(1 for text in pages if len("".join(text.split())) < _FEWEST_LETTERS)
    if blank == len(pages):
        return Message("documents.scan")
    if len(re.findall("[а-я]", "".join(pages))) < _FEWEST_LETTERS:
        return Message("documents.no_russian")
    return Message("documents.partly_scan", blank=blank, pages=len(pages)) if blank else Message("documents.no_game")


def _pieces_and_rules(page: pdfium.PdfPage, logos: set[ImageKey], codes: Codes) -> tuple[list[Piece], list[Box]]:
    """The page's text and the pictures among it, without watermarks: those are slanted, huge or pale."""
    letters = page.get_textpage()
    glyphs = list(glyphs_on(page, letters, codes))
    if not glyphs:
        return [], []
    angle = _angle_of_text(glyphs)
    size = median(glyph.size for glyph in glyphs if glyph.angle == angle)
    glyphs = [glyph for glyph in glyphs if glyph.angle == angle and glyph.size < 3 * size]
    drawings, rules = drawings_on(page, angle, size, logos)
    glyphs = with_annotations(without_struck(glyphs, rules), page, angle)
    paint = PagePaint(page, angle, size)
    for glyph in glyphs:
        paint.mark(glyph)
        if glyph.text in "<>" and any(_underlines(rule, glyph) for rule in rules):
            glyph.text = "≤" if glyph.text == "<" else "≥"
    glyphs = without_overprint(glyphs)
    pieces = _without_pale_watermarks([_piece(run) for run in _runs(glyphs)], size)
    seen = [piece for piece in pieces if not piece.unseen]
    # Mostly unseen text is what a program recognised in a scan.
    if 2 * sum(len(piece.text) for piece in seen) < sum(len(piece.text) for piece in pieces):
        return pieces, rules
    return seen + list(marks_of(drawings, seen, size)), rules


def _angle_of_text(glyphs: list[PlacedCharacter]) -> int:
    """A slanted watermark that is tiled over the page may have more letters than the text."""
    counts = Counter(glyph.angle for glyph in glyphs)
    return max(counts, key=lambda angle: (angle % 90 == 0, counts[angle]))


def _without_pale_watermarks(pieces: list[Piece], size: float) -> list[Piece]:
    """Pale text is one if it is large, or if it lies across other text anywhere on the page."""
    plain = [piece.box for piece in pieces if not piece.pale]
    if not any(piece.is_prose for piece in pieces if not piece.pale):
        return pieces  # the page is dark
    stamps = {
        piece.text
        for piece in pieces
        if piece.pale and (piece.size > 1.5 * size or any(map(piece.box.overlaps, plain)))
    }
    return [piece for piece in pieces if not (piece.pale and piece.text in stamps)]


def _runs(glyphs: list[PlacedCharacter]) -> list[list[PlacedCharacter]]:
    """Glyphs that were drawn one after another along a line."""
    runs: list[list[PlacedCharacter]] = []
    for glyph in glyphs:
        if runs and _follows(runs[-1][-1], glyph):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    return runs


def _follows(last: PlacedCharacter, glyph: PlacedCharacter) -> bool:
    level = abs(glyph.box.bottom - last.box.bottom) < 0.1 * last.size
    is_next = last.box.left - 0.1 <= glyph.box.left < last.box.right + 0.7 * last.size
    return level and is_next and glyph.unseen == last.unseen


def _piece(run: list[PlacedCharacter]) -> Piece:
    first, last = run[0], run[-1]
    # Some programs justify a line by spreading its letters.
    in_words = [b.box.left - a.box.right for a, b in pairwise(run) if re.fullmatch("[А-Яа-я]{2}", a.text + b.text)]
    spread = max(0.0, median(in_words)) if len(in_words) > 3 else 0.0
    text = first.text
    for before, glyph in pairwise(run):
        in_number = before.text.isdecimal() and glyph.text in "0123456789."
        widest = spread + (_GAP_IN_A_NUMBER if in_number else _GAP_IN_A_WORD) * glyph.size
        text += f" {glyph.text}" if glyph.after_space or glyph.box.left - before.box.right > widest else glyph.text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    box, size = replace(first.box, right=last.box.right), median(glyph.size for glyph in run)
    return Piece(text, box, size, unseen=first.unseen, pale=all(glyph.pale for glyph in run))


def _underlines(rule: Box, glyph: PlacedCharacter) -> bool:
    below = -0.1 * glyph.size < rule.top - glyph.box.bottom < 0.25 * glyph.size
    return below and rule.width < 1.5 * glyph.size and rule.shares_columns(glyph.box)
