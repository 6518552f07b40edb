"""The builder and `verify` beside a plain C loop and plain Python, and the start-up of `solve`.

python -m benchmarks.engine [--runs 3] [--rows solving building ...] [--games "two heaps" ...]

It needs Linux and a C compiler called cc. Every job is a fresh process, and all must agree on the sum of plies.
A figure in brackets is by processor time, over all cores.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
HEAPBASE = [sys.executable, "-m", "heapbase"]
IMPORTS = [sys.executable, "-c", "import duckdb, pyarrow.parquet, numpy, llvmlite.binding"]
Row = Sequence[object]


@dataclass(frozen=True)
class BenchmarkGame:
    """`{0}` stands for the size. Python runs at `python_size`, since it is compared by the position."""

    moves: str
    end: str
    ranges: dict[str, str]
    size: int
    python_size: int = 0

    def task(self, size: int) -> str:
        return f'[game]\nheaps = {list(self.ranges)}\nmoves = [{self.moves}]\nend = "{self.end.format(size)}"\n'

    def flags(self, size: int) -> list[str]:
        return [f"--range={heap}={ends.format(size)}" for heap, ends in self.ranges.items()]


def _growing(heaps: str, moves: str, size: int, python_size: int = 0) -> BenchmarkGame:
    return BenchmarkGame(moves, " + ".join(heaps) + " >= {0}", dict.fromkeys(heaps, "1..{0}-1"), size, python_size)


_GUARDED = '"+1", { do = "+3", when = "heap % 2 == 0" }, { do = "*2", when = "heap % 3 != 0" }'
_CYCLIC = '"-1", "//2", { do = "+3", when = "s % 1000 == 0" }'
GAMES = {
    "two heaps": _growing("ab", '"+1", "*2"', 10_000, 2000),
    "guards": _growing("ab", _GUARDED, 10_000, 2000),
    "other steps": _growing("ab", '"+2", "*3"', 10_000),
    "three heaps": _growing("abc", '"+1", "*2"', 670),
    "one heap": _growing("s", '"+1", "*2"', 50_000_000, 2_000_000),
    "shrinking": BenchmarkGame('"-3", "-5", "//4"', "s <= 30", {"s": "31..{0}"}, 50_000_000, 2_000_000),
    "cycles": BenchmarkGame(_CYCLIC, "s == 0", {"s": "1..{0}"}, 10_000_003, 10_000_003),
}
# For each size, the one with a tenth of the positions.
_TENTH_SIZES = {670: 312, 10_000: 3163, 10_000_003: 1_000_003, 50_000_000: 5_000_000}
LARGE_TASKS = {
    "`+1 *2` to 10^15": "--moves=+1,*2 --end=s>=10**15 --range=S=1..",
    "`-3 -5 //4` to 10^12": "--moves=-3,-5,//4 --end=s<=10**12 --range=S=1..",
    "two heaps to 10^6": "--moves=+1,*2 --end=a+b>=10**6 --start=17,S --range=S=1..",
    "two heaps to 10^15": "--moves=+1,*2 --end=a+b>=10**15 --start=17,S --range=S=1..",
    "three heaps, `+1 +3 *2`, to 10^15": "--moves=+1,+3,*2 --end=a+b+c>=10**15 --start=17,5,S --range=S=1..",
    "`-1..1000` from 200,000 starts": "--moves=-1..1000 --end=s<=0 --range=S=1..200000",
}
BILLION, TEN_BILLION = ("other steps", 45_000), ("two heaps", 141_500)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    cpu_seconds: float


def run(*words: object) -> tuple[Cost, str]:
    """The wall time, the peak memory and the output of a whole process."""
    began = time.perf_counter()
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{words} failed: {output}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime), output


def interleaved(runs: int, *jobs: Callable[[], float]) -> list[float]:
    return [median(times) for times in zip(*([job() for job in jobs] for _ in range(runs)), strict=True)]


def median_costs(runs: int, *jobs: Callable[[], Cost]) -> list[Cost]:
    """The median time and memory of each job, run in turns."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return [Cost(*map(median, zip(*map(astuple, costs), strict=True))) for costs in zip(*rounds, strict=True)]


def times_as_long(cost: Cost, other: Cost) -> str:
    """By the clock, and by processor time, which a busy machine distorts less."""
    return f"{cost.seconds / other.seconds:.1f} ({cost.cpu_seconds / other.cpu_seconds:.1f})"


def print_table(header: Sequence[str], rows: Iterable[Row]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


class GameJobs:
    """The ways to solve one game at one size. Each must find the same positions and plies as the first."""

    def __init__(self, folder: Path, name: str, size: int = 0) -> None:
        self._name, self._size, self._baselines = name, size or GAMES[name].size, folder / "baselines"
        self._folder = folder / f"{name} {self._size}"
        self._folder.mkdir(exist_ok=True)
        (self._folder / "task.toml").write_text(GAMES[name].task(self._size), encoding="utf-8")
        self._task = [self._folder / "task.toml", *GAMES[name].flags(self._size)]
        self._store = ["--store", self._folder / "store"]
        self._totals: list[str] = []

    @property
    def positions(self) -> int:
        return int(self._totals[0])

    def _check(self, totals: list[str]) -> None:
        self._totals = self._totals or totals
        if totals != self._totals:
            raise SystemExit(f"{self._name}: the solvers disagree: {totals} and {self._totals}")

    def _timing_itself(self, *words: object) -> Cost:
        cost, output = run(*words)
        seconds, *totals = output.split()
        self._check(totals)
        return Cost(float(seconds), cost.megabytes, float(seconds))

    def in_c(self) -> Cost:
        return self._timing_itself(self._baselines, self._name, self._size)

    def in_c_over_touched_memory(self) -> Cost:
        return self._timing_itself(self._baselines, self._name, self._size, "touched")

    def in_python(self) -> Cost:
        return self._timing_itself(sys.executable, HERE / "baselines.py", self._name, self._size)

    def solve_alone(self) -> Cost:
        return self._timing_itself(sys.executable, "-m", "benchmarks.solving_alone", *self._task)

    def build(self) -> Cost:
        return run(*HEAPBASE, "build", *self._task, "--name", "t", *self._store)[0]

    def verify(self) -> Cost:
        return run(*HEAPBASE, "verify", *self._store)[0]

    def ask(self, query: str) -> tuple[Cost, str]:
        return run(*HEAPBASE, "sql", query, "--format", "csv", *self._store)

    def drop_checked(self) -> float:
        """Check the table that was built, and delete it. Returns the bits that it took for a position."""
        self._check(self.ask("SELECT count(*), sum(plies) FROM t.positions")[1].split()[1].split(","))
        size = sum(path.stat().st_size for path in (self._folder / "store").rglob("*.*"))
        shutil.rmtree(self._folder / "store")
        return 8 * size / self.positions


@dataclass
class Benchmark:
    """Each public method prints one table."""

    folder: Path
    runs: int
    games: list[str]

    def solving(self, *, a_tenth: bool = False) -> None:
        def rows() -> Iterator[Row]:
            idle = run(sys.executable, "-c", "import benchmarks.solving_alone")[0].megabytes
            for name in self.games:
                jobs = GameJobs(self.folder, name, _TENTH_SIZES[GAMES[name].size] if a_tenth else 0)
                in_c, alone = median_costs(2 * self.runs - 1, jobs.in_c, jobs.solve_alone)
                times = f"{in_c.seconds:.3f}", f"{alone.seconds:.3f}", f"{alone.seconds / in_c.seconds:.2f}"
                yield name, f"{jobs.positions:,}", *times, f"{in_c.megabytes:.0f}", f"{alone.megabytes - idle:.0f}"

        print_table(["game", "positions", "C, s", "solving, s", "solving / C", "C, MB", "solving, MB"], rows())

    def solving_a_tenth(self) -> None:
        self.solving(a_tenth=True)

    def building(self) -> None:
        def rows() -> Iterator[Row]:
            for name in self.games:
                jobs = GameJobs(self.folder, name)
                jobs.in_c()
                build, verify = median_costs(self.runs, jobs.build, jobs.verify)
                built = _seconds(build), f"{build.megabytes:.0f}", f"{jobs.drop_checked():.3f}"
                verified = _seconds(verify), f"{verify.megabytes:.0f}", times_as_long(verify, build)
                yield name, *built, *verified

        print_table(["game", "`build`, s", "MB", "bits a position", "`verify`, s", "MB", "`verify` / `build`"], rows())

    def python(self) -> None:
        def rows() -> Iterator[Row]:
            for name in (name for name in self.games if GAMES[name].python_size):
                small, full = GameJobs(self.folder, name, GAMES[name].python_size), GameJobs(self.folder, name)
                small.in_c()
                python, build = median_costs(self.runs, small.in_python, full.build)
                full.drop_checked()
                each = python.seconds / small.positions
                yield name, f"{each * 1e9:,.0f}", f"{each * full.positions / build.seconds:.0f}"

        print_table(["game", "Python, ns a position", "`build` is faster by"], rows())

    def cold_solve(self) -> None:
        imports, solve = median_costs(3 * self.runs, lambda: run(*IMPORTS)[0], self._solve)
        times = f"{solve.seconds:.2f}", f"{imports.seconds:.2f}", f"{solve.seconds / imports.seconds:.2f}"
        print_table(["`solve demo-2021`, empty store, s", "the bare imports, s", "ratio"], [times])

    def many_tasks(self) -> None:
        self._in_cold_solves({"Polyakov's 156 tasks": ["kp-*"]})

    def statement(self) -> None:
        path = self.folder / "statement.txt"
        run(*HEAPBASE, "write", "demo-2021", "--out", path)
        self._in_cold_solves({"the same task, as a Russian statement": [str(path)]})

    def large_numbers(self) -> None:
        self._in_cold_solves({name: [*flags.split(), "--json"] for name, flags in LARGE_TASKS.items()})

    def _in_cold_solves(self, jobs: dict[str, list[str]]) -> None:
        demo, *costs = median_costs(self.runs, self._solve, *(partial(self._solve, words) for words in jobs.values()))
        rows = (
            (
                name,
                f"{cost.megabytes:,.0f}",
                f"{cost.seconds / demo.seconds:.1f}",
                f"{cost.cpu_seconds / demo.cpu_seconds:.1f}",
            )
            for name, cost in zip(jobs, costs, strict=True)
        )
        print_table(["`solve`, empty store", "MB", "time, in cold solves of one demo", "CPU time, in the same"], rows)

    def billion(self) -> None:
        jobs = GameJobs(self.folder, *BILLION)
        in_c, build = median_costs(self.runs, jobs.in_c_over_touched_memory, jobs.build)
        (verify,) = median_costs(max(1, self.runs // 3), jobs.verify)
        query = "SELECT b FROM t.positions WHERE a = 7 AND outcome = 'win' AND depth = 2"
        asked, solve = median_costs(self.runs, lambda: jobs.ask(query)[0], self._solve)
        bits = jobs.drop_checked()
        rows = [
            _large_row("C, over memory already touched", in_c, ""),
            _large_row("`build`", build, f"{times_as_long(build, in_c)} of C; {bits:.3f} bits a position"),
            _large_row("`verify`", verify, f"{times_as_long(verify, build)} of `build`"),
            _large_row("question 20 for a = 7", asked, f"{asked.seconds / solve.seconds:.2f} of a cold `solve`"),
        ]
        print_table([f"{jobs.positions:,} positions of {BILLION[0]}", "s", "MB", "and"], rows)

    def ten_billion(self) -> None:
        """One run, between builds of a tenth as many positions."""
        other, same = GameJobs(self.folder, *BILLION), GameJobs(self.folder, TEN_BILLION[0], BILLION[1])
        large = GameJobs(self.folder, *TEN_BILLION)
        other_cost, same_cost = median_costs(self.runs, other.build, same.build)
        cost = large.build()
        rows = []
        for name, jobs, own in ((BILLION[0], other, other_cost), (TEN_BILLION[0], same, same_cost), ("", large, cost)):
            bits = jobs.drop_checked()
            remark = f"{bits:.3f} bits a position; the largest takes {times_as_long(cost, own)} times as long"
            rows.append(_large_row(f"{name or TEN_BILLION[0]}, {jobs.positions:,}", own, remark))
        print_table(["`build`", "s", "MB", "and"], rows)

    def _solve(self, words: Sequence[str] = ("demo-2021",)) -> Cost:
        shutil.rmtree(self.folder / "empty", ignore_errors=True)
        return run(*HEAPBASE, "solve", *words, "--store", self.folder / "empty")[0]


def _seconds(cost: Cost) -> str:
    return f"{cost.seconds:.2f} ({cost.cpu_seconds:.2f})"


def _large_row(job: str, cost: Cost, remark: str) -> Row:
    return job, _seconds(cost), f"{cost.megabytes:,.0f}", remark


def main() -> None:
    usual = ["solving", "building", "cold_solve", "many_tasks", "statement", "large_numbers", "billion"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--rows", nargs="+", choices=[*usual, "solving_a_tenth", "python", "ten_billion"], default=usual
    )
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sources = (HERE.parent / name for name in ("heapbase", "builder", "queries"))
        run(sys.executable, "-m", "compileall", "-q", *sources)
        run("cc", "-O3", "-march=native", HERE / "baselines.c", "-o", Path(scratch) / "baselines")
        for table in options.rows:
            getattr(Benchmark(Path(scratch), options.runs, options.games), table)()


if __name__ == "__main__":
    main()
