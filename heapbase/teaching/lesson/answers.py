"""What a pupil wrote in a cell, as numbers; or why that cannot be known."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from heapbase.teaching.lesson.problems import Problem, problem

Answer = tuple[int, ...]

_NO_ANSWER = r"[-–—?.xх ]*|нет|нет ответа|не знаю|не решила?|не успела?|пропуск|н/?[ад]|n/?a|none|null|nan|no answer"
_MONTHS = "янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = rf"(?:{_MONTHS})|\d+[./-]\d+[./-]\d+|^\d\d?[/-]\d+$|\d:\d\d"
_NUMBER = r"[-+]?[0-9]{1,19}"
_SERIAL_DIGITS = 4


@dataclass(frozen=True)
class Reading:
    """`values` is None where the problem leaves the answer unknown, and empty where none was given."""

    values: Answer | None
    problem: Problem | None = None


def read_answer(cells: Sequence[str], question: str, key: Answer) -> Reading:
    """An answer from one cell, or from a cell a value. The key tells only which readings of a cell are plausible."""
    filled = [cell for cell in cells if not re.fullmatch(_NO_ANSWER, cell.casefold())]
    readings = [_read_cell(cell, question, key, alone=len(filled) == 1) for cell in filled]
    if unknown := next((reading for reading in readings if reading.values is None), None):
        return unknown
    values = tuple(value for reading in readings for value in reading.values or ())
    return Reading(values, next((reading.problem for reading in readings if reading.problem), None))


def _read_cell(cell: str, question: str, key: Answer, alone: bool) -> Reading:
    def doubt(code: str) -> Reading:
        return Reading(None, problem(code, question, cell=cell.removesuffix(" 00:00:00")))

    text = re.sub(r"^(?:ответ|answer):?|\b[s] ?[12]? ?=", " ", cell.casefold().replace("−", "-"))
    text = text.strip(" .,;()[]{}«»\"'")
    if fraction := re.fullmatch(rf"({_NUMBER})([.,])([0-9]{{1,19}})", text):
        whole, sign, tail = fraction.groups()
        if not int(tail):
            return Reading((int(whole), 0) if key == (int(whole), 0) else (int(whole),))
        if not alone or _may_be_damaged(whole, sign, tail, key):
            return doubt("decimal")
        note = problem("read_as_pair", question, cell=cell, pair=f"{whole} {tail}") if sign == "." else None
        return Reading((int(whole), int(tail)), note)
    pieces = re.split(r"(?:[ ,;]|\. |и|and|&)+", text)
    if not all(re.fullmatch(_NUMBER, piece) for piece in pieces):
        return doubt("date" if re.search(_DATE, text) and re.search(r"\d", text) else "unreadable")
    values = tuple(map(int, pieces))
    if alone and len(values) == 1 < len(key) and _may_be_glued(pieces[0], key):
        return doubt("glued")
    if re.fullmatch(r"-?[0-9]{1,3}(?: [0-9]{3})+", text) and key == (int(text.replace(" ", "")),):
        return Reading(key)  # 1 024
    return Reading(values)


def _may_be_damaged(whole: str, sign: str, tail: str, key: Answer) -> bool:
    """Whether Excel may have dropped zeros from the second number: 30,4 was likely 30,40, but 31,34 is what it is."""
    if tail.endswith("0") or key == (int(whole), int(tail)):
        return tail.startswith("0")
    if tail.startswith("0") or (len(key) == 1 and sign == "."):
        return True
    restored = any(int(tail + "0" * zeros) in key for zeros in range(1, 19))
    descending = int(tail) <= int(whole)
    return restored or (descending and len(tail) < max(len(str(abs(value))) for value in (int(whole), *key)))


def _may_be_glued(digits: str, key: Answer) -> bool:
    joined = ["".join(map(str, order)) for order in (key, key[::-1])]
    return digits in joined or len(digits) >= min(max(_SERIAL_DIGITS, len(joined[0])), len(str(max(key))) + 2)


def read_variant(cell: str) -> int | None:
    """3, 03, 3.0, «№ 3», «Вариант 3», «В-3», «3 вариант»."""
    word = r"(?:вариант|вар|в|variant|var|v|b)"
    found = re.fullmatch(rf"{word}?[-. ]*(?:№|#|n|no\.?)? ?([0-9]{{1,9}})(?:[.,]0*)?(?:-?й)? ?{word}?", cell.casefold())
    return int(found[1]) if found and not cell.startswith("-") else None
