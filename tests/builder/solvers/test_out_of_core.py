"""Tables that are built a slab at a time: read back, widened, interrupted and resumed."""

import shutil
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

import heapbase
from heapbase_builder import building, out_of_core
from heapbase_builder.rules.spec import GameSpec, TaskSpec
from heapbase_builder.solvers import slabs
from heapbase_builder.solvers.ordered import OrderedPass
from heapbase_builder.store import manifest
from heapbase_builder.store.store import Store

GAME = {"name": "game", "moves": "+1 *2", "end": "a+b>=150 or a*b%17==3", "range": ["a=1..149", "b=1..149"]}


@pytest.fixture
def small_slabs(monkeypatch):
    """Returns a list that gets each slab's number, and how many slabs are held, as it is solved."""
    monkeypatch.setattr(slabs, "SLAB_CELLS", 512)
    monkeypatch.setattr(out_of_core, "SPARE_BYTES", 0)
    monkeypatch.setattr(building, "_RESUMABLE_FROM_MOVES", 0)
    solved, solve_slab = [], OrderedPass.solve_slab

    def noted(solver, number):
        solved.append((number, len(solver.slabs.held)))
        return solve_slab(solver, number)

    monkeypatch.setattr(OrderedPass, "solve_slab", noted)
    return solved


def interrupt(solved, after, **game):
    def progress(*_):
        if len(solved) > after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        heapbase.build(**game, progress=progress)
    solved.clear()


def test_few_slabs_are_held_and_the_rows_are_the_same(request):
    expected = heapbase.build(**GAME).content_hash
    solved = request.getfixturevalue("small_slabs")
    table = heapbase.build(**GAME)
    assert (table.content_hash, table.solver) == (expected, "ordered")
    assert len(solved) == 43
    assert max(held for _, held in solved) <= 8


def test_wider_scores_go_on_from_the_files(small_slabs, monkeypatch):
    monkeypatch.setattr(slabs, "SLAB_CELLS", 2**14)
    monkeypatch.setattr(building, "SMALL", 0)
    heapbase.build(name="long", moves="-1", end="s==0", range="s=1..70000")
    assert [number for number, _ in small_slabs] == [0, 1, 1, 2, 3, 4]
    assert heapbase.sql("SELECT count(*), count(*) FILTER (plies != s) FROM long.positions").row(0) == (70000, 0)


def test_an_interrupted_build_resumes(request, store):
    expected = heapbase.build(**GAME | {"name": "whole"}).content_hash
    solved = request.getfixturevalue("small_slabs")
    interrupt(solved, 30, **GAME)
    with pytest.raises(heapbase.InputError, match="repeat `heapbase build` to resume"):
        heapbase.sql("FROM game.positions")
    spoiled = max((store / ".heapbase-sweeps").rglob("*.parquet"))
    spoiled.write_bytes(spoiled.read_bytes()[:-1])
    assert heapbase.build(**GAME).content_hash == expected
    assert solved[0][0] == 42
    assert len(solved) < 25
    assert not list((store / ".heapbase-sweeps").rglob("*.parquet"))


def test_a_build_of_other_rules_starts_afresh(small_slabs):
    interrupt(small_slabs, 30, **GAME)
    heapbase.build(**GAME | {"moves": "+2 *2"})
    assert len(small_slabs) == 43
    assert heapbase.verify("game")[0].ok


def test_a_second_builder_of_the_same_name_does_not_wait(small_slabs):
    with Store().claim_unfinished("game"):
        assert heapbase.build(**GAME).rows


def test_a_full_disk_is_refused_before_the_work_and_spoils_nothing(small_slabs, monkeypatch, store):
    interrupt(small_slabs, 10, **GAME)
    kept = list(store.rglob("*.parquet"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**9))
    with pytest.raises(heapbase.InputError, match=r"needs about 2\.\d GB of disk, and 1\.0 GB is free"):
        heapbase.build(name="game", moves="+1 *2", end="a+b>=141500", range=["a=1..141499", "b=1..141499"])
    assert (small_slabs, list(store.rglob("*.parquet"))) == ([], kept)


def test_a_build_that_is_refused_leaves_nothing_to_resume(small_slabs):
    spec = TaskSpec(game=GameSpec(moves=("s += 1 + 1 // (s - 5) * 0",), end="s >= 3000"))
    with pytest.raises(heapbase.InputError, match="division by zero"):
        heapbase.build(spec, name="game", range="s=1..2999")
    with pytest.raises(heapbase.InputError, match="there is no table 'game'"):
        heapbase.drop("game")


@pytest.mark.parametrize(
    "ranges",
    [
        {"a": (-20, 28), "b": (1, 28)},
        {"a": (9, 3), "b": (1, 28)},
        {"b": (1, 28), "a": (1, 9)},
        {"a": (1, 28)},
        {"a": (1, 28), "b": (1, 28), "c": (1, 2)},
        {"a": (2**63, 2**63 + 3), "b": (1, 28)},
    ],
)
def test_no_manifest_leads_a_kernel_outside_its_arrays(ranges, store):
    heapbase.build(name="game", moves="+3 *3//2", end="a+b>=29", range=["a=1..28", "b=1..28"])
    edited = replace(Store().manifest("game"), ranges=ranges)
    (store / "tables" / "game" / "manifest.json").write_bytes(manifest.encode(edited))
    with pytest.raises(heapbase.HeapbaseError, match="range"):
        heapbase.build(name="game", rebuild=True)
