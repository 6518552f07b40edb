"""Intervals of a result compared with its source."""

from itertools import product
from math import inf

import pytest

from heapbase_builder.rules.expressions import COMPARISONS, Name, evaluate
from heapbase_builder.rules.intervals import Bounds
from heapbase_builder.rules.parser import Parser


def parsed(text):
    return Parser(text, "test", {"x": Name("x"), "k": Name("k")}).expression()


@pytest.mark.parametrize("operation", ["+", "-", "*", "//"])
def test_what_is_decided_holds_all_over_the_box(operation):
    ranges = [(-4, -1), (-3, 3), (0, 4), (1, 1), (1, 5), (2, 6)]
    for sign, xs, ks in product(COMPARISONS, ranges, ranges):
        for expr in (parsed(f"x {operation} k {sign} x"), parsed(f"x {sign} x {operation} k")):
            points = product(range(xs[0], xs[1] + 1), range(ks[0], ks[1] + 1))
            truths = {bool(evaluate(expr, {"x": x, "k": k})) for x, k in points if k or operation != "//"}
            decided = Bounds({"x": xs, "k": ks}).truth(expr)
            assert decided is None or truths == {decided}, (expr, xs, ks)


@pytest.mark.parametrize("text", ["x - 2 != x", "x < x + 1", "x * 3 > x", "x // 2 < x"])
def test_a_move_is_seen_to_change_a_heap_of_any_size(text):
    assert Bounds({"x": (1, inf)}).truth(parsed(text)) is True
