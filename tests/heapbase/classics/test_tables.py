"""Each theorem against the builder's own table, and positions that are answered from a table."""

import pytest

import heapbase
from heapbase.classics import theorems, wythoff
from heapbase.classics.nimbers import nim_product
from tests.heapbase.classics import reference

MOORE = """
heaps = ["a", "b", "c"]
moves = [
    { do = "a -= k // 6; b -= k % 6", for = "k in 1..35" },
    { do = "a -= k // 6; c -= k % 6", for = "k in 1..35" },
    { do = "b -= k // 6; c -= k % 6", for = "k in 1..35" },
]
"""
RING = """
heaps = ["a", "b", "c", "d"]
moves = [
    { do = "a, b, c, d = b, c, d, a - k", for = "k in 1..a" },
    { do = "a, b, c, d = d - k, a, b, c", for = "k in 1..d" },
]
"""
# Bit 3x + y of s is the coin (x, y) of a board of 3 by 3, and k spells the four sides of a rectangle in base 3.
CORNERS = """
heaps = ["s"]
[[game.moves]]
do = "s = s ^ ((1 << k // 27 * 3 | 1 << k // 9 % 3 * 3) * (1 << k // 3 % 3 | 1 << k % 3))"
for = "k in 0..80"
when = "k // 27 > k // 9 % 3 and k // 3 % 3 > k % 3 and (s >> k // 27 * 3 + k // 3 % 3) & 1 == 1"
"""
CHOMP = """
heaps = ["a", "b", "c"]
moves = [
    { do = "a = k; b = min(b, k); c = min(c, k)", for = "k in 1..a-1" },
    { do = "b = k; c = min(c, k)", for = "k in 0..b-1" },
    { do = "c = k", for = "k in 0..c-1" },
]
"""


@pytest.fixture
def rules(tmp_path):
    def write(game, name="rules.toml"):
        (tmp_path / name).write_text(f"[game]\n{game}", encoding="utf-8")
        return tmp_path / name

    return write


def built(game, fields, low, high, *, grundy=True):
    """For each position: its outcome, its Grundy value, and where its winning moves lead."""
    heapbase.build(game, name="t", range=dict.fromkeys(fields, (low, high)), grundy=grundy)
    own, reached = ", ".join(fields), ", ".join(f"to_{field}" for field in fields)
    rows = heapbase.sql(f"SELECT [{own}], outcome, {'grundy' if grundy else 'NULL'} FROM t.positions").rows()
    table = {tuple(position): (outcome, value, set()) for position, outcome, value in rows}
    for position, to in heapbase.sql(f"SELECT [{own}], [{reached}] FROM t.moves WHERE to_outcome = 'loss'").rows():
        table[tuple(position)][2].add(tuple(to))
    return table


def answer(game, *words):
    analysis = heapbase.position(game, *words)
    return analysis.outcome, analysis.grundy, {move.to for move in analysis.winning_moves}


@pytest.mark.parametrize(
    ("game", "fields", "low", "high"),
    [
        ("nim", "abc", 0, 7),
        ("misere-nim", "abc", 0, 7),
        ("chocolate", "abc", 1, 8),
        ("bounded-nim m=3", "ab", 0, 20),
        ("euclid", "ab", 0, 40),
    ],
)
def test_theorems_of_catalogue_games(game, fields, low, high):
    table = built(game.split()[0], fields, low, high, grundy=game != "misere-nim")
    assert len(table) == (high - low + 1) ** len(fields)
    assert {position: answer(game, *position) for position in table} == table
    assert all(
        (outcome == "win") == theorems.euclid_wins(*at) for at, (outcome, *_) in table.items() if game == "euclid"
    )


def test_wythoffs_theorem(monkeypatch):
    table = built("wythoff", "ab", 0, 45)
    assert answer("wythoff", 9, 14) == table[9, 14]
    monkeypatch.setattr(wythoff, "_TABLE_MOVES", -1)
    for position, (outcome, _, moves) in table.items():
        assert answer("wythoff", *position) == (outcome, 0 if outcome == "loss" else None, moves)


def test_moores_theorem(rules):
    table = built(rules(MOORE), "abc", 0, 5)
    assert {position: answer("moores-nim k=2", *position) for position in table} == table


def test_the_ring_theorem(rules):
    table = {edges: row for edges, row in built(rules(RING), "abcd", 0, 3).items() if 0 in edges}
    assert {edges: answer("ring", *edges) for edges in table} == table


def test_the_turning_corners_theorem(rules):
    for (coins,), (_, value, _) in built(rules(CORNERS), "s", 0, 511).items():
        assert value == theorems.nim_sum(nim_product(*divmod(coin, 3)) for coin in range(9) if coins >> coin & 1)


def test_chomp(rules):
    for rows, (outcome, value, _) in built(rules(CHOMP), "abc", 0, 7).items():
        if rows[0] >= rows[1] >= rows[2] > 0:
            assert answer("chomp", "rows=" + ",".join(map(str, rows)))[:2] == (outcome, value)


def test_the_periodicity_theorem(rules):
    """.3033 never splits a heap, so the task format can express it."""
    table = built(rules('moves = ["-1", "-3", "-4"]'), "s", 0, 2_000)
    assert heapbase.position(".3033", 2_000).method == "theorem"
    assert heapbase.grundy(".3033", upto=2_000).values == tuple(table[(heap,)][1] for heap in range(2_001))


def test_published_wythoff_and_squares(shared):
    known = reference.published(shared)
    table = built("wythoff", "ab", 0, 15)
    assert [[table[a, b][1] for b in range(16)] for a in range(16)] == known["wythoff_grundy"]["table_16x16"]
    assert all(theorems.wythoff_partner(a) == b for a, b in known["wythoff_pairs"]["pairs"])
    for case in known["wythoff_double_precision_failures"]["inputs"]:
        assert heapbase.judge("wythoff", f"{case['a']} {case['b']}") == f"{case['correct']}\n"
    squares, values = known["subtract_a_square"], heapbase.grundy("subtract-a-square", upto=100_000).values
    assert list(values[:100]) == squares["computed_only"]["grundy"]
    assert [heap for heap in range(341) if not values[heap]] == squares["cold"]
    assert values.count(0) == squares["computed_only"]["cold_count_up_to"]["100000"]


def test_wythoff_far_beyond_a_table():
    smaller = theorems.wythoff_smaller(10**50)
    assert str(smaller).startswith("16180339887498948482")
    assert answer("wythoff", smaller, smaller + 10**50) == ("loss", 0, set())
    assert (smaller, smaller + 10**50) in answer("wythoff", smaller + 7, smaller + 10**50 + 7)[2]


def test_a_users_rules_in_a_sum(rules):
    def options(heaps):
        a, b = heaps
        return [(left, b) for left in (a - 2, a // 3) if 0 <= left < a] + [(a, left) for left in range(b)]

    file, grundy = rules('moves = ["-2", "//3"]\nend = "s == 0"'), reference.solver(options)
    for heaps in [(0, 1), (20, 3), (31, 0)]:
        _, value, moves = answer(file, heaps[0], "+", "nim", heaps[1])
        assert (value, moves) == (grundy(heaps), {((a,), (b,)) for a, b in options(heaps) if not grundy((a, b))})


@pytest.mark.parametrize(
    ("game", "start", "outcome", "note"),
    [
        ('moves = ["-1", "pass"]\nend = "s == 0"', 2, "draw", "cycle"),
        ('moves = ["-1", "-2"]\nend = "s == 0"\nwinner = "other"', 4, "loss", "normal play"),
        ('moves = ["-1", { do = "-2", player = 1 }]', 2, "win", "not impartial"),
        ('moves = ["-1", { do = "pass", uses_each = 1 }]', 1, "win", "not impartial"),
        ('moves = ["+1", "+2"]\nend = "s == 5"', 6, "unknown", "further than a table"),
        ('moves = ["+1"]\nend = "s >= 5"', 7, "loss", "already over"),
    ],
)
def test_what_a_table_cannot_give_is_said(rules, monkeypatch, game, start, outcome, note):
    monkeypatch.setattr("heapbase_builder.table_policy.UNBOUNDED_BUDGETS", (1000,))
    analysis = heapbase.position(rules(game), start)
    assert analysis.outcome == outcome
    assert note in " ".join(analysis.notes)
    assert (analysis.grundy is None) == (note != "already over")


def test_parameters_named_fields_and_stored_names(rules):
    file = rules('numbers = ["x"]\nmoves = ["+1", "+step"]\nend = "x >= 0"\n[parameters]\nstep = "2..3"')
    assert answer(file, "step=2", -3) == answer(file, "STEP=2", "x=-3") == ("loss", 0, set())
    assert answer(file, "step=3", -3)[2] == {(0,)}
    with pytest.raises(heapbase.InputError, match="choose one with step=NUMBER"):
        heapbase.position(file, -3)
    heapbase.build(name="mine", moves="+1 *2", end="a+b>=77", range={"a": (1, 3), "b": (1, 3)})
    assert answer("mine", 7, 31) == answer("demo-2021", 7, 31)
