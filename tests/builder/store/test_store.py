import shutil
from pathlib import Path

import duckdb
import polars
import pyarrow.parquet
import pytest

import heapbase
from heapbase.engine.solving import tables
from heapbase_builder.store.store import Store

GAME = {"moves": "+1 *2", "end": "s>=29"}


@pytest.mark.parametrize("folder", ["my tables", "Уроки 11[А]", "a=5", "it's", "s=1/x"])
def test_odd_store_paths(tmp_path, folder):
    heapbase.build(
        name="game", moves="+2", end="s>=9", range="s=1..8", store=tmp_path / folder.replace("[", "").replace("]", "")
    )
    heapbase.build(name="game", **GAME, range="s=1..28", store=tmp_path / folder)
    assert heapbase.sql("FROM game.wins_in(2)", store=tmp_path / folder)["s"].to_list() == [7, 13]
    assert heapbase.verify(store=tmp_path / folder)[0].ok


@pytest.mark.parametrize("name", ["../out", "a/b", "a\\b", "", ".", 'x"; DROP', "con", "main", "x" * 99, "a\0"])
def test_a_name_cannot_escape(name, tmp_path):
    for call in (lambda: heapbase.build(name=name, **GAME, range="s=1..28"), lambda: heapbase.drop(name)):
        with pytest.raises(heapbase.InputError, match="cannot name a table"):
            call()
    assert not list(tmp_path.rglob("*.parquet"))


def test_names_in_any_case_and_alphabet():
    heapbase.build(name="Игра", **GAME, range="s=1..28")
    heapbase.build(name="select", **GAME, range="s=1..28")
    assert heapbase.sql('SELECT count(*) FROM Игра.positions JOIN "SELECT".positions USING (s)').item() == 28
    heapbase.drop("ИГРА")
    assert heapbase.tables()["name"].to_list() == ["select"]


def test_the_files_are_plain_parquet():
    table = heapbase.build(name="game", moves="+1 -2", end="s>=9", range="s=0..8")
    (path,) = table.folder.glob("*.parquet")
    expected = heapbase.sql("SELECT s, outcome, plies FROM game.positions").rows()
    assert {outcome for _, outcome, _ in expected} == {"win", "draw"}
    assert duckdb.read_parquet(str(path)).fetchall() == expected
    assert polars.read_parquet(path).rows() == expected
    assert [tuple(row.values()) for row in pyarrow.parquet.read_table(path).to_pylist()] == expected


def test_solve_reuses_a_table_of_the_same_rules(monkeypatch, store):
    built = heapbase.build(name="wide", moves="*2 +1", end="s >= 29", range="s=1..28")
    monkeypatch.setattr(tables.TablePlan, "fill", None)
    assert heapbase.solve("demo-2022").answers["20"] == [7, 13]
    files = sorted(store.rglob("*"))
    heapbase.solve("demo-2022")
    assert sorted(store.rglob("*")) == files
    heapbase.solve(**GAME, range="S=5..9", name="wide")
    assert heapbase.sql("SELECT count(*) FROM wide.starts").item() == 5
    assert set(heapbase.tables()["content_hash"]) == {built.content_hash}


def test_solve_never_replaces_another_games_table():
    other = heapbase.build(name="demo_2022", moves="+3", end="s>=29", range="s=1..28")
    assert heapbase.solve("demo-2022").table.startswith("demo_2022_")
    with pytest.raises(heapbase.InputError, match="holds another game"):
        heapbase.solve("demo-2022", name="demo_2022")
    assert heapbase.verify("demo_2022")[0].content_hash == other.content_hash


def test_solve_keeps_a_narrow_table_that_the_user_built():
    heapbase.build(name="demo_2022", **GAME, range="s=1..5")
    solution = heapbase.solve("demo-2022")
    assert (solution.answers["20"], solution.status["20"]) == ([7, 13], "exact")
    assert heapbase.sql("SELECT count(*) FROM demo_2022.positions").item() == 5


def test_a_store_of_format_1_opens(store):
    """The fixture is never written again: every later version must read it, and hash the same rows the same."""
    shutil.copytree(Path(__file__).parent / "format-1", store)
    assert heapbase.sql("FROM demo_2021.wins_in(2)")["S"].to_list() == [31, 34]
    assert heapbase.sql("SELECT answer FROM demo_2021.answers")["answer"].to_list() == [[18], [31, 34], [30]]
    assert heapbase.sql("SELECT outcome, min_plies FROM edge.positions WHERE s = 49").row(0) == ("unknown", 1)
    verdicts = heapbase.verify()
    assert set(heapbase.tables()["kind"]) == {"game", "task", "family", "grundy", "classic"}
    for verdict in verdicts:
        assert verdict.ok, verdict.problem
        assert heapbase.build(name=verdict.name, rebuild=True).content_hash == verdict.content_hash


def task_file(folder, game, start):
    (path := folder / "mine.toml").write_text(f"[game]\n{game}\n[start]\n{start}\n", encoding="utf-8")
    return path


def test_numbers_and_heaps_are_different_games(tmp_path):
    game = '= ["x"]\nmoves = ["+3", "*3//2"]\nend = "x >= 29"'
    built = heapbase.build(task_file(tmp_path, f"numbers {game}", 'S = "1..28"'), range="x=-20..28")
    manifest = (built.folder.parent / "manifest.json").read_bytes()
    solution = heapbase.solve(task_file(tmp_path, f"heaps {game}", 'S = "1..28"'))
    assert solution.table != "mine"
    assert heapbase.sql(f"SELECT min(x) FROM {solution.table}.positions").item() == 1
    assert (built.folder.parent / "manifest.json").read_bytes() == manifest


def test_solve_leaves_a_built_game_as_it_was_written(tmp_path):
    heapbase.build(
        task_file(tmp_path, 'moves = ["+1", { do = "*2", label = "twice" }]\nend = "s >= 29"', 'S = "1..28"')
    )
    assert heapbase.solve(task_file(tmp_path, 'moves = ["*2", "+1"]\nend = "s >= 29"', 'S = "5..9"')).table == "mine"
    assert heapbase.sql("SELECT DISTINCT move FROM mine.moves ORDER BY 1")["move"].to_list() == ["+1", "twice"]
    first_moves = 'S = "13"\n[questions]\nq = { first_move = "loses()" }'
    solution = heapbase.solve(task_file(tmp_path, 'moves = ["*2", "+1"]\nend = "s >= 29"', first_moves))
    assert (solution.table != "mine", solution.answers) == (True, {"q": [2]})


def test_a_built_table_does_not_shrink(tmp_path):
    game = 'heaps = ["a", "b"]\nmoves = ["+1", "+2", "*2"]\nno_repeat = "opponent"\nend = "a + b >= 60"'
    built = heapbase.build(task_file(tmp_path, game, 'position = "5, S"\nS = "1..50"'))
    assert heapbase.solve(task_file(tmp_path, game, 'position = "5, S"\nS = "45..50"')).table == "mine"
    assert heapbase.sql("SELECT count(*) FROM mine.starts").item() == 6
    assert heapbase.build(name="mine", rebuild=True).content_hash == built.content_hash
    assert heapbase.solve(task_file(tmp_path, game, 'position = "1, S"\nS = "1..50"')).table != "mine"
    assert heapbase.sql("SELECT count(*) FROM mine.positions").item() == built.rows


def test_tables_of_the_release_are_reused_and_do_not_shrink(store, monkeypatch):
    shutil.copytree(Path(__file__).parent / "format-1", store)
    monkeypatch.setattr(tables.TablePlan, "fill", None)
    assert heapbase.solve("demo-2021", range="S=30..34").answers["20"] == [31, 34]
    before = Store().manifest("memory_game")
    ((unknown, (low, _)),) = before.starts.items()
    heapbase.solve(before.rules, range={unknown: (low + 5, low + 6)}, name="memory_game")
    assert Store().manifest("memory_game").content_hash == before.content_hash


def test_drop_takes_unfinished_work_before_the_finished_table(cli):
    heapbase.build(name="game", **GAME, range="s=1..28")
    (Store().unfinished / "game" / "key").mkdir(parents=True)
    assert "the finished table is kept" in cli("drop", "game").stderr
    assert (heapbase.tables()["name"].to_list(), (Store().unfinished / "game").exists()) == (["game"], False)
    assert heapbase.drop("game") is True
    assert heapbase.tables().is_empty()
