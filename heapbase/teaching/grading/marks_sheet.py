"""The marks as a workbook for the teacher: points to print, answers beside the key, a summary, and what to check."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from heapbase.documents.workbook import Fill, Worksheet, render_csv, render_xlsx
from heapbase.files import write_file
from heapbase.teaching.grading.answer_key import AnswerKey
from heapbase.teaching.grading.marking import Mark
from heapbase.teaching.grading.responses import UsedColumns
from heapbase.teaching.lesson.key import CODE_TITLE
from heapbase_builder.messages import Language, worded

MARKS_FORMATS = (".xlsx", ".csv")
_FILLS = {1: Fill.GOOD, 0: Fill.BAD, None: Fill.DOUBT}
_UNKNOWN, _ABSENT = "?", "н"
_FIRST_POINT = 2  # the column


def write_marks(marks: Sequence[Mark], key: AnswerKey, used: Sequence[UsedColumns], path: Path) -> None:
    """Write the marks: as CSV only the points, and as a workbook every sheet."""
    main = _marks(marks, key)
    if path.suffix.lower() == ".csv":
        data = render_csv(main.header, main.rows)
    else:
        data = render_xlsx([main, _summary(marks, key.questions), *_problems(marks), _columns(used)])
    write_file(path, data)


def _marks(marks: Sequence[Mark], key: AnswerKey) -> Worksheet:
    questions = key.questions
    sides = [f"{side} {name}" for name in questions for side in ("Ответ", "Ключ")]
    has_groups = any(mark.group or mark.sheet for mark in marks)
    header = ["ФИО", "Вариант", *questions, "Итого", *sides, *(["Класс"] if has_groups else []), "Замечания"]
    rows = []
    for mark in marks:
        scores = [_score(mark, name) for name in questions]
        compared = [cell for name in questions for cell in (mark.answers[name], mark.key.get(name))]
        group = [mark.group or mark.sheet] if has_groups else []
        rows.append([mark.pupil, mark.variant, *scores, _total(mark), *compared, *group, _notes(mark)])
    widths = [22, 9, *(max(4, len(name) + 2) for name in questions), 7, *[9] * len(sides)]
    return Worksheet(
        "Баллы",
        header,
        rows,
        fills=_fills(marks, questions),
        widths={**dict(enumerate(widths)), len(header) - 1: 36},
        page_heading=f"Баллы. {CODE_TITLE} {key.code}",
    )


def _score(mark: Mark, question: str) -> int | str | None:
    if mark.absent or question not in mark.points:
        return None
    return _UNKNOWN if mark.points[question] is None else mark.points[question]


def _total(mark: Mark) -> int | str:
    if mark.absent:
        return _ABSENT
    return _UNKNOWN if mark.total is None else mark.total


def _fills(marks: Sequence[Mark], questions: Sequence[str]) -> dict[tuple[int, int], Fill]:
    """By row and column, the colour of each point, and of each total that is in doubt."""
    fills = {}
    for row, mark in enumerate(marks):
        for column, name in enumerate(questions, _FIRST_POINT):
            if name in mark.points and not mark.absent:
                fills[row, column] = _FILLS[mark.points[name]]
        if mark.is_in_doubt:
            fills[row, _FIRST_POINT + len(questions)] = Fill.DOUBT
    return fills


def _notes(mark: Mark) -> str:
    """A line for each problem, and one for each cause of wrong answers."""
    lines = [f"{one.question}: {one.text}" if one.question else one.text for one in mark.problems]
    questions_of: dict[str, list[str]] = {}
    for name in mark.points:
        if texts := [slip.text for slip in mark.slips if slip.question == name]:
            questions_of.setdefault("; или ".join(texts), []).append(name)
    return "\n".join([*lines, *(f"{', '.join(names)}: {text}" for text, names in questions_of.items())])


def _summary(marks: Sequence[Mark], questions: Sequence[str]) -> Worksheet:
    rows = []
    for name in questions:
        points = Counter(mark.points[name] for mark in marks if name in mark.points and not mark.absent)
        right, wrong = points[1], points[0]
        share = round(100 * right / (right + wrong)) if right + wrong else None
        slips = Counter(slip.text for mark in marks for slip in mark.slips if slip.question == name)
        common = "\n".join(f"{text} — {count}\xa0чел." for text, count in slips.most_common())
        rows.append([name, right, wrong, points[None], share, common])
    header = ["Задание", "Верно", "Неверно", "Не оценено", "Доля верных, %", "Вероятные ошибки"]
    return Worksheet("Сводка", header, rows, widths={len(header) - 1: 55}, page_heading="Сводка")


def _problems(marks: Sequence[Mark]) -> list[Worksheet]:
    rows = [
        [f"{mark.sheet}, {mark.row}" if mark.sheet else mark.row, mark.pupil, one.question, one.text]
        for mark in marks
        for one in mark.problems
    ]
    header = ["Строка в ответах", "ФИО", "Задание", "Что проверить"]
    return [Worksheet("Проверьте", header, rows, widths={1: 28}, page_heading="Что проверить")] if rows else []


def _columns(used: Sequence[UsedColumns]) -> Worksheet:
    rows = []
    for one in used:
        for subject, columns in one.described().items():
            place = worded(columns, Language.RUSSIAN)
            rows.append([worded(subject, Language.RUSSIAN), f"лист «{one.sheet}»: {place}" if one.sheet else place])
    return Worksheet("Столбцы", ["Что прочитано", "Из какого столбца ответов"], rows, widths={0: 24, 1: 60})
