"""Tables of the classic games in the store."""

import pytest

import heapbase
from heapbase.engine.kinds.grundy import store_values
from heapbase_builder.classics.octal import SplittingGame
from heapbase_builder.classics.sequence import grundy_values
from heapbase_builder.store.store import Store
from tests.heapbase.classics import reference


def check_damage_and_rebuilding(store, name):
    (sound,) = heapbase.verify(name)
    assert sound.ok
    file = next((store / "tables" / name).glob("*/positions-*.parquet"))
    file.write_bytes(file.read_bytes()[:-1])
    assert not heapbase.verify(name)[0].ok
    heapbase.build(name=name, rebuild=True)
    assert heapbase.verify(name) == [sound]


@pytest.mark.parametrize(("game", "leaves"), [("4.3", reference.octal("4.3")), ("grundy", reference.unequal_splits)])
def test_a_one_heap_table(store, monkeypatch, game, leaves):
    monkeypatch.setattr("heapbase.engine.kinds.grundy.FILE_ROWS", 64)
    heapbase.grundy(game, upto=150, name="t")
    expected = [
        (heap, value, "win" if value else "loss") for heap, value in enumerate(reference.heap_values(leaves, 150))
    ]
    assert heapbase.sql("SELECT heap, grundy, outcome FROM t.positions ORDER BY heap").rows() == expected
    check_damage_and_rebuilding(store, "t")


def test_sql_can_derive_a_value_from_its_options():
    values = heapbase.grundy("grundys-game", upto=60, name="g").values
    query = """SELECT mex(list(nim_sum(a.grundy, b.grundy))) FROM g.positions a, g.positions b
               WHERE 0 < a.heap AND a.heap < b.heap AND a.heap + b.heap <= 60
               GROUP BY a.heap + b.heap ORDER BY a.heap + b.heap"""
    assert tuple(heapbase.sql(query).to_series()) == values[3:]


def test_verify_names_a_wrong_row_under_sound_hashes(store):
    game = SplittingGame.from_code(".77")
    values, period = grundy_values(game, 100)
    values[40] += 1
    store_values(Store(store), "t", game, values, period)
    assert "heap=40, outcome=win, grundy=2) where the rules give" in heapbase.verify("t")[0].problem


@pytest.mark.parametrize(
    ("words", "where"),
    [
        ("chomp 3x4", "row1 = 4 AND row2 = 4 AND row3 = 4"),
        ("moores-nim k=2 1 2 4", "heap1 = 1 AND heap2 = 2 AND heap3 = 4"),
        ("ring 2 3 0", "edge1 = 2 AND edge2 = 3 AND edge3 = 0"),
        ("turning-corners 5,6", "x = 5 AND y = 6"),
    ],
)
def test_the_table_behind_a_position(store, words, where):
    analysis = heapbase.position(words, name="t")
    rows = heapbase.sql(f"SELECT outcome, grundy FROM t.positions WHERE {where}").rows()
    assert rows == [(analysis.outcome, analysis.grundy)]
    check_damage_and_rebuilding(store, "t")


@pytest.mark.parametrize(
    ("game", "text", "rows"),
    [
        ("graph", "1 2\nкруг круг", [("1", "win", 1, 1), ("2", "loss", 0, 0), ("круг", "draw", None, None)]),
        ("green-game", "1 1  1 1 2  0 1 1", [(1, "Ann", "win", None), (2, "Billy", "loss", None)]),
    ],
)
def test_a_users_graph_outlives_its_file(store, tmp_path, game, text, rows):
    (tmp_path / "game.txt").write_text(text, encoding="utf-8")
    heapbase.position(game, tmp_path / "game.txt", 1, name="t")
    (tmp_path / "game.txt").unlink()
    check_damage_and_rebuilding(store, "t")
    assert heapbase.sql("SELECT * FROM t.positions").rows() == rows


def test_nothing_is_stored_unasked_or_after_a_refusal(store):
    heapbase.grundy("subtract-a-square", upto=20)
    heapbase.position("chomp 3x3")
    with pytest.raises(heapbase.InputError, match="heapbase build"):
        heapbase.position("nim 1 2", name="t")
    assert Store(store).names() == []
