"""One box solved with nothing written: prints the CPU seconds, the positions and the sum of their plies.

As for the C baseline, the time includes the first touch of memory and leaves out generating and compiling code.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

from heapbase.tasks.flags import parse_ranges
from heapbase_builder import building, out_of_core
from heapbase_builder.progress import silent
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.parser import parse_bounds
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.solvers import graph, retrograde
from heapbase_builder.solvers.jit import Kernel
from heapbase_builder.solvers.layout import Layout
from heapbase_builder.solvers.ordered import OrderedPass
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.solvers.slabs import slab_cells
from heapbase_builder.store.store import Draft

_COUNTED_AT_ONCE = 1 << 16
_COMPILING = (
    (Kernel, "compile"),
    (OrderedPass, "_emit_line"),
    (Layout, "_cutter"),
    (graph, "_box_kernel"),
    (retrograde, "_kernel"),
)


class Stopwatch:
    def __init__(self) -> None:
        self._began = time.thread_time()

    @property
    def seconds(self) -> float:
        return time.thread_time() - self._began

    @contextmanager
    def paused(self) -> Iterator[None]:
        seconds = self.seconds
        yield
        self._began = time.thread_time() - seconds


class Tally:
    """Stands in for the writer of files, and counts the rows while the watch is stopped."""

    def __init__(self, watch: Stopwatch) -> None:
        self._watch = watch
        self.cells = self.positions = self.plies = 0

    def write(self, number: int, rows: Callable[[int, int], Rows]) -> None:
        with self._watch.paused():
            start, stop = slab_cells(number, self.cells)
            for first in range(start, stop, _COUNTED_AT_ONCE):
                some = rows(first, min(first + _COUNTED_AT_ONCE, stop))
                self.positions += len(some)
                self.plies += int(some.min_plies.clip(0).sum(dtype="int64"))

    def has(self, number: int) -> bool:
        return False

    is_writing = has

    def report(self, _: int) -> None:
        """There is nothing to show, and nothing to wait for."""

    wait_for = report


def main() -> None:
    game = compile_task(parse_spec(Path(sys.argv[1]).read_text(encoding="utf-8"))).game
    ranges = parse_ranges([flag.removeprefix("--range=") for flag in sys.argv[2:]])
    box: Box = {name: parse_bounds(text, name) for name, text in ranges.items()}
    job = building.BoxBuild(game, box, grundy=False)
    watch = Stopwatch()
    tally = Tally(watch)

    def writer(_: Draft, cells: int, *__: Any, **___: Any) -> nullcontext[Tally]:
        tally.cells = cells
        return nullcontext(tally)

    for owner, name in _COMPILING:
        setattr(owner, name, watch.paused()(getattr(owner, name)))
    # With no files to read back, every slab stays for as long as a move can reach it.
    with patch.object(building, "PositionsWriter", writer), patch.object(out_of_core, "SPARE_BYTES", 2**40):
        job.run(Draft(Path()), silent)
    print(watch.seconds, tally.positions, tally.plies)


if __name__ == "__main__":
    main()
