"""What a pupil wrote in a cell, as numbers; or why that cannot be known."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from heapbase.teaching.grading.cells import UNCOMPUTED
from heapbase.teaching.grading.remarks import Problem, quoted
from heapbase.teaching.lesson.key import Answer
from heapbase_builder.messages import Message

_NO_ANSWER = re.compile(
    r"[-–—?.xх ]*|нет|нет ответа|не знаю|не решила?|не успела?|пропуск|н/?[ад]|n/?a|none|null|nan|no answer"
)
# A Latin H is «Н» typed in the other layout.
_ABSENT = re.compile(
    r"нн?|h|б|н[/. ]?[бя]|неявка|не ?(?:был|писал|сдавал)а?|не явил\w+|отс|отсутств\w+|осв|освобожд\w+"
    r"|боле\w+|больна|absent|abs"
)
_MONTHS = "янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = rf"(?:{_MONTHS})|\d+[./-]\d+[./-]\d+|\d:\d\d"
_NUMBER = r"[-+]?[0-9]{1,19}"
_SERIAL_DIGITS = 4
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")


@dataclass(frozen=True)
class PupilAnswer:
    """What a pupil answered. `values` is None where the problem leaves that unknown, and empty for no answer."""

    values: Answer | None
    problem: Problem | None = None


def is_no_answer(cell: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(cell.casefold()))


def says_absent(cell: str) -> bool:
    """«н», «н/б», «отсутствовал» and the like."""
    return bool(_ABSENT.fullmatch(cell.casefold().strip(" .()")))


def read_answer(cells: Sequence[str], question: str, key: Answer) -> PupilAnswer:
    """An answer from one cell, or from a cell a value. The key tells only which readings of a cell are plausible."""
    filled = [cell for cell in cells if not is_no_answer(cell)]
    readings = [_read_cell(cell, question, key, alone=len(filled) == 1) for cell in filled]
    if unknown := next((reading for reading in readings if reading.values is None), None):
        return unknown
    if len(filled) > 1 and any(reading.values == key for reading in readings):
        return PupilAnswer(None, Problem.of(Message("problem.extra_cell", cell=quoted("; ".join(filled))), question))
    values = tuple(value for reading in readings for value in reading.values or ())
    return PupilAnswer(values, next((reading.problem for reading in readings if reading.problem), None))


@lru_cache(maxsize=4096)
def _read_cell(cell: str, question: str, key: Answer, alone: bool) -> PupilAnswer:
    if cell == UNCOMPUTED:
        return PupilAnswer(None, Problem.of(Message("problem.formula"), question))
    text = re.sub(r"^(?:ответ|answer):?|\b[s] ?[12]? ?=|\bкам(?:ень|ня|ней)\b", " ", cell.casefold().replace("−", "-"))
    text = text.strip(" .,;()[]{}«»\"'")
    reader = _CellReader(quoted(cell.removesuffix(" 00:00:00")), question, key, alone)
    if fraction := re.fullmatch(rf"({_NUMBER})([.,])([0-9]{{1,19}})", text):
        return reader.fraction(*fraction.groups())
    if dashed := re.fullmatch(r"([0-9]{1,19}) ?[-–—] ?([0-9]{1,19})", text):
        return reader.dashed(int(dashed[1]), int(dashed[2]))
    return reader.listed(text)


@dataclass(frozen=True)
class _CellReader:
    """Reads each shape that a cell may have. `shown` quotes the cell, and `alone` says that no other is filled."""

    shown: str
    question: str
    key: Answer
    alone: bool

    def fraction(self, whole: str, sign: str, tail: str) -> PupilAnswer:
        """31,0 is one number, and 31,34 is two unless a spreadsheet may have changed it."""
        if not int(tail):
            return PupilAnswer(self.key if self.key == (int(whole), 0) else (int(whole),))
        if not self.alone or _may_be_damaged(whole, sign, tail, self.key):
            return self._doubt(Message("problem.decimal", cell=self.shown))
        note = Problem.of(Message("problem.read_as_pair", cell=self.shown, pair=f"{whole} {tail}"), self.question)
        return PupilAnswer((int(whole), int(tail)), note if sign == "." else None)

    def dashed(self, first: int, last: int) -> PupilAnswer:
        """31-34 may be a range or a pair. Only between neighbours are those the same two numbers."""
        if self.key == (first, last) and last == first + 1:
            return PupilAnswer(self.key)
        return self._doubt(Message("problem.dashed", cell=self.shown), code="unreadable")

    def listed(self, text: str) -> PupilAnswer:
        """Any count of numbers, such as «31 и 34»."""
        if re.fullmatch(rf"{_NUMBER}[.,]0+(?:[,;]? {_NUMBER}[.,]0+)+", text):  # 31,0 34,0
            text = re.sub(r"[.,]0+", "", text)
        pieces = re.split(r"(?:[ ,;]|\. |и|and|&)+", text)
        if not all(re.fullmatch(_NUMBER, piece) for piece in pieces):
            if re.search(_DATE, text) and re.search(r"\d", text):
                return self._doubt(Message("problem.date", cell=self.shown))
            return self._doubt(Message("problem.unreadable", cell=self.shown))
        if self.alone and len(pieces) == 1 and len(self.key) > 1 and _may_be_glued(pieces[0], self.key):
            return self._doubt(Message("problem.glued", cell=self.shown))
        if re.fullmatch(r"-?[0-9]{1,3}(?: [0-9]{3})+", text) and self.key == (int(text.replace(" ", "")),):
            return PupilAnswer(self.key)  # 1 024
        return PupilAnswer(tuple(map(int, pieces)))

    def _doubt(self, message: Message, code: str | None = None) -> PupilAnswer:
        return PupilAnswer(None, Problem.of(message, self.question, code=code))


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


@lru_cache(maxsize=4096)
def read_variant(cell: str) -> int | None:
    """A variant's number, from 3, 03, 3.0, «№ 3», «Вариант 3», «В-3», «3-й вариант», «3 вар.» or «III»."""
    word = r"(?:вариант|вар-т|вар|в-т|в|variant|var|v|b)"
    number = rf"([0-9]{{1,9}}|\b(?:{'|'.join(_ROMAN)})\b)(?:[.,]0*)?(?:-?[ыои]?й)?"
    found = re.fullmatch(rf"{word}?[-.: ]*(?:№|#|n|no\.?|номер)? ?{number}[- ]?{word}?[.)]?", cell.casefold())
    if not found or cell.startswith("-"):
        return None
    return _ROMAN.index(found[1]) + 1 if found[1] in _ROMAN else int(found[1])
