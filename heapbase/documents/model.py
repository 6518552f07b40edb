"""A document, whatever its format. All text is plain: no character in it is markup."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    """Of level 1, 2 or 3."""

    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """A paragraph of a document.

    `lead` is set in bold before the text, as in «Задание 19.». A newline breaks the line.
    """

    text: str
    lead: str = ""


@dataclass(frozen=True)
class Grid:
    """A table. The header, which may be empty, is repeated on each page."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Picture:
    """Shown at the size that its resolution gives, or smaller if that does not fit the page.

    `svg`, if any, is the same picture for the formats that can hold one.
    """

    png: bytes
    caption: str = ""
    svg: str = ""


@dataclass(frozen=True)
class Code:
    """A program, in a fixed-width font."""

    text: str


@dataclass(frozen=True)
class PageBreak:
    """What follows begins a page."""


@dataclass(frozen=True)
class HalfPage:
    """Blocks that get half a page, to be cut off along a line. If they need more, they take it."""

    blocks: Sequence["Block"]


Block = Heading | Paragraph | Grid | Picture | Code | PageBreak | HalfPage


@dataclass(frozen=True)
class Document:
    """The title, unless it is empty, heads the first page. A `dense` document has small type and narrow margins.

    `attached_csv` goes inside a PDF, for programs to read.
    """

    title: str
    blocks: Sequence[Block]
    dense: bool = False
    attached_csv: bytes = b""
