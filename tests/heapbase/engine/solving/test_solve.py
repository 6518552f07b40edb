"""Answers against the reference solver, through the public function."""

import re
from itertools import product
from types import SimpleNamespace

import pytest

import heapbase
from heapbase_builder import table_policy
from heapbase_builder.rules.spec import QuestionSpec, TaskSpec
from heapbase_queries import resources
from tests import reference
from tests.heapbase.engine.solving.tasks import solve
from tests.random_games import random_game
from tests.reference import Rules

# The keys published with FIPI's demonstration papers.
DEMOS = {
    2021: [[18], [31, 34], [30]],
    2022: [[14], [7, 13], [12]],
    2023: [[64], [32, 63], [62]],
    2024: [[64], [32, 63], [62]],
    2025: [[60], [62, 63], [64]],
    2026: [[124], [127, 128], [132]],
    2027: [[29], [28, 48], [44]],  # from tutors' solutions of kompege.ru task 31516
}


def exact(solution):
    assert set(solution.status.values()) == {"exact"}, solution.warnings
    return solution.answers


@pytest.mark.parametrize("year", DEMOS)
def test_fipi_demos(year):
    solution = heapbase.solve(f"demo-{year}")
    assert list(exact(solution).values()) == DEMOS[year]
    assert solution.table == f"demo_{year}"


def task_of(game, high, questions=None):
    fixed = (1, 2)[: len(game.spec.heaps) - 1]
    start = {"position": ", ".join(map(str, [*fixed, "S"])), "S": f"1..{high}"}
    return TaskSpec(game=game.spec, start=start, questions=questions or {}), lambda s: (*fixed, s)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shape", ["growing", "shrinking", "cyclic"])
def test_random_games_equal_the_pupils_recursion(shape, seed, monkeypatch):
    if seed % 2:  # only the positions within a few moves of a start
        monkeypatch.setattr(table_policy, "takes_whole_box", lambda *_: False)
        monkeypatch.setattr(table_policy, "BOUNDED_BUDGETS", (1, 1_000_000))
    game = random_game(seed, shape, plain=True)
    spec, position = task_of(game, game.top)
    expected = reference.pupils_lists(game.rules, {s: position(s) for s in range(1, game.top + 1)})
    assert exact(heapbase.solve(spec)) == expected


@pytest.mark.parametrize("seed", range(30, 34))
@pytest.mark.parametrize("shape", ["growing", "cyclic"])
def test_nested_questions_on_random_rules(shape, seed):
    game = random_game(seed, shape)
    wheres = {
        "deep": "loses() or draws()",
        "nested": "some_move(every_move(wins_within(2))) and not wins_in(1)",
        "counted": "count_moves(loses_within(1) or finished()) == 1",
        "long": "plies() > 3 and winner() == 1",
    }
    spec, position = task_of(game, game.top, {name: QuestionSpec(where) for name, where in wheres.items()})
    rules = game.rules
    starts = {s: position(s) for s in range(1, game.top + 1) if not rules.end(position(s))}
    values = reference.by_rounds(rules, list(starts.values()))

    def moves(p):
        return [] if rules.end(p) else rules.moves(p)

    def within(p, outcome, plies):
        return values[p][0] == outcome and values[p][1] <= plies

    tests = {
        "deep": lambda p: values[p][0] != "win",
        "nested": lambda p: (
            any(moves(q) and all(within(r, "win", 4) for r in moves(q)) for q in moves(p))
            and values[p] not in [("win", 1), ("win", 2)]
        ),
        "counted": lambda p: sum(within(q, "loss", 3) or bool(rules.end(q)) for q in moves(p)) == 1,
        "long": lambda p: values[p][0] == "win" and values[p][1] > 3,
    }
    assert exact(heapbase.solve(spec)) == {
        name: [s for s, p in starts.items() if test(p)] for name, test in tests.items()
    }


@pytest.mark.parametrize("seed", range(8))
def test_an_open_range_is_exact_only_if_nothing_further_fits(seed):
    game = random_game(seed, "shrinking", plain=seed < 5)
    spec, _ = task_of(game, "")
    solution = heapbase.solve(spec)
    far = heapbase.solve(task_of(game, 40_000)[0]).answers
    proved = [name for name, status in solution.status.items() if status == "exact"]
    assert {name: solution.answers[name] for name in proved} == {name: far[name] for name in proved}
    assert len(proved) == 5 or seed >= 5


def test_an_open_range_with_guards_on_parity_is_closed():
    moves = 'moves = [{ do = "//2", when = "s % 2 == 0" }, { do = "-3", when = "s % 2 == 1" }, "/up:3"]\nend = "s <= 9"'
    rules = Rules(lambda p: [(p[0] - 3 if p[0] % 2 else p[0] // 2,), (-(-p[0] // 3),)], lambda p: p[0] <= 9)
    assert exact(solve(moves, 'S = "10.."')) == reference.pupils_lists(rules, {s: (s,) for s in range(10, 5000)})


def test_an_open_range_with_no_proof_is_bounded():
    asked = {kind: f'{{ where = "loses_in(1)", answer = "{kind}" }}' for kind in ("min", "max", "count")}
    solution = solve('moves = ["+1", "+3"]\nend = "s % 10 == 0"', 'S = "1.."', **asked)
    assert solution.status == {"min": "exact", "max": "bounded", "count": "bounded"}
    assert solution.answers["min"] == [6]
    assert {notice.code for notice in solution.warnings} == {"open_range"}
    assert re.search(r"S = 1\.\.\d+", solution.warnings[0].message)


def test_the_search_goes_on_until_it_finds_a_least_value():
    solution = solve(
        'moves = ["-1"]\nend = "s % 1000 == 0"', 'S = "1.."', q='{ where = "wins_in(1) and S > 50000", answer = "min" }'
    )
    assert exact(solution) == {"q": [50001]}


def test_an_undecided_start_is_never_dropped_silently(monkeypatch):
    monkeypatch.setattr(table_policy, "UNBOUNDED_BUDGETS", (10_000, 20_000))
    solution = solve(
        'moves = ["+2", "*2"]\nend = "s == 20"',
        'S = "1..19"',
        near='{ where = "wins_in(1)" }',
        far='{ where = "loses()" }',
    )
    assert solution.answers["near"] == [10, 18]
    assert solution.status == {"near": "exact", "far": "bounded"}
    assert [notice.code for notice in solution.warnings] == ["undecided"]


def test_kinds_of_answer():
    kinds = [
        "all",
        "min, max",
        "count",
        "sum",
        "product",
        "smallest(2)",
        "largest(2)",
        "exactly(3)",
        "only",
        "largest(4)",
    ]
    asked = {f'"{kind}"': f'{{ where = "S in (2, 5, 7)", answer = "{kind}" }}' for kind in kinds}
    asked |= {
        f"no_{kind}": f'{{ where = "S > 99", answer = "{kind}" }}'
        for kind in ("min", "count", "sum", "product", "only")
    }
    asked["down"] = '{ where = "S in (2, 5, 7)", answer = "largest(2)", descending = true }'
    asked["of"] = '[{ of = "S % 3", answer = "count" }, { of = "S, -S", by = "abs(S - 6)", answer = "min" }]'
    solution = solve('moves = ["+1"]\nend = "s >= 10"', 'S = "1..12"', **asked)
    assert list(solution.answers.values()) == [
        *([2, 5, 7], [2, 7], [3], [14], [70], [2, 5], [5, 7], [2, 5, 7], [2, 5, 7], [2, 5, 7]),
        *([], [0], [0], [], [], [7, 5], [3, 6, -6]),
    ]
    assert {name: status for name, status in solution.status.items() if status != "exact"} == dict.fromkeys(
        ["only", "largest(4)", "no_only"], "ambiguous"
    )


STEPS = [lambda s: s + 1, lambda s: s + 2, lambda s: s * 2]
MOVES = 'moves = ["+1", "+2", "*2"]'
# The written option, and the same in Python over a position (s, history of move numbers, with None for a pass).
MEMORY = {
    f'{MOVES}\nno_repeat = "opponent"': lambda past: [n for n in range(3) if n not in past[-1:]],
    f'{MOVES}\nno_repeat = "own"': lambda past: [n for n in range(3) if n not in past[-2:-1]],
    'moves = ["+1..2", "*2"]\nno_repeat = "both"': lambda past: [n for n in range(3) if n not in past[-2:]],
    'moves = ["+1", { do = "+2", player = 2 }, { do = "*2", player = 1 }]': lambda past: [0, 1 if len(past) % 2 else 2],
    'moves = ["+1", { do = "+2", turn = "first" }, { do = "*2", turn = "later" }]': lambda past: [0, 2 if past else 1],
    'moves = ["+1", "*2", { do = "pass", uses = 1 }]': lambda past: [0, 2] + [None] * (None not in past),
    'moves = ["+2", { do = "*2", uses_each = 1 }]': lambda past: [1] + [2] * (2 not in past[len(past) % 2 :: 2]),
}


@pytest.mark.parametrize("option", MEMORY)
def test_memory(option):
    def successors(position):
        s, past = position
        return [(s if n is None else STEPS[n](s), (*past, n)) for n in MEMORY[option](past)]

    solution = solve(f'{option}\nend = "s >= 22"', 'S = "2..21"')
    value = reference.memoised(Rules(successors, lambda position: position[0] >= 22))
    starts = heapbase.sql(f"SELECT S, outcome, plies FROM {solution.table}.starts").rows()
    assert starts == [(s, *value((s, ()))) for s in range(2, 22)]
    assert heapbase.verify(solution.table)[0].ok


TWO_HEAPS = {
    '[{ do = "+1", on = "larger" }, { do = "*2", on = "smaller" }]': lambda a, b: (
        [(a + 1, b), (a, b * 2)] * (a >= b) + [(a, b + 1), (a * 2, b)] * (a <= b)
    ),
    '["+other", { do = "+2", on = "all" }]': lambda a, b: [(a + b, b), (a, a + b), (a + 2, b + 2)],
    '[{ do = "**2", on = "a" }, { do = "+3", on = ["b"] }, "a, b = b + 1, a"]': lambda a, b: [
        (a * a, b),
        (a, b + 3),
        (b + 1, a),
    ],
    '[{ do = "/exact:2", otherwise = "*3", on = "b" }, "a += 4"]': lambda a, b: [
        (a, b * 3 if b % 2 else b // 2),
        (a + 4, b),
    ],
}


@pytest.mark.parametrize("moves", TWO_HEAPS)
def test_moves_on_two_heaps(moves):
    rules = Rules(lambda p: TWO_HEAPS[moves](*p), lambda p: p[0] * p[1] >= 90)
    solution = solve(f'heaps = ["a", "b"]\nmoves = {moves}\nend = "a * b >= 90"', 'position = "3, S"\nS = "1..29"')
    assert exact(solution) == reference.pupils_lists(rules, {s: (3, s) for s in range(1, 30)})


def test_a_token_on_the_plane_with_any_start():
    rules = Rules(lambda p: [(p[0] - 4, p[1] + 3), (p[0] + 2, p[1] - 5)], lambda p: p[0] ** 2 + p[1] ** 2 > 150)
    game = 'numbers = ["x", "y"]\nmoves = ["x -= 4; y += 3", "x += 2; y -= 5"]\nend = "x*x + y*y > 150"'
    assert exact(solve(game, 'position = "-1, S"\nS = ".."')) == reference.pupils_lists(
        rules, {s: (-1, s) for s in range(-20, 20)}
    )


def test_the_threshold_as_the_unknown_and_a_start_for_each_question():
    asked = {"a": '{ where = "loses_in(1)" }', "b": '{ where = "wins_in(2)", start = { position = "10" } }'}
    solution = solve('moves = ["+2", "*2"]\nend = "s >= X"', 'position = "7"\nX = "1.."', **asked)

    def fitting(name, start):
        games = {x: Rules(lambda p: [(p[0] + 2,), (p[0] * 2,)], lambda p, x=x: p[0] >= x) for x in range(1, 400)}
        return [x for x, rules in games.items() if reference.pupils_lists(rules, {start: (start,)})[name]]

    assert exact(solution) == {"a": fitting("L1", 7), "b": fitting("W2", 10)}


def test_two_unknowns_first_moves_and_the_winner():
    value = reference.memoised(
        Rules(
            lambda p: [(p[0] + 1, p[1]), (p[0], p[1] + 1), (p[0] * 2, p[1]), (p[0], p[1] * 2)], lambda p: sum(p) >= 20
        )
    )
    solution = solve(
        'heaps = ["a", "b"]\nmoves = ["+1", "*2"]\nend = "a + b >= 20"',
        'K = "1..9"\nS = "1..9"\nfilter = "K < S"',
        pairs='{ where = "loses()" }',
        first='{ first_move = "loses()", of = "to_a, to_b", start = { position = "2, 4", filter = "1" } }',
        who='{ answer = "winner", start = { position = "3, 8", filter = "1" } }',
    )
    assert exact(solution) == {
        "pairs": [n for p in product(range(1, 10), repeat=2) if p[0] < p[1] and value(p)[0] == "loss" for n in p],
        "first": [n for p in [(2, 5), (2, 8), (3, 4), (4, 4)] if value(p)[0] == "loss" for n in p],
        "who": [1 if value((3, 8))[0] == "win" else 2],
    }


@pytest.mark.parametrize("huge", ["**40", "*9000000000000000000"])
@pytest.mark.parametrize("end", ["a + b >= 50", "a * b >= 50"])
def test_an_overflow_that_ends_the_game_is_judged(huge, end):
    step = eval(f"lambda heap: heap{huge}")
    moves = lambda p: [(p[0] + 1, p[1]), (p[0], p[1] + 1), (step(p[0]), p[1]), (p[0], step(p[1]))]  # noqa: E731
    rules = Rules(moves, lambda p: eval(end, {"a": p[0], "b": p[1]}), lambda p: sum(p) < 60)
    game = f'heaps = ["a", "b"]\nmoves = ["+1", "{huge}"]\nend = "{end}"\nwinner = "last if a + b < 60 else other"'
    table = solve(game, 'position = "2, S"\nS = "2..24"').table
    value = reference.memoised(rules)
    assert heapbase.sql(f"SELECT S, outcome, plies FROM {table}.starts").rows() == [
        (s, *value((2, s))) for s in range(2, 25)
    ]
    assert heapbase.sql(
        f"SELECT to_b, to_outcome FROM {table}.moves WHERE a = 2 AND b = 9 AND move = 'b{huge}'"
    ).rows() == [(None, "win")]
    assert heapbase.verify(table)[0].ok


@pytest.mark.parametrize(
    ("moves", "end", "message"),
    [
        ("+1 **40", "s % 7 == 0", r"overflow.* in move '\*\*40' at s=3"),
        ("+1 //(s-5)", "s >= 20", r"division by zero in move '//\(s-5\)' at s=5"),
        ("+1", "100 // (s - 9) > 200", r"division by zero"),
        ("+1..10**8", "s >= 20", "amounts at s=.*the limit is"),
    ],
)
def test_faults_name_the_move_and_the_position(moves, end, message):
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.solve(moves=moves, end=end, range="S=3..9")


def test_a_fault_that_play_never_reaches_is_no_error():
    solution = heapbase.solve(moves="+2 +4//(s%2)", end="s>=30", start="2*S+1", range="S=0..14")
    rules = Rules(lambda p: [(p[0] + 2,), (p[0] + 4,)], lambda p: p[0] >= 30)
    assert exact(solution) == reference.pupils_lists(rules, {s: (2 * s + 1,) for s in range(15)})


def test_a_question_never_sees_a_capped_result():
    asked = {
        "reached": '{ where = "S == 65", first_move = "finished()", of = "to_s" }',
        "odd": """{ where = "S < 99 and some_move(s % 2 == 1, '**5')", answer = "max" }""",
    }
    game = 'moves = ["+1", "**5"]\nend = "s >= 10000"'
    assert exact(solve(game, 'S = "1..999"', **asked)) == {"reached": [65**5], "odd": [97]}
    for question in ('{ where = "some_move(s % 2 == 1)" }', '{ first_move = "finished()", of = "to_s" }'):
        with pytest.raises(heapbase.InputError, match=r"overflow.*move \*\*5"):
            solve(game, 'S = "9999"', q=question)


def test_a_formula_beside_a_condition_with_a_remainder():
    question = '{ where = "wins_in(2) and S % 4 == 1", of = "100 // (S - 7)" }'
    assert exact(solve('moves = ["+1", "*2"]\nend = "s >= 29"', 'S = "1..28"', q=question)) == {"q": [100 // 6]}


def test_a_draw_among_the_starts_leaves_the_winner_open():
    solution = solve('moves = ["pass", "+1"]\nend = "s >= 10"', 'S = "1..9"', who='{ answer = "winner" }')
    assert (solution.answers, solution.status) == ({"who": [1]}, {"who": "ambiguous"})


def test_questions_count_along_long_ranges_of_amounts():
    def successors(position):
        a, b = position
        taken = [(a - k, b) for k in range(1, 41) if k <= a] + [(a, b - k) for k in range(3, b // 2 + 1)]
        return taken + [(a - k, b - k) for k in (1, 2) if k <= min(a, b)]

    rules = Rules(successors, lambda position: sum(position) <= 2)
    within = reference.bounded(rules)
    moves = '[{ do = "-1..40", on = "a" }, { do = "-3..heap//2", on = "b" }, { do = "-1..2", on = "all" }]'
    asked = '{ of = "S, count_moves(some_move(wins_within(1))), count_moves(loses_within(1))" }'
    solution = solve(
        f'heaps = ["a", "b"]\nmoves = {moves}\nend = "a + b <= 2"', 'position = "S, 70 - S"\nS = "0..70"', q=asked
    )
    assert "hb_running" in solution.sql["q"]

    def counts(position):
        results = successors(position)
        unlucky = [p for p in results if not rules.end(p) and any(within(q, "win", 2) for q in successors(p))]
        return len(unlucky), sum(within(p, "loss", 3) for p in results)

    assert solution.fits["q"] == [[(s, *counts((s, 70 - s))) for s in range(71)]]


def test_a_question_with_too_many_moves_is_refused_with_its_estimate(monkeypatch):
    monkeypatch.setattr(resources, "limits", SimpleNamespace(GRAPH_MOVES=10_000))
    game = 'moves = [{ do = "-k", for = "k in 1..100", when = "k % 7 != 0" }]\nend = "s <= 0"'
    with pytest.raises(heapbase.InputError, match=r"a question would list about [0-9,]+ moves"):
        solve(game, 'S = "500..500"', q='{ where = "some_move(some_move(some_move(wins_in(1))))" }')


def test_the_winner_is_named_by_the_task_in_the_users_language(cli, monkeypatch):
    task = 'players = ["Полина", "Вера"]\n[game]\nmoves = ["+1", "*2"]\nend = "s >= 30"\n[start]\nposition = "14"\n'
    task += '[questions]\nwho = { answer = "winner" }'
    assert "Answer who: 2 (Вера)" in cli("solve", "-", stdin=task).stdout
    monkeypatch.setenv("HEAPBASE_LANGUAGE", "ru")
    printed = cli("solve", "-", stdin=task).stdout
    assert "Ответ who: 2 (Вера)" in printed
    assert not re.search("[a-z]{5}", printed)
