"""What the title of a column says that it holds. Apart from `folded`, the functions take folded titles."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

# In the order in which they make up a name; a full name makes the others needless.
_NAME_PARTS = {
    "full": r"\bф\W*и\W*о\b|\bф\W*и\b|\bfio\b|фамили.*\bимя|\bимя\b.*фамили|full ?name",
    "last": r"фамили|surname|last ?name|family name",
    "first": r"\bимя\b|first ?name|given name",
    "middle": r"отчеств|middle name|patronymic",
    "any": r"учени[кц]|учащ|обучающ|студент|участник|зовут|представь|\bкто\b|pupil|student|\bname\b",
}
_NOT_A_PUPIL = r"пользовател|user|учител|преподавател|teacher|родител|школ|school|почт|mail|\bid\b|номер|код\b|файл"
_GROUP = r"\bкласс[ае]?\b|\bгрупп[аеы]\b|\bclass\b|\bgroup\b"
_VARIANT = r"вариант|\bвар\b|\bв-т\b|variant|\bvar\b|version"
_SET_CODE = r"(?:код\w* набора|\bнабор\b|set code)"
# Quizzes export a score and a comment beside each answer.
_SCORE_WORDS = r"(?:(?:количество |всего )?балл(?:ы|ов)?|оценка|отзыв|комментари[йи]|score|points?|feedback|comment)"
_SCORE = rf"^{_SCORE_WORDS}\b|[\[(/:-] ?{_SCORE_WORDS}[\])]?$"
_ASIDE = (
    r"\b(?:верно|правильно|правильный|верный|эталон|ключ|проверка|зачтено|итог|решение|код|программа|файл|время"
    r"|пояснение|обоснование|объяснение|балл|correct|key|solution|code|time)\b"
)
_LONGEST_LABEL = 7  # words; a longer title is the text of a question, and may have any word in it
_ORDINAL = r"(?:(?:задани[еяю]|задач[аеиу]|вопрос|ответ|на|к|q|question|task|answer|response)\W+)+(\d+)\b.*|\W*(\d+)"
_FIRST = r"перв|меньш|\bмин|first|small|\bmin|\b[1aа]\b"
_SECOND = r"втор|больш|\bмакс|second|larg|\bmax|\b[2bб]\b"
_LATER = r"трет|четв|third|fourth|\b[3-9cвг]\b"
_ATTEMPT = r"попытк|пересда|исправл|attempt|retake"
_CONTINUED = r"|(?:unnamed|column|столбец):? ?[0-9]+|(?:втор\w+|second) ?(?:значение|число|value|number)?"
_DATES = r"\d\d\.\d\d\.\d{2,4}|\d{4}-\d\d-\d\d"
_RANGES = r"\b(?:19 ?[-–—] ?21|1 ?[-–—] ?[0-9]{2,}|от 1 до [0-9]+)\b"
LOOK_ALIKES = str.maketrans("aeopcxytbh", "аеорсхутвн")


@lru_cache(maxsize=4096)
def folded(title: str) -> str:
    """A title in the form that is searched: in lower case, without dates, and with «q19» and «20а» parted in two."""
    text = re.sub(_DATES, "", title.casefold().replace("ё", "е").replace("_", " "))
    text = re.sub(r"\w+", lambda word: word[0].translate(LOOK_ALIKES) if re.search("[а-я]", word[0]) else word[0], text)
    return re.sub(r"(?<=[0-9])(?=[^\W0-9])|(?<=[^\W0-9])(?=[0-9])", " ", text).strip()


def without_scores(titles: Mapping[int, str]) -> dict[int, str]:
    """The columns other than those that a quiz adds to each field: «X [Количество баллов]», «X [Отзыв]»."""
    fields = set(titles.values()) - {""}
    return {
        column: title
        for column, title in titles.items()
        if not re.search(_SCORE, title) and not (title.endswith("]") and title.rpartition(" [")[0] in fields)
    }


def question_columns(titles: Mapping[int, str], questions: Sequence[str]) -> dict[str, list[int]]:
    """The columns whose titles name each question; or «Задание 1», 2 and 3, where there are just that many."""
    named: dict[str, list[int]] = {name: [] for name in questions}
    numbered: dict[int, list[int]] = {}
    for column, title in titles.items():
        if name := _first_named(title, questions):
            named[name].append(column)
        if ordinal := re.fullmatch(_ORDINAL, title):
            numbered.setdefault(int(ordinal[1] or ordinal[2]), []).append(column)
    if not all(named.values()) and sorted(numbered) == list(range(1, len(questions) + 1)):
        return {name: numbered[number] for number, name in enumerate(questions, 1)}
    return named


def _first_named(title: str, questions: Sequence[str]) -> str | None:
    """The question that comes first in a title such as «Задание 20. Для игры из задания 19...»."""
    title = re.sub(_RANGES, "", title)
    found = {name: re.search(rf"(?<!\w){re.escape(folded(name))}(?!\w)", title) for name in questions}
    places = {name: match.start() for name, match in found.items() if match}
    return min(places, key=lambda name: (places[name], -len(name)), default=None)


def is_variant(title: str) -> bool:
    return bool(re.search(_VARIANT, title))


def is_group(title: str) -> bool:
    return bool(re.search(_GROUP, title))


def is_set_code(title: str) -> bool:
    """Whether pupils write the set's code in this column. Our own form has the code itself in a title."""
    return bool(re.search(_SET_CODE, title)) and not printed_code([title])


def printed_code(cells: Iterable[str]) -> str | None:
    """The code in a heading such as «Код набора 48213». The cells need not be folded."""
    found = (re.search(rf"{_SET_CODE}\W{{0,3}}([0-9]{{5}})\b", folded(cell)) for cell in cells)
    return next((match[1] for match in found if match), None)


def is_aside(title: str) -> bool:
    """Whether a title that names a question heads something else than its answers: «20 верно?», «Решение 20»."""
    is_label = len(title.split()) <= _LONGEST_LABEL
    return is_label and not re.match(r"(?:ваш |твой )?ответ|answer", title) and bool(re.search(_ASIDE, title))


def is_continuation(title: str) -> bool:
    """Whether a column may carry on the one before it, as under a merged title."""
    return bool(re.fullmatch(_CONTINUED, title))


def pupil_columns(titles: Mapping[int, str]) -> list[int]:
    """The columns that make up a pupil's name, in order."""
    found: dict[str, int] = {}
    for column, title in titles.items():
        part = next((part for part, pattern in _NAME_PARTS.items() if re.search(pattern, title)), None)
        is_of_class = part == "any" and is_group(title) and "зовут" not in title
        if part and not is_of_class and not re.search(_NOT_A_PUPIL, title):
            found.setdefault(part, column)
    if "full" in found:
        return [found["full"]]
    if "last" in found:
        parts = (found["last"], found.get("first", found.get("any")), found.get("middle"))
        return [column for column in parts if column is not None]
    return [found[part] for part in ("any", "first") if part in found][:1]


def parts_in_order(titles: Mapping[int, str]) -> list[int] | None:
    """The columns in order, if their titles are those of one answer's parts: the same, or «20а» and «20б»."""
    if any(re.search(_ATTEMPT, title) for title in titles.values()):
        return None
    words = {column: re.findall(r"\w+", title) for column, title in titles.items()}
    common = set.intersection(*map(set, words.values()))
    ranks = {}
    for column, all_words in words.items():
        own = " ".join(word for word in all_words if word not in common)
        # «20» beside «20.1» is how a repeated title is told apart, so a bare title comes first.
        kinds = (not own, *(re.search(pattern, own) for pattern in (_FIRST, _SECOND, _LATER)))
        if not any(kinds):
            return None
        ranks[column] = next(rank for rank, is_kind in enumerate(kinds) if is_kind)
    return sorted(titles, key=ranks.__getitem__)
