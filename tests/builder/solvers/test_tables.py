"""Every row of a built table against the reference solver."""

from itertools import product

import pytest

import heapbase
from heapbase_builder import building, out_of_core
from heapbase_builder.rules.spec import GameSpec, MoveSpec, TaskSpec
from heapbase_builder.solvers import layout, ordered, slabs
from heapbase_builder.store import content, positions
from tests import reference
from tests.random_games import random_game, stored_rows
from tests.reference import Rules


def row_of(outcome, plies):
    return outcome, plies, plies, None if plies is None else (plies + (outcome == "win")) // 2


@pytest.fixture
def as_if_large(monkeypatch):
    """Take the paths of a big table: cut lines, 16-bit scores, optimised code, many files, the compiled hash."""
    for module in (building, layout, ordered):
        monkeypatch.setattr(module, "SMALL", 0)
    monkeypatch.setattr(slabs, "SLAB_CELLS", 128)
    monkeypatch.setattr(out_of_core, "SPARE_BYTES", 0)
    monkeypatch.setattr(positions, "_GROUP_ROWS", 64)
    monkeypatch.setattr(content, "_COMPILE_ABOVE_ROWS", 0)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("shape", ["growing", "shrinking"])
def test_ordered_games(shape, seed):
    game = random_game(seed, shape)
    value = reference.memoised(game.rules)
    assert game.build(0, game.top) == {position: row_of(*value(position)) for position in game.box(0, game.top)}
    assert game.table.solver == "ordered"


@pytest.mark.parametrize("seed", range(10))
def test_games_with_cycles(seed):
    game = random_game(seed, "cyclic")
    box = game.box(0, game.top)
    values = reference.by_rounds(game.rules, box)
    assert game.build(0, game.top) == {position: row_of(*values[position]) for position in box}
    assert heapbase.verify("game")[0].ok


@pytest.mark.parametrize(
    ("shape", "seed"), [*(("growing", seed) for seed in range(5)), ("shrinking", 3), ("cyclic", 4)]
)
def test_a_large_tables_paths_give_the_same_rows_and_hash(shape, seed, request):
    game = random_game(seed, shape)
    small, small_hash = game.build(0, game.top), game.table.content_hash
    request.getfixturevalue("as_if_large")
    assert game.build(0, game.top) == small
    assert game.table.content_hash == small_hash
    assert heapbase.verify("game")[0].ok


@pytest.mark.parametrize("seed", range(20, 26))
@pytest.mark.parametrize("shape", ["growing", "shrinking", "cyclic"])
@pytest.mark.slow
def test_a_narrow_table_claims_only_what_is_true(shape, seed):
    game = random_game(seed, shape)
    truth = reference.by_rounds(game.rules, game.box(0, game.top))
    narrow, wider = game.build(3, game.top * 2 // 3), game.build(1, game.top - 1, "wider")
    for position, (outcome, plies, least, _) in narrow.items():
        true_outcome, true_plies = truth[position]
        assert outcome in (true_outcome, "unknown")
        assert plies in (true_plies, None)
        assert true_plies is None or least <= wider[position][2] <= true_plies
        if plies is not None or outcome == "draw":
            assert wider[position] == narrow[position]
    assert heapbase.verify("game")[0].ok


def test_rows_near_an_open_edge():
    heapbase.build(name="edge", moves="+1 *2", end="s>=100", range="s=40..60")
    rows = stored_rows("edge", 1)
    assert rows[(50,)] == ("win", 1, 1, 1)
    assert rows[(49,)] == ("unknown", None, 1, None)


def test_a_game_deeper_than_16_bits(as_if_large, monkeypatch):
    monkeypatch.setattr(slabs, "SLAB_CELLS", 2**14)
    monkeypatch.setattr(positions, "_GROUP_ROWS", 20_000)
    heapbase.build(name="long", moves="-1", end="s==0", range="s=1..70000")
    wrong = "plies != s OR outcome != if(s % 2 = 1, 'win', 'loss')"
    assert heapbase.sql(f"SELECT count(*), count(*) FILTER ({wrong}) FROM long.positions").row(0) == (70000, 0)


def test_the_reference_game_at_full_size():
    table = heapbase.build(name="big", moves="+1 *2", end="a+b>=10000", range=["a=1..9999", "b=1..9999"])
    assert heapbase.sql("SELECT count(*), sum(plies)::BIGINT FROM big.positions").row(0) == (49_985_001, 16_699_236_229)
    assert table.solver == "ordered"
    assert table.size * 8 <= 2 * table.rows


def lowered(position, reach):
    a, b = position
    return [(a - k, b) for k in range(1, reach(a) + 1)] + [(a, b - k) for k in range(1, reach(b) + 1)]


RANGED = {
    "wythoff": (
        ("-1..heap", MoveSpec("a -= k; b -= k", for_="k in 1..min(a, b)")),
        lambda p: lowered(p, lambda heap: heap) + [(p[0] - k, p[1] - k) for k in range(1, min(p) + 1)],
    ),
    "leave two": (("-1..heap-2",), lambda p: lowered(p, lambda heap: heap - 2)),
    "up to half": (("-1..heap//2",), lambda p: lowered(p, lambda heap: heap // 2)),
    "up to three": (("-1..3",), lambda p: lowered(p, lambda heap: min(heap, 3))),
    "not onto a five": (
        (MoveSpec("-1..heap", when="(to_a + to_b) % 5 != 0"),),
        lambda p: [q for q in lowered(p, lambda heap: heap) if sum(q) % 5],
    ),
}


@pytest.mark.parametrize("name", RANGED)
@pytest.mark.parametrize("end", ["false", "a * b % 7 == 3"])
def test_ranged_moves(name, end):
    moves, successors = RANGED[name]
    rules = Rules(successors, lambda p: end != "false" and p[0] * p[1] % 7 == 3)
    spec = TaskSpec(game=GameSpec(heaps=("a", "b"), moves=moves, end=end))
    heapbase.build(spec, name="ranged", range=["a=0..17", "b=0..17"])
    value = reference.memoised(rules)
    box = [position for position in product(range(18), repeat=2) if not rules.end(position)]
    assert stored_rows("ranged", 2) == {position: row_of(*value(position)) for position in box}
    assert heapbase.verify("ranged")[0].ok


@pytest.mark.parametrize("seed", range(3))
def test_grundy_values(seed):
    game = random_game(seed, "shrinking", plain=True)
    rows, nimber = game.build(0, game.top, grundy=True), reference.grundy(game.rules)
    assert {position: row[-1] for position, row in rows.items()} == {p: nimber(p) for p in game.box(0, game.top)}
    assert heapbase.verify("game")[0].ok


def test_grundy_values_of_a_game_with_no_order():
    spec = TaskSpec(game=GameSpec(heaps=("a", "b"), moves=("a -= 1", "a += 1; b -= 2"), end="a > 12"))
    table = heapbase.build(spec, name="mixed", range=["a=0..12", "b=0..12"], grundy=True)
    moves = lambda p: [q for q in [(p[0] - 1, p[1]), (p[0] + 1, p[1] - 2)] if min(q) >= 0]  # noqa: E731
    nimber = reference.grundy(Rules(moves, lambda p: p[0] > 12))
    assert table.solver == "retrograde"
    assert {p: row[-1] for p, row in stored_rows("mixed", 2).items()} == {
        p: nimber(p) for p in product(range(13), repeat=2)
    }


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (GameSpec(moves=("+1", "-1"), end="s > 9"), "cycle"),
        (GameSpec(moves=("+1",), end="s > 99"), "leave the table"),
        (GameSpec(moves=("+1",), end="s > 9", winner="other"), "normal play"),
        (GameSpec(moves=(MoveSpec("+1", player=1), "+2"), end="s > 9"), "impartial"),
    ],
)
def test_games_without_grundy_values_say_why(game, reason):
    with pytest.raises(heapbase.InputError, match=reason):
        heapbase.build(TaskSpec(game=game), name="none", range="s=0..9", grundy=True)
