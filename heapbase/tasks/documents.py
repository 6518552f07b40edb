"""The text of a file, whose format is known by its content."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar
from zipfile import BadZipFile, ZipFile

from heapbase.files import decode_text
from heapbase.tasks.formats.signs import tidied
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

Content = TypeVar("Content", str, bytes)

_REFUSED = {
    rb"\xd0\xcf\x11\xe0": "documents.old_word",
    rb"\{\\rtf": "documents.rtf",
    rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP|AT&TFORM|....ftyp": "documents.picture",
    rb"Rar!|7z\xbc\xaf|\x1f\x8b": "documents.archive",
}
_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|meta|title|div|table|p|h[1-6])\b",
    re.IGNORECASE | re.DOTALL,
)
_NOTEBOOK = re.compile(r'\s*\{\s*"(?:cells|nbformat\w*|metadata)"')
# What zipfile and the parsers of XML, HTML and JSON raise at damage. Too deep a nesting is a RuntimeError.
_DAMAGE = (BadZipFile, zlib.error, SyntaxError, EOFError, OSError, RuntimeError, ValueError, LookupError, OverflowError)


@dataclass(frozen=True)
class FileText:
    """A file's text. It is `plain` if it was typed or pasted, not extracted from a document.

    `scanned_pages` are those of a PDF that were not read, being pictures.
    """

    text: str
    plain: bool = False
    scanned_pages: tuple[int, ...] = ()


def file_text(data: bytes) -> FileText:
    for signature, code in _REFUSED.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(Message(code))
    if re.match(rb"(?s).{0,1024}?%PDF-\d", data):
        from heapbase.tasks.formats.pdf import pdf_text

        with _naming_damage("PDF"):
            text, scanned_pages = pdf_text(data)
        return FileText(tidied(text), scanned_pages=scanned_pages)
    if data.startswith(b"PK\x03\x04"):
        return _extracted("DOCX/ODT", _zipped_text, data)
    text = decode_text(data)
    if _PAGE.match(text):
        from heapbase.tasks.formats.webpage import page_text

        return _extracted("HTML", page_text, text)
    if _NOTEBOOK.match(text):
        from heapbase.tasks.formats.notebook import notebook_text

        return _extracted("Jupyter", notebook_text, text)
    return FileText(text, plain=True)


def _extracted(kind: str, extract: Callable[[Content], str], content: Content) -> FileText:
    with _naming_damage(kind):
        return FileText(tidied(extract(content)))


@contextmanager
def _naming_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(Message("documents.damaged", kind=kind, reason=str(error))) from None


def _zipped_text(data: bytes) -> str:
    from heapbase.tasks.formats import opendocument, word
    from heapbase.tasks.formats.archive import Archive

    with ZipFile(io.BytesIO(data)) as zipped:
        archive = Archive(zipped)
        if archive.names.intersection(word.MAIN_PARTS):
            return word.word_text(archive)
        if opendocument.MAIN_PART in archive.names:
            return opendocument.opendocument_text(archive)
    raise InputError(Message("documents.archive"))
