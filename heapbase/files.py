"""Users' files: the one place where they become text, and how they are replaced."""

import codecs
import csv
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from heapbase_builder.errors import HeapbaseError, InputError, LimitError, system_reason
from heapbase_builder.messages import Message
from heapbase_builder.renaming import rename

CSV_SEPARATORS = ";,\t|"

# Bytes read in the wrong code page make few of these.
_RUSSIAN_WORD = re.compile("[А-я][а-я]{2,}")
_BOX_DRAWING = re.compile("[\u2500-\u2593]")


def read_bytes(path: str | Path, limit: int) -> bytes:
    """A file's content, or standard input's for "-"."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(Message("files.missing", path=path)) from None
    except (OSError, ValueError) as error:
        raise InputError(Message("files.unreadable", path=path, reason=system_reason(error))) from None
    if len(data) > limit:
        raise LimitError(Message("files.too_large", path=path, limit=limit))
    return data


def decode_text(data: bytes) -> str:
    """UTF-8 with or without a BOM, UTF-16, cp1251, cp866 or what PowerShell redirected, with any line ends."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(
            Message("files.bad_byte", offset=error.start, encoding=encoding.removesuffix("-sig"))
        ) from None
    if "\0" in text:
        raise InputError(Message("files.binary"))
    return _as_printed(text).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Latin and Cyrillic letters in UTF-16 have a high byte of 0 or 4.
    for encoding, high in (("utf-16-le", data[1::2]), ("utf-16-be", data[::2])):
        if high.count(0) + high.count(4) > 0.7 * len(high):
            return encoding
    # Russian in cp1251 is almost never valid UTF-8; a few bad bytes among many good letters are damaged UTF-8.
    loose = data.decode("utf-8", "replace")
    damaged = loose.count("\ufffd")
    letters = sum(map(loose.count, "оеаинтср"))
    if damaged <= letters or data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    return max(("cp1251", "cp866"), key=lambda encoding: _russian_letters(data.decode(encoding, "replace")))


def _as_printed(text: str) -> str:
    """PowerShell 5.1 takes a program's output for cp866 before `>` saves it, which turns «Перед» into «╧хЁхф»."""
    readings = [text]
    if _BOX_DRAWING.search(text):
        for encoding in ("utf-8-sig", "cp1251"):
            with suppress(UnicodeError):
                readings.append(text.encode("cp866").decode(encoding))
    return max(readings, key=_russian_letters)


def _russian_letters(text: str) -> int:
    return sum(map(len, _RUSSIAN_WORD.findall(text)))


class CsvError(InputError):
    """The row that begins on this `line` never ends, or has an endless cell."""

    line = 0


def csv_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The one reader of CSV: each row's cells, after the number of the line that it begins on."""
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        error = CsvError(Message("spreadsheet.endless_cell"))
        error.line = line
        raise error from None


def write_file(path: Path, content: bytes | str) -> None:
    """Write a file whole or not at all. Text is UTF-8, with the system's line ends."""
    with replacing(path) as partial:
        if isinstance(content, str):
            partial.write_text(content, encoding="utf-8")
        else:
            partial.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if all goes well."""
    if path.is_dir():
        raise InputError(Message("files.target_is_folder", path=path))
    if not path.parent.is_dir():
        raise InputError(Message("files.no_target_folder", path=path))
    partial = path.with_name(f".{os.urandom(4).hex()}.{path.name}")
    try:
        yield partial
        rename(partial, path)
    except PermissionError as error:
        raise HeapbaseError(Message("files.held", path=path, reason=system_reason(error))) from None
    except OSError as error:
        raise HeapbaseError(Message("files.unwritable", path=path, reason=system_reason(error))) from None
    finally:
        with suppress(OSError):
            partial.unlink()
