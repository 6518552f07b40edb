"""What a teacher must look at in a table of responses, in English for the command line and in Russian for sheets."""

from dataclasses import dataclass

_TEXTS = {
    "decimal": (
        "'{cell}' may be a pair that Excel turned into a fraction, losing zeros; type it again as 31; 34",
        "«{cell}» — похоже, Excel превратил пару чисел в дробь и отбросил нули. Введите числа заново через «;».",
    ),
    "date": (
        "'{cell}' may be a pair that Excel turned into a date or a time; type it again as 31; 34",
        "«{cell}» — похоже, Excel превратил пару чисел в дату или время. Введите числа заново через «;».",
    ),
    "glued": (
        "'{cell}' may be several numbers run together, or a date's serial number; type it again as 31; 34",
        "«{cell}» — похоже, числа слились в одно или стали номером даты. Введите числа заново через «;».",
    ),
    "unreadable": (
        "'{cell}' cannot be read as an answer; type whole numbers, with a space between them",
        "«{cell}» не удалось прочитать как ответ. Введите целые числа через пробел.",
    ),
    "read_as_pair": (
        "'{cell}' looks like a fraction and was read as the pair {pair}",
        "«{cell}» выглядит как дробь и прочитано как пара чисел {pair}.",
    ),
    "shifted": (
        "the row has more cells than the header, so its answers may be in the wrong columns; put a pair in one cell"
        " (in CSV, in quotes), and give every column a title",
        "В строке больше ячеек, чем в заголовке: ответы могли сдвинуться. Запишите пару чисел в одну ячейку"
        " и озаглавьте все столбцы.",
    ),
    "no_variant": ("the variant is not given", "Не указан вариант."),
    "unknown_variant": ("there is no variant '{cell}' in the key", "В ключе нет варианта «{cell}»."),
    "no_pupil": ("the pupil's name is not given", "Не указано имя ученика."),
    "repeated_pupil": (
        "this pupil is in {count} rows; keep one, or tell namesakes apart",
        "Этот ученик встречается в нескольких строках ({rows}). Оставьте одну или различите однофамильцев.",
    ),
}
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Problem:
    """A stable `code`, the `question` (None for the whole row), an English `message` and a Russian `text`."""

    code: str
    question: str | None
    message: str
    text: str


def problem(code: str, question: str | None = None, **facts: object) -> Problem:
    shown = {name: str(fact)[:_LONGEST_QUOTE] for name, fact in facts.items()}
    message, text = (template.format(**shown) for template in _TEXTS[code])
    return Problem(code, question, message, text)
