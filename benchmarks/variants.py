"""Class sets: how long one takes, and which of the catalogue's tasks give one.

By default it times `variants two-heaps --count 30` as a whole process with an empty store, in cold solves of one demo.
With --catalogue it chooses 10 variants like each catalogue task, without writing the documents.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks.engine import interleaved, print_table
from heapbase.tasks import catalogue
from heapbase.teaching.lesson.selection import SetRequest, select
from heapbase_builder.errors import InputError
from heapbase_builder.progress import silent
from heapbase_builder.store.store import Store

_COUNT = 10
_SETS = {
    "variants two-heaps --count 30": ["two-heaps"],
    "the same with --catch": ["two-heaps", "--catch"],
    "variants demo-2026 --count 30": ["demo-2026"],
}


def _cold(*arguments: str) -> Callable[[], float]:
    def seconds() -> float:
        with tempfile.TemporaryDirectory() as folder:
            command, began = [sys.executable, "-m", "heapbase", *arguments, "--store", "store"], time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            return time.perf_counter() - began

    return seconds


def set_times(runs: int) -> Iterator[Sequence[object]]:
    sets = (_cold("variants", *own, "--count", "30", "--seed", "1", "--out", "set") for own in _SETS.values())
    solve, *times = interleaved(runs, _cold("solve", "demo-2021"), *sets)
    for title, seconds in zip(_SETS, times, strict=True):
        yield title, f"{seconds:.1f}", f"{seconds / solve:.1f}"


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
        print_table(["command", "s", "cold solves"], set_times(options.runs))
    else:
        catalogue_sets(options.catalogue or list(catalogue.entries("tasks")))


if __name__ == "__main__":
    main()
