"""A document, whatever its format. All text is plain: no character in it is markup."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """`lead` is set in bold before the text, as in «Задание 19.». A newline breaks the line."""

    text: str
    lead: str = ""


@dataclass(frozen=True)
class Grid:
    """A table. The header, which may be empty, is repeated on each page."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Picture:
    """Shown at the size that its resolution gives, or smaller if that does not fit the page."""

    png: bytes
    caption: str = ""


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class PageBreak:
    pass


Block = Heading | Paragraph | Grid | Picture | Code | PageBreak


@dataclass(frozen=True)
class Document:
    """The title, unless it is empty, heads the first page."""

    title: str
    blocks: Sequence[Block]
