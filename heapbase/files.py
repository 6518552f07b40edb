"""Users' files: the one place where they become text, and how they are replaced."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from heapbase_builder.errors import HeapbaseError, InputError, LimitError


def read_bytes(path: str | Path, limit: int) -> bytes:
    """A file's content, or standard input's for "-"."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"there is no file '{path}'") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read '{path}': {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise LimitError(f"'{path}' is larger than the limit of {limit:,} bytes")
    return data


def decode_text(data: bytes) -> str:
    """UTF-8 with or without a BOM, UTF-16 or cp1251, with any line ends."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"not readable as text: byte {error.start} is not valid {error.encoding}") from None
    if "\0" in text:
        raise InputError("not a text file: it holds zero bytes")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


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
    return "cp1251" if damaged > letters and not data.startswith(codecs.BOM_UTF8) else "utf-8-sig"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if all goes well."""
    partial = path.with_name(f".{os.urandom(4).hex()}.{path.name}")
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"cannot write '{path}': {'it is a folder' if path.is_dir() else 'its folder does not exist'}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        hint = "; is it open in another program?" if isinstance(error, PermissionError) else ""
        raise HeapbaseError(f"cannot write '{path}': {error.strerror or error}{hint}") from None
    finally:
        with suppress(OSError):
            partial.unlink()
