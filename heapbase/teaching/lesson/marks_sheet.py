"""The marks as a workbook for the teacher."""

from collections.abc import Sequence
from pathlib import Path

from heapbase.documents.workbook import Worksheet, render_csv, render_xlsx
from heapbase.files import replacing
from heapbase.teaching.lesson.marking import Mark

MARKS_FORMATS = (".xlsx", ".csv")
_FILLS = {1: "good", 0: "bad", None: "doubt"}
_UNKNOWN = "?"


def write_marks(marks: Sequence[Mark], questions: Sequence[str], path: Path) -> None:
    main = _marks(marks, questions)
    if path.suffix.lower() == ".csv":
        data = render_csv(main.header, main.rows)
    else:
        data = render_xlsx([main, _summary(marks, questions), *_problems(marks)])
    with replacing(path) as partial:
        partial.write_bytes(data)


def _marks(marks: Sequence[Mark], questions: Sequence[str]) -> Worksheet:
    sides = [f"{side} {name}" for name in questions for side in ("Ответ", "Ключ")]
    header = ["ФИО", "Вариант", *questions, "Итого", *sides, "Замечания"]
    rows = []
    fills: dict[tuple[int, int], str] = {}
    for row, mark in enumerate(marks):
        scores = [*(mark.points[name] for name in questions), mark.total]
        compared = [cell for name in questions for cell in (mark.answers[name], mark.key.get(name))]
        rows.append(
            [mark.pupil, mark.variant, *(_UNKNOWN if s is None else s for s in scores), *compared, _notes(mark)]
        )
        fills |= {(row, column): _FILLS[mark.points[name]] for column, name in enumerate(questions, 2)}
        if mark.total is None:
            fills[row, 2 + len(questions)] = "doubt"
    widths = {0: 28, **dict.fromkeys(range(2, 2 + len(questions)), 5), len(header) - 1: 55}
    widths |= dict.fromkeys(range(3 + len(questions), len(header) - 1), 10)
    return Worksheet("Баллы", header, rows, fills=fills, widths=widths)


def _notes(mark: Mark) -> str:
    lines = [f"{one.question}: {one.text}" if one.question else one.text for one in mark.problems]
    for name in mark.points:
        if texts := [slip.text for slip in mark.slips if slip.question == name]:
            lines.append(f"{name}: {'; или '.join(texts)}")
    return "\n".join(lines)


def _summary(marks: Sequence[Mark], questions: Sequence[str]) -> Worksheet:
    rows = []
    for name in questions:
        points = [mark.points[name] for mark in marks]
        right, wrong = points.count(1), points.count(0)
        share = round(100 * right / (right + wrong)) if right + wrong else None
        slips = [slip.text for mark in marks for slip in mark.slips if slip.question == name]
        common = "\n".join(
            f"{text}: {slips.count(text)}" for text in sorted(set(slips), key=lambda t: (-slips.count(t), t))
        )
        rows.append([name, right, wrong, points.count(None), share, common])
    header = ["Задание", "Верно", "Неверно", "Не оценено", "Доля верных, %", "Вероятные ошибки"]
    return Worksheet("Сводка", header, rows)


def _problems(marks: Sequence[Mark]) -> list[Worksheet]:
    rows = [
        [f"{mark.sheet}, {mark.row}" if mark.sheet else mark.row, mark.pupil, one.question, one.text]
        for mark in marks
        for one in mark.problems
    ]
    header = ["Строка в ответах", "ФИО", "Задание", "Что проверить"]
    return [Worksheet("Проверьте", header, rows, widths={1: 28})] if rows else []
