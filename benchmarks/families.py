"""`heapbase sweep` as a whole process, against the pupils' recursion looped over the family.

The recursion's processor time is taken on a random sample of the members, and scaled to them all; the faster of its
two forms counts. Its keys must equal the sweep's. "Solve and store" is the same family with a single start and
question, so it stores the same positions and spends next to nothing on answers.
"""

import argparse
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from pathlib import Path
from statistics import median

import heapbase.api.sql
from benchmarks import pupils
from benchmarks.engine import interleaved, print_table, run

_QUESTIONS = """
19 = { where = "some_move(wins_in(1))", answer = "min" }
20 = { where = "wins_in(2)", answer = "all" }
21 = { where = "loses_in(2)", answer = "min" }
"""
_FORMS = {"labels": pupils.by_labels, "depth": pupils.by_depth}


def _one_heap(form: str, small: int, large: int, factor: int, goal: int) -> pupils.Key:
    starts = {s: s for s in range(1, goal)}
    return _FORMS[form](lambda s: (s + small, s + large, s * factor), lambda s: s >= goal, starts)


def _two_heaps(form: str, step: int, factor: int, goal: int, first: int) -> pupils.Key:
    def moves(position: tuple[int, int]) -> Sequence[tuple[int, int]]:
        a, b = position
        return (a + step, b), (a, b + step), (a * factor, b), (a, b * factor)

    return _FORMS[form](moves, lambda p: p[0] + p[1] >= goal, {s: (first, s) for s in range(1, goal - first)})


@dataclass(frozen=True)
class BenchmarkFamily:
    parameters: dict[str, range]
    game: str
    start: str
    single_start: str
    pupil: Callable[..., pupils.Key]

    def __len__(self) -> int:
        return prod(map(len, self.parameters.values()))

    def text(self, *, answered: bool) -> str:
        ranges = "\n".join(f'{name} = "{values[0]}..{values[-1]}"' for name, values in self.parameters.items())
        start, questions = (self.start, _QUESTIONS) if answered else (self.single_start, 'w = { answer = "winner" }')
        return f"[parameters]\n{ranges}\n[game]\n{self.game}\n[start]\n{start}\n[questions]\n{questions}"


ONE_HEAP = BenchmarkFamily(
    {"small": range(1, 6), "large": range(6, 16), "factor": range(2, 7), "goal": range(101, 501)},
    'moves = ["+small", "+large", "*factor"]\nend = "s >= goal"',
    'S = "1..goal-1"',
    'position = "1"',
    _one_heap,
)
TWO_HEAPS = BenchmarkFamily(
    {"step": range(1, 6), "factor": range(2, 6), "goal": range(51, 301), "first": range(1, 21)},
    'heaps = ["a", "b"]\nmoves = ["+step", "*factor"]\nend = "a + b >= goal"',
    'position = "first, S"\nS = "1..goal-first-1"',
    'position = "first, 1"',
    _two_heaps,
)


def _children_seconds() -> float:
    spent = os.times()
    return spent.children_user + spent.children_system


class Sweeper:
    """Each call sweeps into an empty store, and returns the wall time. It keeps each run's CPU time and memory."""

    def __init__(self, folder: Path, family: BenchmarkFamily, *flags: str, answered: bool = True) -> None:
        own = Path(tempfile.mkdtemp(dir=folder))
        (path := own / "fam.toml").write_text(family.text(answered=answered), encoding="utf-8")
        self._store = own / "store"
        self._command = [sys.executable, "-m", "heapbase", "sweep", path, "--json", "--store", self._store, *flags]
        self.processor_seconds: list[float] = []
        self.megabytes: list[float] = []
        self.result: dict[str, int] = {}

    def __call__(self) -> float:
        shutil.rmtree(self._store, ignore_errors=True)
        before = _children_seconds()
        cost, output = run(*self._command)
        self.processor_seconds.append(_children_seconds() - before)
        self.megabytes.append(cost.megabytes)
        self.result = json.loads(output)
        return cost.seconds

    def keys(self, family: BenchmarkFamily, members: Sequence[tuple[int, ...]]) -> list[pupils.Key]:
        names = ", ".join(family.parameters)
        query = f"SELECT {names}, q19, q20, q21 FROM fam.tasks WHERE ({names}) IN ({', '.join(map(str, members))})"
        found = {row[:-3]: list(row[-3:]) for row in heapbase.api.sql.sql(query, store=self._store).rows()}
        return [found[member] for member in members]


def against_pupils(
    title: str, family: BenchmarkFamily, folder: Path, runs: int, sample: int
) -> Iterator[Sequence[object]]:
    members = random.Random(0).sample(list(product(*family.parameters.values())), sample)
    keys: dict[str, list[pupils.Key]] = {}

    def pupil(form: str) -> Callable[[], float]:
        def seconds() -> float:
            began = time.process_time()
            keys[form] = [family.pupil(form, *member) for member in members]
            return (time.process_time() - began) * len(family) / sample

        return seconds

    sweeps = {
        "positions and answers": Sweeper(folder, family),
        "solve and store": Sweeper(folder, family, answered=False),
        "answers only": Sweeper(folder, family, "--answers-only"),
    }
    labels, depth, *times = interleaved(runs, pupil("labels"), pupil("depth"), *sweeps.values())
    whole, stored, lean = sweeps.values()
    if not keys["labels"] == keys["depth"] == whole.keys(family, members) == lean.keys(family, members):
        raise SystemExit(f"{title}: the keys differ")
    if whole.result["positions"] != stored.result["positions"]:
        raise SystemExit(f"{title}: the two sweeps stored different numbers of positions")
    for (job, sweeper), seconds in zip(sweeps.items(), times, strict=True):
        facts = (f"{len(family):,}", f"{sweeper.result['positions']:,}", f"{sweeper.result['size'] / 1e6:.1f}")
        yield (
            title,
            job,
            *facts,
            f"{seconds:.2f}",
            f"{median(sweeper.processor_seconds):.2f}",
            f"{labels:.0f}",
            f"{depth:.0f}",
            f"{min(labels, depth) / seconds:.1f}",
        )


def growth(folder: Path, runs: int) -> Iterator[Sequence[object]]:
    families = [ONE_HEAP, replace(ONE_HEAP, parameters=ONE_HEAP.parameters | {"large": range(6, 106)})]
    sweeps = [Sweeper(folder, family) for family in families]
    times = interleaved(runs, *sweeps)
    for family, sweeper, seconds in zip(families, sweeps, times, strict=True):
        positions, peak = sweeper.result["positions"], median(sweeper.megabytes)
        yield f"{len(family):,}", f"{positions:,}", f"{seconds:.2f}", f"{seconds / times[0]:.1f}", f"{peak:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=["one-heap", "two-heaps", "growth"])
    options = parser.parse_args()
    sys.setrecursionlimit(10_000)
    with tempfile.TemporaryDirectory() as scratch:
        cases = [("one-heap", ONE_HEAP, 2000), ("two-heaps", TWO_HEAPS, 50)]
        header = [
            "family",
            "job",
            "tasks",
            "positions",
            "MB",
            "sweep, s",
            "its CPU, s",
            "by labels, s",
            "by depth, s",
            "times faster",
        ]
        rows = (
            row
            for title, family, sample in cases
            if options.only in (None, title)
            for row in against_pupils(title, family, Path(scratch), options.runs, sample)
        )
        if options.only != "growth":
            print_table(header, rows)
        if options.only in (None, "growth"):
            print_table(["tasks", "positions", "s", "times as long", "peak MB"], growth(Path(scratch), options.runs))


if __name__ == "__main__":
    main()
