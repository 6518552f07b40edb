"""Periods against the reference solver, far beyond the heaps that proved them."""

import random
from functools import cache
from math import inf

import pytest

from heapbase_builder.periods.repetition import repetition_of
from heapbase_builder.periods.search import every_heap, periodic_line
from heapbase_builder.progress import silent
from heapbase_builder.rules.reach import enclose
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.solvers.outcomes import OUTCOMES
from tests import reference

GUARDS = [
    "True",
    "s % 2 == 0",
    "s % 3 != 1 or s < 40",
    "s // 2 % 3 == 0",
    "(3 * s + 1) % 4 < 2",
    "s > 300",
    "s & 5 != 1",
    "min(s, 17) > 9",
]


def game_of(text):
    return compile_task(parse_spec(f"[game]\n{text}")).game


@pytest.mark.parametrize("seed", range(16))
def test_random_games(seed):
    chance = random.Random(seed)
    sign, top = chance.choice([(-1, None), (-1, None), (1, 4000)])
    moves = [(sign * amount, chance.choice(GUARDS)) for amount in chance.sample(range(1, 9), 3)]
    end = f"s >= {top}" if top else chance.choice(["s <= 0", "s < 7", "s <= 2 or s % 11 == 5"])
    verdict, no_repeat = chance.choice(["True", "True", "False", "s % 2 == 0"]), chance.random() < 0.3
    listed = ", ".join(f'{{ do = "{amount:+}", when = "{guard}" }}' for amount, guard in moves)
    game = game_of(
        f'moves = [{listed}]\nend = "{end}"\nwinner = "last if {verdict} else other"\n'
        + ('no_repeat = "opponent"' if no_repeat else "")
    )
    holds = cache(lambda text: eval(f"lambda s: {text}"))

    def successors(position):
        s, last = position
        allowed = [(n, a) for n, (a, guard) in enumerate(moves, 1) if holds(guard)(s) and s + a >= 0 and n != last]
        return [(s + amount, number if no_repeat else 0) for number, amount in allowed]

    rules = reference.Rules(successors, lambda p: holds(end)(p[0]), lambda p: holds(verdict)(p[0]))
    value, nimber = reference.memoised(rules), reference.grundy(rules)
    heaps = range(top - 1, 400, -1) if top else range(7, 4000)
    box = enclose(game, {"s": (401, top - 1) if top else (7, inf)} | ({"last_move": (0, 0)} if no_repeat else {}))
    line = periodic_line(game, box, silent)
    assert len(line.outcomes) < len(heaps)
    for s in heaps:
        position = {"s": s, "last_move": 0}
        assert OUTCOMES[line.outcome_at(position)] == value((s, 0))[0]
        assert line.grundy_at(position) == (nimber((s, 0)) if verdict == "True" else None)


@pytest.mark.parametrize(
    ("moves", "outcomes", "grundy"),
    [
        ('"-2", "-5", "-7"', (0, 22), (0, 22)),
        ('"-2", "-4", "-7"', (4, 3), (8, 3)),
        ('"-1..min(s, 6)"', (0, 7), (0, 7)),
        ('"-1", { do = "-2", when = "s > 5000" }', (4999, 3), (4999, 3)),
    ],
)
def test_least_periods_and_their_starts(moves, outcomes, grundy):
    game = game_of(f"moves = [{moves}]")
    assert periodic_line(game, every_heap(game, "s", {}), silent).own_periods(0) == (outcomes, grundy)


@pytest.mark.parametrize(
    "moves",
    [
        '"-1", "//2"',
        '"-1..s"',
        '"-1", "+1"',
        '"-1", { do = "-2", when = "prime(s)" }',
        '"-1", { do = "-2", when = "s != 10**12" }',
        '"-1", { do = "-2", when = "digit_sum(s) == 40" }',
        '"-1", { do = "-2", when = "s * s > 10**18" }',
    ],
)
def test_rules_that_do_not_repeat_prove_nothing_however_regular_the_first_heaps(moves):
    game = game_of(f"moves = [{moves}]")
    assert repetition_of(game, every_heap(game, "s", {})) is None
