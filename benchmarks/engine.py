"""The builder beside a plain C loop and plain Python, and the start-up of `solve`.

python -m benchmarks.engine [--runs 5] [--billion]

It needs a C compiler called cc. Every solver runs in a fresh process, and all must agree on the sum of plies.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
HEAPBASE = [sys.executable, "-m", "heapbase"]
IMPORTS = [sys.executable, "-c", "import duckdb, pyarrow.parquet, numpy, llvmlite.binding"]
TWO_HEAPS = {"a": "1..{0}-1", "b": "1..{0}-1"}


@dataclass(frozen=True)
class Game:
    """`{0}` stands for the size. Python runs at `python_size`, since it is compared by the position."""

    moves: str
    end: str
    ranges: dict[str, str]
    sizes: tuple[int, int]
    python_size: int

    def task(self, size: int) -> str:
        return f'[game]\nheaps = {list(self.ranges)}\nmoves = [{self.moves}]\nend = "{self.end.format(size)}"\n'

    def flags(self, size: int) -> list[str]:
        return [f"--range={heap}={ends.format(size)}" for heap, ends in self.ranges.items()]


GAMES = {
    "one heap": Game('"+1", "*2"', "s >= {0}", {"s": "1..{0}-1"}, (5_000_000, 50_000_000), 2_000_000),
    "two heaps": Game('"+1", "*2"', "a + b >= {0}", TWO_HEAPS, (3163, 10_000), 2000),
    "shrinking": Game('"-3", "-5", "//4"', "s <= 30", {"s": "31..{0}"}, (5_000_000, 50_000_000), 2_000_000),
    "guards": Game(
        '"+1", { do = "+3", when = "heap % 2 == 0" }, { do = "*2", when = "heap % 3 != 0" }',
        *("a + b >= {0}", TWO_HEAPS, (3163, 10_000), 2000),
    ),
    "cycles": Game(
        '"-1", "//2", { do = "+3", when = "s % 1000 == 0" }',
        *("s == 0", {"s": "1..{0}"}, (1_000_003, 10_000_003), 10_000_003),
    ),
}


def run(*words: object) -> tuple[float, str]:
    """The wall time and the output of a whole process."""
    began = time.perf_counter()
    output = subprocess.run(list(map(str, words)), capture_output=True, check=True, text=True).stdout
    return time.perf_counter() - began, output


def interleaved(runs: int, *jobs: Callable[[], float]) -> list[float]:
    return [median(times) for times in zip(*([job() for job in jobs] for _ in range(runs)), strict=True)]


def print_table(header: Sequence[str], rows: Iterator[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def measure(name: str, folder: Path, runs: int) -> Iterator[Sequence[object]]:
    game, store = GAMES[name], folder / "store"
    totals: dict[int, set[tuple[int, int]]] = {}

    def solver(size: int, *words: object) -> Callable[[], float]:
        def job() -> float:
            seconds, positions, plies = run(*words)[1].split()
            totals.setdefault(size, set()).add((int(positions), int(plies)))
            return float(seconds)

        return job

    def jobs_at(size: int) -> list[Callable[[], float]]:
        task = folder / f"{size}.toml"
        task.write_text(game.task(size), encoding="utf-8")
        build = [*HEAPBASE, "build", task, "--name", f"t{size}", *game.flags(size), "--store", store]
        alone = [sys.executable, "-m", "benchmarks.solving_alone", task, *game.flags(size)]
        return [solver(size, folder / "baselines", name, size), solver(size, *alone), lambda: run(*build)[0]]

    python = solver(game.python_size, sys.executable, HERE / "baselines.py", name, game.python_size)
    solver(game.python_size, folder / "baselines", name, game.python_size)()
    slow, *times = interleaved(runs, python, *jobs_at(game.sizes[0]), *jobs_at(game.sizes[1]))
    python_each = slow / min(totals[game.python_size])[0]
    for size, (in_c, alone, whole) in zip(game.sizes, (times[:3], times[3:]), strict=True):
        query = f"SELECT count(*), sum(plies) FROM t{size}.positions"
        count, plies = map(
            int, run(*HEAPBASE, "sql", query, "--format", "csv", "--store", store)[1].split()[1].split(",")
        )
        if totals[size] != {(count, plies)} or len(totals[game.python_size]) > 1:
            raise SystemExit(f"{name}: the solvers disagree: {totals}, and the table has {count, plies}")
        bits = 8 * sum(path.stat().st_size for path in (store / "tables" / f"t{size}").rglob("*.*")) / count
        growth = f"{alone / times[1]:.1f} / {whole / times[2]:.1f}" if size == game.sizes[1] else ""
        yield (
            *(name, f"{count:,}", f"{in_c:.3f}", f"{alone:.3f}", f"{alone / in_c:.2f}", f"{whole:.2f}"),
            *(f"{python_each * 1e9:,.0f}", f"{python_each * count / whole:.0f}", f"{bits:.2f}", growth),
        )
    shutil.rmtree(store)


def cold_solve(folder: Path) -> float:
    shutil.rmtree(folder / "empty", ignore_errors=True)
    return run(*HEAPBASE, "solve", "demo-2021", "--store", folder / "empty")[0]


def whole_processes(folder: Path, runs: int, billion: bool) -> Iterator[Sequence[object]]:
    imports, solve = interleaved(3 * runs, lambda: run(*IMPORTS)[0], lambda: cold_solve(folder))
    yield (
        "`solve demo-2021`, empty store",
        f"{solve:.2f} s",
        f"{solve / imports:.2f} of the bare imports ({imports:.2f} s)",
    )
    if not billion:
        return
    store, began = ["--store", str(folder / "store")], time.perf_counter()
    rules = ["--moves", "+1 *2", "--end", "a+b>=45000", *GAMES["two heaps"].flags(45_000)]
    with subprocess.Popen(
        [*HEAPBASE, "build", "--name", "big", *rules, *store], stdout=subprocess.PIPE, text=True
    ) as build:
        report = build.stdout.read().strip() if build.stdout else ""
        peak = os.wait4(build.pid, 0)[2].ru_maxrss * 1024
    yield "`build`, `a+b>=45000`", f"{time.perf_counter() - began:.1f} s", f"{peak / 1e9:.2f} GB of memory. {report}"
    query = "SELECT b FROM big.positions WHERE a = 7 AND outcome = 'win' AND depth = 2"
    asked, solve = interleaved(3 * runs, lambda: run(*HEAPBASE, "sql", query, *store)[0], lambda: cold_solve(folder))
    yield "question 20 for a = 7 from it", f"{asked:.2f} s", f"{asked / solve:.2f} of a cold `solve`"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--games", nargs="*", choices=GAMES, default=list(GAMES))
    parser.add_argument("--billion", action="store_true", help="also build 10^9 positions")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run(
            sys.executable,
            "-m",
            "compileall",
            "-q",
            *(HERE.parent / name for name in ("heapbase", "builder", "queries")),
        )
        run("cc", "-O3", "-march=native", HERE / "baselines.c", "-o", folder / "baselines")
        header = ["game", "positions", "C, s", "solving, s", "solving / C", "`build`, s", "Python, ns a position"]
        header += ["`build` against Python", "bits a position", "time for 10 times the size: solving / `build`"]
        print_table(header, (row for name in options.games for row in measure(name, folder, options.runs)))
        print_table(["whole process", "time", "and"], whole_processes(folder, options.runs, options.billion))


if __name__ == "__main__":
    main()
