"""The engine's English errors, warnings and stages, said in Russian."""

import re

from heapbase.language.reading.errors import UnreadStatementError
from heapbase.results import Notice
from heapbase_builder.errors import DamagedTableError, HeapbaseError, InputError, LimitError, RuleError, StoreError


class PageError(InputError):
    """The message is in Russian already; `detail` is for those who want the cause."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


_BY_WORDS = {
    "^SQL: only queries that read": "Здесь можно только читать: годятся запросы SELECT, DESCRIBE и SUMMARIZE.",
    "^SQL: the query ran longer": "Запрос выполнялся слишком долго и был остановлен.",
    "^SQL: needs more memory": "Запросу не хватило отведённой памяти.",
    "^SQL: the table function|^SQL: .*(file system|Cannot access file)": "Запрос видит только сохранённые таблицы.",
    "^SQL:": "В запросе ошибка.",
    "^there is no table": "Такой таблицы нет.",
    "^there are no starts": "Нет ни одной начальной позиции. Проверьте условие окончания игры и границы S.",
    "^there is no task here": "Вставьте условие задачи.",
    "does not say how to round": "Укажите, как делить: //2 — вниз, /up:2 — вверх, /exact:2 — только нацело.",
    r"^(move \d+|game\.moves|--moves)": "Не удалось разобрать ходы. Запишите их так: +1 +3 *2.",
    "^not valid TOML": "В описании задачи нарушена запись. Тексты и ходы пишутся в прямых кавычках.",
    "this is a family": "Это семейство задач, а не одна задача: дайте каждому параметру одно значение.",
    "^--at:": "Не удалось понять позицию. Запишите числа через запятую, по одному на кучу.",
    "^--range": "Такие границы не годятся. Запишите их как 1..40, не слишком широко, или одним числом.",
    "^too few candidates": "Столько вариантов с разными ответами в этом семействе нет. Уменьшите их число.",
    "too many to list": "Из этой позиции слишком много ходов, чтобы их показать.",
}
_BY_CLASS: dict[type[Exception], str] = {
    UnreadStatementError: "Условие понято не полностью.",
    RuleError: "В одной из позиций правила приводят к делению на ноль или к слишком большому числу.",
    LimitError: "Задача слишком велика. Сузьте границы или уменьшите числа.",
    DamagedTableError: "Сохранённая таблица повреждена.",
    StoreError: "Не удалось прочитать или записать папку с таблицами.",
    InputError: "В данных есть ошибка.",
    MemoryError: "Компьютеру не хватило памяти.",
    HeapbaseError: "Не получилось.",
    Exception: "Внутренняя ошибка программы. Подробности напечатаны в окне, где она запущена.",
}
_WARNINGS = {
    "any_value": "Годится любое подходящее значение; показано наименьшее.",
    "assumed_any_play": "Не сказано, при любом ли ходе соперника это должно выполняться. Принято: при любом.",
    "assumed_first_move": "Принято, что победа после хода соперника достигается сразу.",
    "assumed_mistake": "Слова о неудачном ходе допускают разное понимание. Проверьте, как понят вопрос.",
    "assumed_rounding": "Не сказано, как округлять при делении. Проверьте, как поняты ходы.",
    "assumed_some_move": "Не сказано, при любом ли ходе это должно выполняться. Принято: хотя бы при одном.",
    "assumed_sum": "Не сказано, по какой куче заканчивается игра. Принято: по сумме.",
    "damaged_table": "Одна из сохранённых таблиц повреждена; задача решена заново.",
    "example_differs": "Пример в условии расходится с правилами.",
    "guessable": "Часть ответов легко угадать: других подходящих задач в семействе не хватило.",
    "if_none": "В условии сказано, что писать, если подходящих значений нет.",
    "no_winner": "Победителя назвать нельзя: либо ничья, либо он зависит от начальной позиции.",
    "none_fit": "Не подходит ни одна начальная позиция.",
    "open_range": "Проверена только часть значений, и не доказано, что дальше подходящих нет.",
    "rebuilt": "Сохранённая таблица была повреждена и построена заново.",
    "restatement_differs": "В разных местах условия сказано разное.",
    "skipped_text": "Часть текста принята за заголовок или решение и пропущена.",
    "undecided": "Для части начальных позиций исход не установлен: игра уходит за пределы таблицы.",
    "unread_question": "Вопрос не понят.",
    "unread_rule": "Непонятые слова могут менять правила для всех вопросов.",
    "wrong_count": "Подходит не столько значений, сколько требует вопрос.",
}
_STAGES = {
    "building": "Строю таблицу",
    "closing open ranges": "Уточняю границы перебора",
    "counting members": "Перебираю задачи семейства",
    "finding positions": "Ищу позиции",
    "finding starts": "Ищу начальные позиции",
    "listing moves": "Перечисляю ходы",
    "running the query": "Выполняю запрос",
    "solving the catalogue's tasks": "Решаю задачи каталога",
    "solving": "Оцениваю позиции",
    "solving variants": "Решаю варианты",
    "sweeping": "Решаю задачи семейства",
    "writing documents": "Оформляю документы",
}
STATUSES = {"exact": "точно", "bounded": "не доказано", "ambiguous": "неоднозначно", "unread": "вопрос не понят"}


def error_text(error: Exception) -> tuple[str, str]:
    """What went wrong, and the technical detail."""
    if isinstance(error, PageError):
        return str(error), error.detail
    known = [text for words, text in _BY_WORDS.items() if re.search(words, str(error))]
    by_class = next(text for kind, text in _BY_CLASS.items() if isinstance(error, kind))
    is_plain = isinstance(error, HeapbaseError) and not isinstance(error, UnreadStatementError | RuleError)
    return known[0] if known and is_plain else by_class, str(error)


def warning_text(notice: Notice) -> str:
    text = _WARNINGS.get(notice.code, "Проверьте, верно ли понята задача.")
    question = re.match(r"question ([^\s:]+)", notice.message)
    return f"Вопрос {question[1]}. {text}" if question else text


def stage_text(stage: str) -> str:
    return _STAGES.get(stage, "Считаю")
