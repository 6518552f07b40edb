"""Simple pictures of text, lines and boxes, as PNG or SVG. They take milliseconds, where matplotlib takes tenths."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from html import escape
from importlib.util import find_spec
from itertools import pairwise
from math import ceil, dist
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, assert_never

from heapbase.documents.figures import INK, PictureFormat
from heapbase.documents.layout import printable

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageDraw import ImageDraw
    from PIL.ImageFont import FreeTypeFont

Point = tuple[float, float]
_DPI, _POINTS_IN_INCH = 160, 72
_DASH, _GAP = 3.5, 2.0
# From the middle of a line of digits down to its baseline, as a part of the type's size.
_BASELINE = 0.36
_FAMILIES = "DejaVu Sans, Verdana, Arial, Libertinus Serif, sans-serif"
# The page draws from several threads, and a FreeType font serves one at a time.
_FONT_LOCK = Lock()


@dataclass(frozen=True)
class Lettering:
    """One line of text. `at` is its middle, or unless it is `centred` the middle of its left edge."""

    at: Point
    text: str
    size: float
    colour: str = INK
    centred: bool = True
    bold: bool = False


@dataclass(frozen=True)
class Polyline:
    """A line through the points."""

    points: Sequence[Point]
    colour: str
    dashed: bool = False


@dataclass(frozen=True)
class Polygon:
    """A filled shape with these corners."""

    points: Sequence[Point]
    fill: str
    outline: str | None = None

    @classmethod
    def box(cls, corner: Point, width: float, height: float, fill: str, outline: str | None = None) -> "Polygon":
        left, top = corner
        return cls([corner, (left + width, top), (left + width, top + height), (left, top + height)], fill, outline)


Shape = Lettering | Polyline | Polygon


@dataclass
class Drawing:
    """Lengths are in points, from the top left corner. Later shapes cover earlier ones."""

    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)

    def render(self, kind: PictureFormat) -> bytes:
        return self.png() if kind == "png" else self.svg().encode()

    def svg(self) -> str:
        width, height = _number(self.width), _number(self.height)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt"'
            f' viewBox="0 0 {width} {height}" font-family="{_FAMILIES}" text-anchor="middle">'
            f'<rect width="{width}" height="{height}" fill="#fff"/>{"".join(map(_element, self.shapes))}</svg>'
        )

    def png(self) -> bytes:
        from PIL import Image, ImageDraw

        image = Image.new("RGB", _pixels((self.width, self.height)), "white")
        pen, stream = ImageDraw.Draw(image), io.BytesIO()
        for shape in self.shapes:
            _paint(pen, shape)
        image.save(stream, "png", dpi=(_DPI, _DPI), compress_level=1)
        return stream.getvalue()


def text_width(text: str, size: float) -> float:
    """Enough room for a line of digits and letters."""
    return len(text) * size * 0.64


def _number(length: float) -> str:
    return f"{length:.1f}".removesuffix(".0")


def _element(shape: Shape) -> str:
    match shape:
        case Lettering((x, y), text, size, colour, centred, bold):
            place = f'x="{_number(x)}" y="{_number(y + size * _BASELINE)}"'
            style = ("" if centred else ' text-anchor="start"') + (' font-weight="bold"' if bold else "")
            return f'<text {place} font-size="{size}" fill="{colour}"{style}>{escape(printable(text))}</text>'
        case Polyline(points, colour, dashed):
            dashes = f' stroke-dasharray="{_DASH} {_GAP}"' if dashed else ""
            return f'<path d="{_path(points)}" fill="none" stroke="{colour}"{dashes}/>'
        case Polygon(points, fill, outline):
            stroke = f' stroke="{outline}"' if outline else ""
            return f'<path d="{_path(points)}Z" fill="{fill}"{stroke}/>'
        case _:
            assert_never(shape)


def _path(points: Sequence[Point]) -> str:
    return "M" + " ".join(_number(length) for point in points for length in point)


def _pixels(point: Point) -> tuple[int, int]:
    return round(point[0] * _DPI / _POINTS_IN_INCH), round(point[1] * _DPI / _POINTS_IN_INCH)


def _paint(pen: "ImageDraw", shape: Shape) -> None:
    match shape:
        case Lettering((x, y), text, size, colour, centred, bold):
            letters = [_letter(letter, size, bold) for letter in " ".join(printable(text).split())]
            start, baseline = _pixels((x, y + size * _BASELINE))
            cursor = start - sum(letter.advance for letter in letters) / 2 if centred else start
            for letter in letters:
                pen.bitmap((round(cursor) + letter.left, baseline + letter.top), letter.mask, colour)
                cursor += letter.advance
        case Polyline(points, colour, dashed):
            for piece in _dashes(points) if dashed else [points]:
                pen.line([_pixels(point) for point in piece], colour, width=2)
        case Polygon(points, fill, outline):
            corners = [_pixels(point) for point in points]
            pen.polygon(corners, fill)
            if outline:
                pen.line([*corners, corners[0]], outline, width=2)
        case _:
            assert_never(shape)


def _dashes(points: Sequence[Point]) -> Iterator[Sequence[Point]]:
    for start, end in pairwise(points):
        length = dist(start, end)
        for number in range(ceil(length / (_DASH + _GAP))):
            begin = number * (_DASH + _GAP)
            shares = (begin / length, min(1, (begin + _DASH) / length))
            yield [(start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part) for part in shares]


class _LetterImage(NamedTuple):
    """A letter's picture, where its corner is from the pen on the baseline, and how far it moves the pen."""

    mask: "Image"
    left: int
    top: int
    advance: float


@lru_cache(maxsize=4096)
def _letter(letter: str, size: float, bold: bool) -> _LetterImage:
    """FreeType would draw each letter afresh every time, which is most of a picture's cost."""
    from PIL import Image, ImageDraw

    with _FONT_LOCK:
        font = _font(size, bold)
        left, top, right, bottom = map(int, font.getbbox(letter, anchor="ls"))
        mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
        ImageDraw.Draw(mask).text((-left, -top), letter, 255, font, "ls")
        return _LetterImage(mask, left, top, font.getlength(letter))


@cache
def _font(size: float, bold: bool) -> "FreeTypeFont":
    """The font that matplotlib ships, found without the cost of importing it."""
    from PIL import ImageFont

    package = find_spec("matplotlib")
    assert package and package.origin
    file = Path(package.origin).with_name("mpl-data") / "fonts" / "ttf" / f"DejaVuSans{'-Bold' if bold else ''}.ttf"
    pixels = size * _DPI / _POINTS_IN_INCH
    return ImageFont.truetype(io.BytesIO(file.read_bytes()), pixels, layout_engine=ImageFont.Layout.BASIC)
