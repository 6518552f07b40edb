"""Finding the header of a table of responses, and what each column holds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from heapbase_builder.errors import InputError

# In the order in which they make up a name; a full name makes the others needless.
_NAME_PARTS = {
    "full": r"\bф\W*и\W*о\b|\bф\W*и\b|\bfio\b|фамили.*\bимя|\bимя\b.*фамили|full ?name",
    "last": r"фамили|surname|last ?name|family name",
    "first": r"\bимя\b|first ?name|given name",
    "middle": r"отчеств|middle name|patronymic",
    "any": r"учени[кц]|учащ|обучающ|студент|участник|pupil|student|\bname\b",
}
_NOT_A_NAME = r"пользовател|user|учител|преподавател|teacher|школ|school|класс|class|почт|mail|\bid\b|номер|код\b|файл"
_VARIANT = r"вариант|\bвар\b|variant|\bvar\b|version"
# Quizzes export a score and a comment beside each answer.
_SCORE_WORDS = r"(?:баллы?|оценка|отзыв|комментари[йи]|score|points?|feedback|comment)"
_SCORE = rf"^{_SCORE_WORDS}\b|[\[(/:-] ?{_SCORE_WORDS}[\])]?$"
_FIRST = r"перв|меньш|\bмин|first|small|\bmin|\b[1aа]\b"
_SECOND = r"втор|больш|\bмакс|second|larg|\bmax|\b[2bб]\b"
_CONTINUED = r"|(?:unnamed|column|столбец):? ?[0-9]+|(?:втор\w+|second) ?(?:значение|число|value|number)?"
_LOOK_ALIKES = str.maketrans("aeopcxytbh", "аеорсхутвн")


@dataclass(frozen=True)
class Header:
    """Column numbers, from 0. `width` ends at the last column that is in use."""

    pupil: tuple[int, ...]
    variant: int
    answers: dict[str, list[int]]
    width: int


def _folded(title: str) -> str:
    """Letters are parted from digits, so that «q19» and «20а» show their numbers."""
    text = title.casefold().replace("ё", "е").replace("_", " ")
    text = re.sub(r"\w*[а-я]\w*", lambda word: word[0].translate(_LOOK_ALIKES), text)
    return re.sub(r"(?<=[0-9])(?=[^\W0-9])|(?<=[^\W0-9])(?=[0-9])", " ", text)


def _question(title: str, questions: Sequence[str]) -> str | None:
    """The question that is named first in a title such as «Задание 20. Для игры из задания 19...»."""
    if re.search(_SCORE, title):
        return None
    title = re.sub(r"\b(?:19 ?[-–—] ?21|1 ?[-–—] ?[0-9]{2,}|от 1 до [0-9]+)\b", "", title)
    found = {name: re.search(rf"(?<!\w){re.escape(_folded(name))}(?!\w)", title) for name in questions}
    places = {name: match.start() for name, match in found.items() if match}
    return min(places, key=lambda name: (places[name], -len(name)), default=None)


def variant_columns(cells: Sequence[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if re.search(_VARIANT, _folded(cell))]


def _pupil_columns(titles: Mapping[int, str]) -> tuple[int, ...]:
    found: dict[str, int] = {}
    for column, title in titles.items():
        part = next((part for part, pattern in _NAME_PARTS.items() if re.search(pattern, title)), None)
        other_than_a_name = re.search(_NOT_A_NAME, title) and (part == "any" or not re.search("класс|class", title))
        if part and not other_than_a_name and not re.search(_SCORE, title):
            found.setdefault(part, column)
    if "last" in found and "first" not in found and "any" in found:
        found["first"] = found["any"]
    choices = (["full"], ["last", "first", "middle"] * ("last" in found), ["any"], ["first"])
    return next((columns for parts in choices if (columns := tuple(found[p] for p in parts if p in found))), ())


@dataclass(frozen=True)
class Guess:
    """What a row has of a header."""

    titles: Sequence[str]
    pupil: tuple[int, ...]
    variant: list[int]
    answers: dict[str, list[int]]

    @property
    def missing(self) -> list[str]:
        lacking = ["the pupil (ФИО)"] * (not self.pupil) + ["the variant (Вариант)"] * (not self.variant)
        return lacking + [f"question {name}" for name, columns in self.answers.items() if not columns]

    def header(self, sizes: Mapping[str, int]) -> Header:
        """Raises InputError rather than choose among columns."""
        crowded = [("the variant", self.variant, 1)]
        crowded += [(f"question {name}", columns, sizes[name]) for name, columns in self.answers.items()]
        for subject, columns, most in crowded:
            if len(columns) > most:
                names = ", ".join(f"'{self.titles[column][:40]}'" for column in columns)
                raise InputError(f"{len(columns)} columns are headed as {subject}: {names}; rename the others")
        answers = {name: list(self._spread(name, columns, sizes[name])) for name, columns in self.answers.items()}
        used = [column for column, title in enumerate(self.titles) if title]
        width = 1 + max(*used, *(column for columns in answers.values() for column in columns))
        return Header(self.pupil, self.variant[0], answers, width)

    def _spread(self, name: str, columns: list[int], size: int) -> Iterator[int]:
        """A title merged over several columns stands in the first. Titles such as «20 (2)» give the order."""
        if len(columns) > 1:
            rests = {column: _folded(self.titles[column]).replace(_folded(name), "", 1) for column in columns}
            common = set.intersection(*(set(rest.split()) for rest in rests.values()))
            own = {column: " ".join(w for w in rest.split() if w not in common) for column, rest in rests.items()}
            rank = {c: bool(re.search(_SECOND, text)) - bool(re.search(_FIRST, text)) for c, text in own.items()}
            # «20» beside «20.1» is how a repeated title is told apart, so a bare title comes first.
            bare = {column: -2 for column, text in own.items() if not text}
            yield from sorted(columns, key=(rank | bare).__getitem__) if len(columns) == 2 else columns
            return
        yield columns[0]
        for column in range(columns[0] + 1, columns[0] + size):
            if column < len(self.titles) and not re.fullmatch(_CONTINUED, _folded(self.titles[column])):
                return
            yield column


def guess_header(cells: Sequence[str], questions: Sequence[str]) -> Guess:
    titles = {column: _folded(cell) for column, cell in enumerate(cells)}
    # A date in a header row is no question: 19.12.2026.
    titles = {column: re.sub(r"\d\d\.\d\d\.\d{2,4}|\d{4}-\d\d-\d\d", "", title) for column, title in titles.items()}
    asked = {column: _question(title, questions) for column, title in titles.items()}
    rest = {column: title for column, title in titles.items() if not asked[column] and not re.search(_SCORE, title)}
    variant = [column for column, title in rest.items() if re.search(_VARIANT, title)]
    pupil = _pupil_columns({column: title for column, title in rest.items() if column not in variant})
    answers = {name: [column for column in titles if asked[column] == name] for name in questions}
    return Guess(cells, pupil, variant, answers)


def stacked(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A header of two rows, such as «Ответы» merged above 19, 20 and 21."""
    return [below or above for above, below in zip_longest(upper, lower, fillvalue="")]
