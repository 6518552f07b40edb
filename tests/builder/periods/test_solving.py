"""Questions of any depth over huge and open ranges."""

import pytest

import heapbase
from tests import reference

QUESTIONS = """
[questions]
lost = { where = "loses()", answer = "count, smallest(3), largest(2), sum" }
slow = { where = "wins() and not wins_within(2) and S % 4 == 1", answer = "count, min" }
risky = { where = "count_moves(loses()) == 1 and every_move(winner() != 0)", answer = "count, max" }
who = { where = "not loses()", answer = "winner" }
anyone = { answer = "winner" }
"""
GAMES = [
    ('moves = ["-2", "-4", "-7"]', "S", "0..900"),
    ('moves = ["-1", "-3", "-4"]\nend = "s <= 11"\nwinner = "other"', "3 * S + 2", "0..300"),
    ('moves = ["+2", { do = "+5", when = "s % 3 == 0" }]\nend = "s >= 2000"', "1500 - 2 * S", "1..700"),
    ('moves = ["+1..3"]\nend = "s >= 900"\nno_repeat = "opponent"', "S", "1.."),
    ('moves = ["-3", "-5", { do = "pass", when = "s % 4 == 0" }]', "S", "1..500"),
]


def solve(game, position, starts, questions=QUESTIONS, **options):
    return heapbase.solve(
        text=f'[game]\n{game}\n[start]\nposition = "{position}"\nS = "{starts}"\n{questions}', **options
    )


@pytest.mark.parametrize("task", GAMES)
def test_a_period_answers_as_rows_do(task, monkeypatch):
    by_rows = solve(*task, name="rows")
    monkeypatch.setattr("heapbase_builder.runs.by_period.cells", lambda box: float("inf"))
    by_period = solve(*task, name="period")
    assert (by_period.answers, by_period.status) == (by_rows.answers, by_rows.status)
    assert 'FROM "period".runs' in by_period.sql["lost"]
    assert heapbase.verify("period")[0].problem is None


def test_huge_and_open_ranges_and_a_fixed_start():
    value = reference.memoised(
        reference.Rules(lambda p: [(p[0] - k,) for k in (2, 5, 7) if k <= p[0]], lambda p: False)
    )
    lost = [heap for heap in range(22) if value((heap,))[0] == "loss"]
    game, asked = 'moves = ["-2", "-5", "-7"]', '[questions]\nq = {{ where = "loses() and S > 10**12", answer = "{}" }}'
    least = next(heap for heap in range(10**12 + 1, 10**13) if heap % 22 in lost)
    for starts, answer, expected in [("1..", "min", least), ("1..10**12 + 22 * 10**15", "count", len(lost) * 10**15)]:
        solution = solve(game, "S", starts, asked.format(answer))
        assert (solution.answers, solution.status) == ({"q": [expected]}, {"q": "exact"})
    assert solve(game, "S", "1..", asked.format("count")).status == {"q": "bounded"}
    for heap in (10**18, 10**18 + 1):
        solution = heapbase.solve(moves="-2 -5 -7", start=heap)
        assert (solution.answers, solution.status) == ({"winner": [2 if heap % 22 in lost else 1]}, {"winner": "exact"})
        assert heapbase.verify(solution.table)[0].problem is None


def test_many_amounts_are_classed_by_depth_without_trying_every_line_of_play():
    asked = """[questions]
    lost = { where = "loses()", answer = "count" }
    third = { where = "loses_in(3)" }
    second = { where = "wins_in(2)", answer = "min, max" }"""
    solution = solve('moves = ["-1..300"]', "S", "1..301 * 10**15", asked)
    assert solution.answers == {"lost": [10**15], "third": [903], "second": [302, 601]}
    assert set(solution.status.values()) == {"exact"}
