"""Tables as XLSX and as CSV for a Russian Excel. Text is never taken for a formula, a number or a date."""

import csv
import io
import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message

ROW_LIMIT, COLUMN_LIMIT, CELL_LIMIT = 1_048_576, 16_384, 32_767
_EXACT_DIGITS = 15
_ROWS_IN_MEMORY = 10_000
_WIDEST, _MEASURED_ROWS, _PORTRAIT_WIDTH = 60, 1000, 100
_LETTERS_PER_DIGIT, _TALLEST = 0.9, 409
_PROSE_WIDTH, _PADDING = 20, 2
_MARGIN_INCHES = 0.4


class Fill(StrEnum):
    """The colour of a cell."""

    GOOD = "#DDF0DD"
    BAD = "#F8DCDC"
    DOUBT = "#FFF0B3"


@dataclass(frozen=True)
class Worksheet:
    """A table to write. `fills` colours cells, by (row, column) from 0, and `widths` are by column.

    `title` takes the first row; `page_heading` shows only in print.
    """

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    fills: Mapping[tuple[int, int], Fill] = field(default_factory=dict)
    widths: Mapping[int, int] = field(default_factory=dict)
    ruled: bool = True
    page_heading: str = ""


def render_xlsx(sheets: Sequence[Worksheet]) -> bytes:
    """An empty text makes a cell in which Excel leaves what is typed alone: 30,40 stays 30,40."""
    import xlsxwriter

    stream = io.BytesIO()
    is_large = any(len(sheet.rows) > _ROWS_IN_MEMORY for sheet in sheets)
    book = xlsxwriter.Workbook(stream, {"constant_memory" if is_large else "in_memory": True})
    for sheet in sheets:
        _fill(book, sheet)
    book.close()
    return stream.getvalue()


def _fill(book: Any, sheet: Worksheet) -> None:
    page, top = book.add_worksheet(sheet.name), 1 if sheet.title else 0
    if len(sheet.rows) + top >= ROW_LIMIT or len(sheet.header) > COLUMN_LIMIT:
        limits = {"most_rows": ROW_LIMIT - 1, "most_columns": COLUMN_LIMIT}
        raise LimitError(Message("spreadsheet.too_large", rows=len(sheet.rows), columns=len(sheet.header), **limits))
    widths = _widths(sheet)
    if sheet.title:
        _write_text(page, 0, 0, sheet.title, book.add_format({"bold": True, "font_size": 14}))
    _write_header(book, page, sheet, widths, top)
    _write_rows(book, page, sheet, widths, top + 1)
    page.freeze_panes(top + 1, 0)
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    _prepare_printing(page, sheet, widths, top)


def _write_header(book: Any, page: Any, sheet: Worksheet, widths: Sequence[int], top: int) -> None:
    heading = book.add_format(
        {"bold": True, "border": 1, "bg_color": "#EEEEEE", "align": "center", "valign": "vcenter", "text_wrap": True}
    )
    for column, (name, width) in enumerate(zip(sheet.header, widths, strict=True)):
        page.set_column(column, column, width)
        _write_text(page, top, column, name, heading)
    if sheet.ruled:
        page.set_row(top, _height(sheet.header, widths))


def _write_rows(book: Any, page: Any, sheet: Worksheet, widths: Sequence[int], first: int) -> None:
    @cache
    def style(number_format: str, fill: Fill | None, prose: bool) -> Any:
        ruled = {"border": 1, "valign": "vcenter", "text_wrap": True}
        ruled |= {"align": "left", "indent": 1} if prose else {"align": "center"}
        colour = {"bg_color": fill.value} if fill else {}
        return book.add_format({"num_format": number_format, **(ruled if sheet.ruled else {}), **colour})

    for number, row in enumerate(sheet.rows):
        if sheet.ruled:
            page.set_row(first + number, _height(row, widths))
        for column, raw in enumerate(row):
            value, number_format = _cell(raw)
            cell_style = style(number_format, sheet.fills.get((number, column)), widths[column] > _PROSE_WIDTH)
            if isinstance(value, str):
                _write_text(page, first + number, column, value, cell_style)
            else:
                page.write(first + number, column, value, cell_style)


def _prepare_printing(page: Any, sheet: Worksheet, widths: Sequence[int], top: int) -> None:
    page.set_paper(9)  # A4
    page.set_margins(_MARGIN_INCHES, _MARGIN_INCHES, 2 * _MARGIN_INCHES, _MARGIN_INCHES)
    page.set_header("&L&B" + sheet.page_heading.replace("&", "&&"), {"margin": _MARGIN_INCHES})
    page.fit_to_pages(1, 0)
    page.repeat_rows(top)
    if sum(widths) > _PORTRAIT_WIDTH:
        page.set_landscape()


def _write_text(page: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > CELL_LIMIT:
        place = {"row": row + 1, "column": column + 1}
        raise LimitError(Message("spreadsheet.long_cell", length=len(text), limit=CELL_LIMIT, **place))
    if not text:
        page.write_blank(row, column, None, style)
    elif text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take this for its own markup
        page.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        page.write_string(row, column, text, style)


def _cell(value: object) -> tuple[object, str]:
    """What is stored, and its number format. What Excel would round or cannot hold becomes text."""
    if value is None or isinstance(value, bool):
        return value, "General"
    if isinstance(value, int) and abs(value) < 10**_EXACT_DIGITS:
        return value, "0"
    if isinstance(value, float) and math.isfinite(value):
        return value, "General"
    if isinstance(value, Decimal) and len(value.as_tuple().digits) <= _EXACT_DIGITS:
        return float(value), "General"
    if isinstance(value, date) and value.year > 1900 and getattr(value, "tzinfo", None) is None:
        return value, "yyyy-mm-dd hh:mm:ss" if isinstance(value, datetime) else "yyyy-mm-dd"
    if isinstance(value, time) and value.tzinfo is None:
        return value, "hh:mm:ss"
    return _text(value), "@"


def _text(value: object) -> str:
    """A flat list is written as the exam writes an answer: 31 34."""
    if isinstance(value, list | tuple) and all(type(item) is int for item in value):
        return " ".join(map(str, value))
    return "" if value is None else str(value)


def _widths(sheet: Worksheet) -> list[int]:
    widths = [max(8, min(len(name) + 3, 20 if sheet.ruled else _WIDEST)) for name in sheet.header]
    for row in sheet.rows[:_MEASURED_ROWS]:
        for column, value in enumerate(row):
            longest = max(map(len, _text(value).splitlines()), default=0)
            widths[column] = max(widths[column], min(int(longest / _LETTERS_PER_DIGIT) + 3, _WIDEST))
    return [sheet.widths.get(column, width) for column, width in enumerate(widths)]


def _height(row: Sequence[object], widths: Sequence[int]) -> int:
    """A row's height in points. Only Excel itself fits a row to wrapped text."""
    lines = (_line_count(_text(value), width) for value, width in zip(row, widths, strict=False))
    return min(_TALLEST, 6 + 15 * max(lines, default=1))


@lru_cache(maxsize=1024)
def _line_count(text: str, width: int) -> int:
    room = width - _PADDING if width > _PROSE_WIDTH else width
    letters = max(1, int(room * _LETTERS_PER_DIGIT))
    return sum(
        len(textwrap.wrap(line, letters)) if len(line) > letters and " " in line else 1 for line in text.split("\n")
    )


def render_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Semicolons, and a BOM that tells Excel the encoding."""
    stream = io.StringIO()
    csv.writer(stream, delimiter=";").writerows(map(_csv_cell, row) for row in (header, *rows))
    return stream.getvalue().encode("utf-8-sig", "replace")


def _csv_cell(value: object) -> str:
    """A fraction has the decimal comma that goes with semicolons, so that Excel reads it as a number."""
    if isinstance(value, float | Decimal) and math.isfinite(value):
        return str(value).replace(".", ",")
    return _inert(_text(value))


def _inert(text: str) -> str:
    """CSV has no types, so an apostrophe keeps Excel from computing a text, or reading `1-2` as a date."""
    if re.fullmatch(rf"0|-?[1-9][0-9]{{0,{_EXACT_DIGITS - 1}}}", text):
        return text
    if re.fullmatch(r"[0-9]+(?: [0-9]{3,})+", text):  # with one space, 98 102 is a Russian way to write 98102
        return text.replace(" ", "  ")
    computed = text.lstrip().startswith(("=", "+", "-", "@")) and len(text) > 1
    return f"'{text}" if computed or re.fullmatch(r"[0-9]+(?:[-./,:][0-9]+)*", text) else text
