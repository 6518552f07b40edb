"""The key of a class set. key.csv is the truth; set.json adds only what names a pupil's slip."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from heapbase.documents.workbook import render_csv
from heapbase.language.describing.brief import BRIEF_HEADER
from heapbase.teaching.lesson.answers import Answer, read_variant
from heapbase.teaching.lesson.cells import Page, readings
from heapbase.teaching.lesson.header import variant_columns
from heapbase_builder.errors import InputError

KEY_FILE, RECORD_FILE = "key.csv", "set.json"
Key = dict[int, dict[str, Answer]]


class QuestionRecord(Struct, frozen=True):
    """`confused` is the answer with `any` and `all` confused. `fits` has values that meet the question's condition."""

    answer: Answer
    confused: Answer = ()
    fits: Answer = ()


class VariantRecord(Struct, frozen=True):
    parameters: dict[str, int]
    questions: dict[str, QuestionRecord]


class SetRecord(Struct, frozen=True):
    family: str
    seed: int
    where: str | None
    variants: dict[int, VariantRecord]


def write_key(folder: Path, record: SetRecord) -> None:
    questions = list(record.variants[1].questions)
    rows = [[number, *(one.questions[name].answer for name in questions)] for number, one in record.variants.items()]
    (folder / KEY_FILE).write_bytes(render_csv(["variant", *questions], rows))
    (folder / RECORD_FILE).write_bytes(msgspec.json.encode(record) + b"\n")


def read_key(folder: Path) -> Key:
    path = folder / KEY_FILE
    if not path.is_file():
        raise InputError(f"'{folder}' is not a class set: it has no {KEY_FILE}; give the folder that `variants` wrote")
    for pages in readings(path):
        for page in pages:
            for row, cells in page.rows.items():
                if len(found := variant_columns(cells)) == 1 and sum(map(bool, cells)) > 1:
                    return _parse(page, row, found[0], path)
    raise InputError(f"'{path}' has no header row such as variant;19;20;21")


def _parse(page: Page, header_row: int, variant_column: int, path: Path) -> Key:
    titles = page.rows[header_row]
    key: Key = {}
    for row, cells in page.below(header_row, path).items():
        place = f"'{path}', row {row}"
        if any(cells[len(titles) :]) or len(set(filter(None, titles))) < sum(map(bool, titles)):
            raise InputError(f"{place}: each cell needs a column with a title of its own; write a pair as 31 34")
        cells = cells + [""] * (len(titles) - len(cells))
        if (number := read_variant(cells[variant_column])) is None or number in key:
            raise InputError(f"{place}: '{cells[variant_column]}' is not the number of a further variant")
        key[number] = {}
        for column, name in enumerate(titles):
            if name and name not in BRIEF_HEADER and column != variant_column:
                if not re.fullmatch(r"-?[0-9]{1,19}(?:(?: |, |; ?)-?[0-9]{1,19})*", cells[column]):
                    raise InputError(f"{place}: answer {name} is '{cells[column]}'; write whole numbers, as 31 34")
                key[number][name] = tuple(map(int, re.findall("-?[0-9]+", cells[column])))
    if not any(key.values()):
        raise InputError(f"'{path}' has no answers under its header")
    return key


def read_records(folder: Path, key: Key) -> Mapping[int, Mapping[str, QuestionRecord]]:
    """A record for each answer of the key: a bare one if set.json is lost, or tells of another answer."""
    saved: dict[int, VariantRecord] = {}
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        saved = msgspec.json.decode((folder / RECORD_FILE).read_bytes(), type=SetRecord).variants

    def record(number: int, name: str, answer: Answer) -> QuestionRecord:
        known = saved[number].questions.get(name) if number in saved else None
        if known and len(known.answer) > 1 and answer == (int("".join(str(abs(v)) for v in known.answer)),):
            raise InputError(
                f"'{folder / KEY_FILE}': answer {name} of variant {number} is {answer[0]}, two numbers run together"
                f" by Excel; write it as {'; '.join(map(str, known.answer))}"
            )
        return known if known and known.answer == answer else QuestionRecord(answer)

    return {number: {name: record(number, name, one) for name, one in own.items()} for number, own in key.items()}
