"""Exports hold what the store's relations hold, and appear whole or not at all."""

import shutil
from types import SimpleNamespace

import duckdb
import polars
import pytest

import heapbase
from heapbase_builder.errors import LimitError
from heapbase_builder.rules.spec import parse_spec


def test_both_formats_hold_every_relation(tmp_path):
    heapbase.sweep("one-heap", name="lean", range={"goal": "30", "small": "1"}, answers_only=True)
    written = heapbase.export("demo-*5", "lean", out=tmp_path / "shared.duckdb")
    assert heapbase.export(["demo_2025", "lean"], out=tmp_path / "shared").relations == written.relations
    assert {"demo_2025.moves", "demo_2025.rules", "lean.tasks", "lean.starts"} <= set(written.relations)
    assert [notice.code for notice in written.warnings] == ["partial_starts"]
    with duckdb.connect(written.path, read_only=True) as plain, heapbase.connect() as ours, pytest.warns(UserWarning):
        for relation in written.relations:
            rows = plain.execute(f"FROM {relation} ORDER BY ALL").fetchall()
            assert sorted(polars.read_parquet(tmp_path / f"shared/{relation.replace('.', '/')}.parquet").rows()) == rows
            if not relation.endswith(".rules"):
                assert ours.execute(f"FROM {relation} ORDER BY ALL").fetchall() == rows
        ((task_file, warning),) = plain.execute("SELECT task_file, warning FROM demo_2025.rules").fetchall()
        assert plain.execute("SELECT tags.storage_version FROM duckdb_databases() WHERE NOT internal").fetchall() == [
            ("v1.0.0+",)
        ]
    assert parse_spec(task_file).game.end == "s <= 19" and "S = 20.." in warning


@pytest.mark.parametrize("name", ["out.duckdb", "out"])
def test_a_failed_export_leaves_the_earlier_one(tmp_path, monkeypatch, name):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in (tmp_path / "exports").rglob("*")}

    def cancel(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    out = tmp_path / "exports" / name
    out.parent.mkdir()
    for table in ("first", "second"):
        heapbase.build(name=table, moves="+1", end="s>=4", range="s=1..3")
        heapbase.export(table, out=out)
    before = files()
    assert not any("first" in path.parts for path in before)
    with pytest.raises(KeyboardInterrupt):
        heapbase.export("first", out=out, progress=cancel)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(LimitError, match="needs about"):
        heapbase.export("first", out=out)
    assert files() == before


def test_nothing_of_the_user_s_is_replaced(tmp_path, store):
    heapbase.build(name="game", moves="+1", end="s>=4", range="s=1..3")
    heapbase.export("game", out=tmp_path / "out")
    (tmp_path / "out" / "notes.txt").write_text("mine")
    for out in (
        tmp_path / "out",
        tmp_path / "out" / "notes.txt",
        store,
        store / "tables" / "x.duckdb",
        tmp_path / "x.csv",
    ):
        with pytest.raises(heapbase.InputError, match="--out"):
            heapbase.export("game", out=out)
    assert (tmp_path / "out" / "notes.txt").read_text() == "mine"


def test_a_huge_task_travels_as_its_runs(tmp_path):
    heapbase.solve(moves="+1 *2", end="s>=10**15", range="S=1..", name="big")
    written = heapbase.export("big", out=tmp_path / "out")
    assert "big.starts" not in written.relations and "starts_as_runs" in [notice.code for notice in written.warnings]
    assert polars.read_parquet(tmp_path / "out/big/runs.parquet")["count"].sum() == 10**15 - 1


def test_an_export_replaces_an_earlier_one_but_no_table_of_the_user_s(tmp_path):
    heapbase.build(name="tiny", moves="-1", range="s=0..3")
    out = tmp_path / "shared.duckdb"
    for _ in range(2):
        heapbase.export("tiny", out=out)
    with duckdb.connect(out) as connection:
        connection.execute("CREATE TABLE notes AS SELECT 1")
    before = out.read_bytes()
    with pytest.raises(heapbase.InputError, match="would be lost"):
        heapbase.export("tiny", out=out)
    assert out.read_bytes() == before
