"""Sets of runs and terms of the unknown, against plain sets and plain evaluation."""

import random
from math import isqrt

import pytest

from heapbase_builder.rules.spec import GameSpec, TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.runs.induction import RunInduction
from heapbase_builder.runs.listing import Runs, as_runs
from heapbase_builder.runs.sets import RunSet
from heapbase_builder.runs.terms import UNKNOWN


def test_operations_keep_members_and_their_order():
    chance = random.Random(0)
    runs = [
        range(chance.randint(-40, 20), chance.randint(21, 90), chance.choice([1, 1, 2, 3, 7, 12])) for _ in range(12)
    ]
    pairs = [(RunSet.of_run(run), set(run)) for run in runs]
    for _ in range(300):
        (left, plain_left), (right, plain_right) = chance.sample(pairs, 2)
        operation = chance.choice(["__and__", "__or__", "__sub__"])
        found, due = getattr(left, operation)(right), getattr(plain_left, operation)(plain_right)
        listed, ordered = Runs(found.blocks()), sorted(due)
        assert (bool(found), list(listed), listed[:], list(listed.backwards())) == (
            bool(due),
            ordered,
            ordered,
            ordered[::-1],
        )
        assert list(as_runs(ordered)) == ordered
        pairs.append((found, due))


@pytest.mark.parametrize(
    "condition",
    [
        "(s - s // 3) // 2 - s % 5 >= 17",
        "7 - s // -4 < s % 3",
        "s * s - 30 * s <= 400",
        "(s * s + 1) % 7 == 3 or s & 3 == 2",
        "isqrt(abs(s)) == 9 and s // 2 != s",
        "max(s, 40 - s) * min(s, 5) > 90",
        "(s if s % 2 else -s) // 3 + (s > 9) == 8",
        "(s ** 3 // 5 + s) * -2 > -30000",
    ],
)
def test_a_condition_holds_just_where_it_is_true(condition):
    game = compile_task(TaskSpec(game=GameSpec(numbers=("s",), moves=("+1",), end=condition))).game
    universe = RunSet.between(-200, 200)
    found = RunInduction(game, universe, 10_000).holds(game.end, {"s": UNKNOWN}, universe)
    assert list(Runs(found.blocks())) == [s for s in range(-200, 201) if eval(condition, {"s": s, "isqrt": isqrt})]
