"""The classic games: octal games against a plain C loop, ranged moves, and the slowest published values.

python -m benchmarks.classics [--runs 5] [--slow]

It needs a C compiler called cc. Results are compared with ../shared/classics/reference.json where that exists.
"""

import argparse
import hashlib
import json
import random
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from heapbase.api.build import build
from heapbase.api.sql import sql
from heapbase.classics.theorems import wythoff_wins
from heapbase_builder.classics.chomp import ChompTable, bite
from heapbase_builder.classics.octal import GRUNDYS_GAME, SplittingGame
from heapbase_builder.classics.sequence import grundy_values
from heapbase_builder.rules.spec import GameSpec, MoveSpec, TaskSpec

HERE = Path(__file__).parent
REFERENCE = HERE.parents[1] / "shared" / "classics" / "reference.json"
OCTAL_COUNTS = {".16": 520_000, ".56": 660_000}
SLOW_OCTAL_COUNTS = {".376": 4_540_000, ".354": 20_130_000}
C_PREFIX = 60_000
WYTHOFF_SIDE, LISTED_SIDE, SQUARES = 3_000, 1_000, 1_000_000
Row = Sequence[str]


def seconds(job: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = job()
    return time.perf_counter() - began, result


def command(*words: object, stdin: str = "") -> tuple[float, str]:
    """The wall time and the output of a whole process."""
    line = [sys.executable, "-m", "heapbase", *map(str, words)]
    elapsed, run = seconds(lambda: subprocess.run(line, input=stdin.encode(), capture_output=True, check=True))
    return elapsed, run.stdout.decode()


def compared(found: object, published: Callable[[Any], object]) -> str:
    if not REFERENCE.exists():
        return "not compared"
    require(found == published(json.loads(REFERENCE.read_text(encoding="utf-8"))), "the reference")
    return "matches"


def require(agrees: bool, other: str) -> None:
    if not agrees:
        raise SystemExit(f"a result differs from {other}")


def compared_octal(code: str, values: "array[int]", period: Sequence[int]) -> str:
    def published(known: Any) -> object:
        game = next(game for game in known["octal_long"] if game["code"] == code)
        return game["sha256"]["hex"], game["preperiod"], game["period"]

    return compared((hashlib.sha256(values).hexdigest(), *period), published)


def octal_row(code: str, count: int, program: Path, runs: int) -> Row:
    game, plain, solver, whole = SplittingGame.from_code(code), [], [], []
    grundy_values(game, C_PREFIX)  # compiles the kernel
    for _ in range(runs):
        c_seconds, total = subprocess.check_output([program, code[1:], str(C_PREFIX)]).split()
        plain.append(float(c_seconds) * (count / C_PREFIX) ** 2)
        solver.append(seconds(lambda: grundy_values(game, count - 1))[0])
        elapsed, output = command("grundy", code, "--upto", count - 1, "--json")
        whole.append(elapsed)
    table = json.loads(output)
    require(sum(table["values"][:C_PREFIX]) == int(total), "the C loop's")
    check = compared_octal(code, array("H", table["values"]), (table["preperiod"], table["period"]))
    times = (f"{median(own):.3f} s, {median(plain) / median(own):.0f}x" for own in (solver, whole))
    return (f"{code}, {count:,} values", f"{table['period']:,}", f"{median(plain):.1f} s", *times, check)


def ranged_rows(store: Path, runs: int) -> Iterator[Row]:
    def stored(game: str, *ranges: str) -> float:
        options = [word for text in ranges for word in ("--range", text)]
        return median(command("build", game, "--name", "t", "--store", store, *options)[0] for _ in range(runs))

    elapsed = stored("wythoff", f"a=0..{WYTHOFF_SIDE - 1}", f"b=0..{WYTHOFF_SIDE - 1}")
    losses = sql("SELECT a, b FROM t.positions WHERE outcome = 'loss' ORDER BY ALL", store=store).rows()
    proved = [(a, b) for a in range(WYTHOFF_SIDE) for b in range(WYTHOFF_SIDE) if not wythoff_wins(a, b)]
    require(losses == proved, "Wythoff's theorem")
    yield f"`build wythoff`, {WYTHOFF_SIDE:,} x {WYTHOFF_SIDE:,}", f"{elapsed:.2f} s", "matches the theorem"

    # Counting the amount from 0 hides from the solver that these moves run along lines, so it lists them.
    rules = {"a -= k + 1": "a", "b -= k + 1": "b", "a -= k + 1; b -= k + 1": "min(a, b)"}
    moves = tuple(MoveSpec(do, for_=f"k in 0..{most}-1") for do, most in rules.items())
    games: list[str | TaskSpec] = ["wythoff", TaskSpec(game=GameSpec(heaps=("a", "b"), moves=moves))]
    box = dict.fromkeys("ab", (0, LISTED_SIDE - 1))
    pairs = [[seconds(lambda: build(game, name="t", range=box, store=store)) for game in games] for _ in range(runs)]  # noqa: B023
    require(pairs[0][0][1].content_hash == pairs[0][1][1].content_hash, "the table with every move listed")
    running, listed = (median(elapsed for elapsed, _ in column) for column in zip(*pairs, strict=True))
    title = f"Wythoff, {LISTED_SIDE:,} x {LISTED_SIDE:,}, in process"
    yield title, f"{running:.2f} s", f"{listed / running:.0f}x faster than listing every move; the same table"

    elapsed = stored("subtract-a-square", f"s=0..{SQUARES}")
    cold = sql("SELECT count(*) FROM t.positions WHERE outcome = 'loss'", store=store).item()
    check = compared(cold, lambda known: known["subtract_a_square"]["computed_only"]["cold_count_up_to"][str(SQUARES)])
    yield f"`build subtract-a-square`, to {SQUARES:,}", f"{elapsed:.2f} s", f"{cold:,} losses; {check}"


def judge_rows(runs: int) -> Iterator[Row]:
    chance = random.Random(0)
    # Each green field leads only to the one before it, so every round of attractors takes away just one.
    chain = [[1, 1, field] if field else [0, 1, 1] for field in range(101)]
    crowd = [[0, 10, *chance.sample(range(102, 3_001), 9), 2 + field % 100] for field in range(2_899)]
    inputs = {
        "nim-move": [500_000, *(chance.randint(0, 10**9) for _ in range(500_000))],
        "stripes": [3, 17, 101, 1_000, *range(1, 1_001)],
        "green-game": [3_000, 0, *(number for field in chain + crowd for number in field)],
    }
    for problem, numbers in inputs.items():
        elapsed = median(command("judge", problem, stdin=" ".join(map(str, numbers)))[0] for _ in range(runs))
        yield f"`judge {problem}` at its limits", f"{elapsed:.2f} s", ""


def slow_rows() -> Iterator[Row]:
    for code, count in SLOW_OCTAL_COUNTS.items():
        elapsed, (values, period) = seconds(lambda: grundy_values(SplittingGame.from_code(code), count - 1))  # noqa: B023
        check = compared_octal(code, values, period)
        yield f"{code}, {count:,} values, in process", f"{elapsed:.1f} s", f"period {period.length:,}; {check}"

    elapsed, (values, _) = seconds(lambda: grundy_values(GRUNDYS_GAME, 1_000_000))
    check = compared(hashlib.sha256(values).hexdigest(), lambda known: known["grundys_game"]["sha256"]["hex"])
    yield "Grundy's game to 1,000,000, in process", f"{elapsed:.1f} s", check

    elapsed, table = seconds(lambda: ChompTable((14,) * 14))
    sizes = [(rows, columns) for columns in range(2, 15) for rows in range(1, columns + 1)]
    moves = {
        f"{rows}x{columns}": [
            [row + 1, column + 1]
            for row in range(rows)
            for column in range(columns)
            if not table[bite((columns,) * rows, row, column)]
        ]
        for rows, columns in sizes
    }
    check = compared(moves, lambda known: known["chomp"]["winning_first_moves"])
    yield "Chomp, every board within 14 x 14, in process", f"{elapsed:.1f} s", f"{len(moves)} rectangles; {check}"


def print_table(header: Row, *parts: Iterator[Row]) -> None:
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for part in parts:
        for row in part:
            print(f"| {' | '.join(row)} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--slow", action="store_true", help="also .376, .354, Grundy's game and Chomp, once each")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "octal_mex"
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, HERE / "octal_mex.c"], check=True)
        header = ("game", "period", f"C, scaled from {C_PREFIX:,}", "solver alone", "whole command", "reference")
        print_table(header, (octal_row(code, count, program, options.runs) for code, count in OCTAL_COUNTS.items()))
        parts = [ranged_rows(Path(scratch) / "store", options.runs), judge_rows(options.runs)]
        print_table(("job", "time", "result"), *parts, *([slow_rows()] if options.slow else []))


if __name__ == "__main__":
    main()
