"""A table of responses: its header, and a row a pupil, with cells as they were written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path

from heapbase.results import Columns
from heapbase.teaching.grading.answer_key import AnswerKey
from heapbase.teaching.grading.answers import read_variant, says_absent
from heapbase.teaching.grading.cells import TextSheet, column_letter, readings
from heapbase.teaching.grading.columns import (
    ColumnChooser,
    ColumnsError,
    HeaderGuess,
    Places,
    Role,
    Subject,
    by_subject,
    column_name,
    guess_header,
    lettered,
    subject_name,
)
from heapbase.teaching.grading.headings import printed_code
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message, joined

_ROWS_ABOVE_HEADER = 50
_FOOTER = r"(?:итого?|всего|сумма|среднее|средний балл|total|sum|average):?"


@dataclass(frozen=True)
class Response:
    """One pupil's row. `sheet` is empty unless several sheets have responses, and `group` is the pupil's class.

    `code` is the set's, if the row or its sheet has it. `surplus` has the cells beyond the last column.
    """

    sheet: str
    row: int
    pupil: str
    group: str
    variant: str
    code: str
    answers: dict[str, list[str]]
    surplus: Sequence[str]
    absent: bool


@dataclass(frozen=True)
class UsedColumns:
    """How one sheet was read: the `columns` that were used, by their letters, and the `titles` of all, by letter."""

    sheet: str
    columns: Columns
    titles: dict[str, str]

    def described(self) -> dict[Message, Message]:
        """What each subject was read from."""
        return {
            subject_name(subject): joined(" + ", [column_name(one, self.titles.get(one, "")) for one in letters])
            for subject, letters in by_subject(self.columns).items()
        }


@dataclass(frozen=True)
class _Header:
    """The row of a sheet that is most like a header."""

    sheet: TextSheet
    row: int
    guess: HeaderGuess

    @property
    def titled_columns(self) -> list[int]:
        """The set's code, where it is printed in the header, is no title."""
        return [column for column, title in enumerate(self.guess.titles) if title and not printed_code([title])]

    def place(self, path: Path) -> Message:
        if self.sheet.name:
            return Message("spreadsheet.sheet_row", file=path, sheet=self.sheet.name, row=self.row)
        return Message("spreadsheet.row", file=path, row=self.row)


def read_responses(path: Path, key: AnswerKey, given: Columns) -> tuple[list[Response], list[UsedColumns]]:
    """The rows of every sheet that has a header, and the columns that they were read from."""
    for question in map(str, given.answers):
        if question not in key.questions:
            hint = did_you_mean(question, [*key.questions, *(role.name.lower() for role in Role)])
            raise InputError(Message("grade.unknown_subject", name=question, hint=hint))
    headers = _headers(path, key, given)
    responses: list[Response] = []
    used = []
    for header in headers:
        name, titles = header.sheet.name if len(headers) > 1 else "", header.guess.titles
        rows = {row: cells for row, cells in header.sheet.below(header.row, path).items() if cells != titles}
        places = ColumnChooser(header.guess, list(rows.values()), key, header.place(path)).places()
        if not places[Role.PUPIL]:
            raise _lacking(header, [Role.PUPIL], path, key)
        # With columns named by their letters, a table may have no header at all.
        if any(read_variant(titles[column]) is not None for column in header.guess.named.get(Role.VARIANT, [])[:1]):
            rows, titles = {header.row: list(titles)} | rows, []
        responses += _rows(rows, header, places, name)
        used.append(UsedColumns(name, lettered(places), {column_letter(n): title for n, title in enumerate(titles)}))
    if not responses:
        raise InputError(Message("grade.no_responses", file=path))
    return responses, used


def _headers(path: Path, key: AnswerKey, given: Columns) -> list[_Header]:
    """The header of each sheet of responses, in the first reading of the file that has any."""
    nearest = []
    for sheets in readings(path):
        found = [header for sheet in sheets if (header := _best_header(sheet, key, given))]
        if usable := _usable(found, given):
            # A sheet that lacks just one column is a class too, and must not be passed over.
            for header in found:
                if len(header.guess.missing) == 1 and Role.PUPIL not in header.guess.missing:
                    raise _lacking(header, header.guess.missing, path, key)
            return usable
        nearest += found
    best = min(nearest, key=lambda header: len(header.guess.missing), default=None)
    if best is None or len(best.guess.missing) > len(key.questions) + 1:
        message = Message("grade.no_header", file=path, example=_example(key))
        raise ColumnsError(message, max((header.guess.titles for header in nearest), key=len, default=()))
    raise _lacking(best, best.guess.missing, path, key)


def _usable(headers: Sequence[_Header], given: Columns) -> list[_Header]:
    """Those that have every column; or else those that lack only the names, which may be known without a title."""
    whole = [header for header in headers if not header.guess.missing]
    if whole or given.pupil:
        return whole
    return [header for header in headers if header.guess.missing == [Role.PUPIL]]


def _best_header(sheet: TextSheet, key: AnswerKey, given: Columns) -> _Header | None:
    top = dict(islice(sheet.rows.items(), _ROWS_ABOVE_HEADER))
    headers = [_Header(sheet, row, guess_header(cells, key, given)) for row, cells in top.items()]
    for row, cells in top.items():
        if row - 1 in top:
            # A header of two rows, such as «Ответы» merged above 19, 20 and 21.
            stacked = [below or above for above, below in zip_longest(top[row - 1], cells, fillvalue="")]
            guess = guess_header(stacked, key, given)
            # Only titles from the upper row: were they filled here, this row would be a pupil's.
            own = [column for role in (Role.PUPIL, Role.VARIANT) for column in (guess.proposed | guess.named)[role]]
            if own and not any(cells[column] for column in own if column < len(cells)):
                headers.append(_Header(sheet, row, guess))
    return min(headers, key=lambda header: (len(header.guess.missing), header.row), default=None)


def _lacking(header: _Header, missing: Sequence[Subject], path: Path, key: AnswerKey) -> ColumnsError:
    subjects = joined(", ", [subject_name(subject) for subject in missing])
    message = Message("grade.no_column", place=header.place(path), subjects=subjects, example=_example(key))
    return ColumnsError(message, header.guess.titles)


def _example(key: AnswerKey) -> str:
    return ";".join(["ФИО", "Вариант", *key.questions])


def _rows(rows: Mapping[int, list[str]], header: _Header, places: Places, sheet: str) -> Iterator[Response]:
    printed = printed_code(cell for row, cells in header.sheet.rows.items() if row <= header.row for cell in cells)
    last_used = max(column for columns in places.values() for column in columns)
    width = 1 + max([last_used, *header.titled_columns])
    first_row = next(iter(rows), None)
    for row, written in rows.items():
        cells = written + [""] * (1 + last_used - len(written))
        own, answers = _split(cells, places)
        answered = " ".join(chain.from_iterable(answers.values())).strip()
        if not _is_a_pupils(own, answered, is_first=row == first_row):
            continue
        beyond = written[width:]
        yield Response(
            sheet=sheet,
            row=row,
            pupil=own[Role.PUPIL],
            group=own[Role.GROUP],
            variant=own[Role.VARIANT],
            code=own[Role.CODE] or printed or "",
            answers=answers,
            surplus=beyond if any(beyond) or len(written) > len(header.guess.titles) else [],
            absent=not re.search("[0-9]", answered) and _notes_absence(cells, places),
        )


def _split(cells: Sequence[str], places: Places) -> tuple[dict[Role, str], dict[str, list[str]]]:
    """A row's text for each role, and its cells for each question."""
    own, answers = {}, {}
    for subject, columns in places.items():
        if isinstance(subject, Role):
            own[subject] = " ".join(cells[column] for column in columns if cells[column])
        else:
            answers[subject] = [cells[column] for column in columns]
    return own, answers


def _is_a_pupils(own: Mapping[Role, str], answered: str, *, is_first: bool) -> bool:
    """Whether a row is neither a footer, nor the rest of the header, nor a blank form's, which has only a variant."""
    if own[Role.PUPIL]:
        return not re.fullmatch(_FOOTER, own[Role.PUPIL].casefold())
    continues_header = is_first and not own[Role.VARIANT] and not re.search(r"[0-9]{2}", answered)
    return bool(answered) and not continues_header


def _notes_absence(cells: Sequence[str], places: Places) -> bool:
    naming = places[Role.PUPIL] + places[Role.GROUP]
    return any(says_absent(cell) for column, cell in enumerate(cells) if column not in naming)
