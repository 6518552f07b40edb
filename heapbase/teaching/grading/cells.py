"""A spreadsheet, as Excel or an online form saves it, as rows of text."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

from heapbase.files import CSV_SEPARATORS, CsvError, csv_rows, decode_text, read_bytes
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

FILE_BYTES = 20_000_000
UNCOMPUTED = "#ФОРМУЛА"  # stands for a formula that was saved without its value
_ERROR_CELL = "#ОШИБКА"
_UNPACKED_BYTES = 200_000_000
_CELLS = 5_000_000
_ZIP_SIGN, _XLS_SIGN = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEARCHED = 300
# What zipfile and the XML parser raise on a damaged or locked file.
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError, KeyError, SyntaxError)


@dataclass(frozen=True)
class TextSheet:
    """A worksheet, or one reading of a CSV file. `rows` are keyed by their numbers, and blank ones are left out."""

    name: str
    rows: dict[int, list[str]]
    open_quotes: tuple[int, ...] = ()

    def below(self, header_row: int, path: Path) -> dict[int, list[str]]:
        """The rows under a header. Raises InputError if a stray quotation mark has hidden some of them in a cell."""
        if row := next((row for row in self.open_quotes if row > header_row), None):
            raise InputError(Message("spreadsheet.open_quote", file=path, line=row))
        return {row: cells for row, cells in self.rows.items() if row > header_row}


def column_letter(column: int) -> str:
    """Excel's name for a column: A for 0, AA for 26."""
    before, last = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    """The column that Excel names so, from 0."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def readings(path: Path) -> Iterator[list[TextSheet]]:
    """The ways to read a file. A workbook has one; a text has one for each separator."""
    data = read_bytes(str(path), FILE_BYTES)
    if data.startswith((_ZIP_SIGN, _XLS_SIGN)):
        import fastexcel

        try:
            files = _zipped_csv(data, path)
            if not files:
                yield _worksheets(data, path)
                return
        except (fastexcel.FastExcelError, *ARCHIVE_ERRORS):
            raise InputError(Message("spreadsheet.damaged", file=path)) from None
    else:
        files = {"": data}
    try:
        texts = {name: decode_text(content) for name, content in files.items()}
    except InputError as error:
        raise InputError(Message("spreadsheet.not_a_table", file=path, error=error)) from None
    for separator in CSV_SEPARATORS:
        yield [_csv_sheet(name, text, separator) for name, text in texts.items()]


def _zipped_csv(data: bytes, path: Path) -> dict[str, bytes]:
    """The CSV files in an archive, which is how Google Forms hands its responses over. A workbook has none."""
    if not data.startswith(_ZIP_SIGN):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _UNPACKED_BYTES:
            raise LimitError(Message("spreadsheet.unpacks_too_large", file=path, limit=_UNPACKED_BYTES))
        names = [name for name in archive.namelist() if name.lower().endswith(".csv") and "__MACOSX" not in name]
        return {name[: -len(".csv")]: archive.read(name) for name in names}


def _csv_sheet(name: str, text: str, separator: str) -> TextSheet:
    rows, open_quotes = {}, []
    row_inside = re.compile(rf"\n(?:.*?[{separator}] ?[0-9]+(?=[{separator} ])){{2}}.*[{separator}]")
    try:
        for line, row in csv_rows(text, separator):
            if any(cells := [tidy(cell) for cell in row]):
                rows[line] = cells
            if any(row_inside.search(cell[:_SEARCHED]) for cell in row):
                open_quotes.append(line)
    except CsvError as error:
        open_quotes.append(error.line)
    return TextSheet(name, rows, tuple(open_quotes))


def _worksheets(data: bytes, path: Path) -> list[TextSheet]:
    import fastexcel

    book, uncomputed = fastexcel.read_excel(data), _uncomputed_cells(data)
    options: dict[str, Any] = {"header_row": None, "skip_rows": 0, "dtypes": "string"}
    sheets = []
    for name in book.sheet_names:
        sheet = book.load_sheet(name, **options)
        if sheet.visible != "visible":
            continue
        if sheet.height * sheet.width > _CELLS:
            raise LimitError(Message("spreadsheet.too_many_cells", file=path, sheet=name, limit=_CELLS))
        sheets.append(TextSheet(name, _as_rows(_filled_cells(sheet) | uncomputed.get(name, {}))))
    return sheets


def _filled_cells(sheet: Any) -> dict[tuple[int, int], str]:
    """By row, from 1, and column, from 0."""
    batch, errors = sheet.to_arrow_with_errors()
    numbers = [column.absolute_index for column in sheet.selected_columns]
    cells = {}
    for column, values in zip(numbers, batch.columns, strict=True):
        for row, value in enumerate(values.to_pylist(), 1):
            if value and (text := tidy(value)):
                cells[row, column] = text
    for error in errors.errors if errors else ():
        row, column = error.offset_position
        cells[row + 1, numbers[column]] = _ERROR_CELL
    return cells


def _as_rows(cells: Mapping[tuple[int, int], str]) -> dict[int, list[str]]:
    rows: dict[int, list[str]] = {}
    for (row, column), text in sorted(cells.items()):
        line = rows.setdefault(row, [])
        line += [""] * (column - len(line)) + [text]
    return rows


def _uncomputed_cells(data: bytes) -> dict[str, dict[tuple[int, int], str]]:
    """By sheet, the formulas of an XLSX file that no program has computed. fastexcel shows them as empty, or as 0."""
    if not data.startswith(_ZIP_SIGN):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.get("Id"): PurePosixPath("/xl", link.get("Target", "")) for link in links}
        # A program that cannot compute saves 0, and asks Excel to compute everything on opening.
        stand_ins = ("", "0") if book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None else ("",)
        found = {}
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for name, value in sheet.items() if name.endswith("}id")), None)
            content = archive.read(str(parts[link]).removeprefix("/"))
            found[sheet.get("name", "")] = dict.fromkeys(_formulas_with(stand_ins, content), UNCOMPUTED)
    return found


def _formulas_with(values: tuple[str, ...], worksheet: bytes) -> Iterator[tuple[int, int]]:
    if not re.search(rb"[<:]f[ >]", worksheet):
        return
    for cell in ElementTree.fromstring(worksheet).iterfind(".//{*}c[{*}f]"):
        is_text = cell.get("t") == "str" and cell.find("{*}v") is not None  # which may truly be empty
        place = re.fullmatch(r"([A-Z]{1,3})([0-9]+)", cell.get("r", ""))
        if place and not is_text and cell.findtext("{*}v", "") in values:
            yield int(place[2]), column_number(place[1])


@lru_cache(maxsize=4096)
def tidy(cell: str) -> str:
    """A cell without invisible signs, and without the wrappings that keep a text from Excel: '... and ="..."."""
    text = " ".join(re.sub("[\u00ad\u200b\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", cell)).split())
    if wrapped := re.fullmatch(r'="(.*)"', text):
        return wrapped[1]
    return text[1:] if re.match(r"'[-=+@0-9]", text) else text
