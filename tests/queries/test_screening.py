"""The screen on arrays must pass every sound table without SQL, and no row that is spoiled."""

import random
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

import heapbase
from heapbase_builder.rules.spec import GameSpec, MoveSpec, TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.solvers import slabs
from heapbase_builder.solvers.outcomes import DRAW
from heapbase_builder.store.positions import read_positions
from heapbase_builder.store.store import Store
from heapbase_queries import audit
from heapbase_queries.screening import formulas, merits, screen
from tests.random_games import random_game


def spoiled(rows, chance):
    rows = deepcopy(rows if rows.exact is not None else replace(rows, exact=np.ones(len(rows), bool)))
    place = chance.randrange(len(rows))
    column = chance.choice(["outcome", "min_plies", "exact"] if rows.grundy is None else ["min_plies", "grundy"])
    if column == "outcome":
        rows.outcome[place] = (rows.outcome[place] + chance.randint(1, 3)) % 4
    elif column == "exact":
        rows.exact[place] = not rows.exact[place]
    else:
        getattr(rows, column)[place] += chance.choice([-1, 1, 2]) if rows.outcome[place] != DRAW else 2
    return rows


def check_screen(monkeypatch, name="game"):
    manifest = Store().manifest(name)
    game, files = compile_task(manifest.rules).game, manifest.files_of("positions")
    groups = {file.name: list(read_positions(Store().folder(manifest) / file.name)) for file in files}
    monkeypatch.setattr(screen, "read_positions", lambda path, _: groups[path.name])
    monkeypatch.setattr(formulas, "_COUNTED_AT_ONCE", 50)
    chance = random.Random(0)
    with ThreadPoolExecutor(1) as threads:
        sound = screen.Screen(game, manifest, Store().folder(manifest), threads)
        assert not any(sound.suspects(file, audit._neighbours(game, file, files)) for file in files)
        assert manifest.reachable_only or sound.is_complete()
        for file in chance.choices(files, k=12):
            (rows,) = groups[file.name]
            groups[file.name] = [spoiled(rows, chance)]
            assert screen.Screen(game, manifest, Store().folder(manifest), threads).suspects(file, files)
            groups[file.name] = [rows]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", ["growing", "shrinking", "cyclic"])
@pytest.mark.parametrize("narrow", [False, True])
def test_random_games(shape, seed, narrow, monkeypatch):
    monkeypatch.setattr(slabs, "SLAB_CELLS", 128)
    monkeypatch.setattr(merits, "_MOST_CELLS_A_ROW", 4 * seed)
    game = random_game(seed, shape)
    ends = (3, game.top * 2 // 3) if narrow else (0, game.top)
    heapbase.build(TaskSpec(game=game.spec), name="game", range=dict.fromkeys(game.spec.heaps, ends))
    check_screen(monkeypatch)


@pytest.mark.parametrize(
    ("moves", "grundy"),
    [
        (("-1..heap//2", "-7"), True),
        (("-1", MoveSpec("a -= b", when="b > 0 and a % b == 1")), True),
        (("-2", MoveSpec("-digit_sum(heap)", when="prime(heap) or isqrt(a) ** 2 == gcd(a, b)")), False),
        (("+1", "**17"), False),
    ],
    ids=["amounts", "a guarded division", "functions", "capped results"],
)
def test_other_rules(moves, grundy, monkeypatch):
    end = "a + b >= 30" if "+1" in moves else "a + b == 0"
    spec = TaskSpec(game=GameSpec(heaps=("a", "b"), moves=moves, end=end))
    heapbase.build(spec, name="game", range=["a=0..29", "b=0..29"], grundy=grundy)
    check_screen(monkeypatch)


def test_reachable_positions_with_memory(monkeypatch):
    spec = GameSpec(moves=("+1", "+2", "*3"), end="s >= 200", no_repeat="opponent")
    heapbase.solve(TaskSpec(game=spec, start={"S": "1..50"}), name="game")
    assert Store().manifest("game").reachable_only
    check_screen(monkeypatch)


def test_what_may_overflow_is_left_in_doubt():
    end = compile_task(TaskSpec(game=GameSpec(moves=("+1",), end="s > 0 and 2**62 // s * 4 > 9"))).game.end
    scope = formulas.ArrayScope({"s": np.arange(5)}, {"s": (0, 4)})
    scope.holds(end)
    assert scope.doubtful.tolist() == [False, True, True, False, False]
