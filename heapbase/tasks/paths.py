"""What a folder or a pattern stands for. cmd and PowerShell leave patterns to the program."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from heapbase.tasks import catalogue
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

MAX_FILES = 2_000

# An old .doc is listed so that it is refused by name, not passed over.
_TASK_FILE = re.compile(r"\.(toml|txt|md|tex|py|ipynb|pdf|docx?|odt|rtf|x?html?)$", re.IGNORECASE)
# Hidden files, the locks of Word and LibreOffice, an archive's leavings, and the folder of a saved page's pictures.
_LITTER = re.compile(r"[.~].*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|.*[_.]files")


def is_pattern(label: str) -> bool:
    """Only * and ? are special, as on Windows. `*2` is a move whose quotes were forgotten."""
    return bool(re.search(r"[*?]", label)) and not re.fullmatch(r"\*\d+", label) and not os.path.lexists(label)


def is_folder(label: str) -> bool:
    return label != "-" and os.path.isdir(label) and not catalogue.find(label)  # noqa: PTH112  (it never raises)


def files_in(folder: str) -> list[str]:
    """The files that may hold tasks, those of subfolders too."""
    return _in_order(_walk(folder), folder)


def matches(pattern: str) -> list[str]:
    """The files and folders that fit the pattern, or failing those, the catalogue's names."""
    paths = glob.iglob(pattern.replace("[", "[[]"), recursive=True) if "\0" not in pattern else ()  # noqa: PTH207
    if files := _in_order((path for path in paths if not _LITTER.fullmatch(Path(path).name)), pattern):
        return files
    spelled = catalogue.spelling(pattern)
    if names := _in_order((name for name in catalogue.entries() if fnmatchcase(name, spelled)), pattern):
        return names
    raise InputError(Message("files.no_match", pattern=pattern))


def _walk(folder: str) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not _LITTER.fullmatch(name)]
        for name in files:
            path = Path(parent, name)
            if _TASK_FILE.search(name) and not _LITTER.fullmatch(name) and path.is_file():
                yield str(path)


def _in_order(paths: Iterable[str], label: str) -> list[str]:
    """As Explorer shows them: 2 before 10, whatever the letter case."""
    listed = list(islice(paths, MAX_FILES + 1))
    if len(listed) > MAX_FILES:
        raise LimitError(Message("files.too_many_files", path=label, limit=MAX_FILES))
    return sorted(listed, key=_natural_key)


def _natural_key(path: str) -> tuple[str, str]:
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(Path(path).with_suffix("")))
    return padded.casefold().replace("ё", "е"), path
