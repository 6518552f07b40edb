"""The order in which a table's cells are read."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

_VARIANT = re.compile(r"\s*(?:вариант\s*№?\s*\w{1,3}|\w{1,3}\s+вариант)\b", re.IGNORECASE)


def parts_of(element: Element, tag: str) -> Iterator[Element]:
    """A table's rows or a row's cells, whatever wraps them, but not those of a table inside."""
    for child in element:
        if child.tag == tag:
            yield child
        else:
            yield from parts_of(child, tag)


def table_text(rows: list[list[str]]) -> str:
    """Row by row, unless its columns are variants: then one after another, each with the column of task numbers."""
    top = next((at for at, row in enumerate(rows) if sum(1 for cell in row if _VARIANT.match(cell)) > 1), None)
    if top is None:
        return "".join(cell for row in rows for cell in row)
    head = rows[top]
    variants = [at for at, cell in enumerate(head) if _VARIANT.match(cell)]
    cells = [cell for row in rows[:top] for cell in row]
    for start, end in zip(variants, [*variants[1:], len(head)], strict=True):
        for row in rows[top:]:
            # A row of merged cells is for all variants.
            cells += row[: variants[0]] + row[start:end] if len(row) == len(head) else row
    return "".join(cells)
