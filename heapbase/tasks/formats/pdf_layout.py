"""From pieces of text at their places on a page to lines in reading order. Distances are measured in font sizes."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from statistics import median

from heapbase.tasks.formats.signs import FORMULA, PICTURE, TextLook

_GUTTER = 0.8
_GAP_BETWEEN_PAGES = 3
_NARROWEST_PAGE = 12
_MOST_GUTTERS_TRIED = 200
_TASK_NUMBER = re.compile(r"№? ?(\d\d?(?: ?[-–] ?\d\d)?)\.?")
_BEGINS_ANEW = re.compile(r"[-–—−•\uf000-\uf0ff]|\w\) |(Задани|Задач|Вопрос|Ответ|Решени)")
_FOOTNOTE_MARK = re.compile(r"(?<=[а-яё][а-яё.,;:)])[⁰¹²³⁴-⁹]+")
_TITLE = re.compile("(?i)задани|задач|вариант")
_PIECES_OF_A_TITLE = 3
_BLANK = re.compile(r"(Ответ|Баллы?):?[ _.]*")
_KEEPS_HYPHEN = re.compile(r"\b((как\w*|к[ое][гм]\w*|кто|что)-(то|либо|нибудь)|из-за|кол-в\w+)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Box:
    """A rectangle, with `top` less than `bottom`. The bottom of a text's box is its baseline."""

    left: float
    right: float
    top: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def shares_columns(self, other: "Box") -> bool:
        return self.distance(other) < 0

    def shares_rows(self, other: "Box") -> bool:
        return self.top < other.bottom and other.top < self.bottom

    def overlaps(self, other: "Box") -> bool:
        return self.shares_rows(other) and self.shares_columns(other)

    def holds_middle_of(self, other: "Box") -> bool:
        across, down = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left < across < self.right and self.top < down < self.bottom

    def distance(self, other: "Box") -> float:
        """Along the line."""
        return max(other.left - self.right, self.left - other.right)


@dataclass(frozen=True)
class Piece:
    """Text along one baseline with no wide gap in it, or the mark of a picture. `size` is its font's."""

    text: str
    box: Box
    size: float
    unseen: bool = False
    pale: bool = False

    @property
    def baseline(self) -> float:
        return self.box.bottom

    @property
    def is_prose(self) -> bool:
        return len(self.text) >= 15


def turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point of a PDF, in the frame where text at this angle runs to the right and its next line is below."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, x * sin - y * cos


def turned_box(left: float, bottom: float, right: float, top: float, angle: int) -> Box:
    (x1, y1), (x2, y2) = turned(left, bottom, angle), turned(right, top, angle)
    return Box(min(x1, x2), max(x1, x2), min(y1, y2), max(y1, y2))


def page_lines(pieces: list[Piece], rules: list[Box]) -> Iterator[str]:
    """Column by column, with wrapped lines joined, and a number in the margin as «Задание 19.» before its task."""
    for column in _columns(pieces):
        prose = [piece for piece in column if piece.is_prose]
        numbers = {piece for piece in column if _is_in_margin(piece, prose, column)}
        lines = [merged(_without_blanks(row)) for row in rows([piece for piece in column if piece not in numbers])]
        lines, footnotes = _footnotes_apart(lines)
        for paragraph in _paragraphs(lines, _labels(numbers, lines, rules)):
            yield from _with_footnotes(paragraph, footnotes)


def _without_blanks(row: list[Piece]) -> list[Piece]:
    """A place for the answer or the mark may stand beside a line of the task."""
    return [row[0], *(piece for piece in row[1:] if not (row[0].is_prose and _BLANK.fullmatch(piece.text)))]


def _with_footnotes(paragraph: str, footnotes: dict[str, str]) -> list[str]:
    """The paragraph without its marks, then the footnotes that it cites."""
    cited = [footnotes[mark] for mark in _FOOTNOTE_MARK.findall(paragraph) if mark in footnotes]
    return [_FOOTNOTE_MARK.sub(lambda mark: "" if mark[0] in footnotes else mark[0], paragraph), *cited]


def _footnotes_apart(lines: list[Piece]) -> tuple[list[Piece], dict[str, str]]:
    """The lines of the text, and the text of each footnote by its raised mark."""
    cited: set[str] = set()
    for first, line in enumerate(lines):
        if _opening_mark(line) in cited and line.size < 0.95 * median(each.size for each in lines[:first]):
            break
        cited.update(_FOOTNOTE_MARK.findall(line.text))
    else:
        return lines, {}
    footnotes: dict[str, str] = {}
    mark, end = "", first
    while end < len(lines) and abs(lines[end].size - lines[first].size) < 0.05 * lines[first].size:
        text = lines[end].text
        if _opening_mark(lines[end]) in cited - footnotes.keys():
            mark = _opening_mark(lines[end])
            text = text[len(mark) :]
        footnotes[mark] = f"{footnotes.get(mark, '')} {text.lstrip('. ')}".strip()
        end += 1
    return lines[:first] + lines[end:], footnotes


def _opening_mark(line: Piece) -> str:
    """The number that a line begins with, as it would look raised."""
    number = re.match(r"\d\d?(?=\.? ?[А-Я])", line.text)
    return TextLook(raised=True).show(number[0]) if number else ""


def rows(pieces: list[Piece]) -> list[list[Piece]]:
    """From the top down. The longest piece of each row comes first, and sets its baseline."""
    found: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: (piece.text == FORMULA, -len(piece.text) * piece.size)):
        nearest = min(found, key=lambda row: abs(row[0].baseline - piece.baseline), default=None)
        # The parts of a fraction stand further off than an exponent.
        reach = 0.8 if len(piece.text) <= 3 else 0.55
        if nearest and abs(nearest[0].baseline - piece.baseline) < reach * max(nearest[0].size, piece.size):
            nearest.append(piece)
        else:
            found.append([piece])
    return sorted(found, key=lambda row: row[0].baseline)


def merged(row: list[Piece]) -> Piece:
    """A row as one piece."""
    main, ordered = row[0], sorted(row, key=lambda piece: piece.box.left)
    text = ordered[0].text
    for before, piece in pairwise(ordered):
        gap, rise = (piece.box.left - before.box.right) / main.size, (main.baseline - piece.baseline) / main.size
        if gap < -0.2 and abs(before.baseline - piece.baseline) > 0.5 * main.size:
            text += FORMULA
        elif gap > 0.13 and not (rise > 0.2 and gap < 0.3):
            text += f" {piece.text}"
        else:
            text += TextLook(raised=rise > 0.2, lowered=rise < -0.1 and piece.size < 0.9 * main.size).show(piece.text)
    text = re.sub(rf"{re.escape(FORMULA)}( ?{re.escape(FORMULA)})+", FORMULA, text)
    right = max(piece.box.right for piece in row)
    return replace(main, text=text, box=replace(main.box, left=ordered[0].box.left, right=right))


def _columns(pieces: list[Piece]) -> list[list[Piece]]:
    """Parts of the page in reading order. The gutter is the leftmost of those that part the most text."""
    if pages := _facing_pages(pieces):
        return [column for page in pages for column in _columns(page)]
    width = _GUTTER * median(piece.size for piece in pieces)
    edges = sorted({int(piece.box.right) + 1 for piece in pieces if piece.is_prose})[:_MOST_GUTTERS_TRIED]
    ordered = sorted(pieces, key=lambda piece: piece.baseline)
    best: list[tuple[list[Piece], list[Piece]]] = []
    most = 0
    for edge in edges:
        bands = _bands(ordered, Box(edge, edge + width, 0, 0))
        parted = sum(len(piece.text) for left, right in bands if right for piece in left + right)
        if parted > most:
            best, most = bands, parted
    if not best:
        return [pieces]
    parts: list[list[Piece]] = []
    for left, right in best:
        parts += [left, *_columns(right)] if right else [left]
    return parts


def _facing_pages(pieces: list[Piece]) -> list[list[Piece]]:
    """The two sides of a wide gap that runs down the whole sheet, though one of them may hold only a table."""
    ordered = sorted(pieces, key=lambda piece: piece.box.left)
    narrowest = _GAP_BETWEEN_PAGES * median(piece.size for piece in pieces)
    reaches = accumulate((piece.box.right for piece in ordered), max)
    for at, (reach, piece) in enumerate(zip(reaches, ordered[1:], strict=False), 1):
        # A narrower side is a margin with the tasks' numbers, or a column for the answers.
        sides = [ordered[:at], ordered[at:]]
        if piece.box.left - reach > narrowest and all(map(_is_as_wide_as_page, sides)):
            return sides
    return []


def _is_as_wide_as_page(pieces: list[Piece]) -> bool:
    width = max(piece.box.right for piece in pieces) - min(piece.box.left for piece in pieces)
    return len(pieces) > _PIECES_OF_A_TITLE and width > _NARROWEST_PAGE * median(piece.size for piece in pieces)


def _bands(ordered: list[Piece], gutter: Box) -> list[tuple[list[Piece], list[Piece]]]:
    """The page from the top down, as what is left and right of the gutter. Text of full width counts as left."""
    crossing = [piece.box for piece in ordered if piece.box.shares_columns(gutter) and piece.text != PICTURE]
    stretches: list[list[Piece]] = [[]]
    was_wide = False
    for piece in ordered:
        is_wide = any(box.shares_rows(piece.box) for box in crossing)
        if is_wide != was_wide:
            stretches.append([])
        stretches[-1].append(piece)
        was_wide = is_wide
    bands: list[tuple[list[Piece], list[Piece]]] = []
    for stretch in filter(None, _with_titles_moved_down(stretches, gutter)):
        left = [piece for piece in stretch if piece.box.left < gutter.left]
        right = [piece for piece in stretch if piece.box.left >= gutter.left]
        prose = [sum(1 for piece in side if piece.is_prose) for side in (left, right)]
        if min(prose) >= 1 and max(prose) >= 3 and not any(box.shares_rows(stretch[-1].box) for box in crossing):
            bands.append((left, right))
        elif bands and not bands[-1][1]:
            bands[-1][0].extend(stretch)
        else:
            bands.append((stretch, []))
    return bands


def _with_titles_moved_down(stretches: list[list[Piece]], gutter: Box) -> list[list[Piece]]:
    """A short title under two columns leaves the gutter free, but belongs to the text of full width below it."""
    for above, below in pairwise(stretches):
        for at in range(max(0, len(above) - _PIECES_OF_A_TITLE), len(above)):
            if _TITLE.match(above[at].text) and all(piece.box.left < gutter.left for piece in above[at:]):
                below[:0] = above[at:]
                del above[at:]
                break
    return stretches


def _is_in_margin(piece: Piece, prose: list[Piece], column: list[Piece]) -> bool:
    if not _TASK_NUMBER.fullmatch(piece.text):
        return False
    words = (other.box for other in column if other.text not in (FORMULA, PICTURE))
    if any(
        box.shares_rows(piece.box) and piece.box.left - 2 * piece.size < box.right <= piece.box.left for box in words
    ):
        return False
    near = [other for other in prose if abs(other.baseline - piece.baseline) < 2.5 * other.size]
    below = [other for other in near if other.baseline > piece.baseline - other.size]
    return len(near) > 1 and bool(below) and all(other.box.left > piece.box.right for other in below)


def _labels(numbers: set[Piece], lines: list[Piece], rules: list[Box]) -> dict[int, str]:
    """By the line that each stands before. Numbers stacked in the margin, 19, 20 and 21, label one text."""
    labels: dict[int, str] = {}
    previous = None
    for piece in sorted(numbers, key=lambda piece: (piece.baseline, piece.text)):
        number = piece.text.strip("№ .")
        if previous and piece.baseline - previous.baseline < 2.2 * piece.size:
            at = max(labels)
            labels[at] = f"{labels[at].partition('-')[0]}-{number}"
        elif (top := _top_of_cell(piece, rules)) is not None:
            labels[min(range(len(lines)), key=lambda at: (lines[at].baseline < top, lines[at].baseline))] = number
        else:
            at = min(range(len(lines)), key=lambda at: abs(lines[at].baseline + 0.2 * piece.size - piece.baseline))
            labels[_task_start(lines, at)] = number
        previous = piece
    return {at: f"Задание {number}." for at, number in labels.items()}


def _top_of_cell(number: Piece, rules: list[Box]) -> float | None:
    """The border above the number, if it is in the middle of a table's cell."""
    borders = [rule.top for rule in rules if rule.shares_columns(number.box)]
    top = max((level for level in borders if level < number.box.top), default=None)
    bottom = min((level for level in borders if level > number.baseline), default=None)
    if top is None or bottom is None or bottom - top < 3 * number.size:
        return None
    return top if abs(top + bottom - number.box.top - number.baseline) < number.size else None


def _task_start(lines: list[Piece], at: int) -> int:
    """A number may be centred beside its task, whose text then begins after the nearest wider gap above."""
    steps = [below.baseline - above.baseline for above, below in pairwise(lines)]
    if lines[at].text[0].islower() or lines[at].text[0] in "–—−":
        while at > 0 and steps[at - 1] < 1.15 * median(steps):
            at -= 1
    return at


def _paragraphs(lines: list[Piece], labels: dict[int, str]) -> list[str]:
    paragraphs: list[str] = []
    edge = max((line.box.right for line in lines), default=0)
    for at, line in enumerate(lines):
        if at in labels:
            paragraphs += [labels[at], line.text]
        elif at > 0 and re.search("[а-яё][-‐]$", paragraphs[-1]) and line.text[0].islower():
            word = paragraphs[-1].split()[-1] + line.text.split()[0]
            paragraphs[-1] = (paragraphs[-1] if _KEEPS_HYPHEN.search(word) else paragraphs[-1][:-1]) + line.text
        elif at > 0 and _wraps(lines[at - 1], line, edge):
            paragraphs[-1] += f" {line.text}"
        else:
            paragraphs.append(line.text)
    return paragraphs


def _wraps(above: Piece, line: Piece, edge: float) -> bool:
    """The line goes on with a sentence, and its first words would not have fitted above."""
    opening = line.text[: line.text.find(" ", 3)] if " " in line.text[3:] else line.text
    full = above.box.right + (0.6 * len(opening) + 1) * line.size > edge
    close = line.baseline - above.baseline < 1.9 * line.size and PICTURE not in (above.text, line.text)
    begins_anew = _BEGINS_ANEW.match(line.text) or re.match(r"(19|2[0-7])\.? +(?!Побед|Выигр|Игр)[А-Я(]", line.text)
    unfinished = above.text[-1] not in ".?!:_" or (above.text[-1] == "." and line.text[0].islower())
    return full and close and unfinished and not begins_anew
