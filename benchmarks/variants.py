"""Class sets: how long one takes, and which of the catalogue's tasks give one.

By default it times `variants two-heaps --count 30` as a whole process with an empty store, in cold solves of one demo.
With --catalogue it chooses 10 variants like each catalogue task, without writing the documents.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.engine import print_table
from heapbase.tasks import catalogue
from heapbase.teaching.lesson.selection import SetRequest, select
from heapbase_builder.errors import InputError
from heapbase_builder.progress import silent
from heapbase_builder.store.store import Store

_COUNT = 10
_SETS = ("variants two-heaps --count 30", "variants demo-2026 --count 30")


def _cold(*arguments: str) -> tuple[float, float]:
    """The wall time and the processor time of a command."""
    with tempfile.TemporaryDirectory() as folder:
        command, began = [sys.executable, "-m", "heapbase", *arguments, "--store", "store"], os.times()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        ended = os.times()
    used = ended.children_user + ended.children_system - began.children_user - began.children_system
    return ended.elapsed - began.elapsed, used


def set_times(commands: Sequence[str], runs: int) -> Iterator[Sequence[object]]:
    jobs = [["solve", "demo-2021"], *([*command.split(), "--seed", "1", "--out", "set"] for command in commands)]
    rounds = [[_cold(*job) for job in jobs] for _ in range(runs)]
    solve, *sets = ([median(times) for times in zip(*own, strict=True)] for own in zip(*rounds, strict=True))
    for command, (wall, used) in zip(commands, sets, strict=True):
        yield command, f"{wall:.1f}", f"{wall / solve[0]:.1f}", f"{used:.1f}", f"{used / solve[1]:.1f}"


def catalogue_sets(names: Sequence[str]) -> None:
    """Prints a line for each task as it is done, and then how many tasks had each outcome."""
    outcomes: Counter[str] = Counter()
    for name in names:
        began = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            try:
                selection = select(name, SetRequest(count=_COUNT, seed=1), Store(Path(folder)), silent)
            except InputError as error:
                remarks, told = ["refused"], str(error)
            else:
                remarks = [f"{_COUNT} variants", *dict.fromkeys(notice.code for notice in selection.warnings)]
                missed = [method for method in selection.passing if method not in selection.uncatchable]
                remarks += ["a catchable program passes"] if any(not method.is_guess for method in missed) else []
                told = " ".join(f"{method}:{len(numbers)}" for method, numbers in selection.passing.items())
        outcomes.update(remarks)
        print(f"{name}  {time.process_time() - began:.1f} s  {', '.join(remarks)}  {told}", flush=True)
    print_table(["outcome", f"of {len(names)} tasks"], outcomes.most_common())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--catalogue", nargs="*", metavar="TASK", help="these tasks, or all")
    options = parser.parse_args()
    if options.catalogue is None:
        print_table(["command", "s", "cold solves", "CPU, s", "cold solves by CPU"], set_times(_SETS, options.runs))
    else:
        catalogue_sets(options.catalogue or list(catalogue.entries("tasks")))


if __name__ == "__main__":
    main()
