"""Exam scoring: a point a question, for an exact match in the right order. What is in doubt is not scored."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from heapbase.teaching.lesson.answers import Reading, read_answer, read_variant
from heapbase.teaching.lesson.key import QuestionRecord
from heapbase.teaching.lesson.problems import Problem, problem
from heapbase.teaching.lesson.responses import Response
from heapbase.teaching.lesson.slips import Slip, slips_of

Records = Mapping[int, Mapping[str, QuestionRecord]]


@dataclass(frozen=True)
class Mark:
    """One row of responses. A point is None where a problem keeps it from being known, and then so is `total`.

    `answers` has the cells as written, and `key` the right values (none for an unknown variant). `sheet` is empty
    unless the workbook has responses on several.
    """

    pupil: str
    variant: int | None
    points: dict[str, int | None]
    total: int | None
    slips: tuple[Slip, ...]
    problems: tuple[Problem, ...]
    answers: dict[str, str]
    key: dict[str, list[int]]
    sheet: str
    row: int


def mark_all(responses: Sequence[Response], records: Records) -> list[Mark]:
    rows_of = defaultdict(list)
    for response in responses:
        rows_of[_identity(response.pupil)].append(response)
    return [_mark(response, records, rows_of[_identity(response.pupil)]) for response in responses]


def _identity(pupil: str) -> tuple[str, ...]:
    """The same for «Иванов Пётр» and «петр иванов»."""
    return tuple(sorted(re.findall(r"\w+", pupil.casefold().replace("ё", "е")) or [pupil]))


def _mark(response: Response, records: Records, same_name: Sequence[Response]) -> Mark:
    variant = read_variant(response.variant)
    record = records.get(variant, {}) if variant is not None else {}
    readings = {name: read_answer(response.answers[name], name, own.answer) for name, own in record.items()}
    blocking = []
    if not record:
        blocking.append(problem("unknown_variant" if response.variant else "no_variant", cell=response.variant))
    if not response.pupil:
        blocking.append(problem("no_pupil"))
    elif len(same_name) > 1:
        rows = ", ".join(f"{other.sheet} {other.row}".strip() for other in same_name)
        blocking.append(problem("repeated_pupil", count=len(same_name), rows=rows))
    if _is_shifted(response.surplus, readings, record):
        blocking.append(problem("shifted"))
    points: dict[str, int | None] = dict.fromkeys(response.answers)
    slips = []
    for name, reading in readings.items():
        if reading.values is not None and not blocking:
            points[name] = int(reading.values == record[name].answer)
            slips += [] if points[name] else slips_of(reading.values, name, record[name])
    return Mark(
        response.pupil,
        variant,
        points,
        None if None in points.values() else sum(filter(None, points.values())),
        tuple(slips),
        (*blocking, *(reading.problem for reading in readings.values() if reading.problem)),
        {name: " ".join(filter(None, cells)) for name, cells in response.answers.items()},
        {name: list(own.answer) for name, own in record.items()},
        response.sheet,
        response.row,
    )


def _is_shifted(surplus: Sequence[str], readings: Mapping[str, Reading], record: Mapping[str, QuestionRecord]) -> bool:
    """Whether a pair may have spilt into the next column, as 31;34 does in CSV without quotes."""
    short = any(0 < len(reading.values or ()) < len(record[name].answer) for name, reading in readings.items())
    return bool(surplus) and (short or surplus[0].isdigit())
