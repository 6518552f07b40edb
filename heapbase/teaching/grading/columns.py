"""Which columns of a table of responses hold what. Titles propose, contents decide, and a teacher may overrule both."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from heapbase.results import Columns
from heapbase.teaching.grading import headings
from heapbase.teaching.grading.answer_key import AnswerKey
from heapbase.teaching.grading.answers import is_no_answer, read_variant, says_absent
from heapbase.teaching.grading.cells import UNCOMPUTED, column_letter, column_number, tidy
from heapbase.teaching.grading.remarks import quoted
from heapbase.teaching.lesson.key import Answer
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message, joined

_NAME = r"[A-ZА-ЯЁ][^\W\d]+(?:[ .-]+[A-ZА-ЯЁ][^\W\d]*)+\.?"
_POINT = r"[01](?:[.,]0+)?(?: ?/ ?1)?"
_MOST_LETTERS = 12  # of an answer such as «Ответ: S = 31 и S = 34»
_ENOUGH_POINTS = 4


class Role(Enum):
    """What a column may hold besides the answers to a question. The names are those of the fields of `Columns`."""

    PUPIL = auto()
    VARIANT = auto()
    GROUP = auto()
    CODE = auto()


Subject = Role | str  # a text is the name of a question
Places = dict[Subject, list[int]]


class ColumnsError(InputError):
    """The teacher must name some columns. `titles` has those to choose from, by their letters."""

    def __init__(self, message: Message, titles: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.titles = {column_letter(column): title for column, title in enumerate(titles)}


def subject_name(subject: Subject) -> Message:
    if isinstance(subject, Role):
        return Message(f"grade.role_{subject.name.lower()}")
    return Message("grade.question", question=subject)


def by_subject(columns: Columns) -> dict[Subject, Sequence[str]]:
    """The columns that are named, by what they hold."""
    named: dict[Subject, str | Sequence[str]] = {role: getattr(columns, role.name.lower()) for role in Role}
    named.update((str(question), names) for question, names in columns.answers.items())
    return {subject: [names] if isinstance(names, str) else names for subject, names in named.items() if names}


def lettered(places: Places) -> Columns:
    """The places as `Columns`, each column named by its letter."""
    letters = {subject: tuple(map(column_letter, columns)) for subject, columns in places.items()}
    roles = {role.name.lower(): letters.get(role, ()) for role in Role}
    return Columns(**roles, answers={name: own for name, own in letters.items() if isinstance(name, str)})


@dataclass(frozen=True)
class HeaderGuess:
    """A row taken for the header: the columns that the teacher has `named`, and those that titles propose."""

    titles: Sequence[str]
    named: Places
    proposed: Places
    missing: list[Subject]


def guess_header(cells: Sequence[str], key: AnswerKey, given: Columns) -> HeaderGuess:
    """What the columns would hold if this row were the header, and which subjects would have no column."""
    named = {subject: _find(names, cells) for subject, names in by_subject(given).items()}
    proposed = _proposed(cells, key.questions, taken={column for columns in named.values() for column in columns})
    needed: list[Subject] = [Role.PUPIL, Role.VARIANT] if len(key.variants) > 1 else [Role.PUPIL]
    found = proposed | named
    missing = [subject for subject in dict.fromkeys([*needed, *key.questions, *named]) if not found[subject]]
    return HeaderGuess(cells, named, proposed, missing)


def _proposed(cells: Sequence[str], questions: Sequence[str], taken: set[int]) -> Places:
    """The columns that titles propose, of those not `taken`. Questions choose first, and then each role in turn."""
    titles = headings.without_scores({column: headings.folded(cell) for column, cell in enumerate(cells)})
    proposed: Places = {}
    for name, columns in headings.question_columns(titles, questions).items():
        proposed[name] = [column for column in columns if column not in taken]
    taken = taken.union(*proposed.values())
    rest = {column: title for column, title in titles.items() if column not in taken}

    def titled(fits: Callable[[str], bool]) -> list[int]:
        return [column for column, title in rest.items() if fits(title)]

    def propose(role: Role, columns: list[int]) -> None:
        proposed[role] = columns
        for column in columns:
            del rest[column]

    propose(Role.VARIANT, titled(headings.is_variant))
    propose(Role.CODE, titled(headings.is_set_code)[:1])
    propose(Role.PUPIL, headings.pupil_columns(rest))
    propose(Role.GROUP, titled(headings.is_group)[:1])
    return proposed


def _find(names: Sequence[str], cells: Sequence[str]) -> list[int]:
    """The columns with these titles or letters; none, unless the row has them all."""
    titles = [cell.casefold() for cell in cells]
    columns: list[int] = []
    for name in (tidy(str(name)).casefold() for name in names):
        if name in titles:
            columns += [column for column, title in enumerate(titles) if title == name]
        elif re.fullmatch("[a-z]{1,2}", name) and (columns or column_number(name) < len(cells)):
            columns.append(column_number(name))
        else:
            return []
    return columns


class ColumnChooser:
    """Settles a guess by the rows under the header. Raises ColumnsError rather than take a chance."""

    def __init__(self, guess: HeaderGuess, rows: Sequence[Sequence[str]], key: AnswerKey, place: Message) -> None:
        self._guess, self._rows, self._key, self._place = guess, rows, key, place
        self._cells = cache(self._filled_cells)

    def places(self) -> Places:
        places = self._guess.proposed | self._guess.named
        for subject, columns in places.items():
            if subject in self._guess.named:
                continue
            if isinstance(subject, str):
                places[subject] = self._answers(subject, columns)
            elif subject is Role.VARIANT:
                places[subject] = self._variant(columns)
        if not places[Role.PUPIL]:
            places[Role.PUPIL] = self._names({column for columns in places.values() for column in columns})
        return places

    def _names(self, taken: set[int]) -> list[int]:
        """The one column that is full of different people's names, whatever its title."""
        found = [
            column
            for column in range(len(self._guess.titles))
            if column not in taken
            and self._mostly(column, lambda cell: re.fullmatch(_NAME, cell))
            and 2 * len(set(self._cells(column))) > len(self._rows)
        ]
        if len(found) > 1:
            raise self._unsure(Role.PUPIL, found)
        return found

    def _variant(self, columns: list[int]) -> list[int]:
        columns = _narrowed(columns, lambda column: self._mostly(column, lambda cell: read_variant(cell) is not None))
        if len({tuple(self._cells(column)) for column in columns}) > 1:
            raise self._unsure(Role.VARIANT, columns)
        return columns[:1]

    def _answers(self, question: str, proposed: list[int]) -> list[int]:
        right = self._key.answers_to(question)
        size = max(map(len, right), default=1)
        columns = _narrowed(proposed, lambda column: not headings.is_aside(self._title(column)))
        columns = _narrowed(columns, lambda column: self._holds_numbers(column) or not self._cells(column))
        columns = _narrowed(columns, lambda column: not self._holds_only_points(column, right))
        parts = headings.parts_in_order({column: self._title(column) for column in columns})
        if parts and 1 < len(parts) <= size and self._fit_together(parts, size):
            return parts
        columns = _narrowed(columns, lambda column: not self._holds_points(column))
        if len(columns) > 1:
            raise self._unsure(question, columns)
        (column,) = columns
        cells = self._cells(column)
        only_points = self._holds_points(column) and "1" in cells and not {(0,), (1,)} & set(right)
        if headings.is_aside(self._title(column)):
            if only_points or not self._holds_numbers(column):
                raise self._unsure(question, columns)
        elif only_points and len(cells) >= _ENOUGH_POINTS:
            raise self._unsure(question, columns)
        return self._continued(column, size, right)

    def _continued(self, first: int, size: int, right: Sequence[Answer]) -> list[int]:
        """A column, and those after it that share its merged title."""
        columns = [first]
        for column in range(first + 1, first + size):
            if not headings.is_continuation(self._title(column)) or self._holds_only_points(column, right):
                break
            if not (self._holds_numbers(column) and self._fit_together([*columns, column], size)):
                break
            columns.append(column)
        return columns

    def _fit_together(self, columns: Sequence[int], size: int) -> bool:
        """Whether the numbers in these columns are, as a rule, no more than one answer has."""
        counts = [len(re.findall("[0-9]+", " ".join(_cell(row, column) for column in columns))) for row in self._rows]
        return 2 * sum(count > size for count in counts) < max(1, sum(count >= size for count in counts))

    def _holds_numbers(self, column: int) -> bool:
        return self._mostly(column, _is_like_an_answer)

    def _holds_points(self, column: int) -> bool:
        """Whether it has nothing but 0 and 1. So has an empty column."""
        return all(re.fullmatch(_POINT, cell) for cell in set(self._cells(column)))

    def _holds_only_points(self, column: int, right: Sequence[Answer]) -> bool:
        """Whether it has 0 and 1 alone, which are no part of any right answer."""
        in_key = any(value in (0, 1) for answer in right for value in answer)
        return bool(self._cells(column)) and self._holds_points(column) and not in_key

    def _mostly(self, column: int, test: Callable[[str], object]) -> bool:
        cells = self._cells(column)
        return bool(cells) and 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)

    def _filled_cells(self, column: int) -> list[str]:
        cells = (_cell(row, column) for row in self._rows)
        return [cell for cell in cells if not is_no_answer(cell) and not says_absent(cell)]

    def _title(self, column: int) -> str:
        return headings.folded(_cell(self._guess.titles, column))

    def _unsure(self, subject: Subject, columns: Sequence[int]) -> ColumnsError:
        titles = self._guess.titles
        found = joined(", ", [column_name(column_letter(column), titles[column]) for column in columns])
        example = f"{subject.name.lower() if isinstance(subject, Role) else subject}={column_letter(columns[0])}"
        facts = {"place": self._place, "subject": subject_name(subject), "columns": found, "example": example}
        if len(columns) == 1:
            return ColumnsError(Message("grade.no_answers_in_column", **facts), titles)
        return ColumnsError(Message("grade.several_columns", count=len(columns), **facts), titles)


def column_name(letter: str, title: str) -> str:
    return Message("grade.column", letter=letter, title=quoted(title)) if title else letter


def _narrowed(columns: list[int], is_likely: Callable[[int], bool]) -> list[int]:
    """The likely ones among several columns, if any are."""
    return [column for column in columns if is_likely(column)] or columns


def _is_like_an_answer(cell: str) -> bool:
    is_numeric = bool(re.search("[0-9]", cell)) and len(re.findall(r"[^\W\d]", cell)) <= _MOST_LETTERS
    return is_numeric or cell == UNCOMPUTED


def _cell(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""
