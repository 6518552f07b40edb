"""A spreadsheet, as Excel or an online form saves it, as rows of text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from heapbase.files import decode_text, read_bytes
from heapbase_builder.errors import InputError, LimitError

_FILE_BYTES = 20_000_000
_UNPACKED_BYTES = 200_000_000
_CELLS = 5_000_000
_WORKBOOK_SIGNS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEARCHED = 300
_SEPARATORS = ";\t,|"
_ERROR_CELL = "#ОШИБКА"


@dataclass(frozen=True)
class Page:
    """A worksheet, or one reading of a CSV file. `rows` are keyed by their numbers, and blank ones are left out."""

    name: str
    rows: dict[int, list[str]]
    open_quotes: tuple[int, ...] = ()

    def below(self, header_row: int, path: Path) -> dict[int, list[str]]:
        """Raises InputError if a stray quotation mark has hidden some of these rows in a cell."""
        if row := next((row for row in self.open_quotes if row > header_row), None):
            raise InputError(f"'{path}', line {row}: a quotation mark is left open, and hides the lines after it")
        return {row: cells for row, cells in self.rows.items() if row > header_row}


def readings(path: Path) -> Iterator[list[Page]]:
    """A workbook has one reading. A text has one for each separator: the right one is that which shows a header."""
    data = read_bytes(str(path), _FILE_BYTES)
    if data.startswith(_WORKBOOK_SIGNS):
        yield _worksheets(data, path)
        return
    try:
        text = decode_text(data)
    except InputError as error:
        raise InputError(f"'{path}' is neither a workbook nor CSV: {error}") from None
    for separator in _SEPARATORS:
        yield [_csv_page(text, separator)]


def _csv_page(text: str, separator: str) -> Page:
    reader, number = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    rows, open_quotes = {}, []
    row_inside = re.compile(rf"\n(?:.*?[{separator}] ?[0-9]+(?=[{separator} ])){{2}}.*[{separator}]")
    try:
        for row in reader:
            if any(cells := [_tidy(cell) for cell in row]):
                rows[number] = cells
            if any(row_inside.search(cell[:_SEARCHED]) for cell in row):
                open_quotes.append(number)
            number = reader.line_num + 1
    except csv.Error:
        open_quotes.append(number)
    return Page("", rows, tuple(open_quotes))


def _worksheets(data: bytes, path: Path) -> list[Page]:
    import zipfile

    import fastexcel

    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > _UNPACKED_BYTES:
                    raise LimitError(f"'{path}' unpacks to more than the limit of {_UNPACKED_BYTES:,} bytes")
        book = fastexcel.read_excel(data)
        options: dict[str, Any] = {"header_row": None, "skip_rows": 0, "dtypes": "string"}
        sheets = [book.load_sheet(name, **options) for name in book.sheet_names]
        return [Page(sheet.name, dict(_sheet_rows(sheet, path))) for sheet in sheets if sheet.visible == "visible"]
    except (fastexcel.FastExcelError, zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        raise InputError(
            f"cannot read '{path}' as a workbook: it is damaged, has a password or is another kind of document;"
            " save it from Excel as .xlsx or .csv"
        ) from None


def _sheet_rows(sheet: Any, path: Path) -> Iterator[tuple[int, list[str]]]:
    if sheet.height * sheet.width > _CELLS:
        raise LimitError(f"'{path}', sheet '{sheet.name}': more than the limit of {_CELLS:,} cells")
    batch, errors = sheet.to_arrow_with_errors()
    columns = [column.to_pylist() for column in batch.columns]
    for error in errors.errors if errors else ():
        columns[error.offset_position[1]][error.offset_position[0]] = _ERROR_CELL
    for number, row in enumerate(zip(*columns, strict=True), 1):
        cells = [_tidy(cell or "") for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _tidy(cell: str) -> str:
    """Without invisible signs, and without the wrappings that keep a text from Excel: '... and ="..."."""
    text = " ".join(re.sub("[\u00ad\u200b\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", cell)).split())
    if wrapped := re.fullmatch(r'="(.*)"', text):
        return wrapped[1]
    return text[1:] if re.match(r"'[-=+@0-9]", text) else text
