"""An answer sheet in any of its five formats, as rows of text again."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from heapbase.files import csv_rows, decode_text, read_bytes
from heapbase.teaching.grading.cells import ARCHIVE_ERRORS, FILE_BYTES, TextSheet, readings, tidy
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message


def key_readings(path: Path) -> Iterator[list[TextSheet]]:
    """The ways to read a key. Its content tells its format, since an uploaded file loses its name."""
    data = read_bytes(str(path), FILE_BYTES)
    rows: Iterable[Sequence[str]]
    try:
        if data.startswith(b"%PDF"):
            rows = _attached_rows(data, path)
        elif data.startswith(b"PK") and b"word/document.xml" in data:
            rows = _word_rows(data)
        elif data.startswith(b"<?xml") and b"<quiz>" in data:
            from heapbase.teaching.sheets.moodle import moodle_rows

            rows = moodle_rows(data)
        else:
            yield from readings(path)
            return
    except ARCHIVE_ERRORS:
        raise InputError(Message("key.damaged", file=path)) from None
    yield [TextSheet("", {number: list(map(tidy, row)) for number, row in enumerate(rows, 1) if any(row)})]


def _attached_rows(data: bytes, path: Path) -> list[list[str]]:
    """A PDF is not read by sight: ours carry their table as an attached CSV file."""
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        if not document.count_attachments():
            raise InputError(Message("key.bare_pdf", file=path))
        text = decode_text(bytes(document.get_attachment(0).get_data()))
    return [cells for _, cells in csv_rows(text, ";")]


def _word_rows(data: bytes) -> list[list[str]]:
    import docx

    tables = docx.Document(io.BytesIO(data)).tables
    return [[cell.text for cell in row.cells] for table in tables for row in table.rows]
