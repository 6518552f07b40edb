"""Reads a user's graph."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from heapbase.files import CSV_SEPARATORS, CsvError, csv_rows
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

Successors = dict[str, list[str]]
_HEADERS = (("from", "to"), ("source", "target"), ("src", "dst"), ("откуда", "куда"))
_EXCEL_HINT = re.compile(r'"?sep=.?"?')
_ARROW = re.compile(r"-+>|=>|→")


class EdgeList(NamedTuple):
    """A graph as it was read, with `notes` on what may have been misread."""

    successors: Successors
    notes: tuple[str, ...]


def plain_text(text: str) -> str:
    """The text with one spelling for each letter and one kind of space. Signs stay apart: x2 is not x²."""
    return re.sub(r"[^\S\t\n]", " ", unicodedata.normalize("NFC", text))


def read_edge_list(text: str, file: str) -> EdgeList:
    """A line is an edge (`A B`, `A,B`, `A -> B`), all edges of a vertex (`A: B C`), or a lone vertex."""
    lines = [
        (Message("classics.file_line", file=file, line=number), line)
        for number, written in enumerate(plain_text(text).split("\n"), 1)
        if (line := re.sub(r"(^|\s)#.*", "", written).strip(" ")).strip(',;\t "') and not _EXCEL_HINT.fullmatch(line)
    ]
    rows = _under_header(lines) if lines else []
    if rows is None:
        rows = [_names(place, re.sub(r"\t+", "\t", line.strip())) for place, line in lines]
    if not rows:
        raise InputError(Message("classics.no_edges", file=file))
    successors: dict[str, dict[str, None]] = {}
    for source, *targets in rows:
        successors.setdefault(source, {}).update(dict.fromkeys(targets))
        for target in targets:
            successors.setdefault(target, {})
    notes = []
    if len(rows[0]) == 2 and rows[0][0].isdecimal() and rows[0][1] == str(len(rows) - 1):
        notes.append(Message("classics.counts_line", file=file))
    return EdgeList({vertex: list(targets) for vertex, targets in successors.items()}, tuple(notes))


def _under_header(lines: Sequence[tuple[str, str]]) -> list[list[str]] | None:
    """The edges of a table whose first line names its columns, in any order and among others."""
    titles = [title.lower() for title in _cells(*lines[0])]
    pair = next((pair for pair in _HEADERS if set(pair) <= set(titles)), None)
    if pair is None:
        return None
    rows = []
    for place, line in lines[1:]:
        cells = dict(zip(titles, _cells(place, line), strict=False))
        source, target = (cells.get(title) for title in pair)
        if not source:
            raise InputError(Message("classics.empty_column", place=place, column=pair[0]))
        rows.append([source, target] if target else [source])
    return rows


def _names(place: str, line: str) -> list[str]:
    """A vertex, and those that the line joins it to."""
    source, colon, targets = line.partition(":")
    if colon and len(names := _cells(place, source)) == 1:
        return [*names, *filter(None, _cells(place, targets))]
    arrows = _ARROW.split(line.rstrip(";"))
    names = [name.strip(' \t"') for name in arrows] if len(arrows) > 1 else _cells(place, line.rstrip(",; \t"))
    if len(names) > 2 or not all(names) or "<-" in line:
        raise InputError(Message("classics.not_an_edge", place=place, line=line[:60]))
    return names


def _cells(place: str, line: str) -> list[str]:
    delimiter = next((sign for sign in CSV_SEPARATORS if sign in line), " ")
    try:
        _, cells = next(csv_rows(line.strip(" "), delimiter), (0, []))
    except CsvError as error:
        raise InputError(Message("common.at", place=place, problem=error)) from None
    return [cell.strip() for cell in cells]
