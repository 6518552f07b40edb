"""Charts coloured by outcome alone and by Grundy value."""

from functools import cache
from itertools import count

import pytest

import heapbase

WINDOW = ["a=3..14", "b=0..6"]


@cache
def wythoff(a, b):
    moves = [(a - k, b) for k in range(1, a + 1)] + [(a, b - k) for k in range(1, b + 1)]
    reached = {wythoff(*after) for after in moves + [(a - k, b - k) for k in range(1, min(a, b) + 1)]}
    return next(value for value in count() if value not in reached)


def drawn(task, colour):
    text = heapbase.plot(task, range=WINDOW, colour=colour).text
    return [line.partition("|")[2] for line in text.splitlines() if "|" in line]


def due(letters):
    return ["".join(letters[wythoff(a, b)] for a in range(3, 15)) for b in range(6, -1, -1)]


def test_wythoff_by_outcome_and_by_grundy_values_solved_or_stored():
    assert drawn("wythoff", "outcome") == due("#" + "." * 31)
    values = due("#123" + "+" * 4 + ":" * 8 + "-" * 16)
    assert drawn("wythoff", "grundy") == values
    heapbase.build("wythoff", range=["a=0..20", "b=0..20"], grundy=True, name="built")
    assert drawn("built", "grundy") == values


def test_a_strip_has_each_value_and_the_end_of_the_game():
    assert heapbase.plot("demo-2024", range="S=126..130", colour="grundy").text.split()[-4:] == ["1", "2", "1", "end"]


@pytest.mark.parametrize(
    ("task", "options", "cause"),
    [
        ("misere-nim", {"colour": "grundy"}, "no Grundy values"),
        ("wythoff", {"colour": "red"}, "not depth, outcome or grundy"),
        ("one-heap", {"colour": "outcome", "by": "goal"}, "only one of them"),
    ],
)
def test_what_cannot_be_coloured_is_refused(task, options, cause):
    with pytest.raises(heapbase.InputError, match=cause):
        heapbase.plot(task, **options)
