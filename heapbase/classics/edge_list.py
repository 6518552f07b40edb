"""Reads a user's graph."""

import csv
import re
from typing import NamedTuple

from heapbase_builder.errors import InputError

Successors = dict[str, list[str]]
_HEADERS = {
    ("from", "to"),
    ("source", "target"),
    ("src", "dst"),
    ("откуда", "куда"),
    ("из", "в"),
}
_ARROW = re.compile(r"-+>|=>|→")


class EdgeList(NamedTuple):
    successors: Successors
    notes: tuple[str, ...]


def read_edge_list(text: str, file: str) -> EdgeList:
    """A line is an edge (`A B`, `A,B`, `A -> B`), all edges of a vertex (`A: B C`), or a lone vertex."""
    lines = [(number, re.sub(r"(^|\s)#.*", "", line).strip()) for number, line in enumerate(text.split("\n"), 1)]
    rows = [names for number, line in lines if (names := _names(line, f"{file}, line {number}"))]
    if rows and tuple(name.lower() for name in rows[0]) in _HEADERS:
        del rows[0]
    if not rows:
        raise InputError(f"{file} has no edges; write one on each line, as in: A B")
    successors: dict[str, dict[str, None]] = {}
    for source, *targets in rows:
        successors.setdefault(source, {}).update(dict.fromkeys(targets))
        for target in targets:
            successors.setdefault(target, {})
    notes = []
    if len(rows[0]) == 2 and rows[0][0].isdecimal() and rows[0][1] == str(len(rows) - 1):
        notes.append(f"the first line of {file} is read as an edge; if it holds the counts, delete it")
    return EdgeList({vertex: list(targets) for vertex, targets in successors.items()}, tuple(notes))


def _names(line: str, place: str) -> list[str]:
    """A vertex, and those that the line joins it to."""
    if re.fullmatch(r'"?sep=.?"?', line):
        return []
    source, colon, targets = line.partition(":")
    if colon and len(names := _cells(source, place)) == 1:
        return [*names, *_cells(targets, place)]
    arrow = _ARROW.search(line)
    names = [name.strip() for name in _ARROW.split(line.rstrip(";"))] if arrow else _cells(line, place)
    if len(names) > 2 or not all(names) or "<-" in line or (names and line[0] in ",;"):
        raise InputError(
            f"{place}: '{line[:60]}' is not an edge; write two vertices (A B), or a vertex and its successors (A: B C)"
        )
    return [" ".join(name.strip('"').split()) for name in names]


def _cells(line: str, place: str) -> list[str]:
    delimiter = next((sign for sign in ";,\t|" if sign in line), " ")
    try:
        cells = next(csv.reader([re.sub(r"[^\S\t]", " ", line)], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{place}: {error}") from None
    return [cell.strip() for cell in cells if cell.strip()]
