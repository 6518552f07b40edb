"""A table of responses: a row a pupil, with cells as they were written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from heapbase.teaching.lesson.cells import Page, readings
from heapbase.teaching.lesson.header import Guess, Header, guess_header, stacked
from heapbase_builder.errors import InputError

_ROWS_ABOVE_HEADER = 50
_FOOTER = r"(?:итого?|всего|сумма|среднее|средний балл|total|sum|average):?"


@dataclass(frozen=True)
class Response:
    """`sheet` is empty unless several sheets have responses. `surplus` has the cells beyond the last column."""

    sheet: str
    row: int
    pupil: str
    variant: str
    answers: dict[str, list[str]]
    surplus: Sequence[str]


def read_responses(path: Path, sizes: Mapping[str, int]) -> list[Response]:
    """`sizes` gives the most values that each question's answer has."""
    nearest: tuple[Guess, int] | None = None
    for pages in readings(path):
        found = [(page, *best) for page in pages if (best := _best_header(page, list(sizes)))]
        whole = [(page, guess, row) for page, guess, row in found if not guess.missing]
        # A sheet that lacks just one column is a class too, and must not be passed over.
        broken = [(page, guess, row) for page, guess, row in found if len(guess.missing) == 1 and guess.pupil]
        if whole and broken:
            page, guess, row = broken[0]
            raise InputError(f"'{path}', sheet '{page.name}', row {row}: there is no column for {guess.missing[0]}")
        if whole:
            return _responses(path, whole, sizes)
        for _, guess, row in found:
            if nearest is None or len(guess.missing) < len(nearest[0].missing):
                nearest = guess, row
    example = ";".join(["ФИО", "Вариант", *sizes])
    if nearest is None or len(nearest[0].missing) > len(sizes):
        raise InputError(f"'{path}' has no header row; above the answers there must be one such as {example}")
    missing = ", ".join(nearest[0].missing)
    raise InputError(f"'{path}', row {nearest[1]}: there is no column for {missing}; a header reads as {example}")


def _best_header(page: Page, questions: Sequence[str]) -> tuple[Guess, int] | None:
    """The row that is most like a header, and its number."""
    top = dict(islice(page.rows.items(), _ROWS_ABOVE_HEADER))
    guesses = [(guess_header(cells, questions), row) for row, cells in top.items()]
    for row, cells in top.items():
        if row - 1 in top:
            guess = guess_header(stacked(top[row - 1], cells), questions)
            # Only titles from the upper row: were they filled here, this row would be a pupil's.
            if not any(cells[column] for column in (*guess.pupil, *guess.variant) if column < len(cells)):
                guesses.append((guess, row))
    return min(guesses, key=lambda pair: (len(pair[0].missing), pair[1]), default=None)


def _responses(path: Path, pages: list[tuple[Page, Guess, int]], sizes: Mapping[str, int]) -> list[Response]:
    responses: list[Response] = []
    for page, guess, row in pages:
        try:
            header = guess.header(sizes)
        except InputError as error:
            raise InputError(f"'{path}', row {row}: {error}") from None
        responses += _rows(page.below(row, path), page.rows[row], header, page.name if len(pages) > 1 else "")
    if not responses:
        raise InputError(f"'{path}' has no responses under its header; fill it in and save it first")
    return responses


def _rows(rows: Mapping[int, list[str]], titles: list[str], header: Header, sheet: str) -> Iterator[Response]:
    for row, written in rows.items():
        if written == titles:
            continue
        cells = written + [""] * (header.width - len(written))
        pupil = " ".join(cells[column] for column in header.pupil if cells[column])
        answers = {name: [cells[column] for column in columns] for name, columns in header.answers.items()}
        given = " ".join(cell for own in answers.values() for cell in own).strip()
        under_header = row == next(iter(rows)) and not cells[header.variant] and not re.search(r"[0-9]{2}", given)
        if re.fullmatch(_FOOTER, pupil.casefold()):
            continue
        # A row of the blank form has a variant and nothing else.
        if pupil or (given and not under_header):
            beyond = written[header.width :]
            surplus = beyond if any(beyond) or len(written) > len(titles) else []
            yield Response(sheet, row, pupil, cells[header.variant], answers, surplus)
