"""What the page says of each answer. The likely mistakes are those that `grade` names, listed beforehand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations, product
from typing import TypedDict

from heapbase.teaching.grading.slips import causes
from heapbase.teaching.lesson.key import Answer, QuestionRecord
from heapbase_builder.messages import Language, worded
from heapbase_builder.rules.model import PickKind
from heapbase_builder.rules.task import Part

_MOST_OF_A_KIND, _MOST_FIELDS = 200, 4
_SINGLE_PICKS = (PickKind.MIN, PickKind.MAX, PickKind.COUNT, PickKind.SUM, PickKind.PRODUCT, PickKind.WINNER)


class QuestionKey(TypedDict):
    """An answer is its numbers with spaces between. `mistakes` has the answers that each mistake would explain."""

    answer: str
    mistakes: dict[str, list[str]]


def question_key(answer: Sequence[int], record: QuestionRecord | None) -> QuestionKey:
    """The right answer, and by each likely cause the wrong answers that it gives."""
    mistakes = defaultdict(list)
    if record:
        wrong_answers = dict.fromkeys(near for near in _near_answers(record) if near != record.answer)
        for given in wrong_answers:
            for cause in causes(given, record):
                mistakes[worded(cause, Language.RUSSIAN)].append(_written(given))
    return QuestionKey(answer=_written(answer), mistakes=dict(mistakes))


def _written(answer: Sequence[int]) -> str:
    return " ".join(map(str, answer))


def _near_answers(record: QuestionRecord) -> Iterator[Answer]:
    """The answers for which a cause might be found."""
    key = record.answer
    kinds = [
        record.wrong_answers.values(),
        permutations(key),
        product(*((value - 1, value, value + 1) for value in key)),
        (fewer for size in range(len(key) - 1, 0, -1) for fewer in combinations(key, size)),
        *(combinations(values, len(key)) for values in (record.fits, *record.guesses.values())),
    ]
    for kind in kinds:
        yield from islice(kind, _MOST_OF_A_KIND)


def field_count(parts: Sequence[Part], answer: Sequence[int]) -> int | None:
    """A field for each number, if the question itself tells how many there are: a phone's keypad has no space."""
    counts = [1 if pick.kind in _SINGLE_PICKS else pick.count for part in parts for pick in part.picks]
    is_told = all(counts) and 0 < sum(counts) == len(answer) <= _MOST_FIELDS
    return len(answer) if is_told and min(answer) >= 0 else None
