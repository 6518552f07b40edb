"""A form's numbers and conditions. Numbers travel as text, since a browser would round those beyond 2^53."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Self

from pydantic import BaseModel

from heapbase.language.writing.formulas import Notation
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, op, walk
from heapbase_builder.rules.parser import parse_bounds

# The choice that leaves a part of the task as it was, because the form has no controls for it.
KEPT = "kept"
SIZES = {"sum": "в сумме", "product": "произведение куч", "max": "в наибольшей куче", "min": "в наименьшей куче"}


@dataclass(frozen=True)
class SizeTest:
    """A test that the form offers: its words, and the condition that it makes of a size and a number."""

    words: str
    condition: Callable[[Expr, Expr], Expr]
    has_number: bool = True


def _comparison(words: str, sign: str) -> SizeTest:
    return SizeTest(words, lambda size, bound: op(sign, size, bound))


TESTS = {
    "at_least": _comparison("не менее", ">="),
    "over": _comparison("больше", ">"),
    "at_most": _comparison("не более", "<="),
    "under": _comparison("меньше", "<"),
    "exactly": _comparison("ровно", "=="),
    "even": SizeTest("чётное число", lambda size, _: op("==", op("%", size, 2), 0), has_number=False),
    "odd": SizeTest("нечётное число", lambda size, _: op("==", op("%", size, 2), 1), has_number=False),
    "multiple": SizeTest("кратно", lambda size, divisor: op("==", op("%", size, divisor), 0)),
    "no_multiple": SizeTest("не кратно", lambda size, divisor: op("!=", op("%", size, divisor), 0)),
}
TESTS_WITH_NUMBER = [name for name, test in TESTS.items() if test.has_number]


def read_bounds(text: str, place: str) -> tuple[int, int]:
    """The ends of a range such as 1..3. One number, such as 1 000 or 10^15, is both."""
    try:
        return parse_bounds("".join(text.split()).replace("^", "**"), place)
    except InputError:
        raise _no_number(text, place) from None


def read_number(text: str, place: str) -> Const:
    low, high = read_bounds(text, place)
    if low != high:
        raise _no_number(text, place)
    return Const(low)


def _no_number(text: str, place: str) -> InputError:
    if not text.strip():
        return InputError(Message("page.number_missing", place=place))
    return InputError(Message("page.not_a_number", place=place, text=text))


def sizes_of(heaps: Sequence[str]) -> dict[str, Expr]:
    """The formula of each of SIZES."""
    each: list[Expr] = [Name(heap) for heap in heaps]
    if len(each) == 1:
        return dict.fromkeys(SIZES, each[0])
    return {
        "sum": reduce(lambda total, heap: op("+", total, heap), each),
        "product": reduce(lambda total, heap: op("*", total, heap), each),
        "max": op("max", *each),
        "min": op("min", *each),
    }


class ConditionFields(BaseModel):
    """One of TESTS on one of some sizes, by default the first. With no `test` there is no condition.

    `words` tell a condition that is KEPT.
    """

    size: str = ""
    test: str = ""
    number: str = ""
    words: str = ""

    @classmethod
    def of(cls, condition: Expr, sizes: Mapping[str, Expr], notation: Notation) -> Self:
        if condition == TRUE:
            return cls()
        numbers = [node for node in walk(condition) if isinstance(node, Const)]
        for (size, formula), (name, test), number in product(sizes.items(), TESTS.items(), numbers):
            if test.condition(formula, number) == condition:
                return cls(size=size, test=name, number=str(number.value) if test.has_number else "")
        return cls(test=KEPT, words=notation.condition(condition))

    def condition(self, sizes: Mapping[str, Expr], kept: Expr, place: str) -> Expr:
        if self.test == KEPT:
            return kept
        if (test := TESTS.get(self.test)) is None:
            return TRUE
        size = sizes.get(self.size) or next(iter(sizes.values()))
        return test.condition(size, read_number(self.number, place) if test.has_number else TRUE)
