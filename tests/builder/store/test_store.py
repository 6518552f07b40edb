import shutil
from pathlib import Path

import duckdb
import polars
import pyarrow.parquet
import pytest

import heapbase
from heapbase.engine.solving import tables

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
