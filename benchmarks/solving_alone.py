"""One box solved with nothing written: prints the seconds, the positions and the sum of their plies.

As for the C baseline, the time includes the first touch of memory and leaves out generating and compiling code.
"""

import sys
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

from heapbase.tasks.flags import parse_ranges
from heapbase_builder import building
from heapbase_builder.progress import silent
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.parser import parse_bounds
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.solvers.jit import Kernel
from heapbase_builder.solvers.layout import Layout
from heapbase_builder.solvers.ordered import OrderedPass
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.store import Draft


def main() -> None:
    game = compile_task(parse_spec(Path(sys.argv[1]).read_text(encoding="utf-8"))).game
    ranges = parse_ranges([flag.removeprefix("--range=") for flag in sys.argv[2:]])
    box: Box = {name: parse_bounds(text, name) for name, text in ranges.items()}
    compiling: list[float] = []
    solved: list[Any] = []

    def untimed(owner: type, method: str) -> Any:
        original = getattr(owner, method)

        def timed(*arguments: Any, **options: Any) -> Any:
            began = time.perf_counter()
            result = original(*arguments, **options)
            compiling.append(time.perf_counter() - began)
            return result

        return patch.object(owner, method, timed)

    def only_solve(solver: OrderedPass, layout: Layout, *_: object) -> None:
        list(solver.run())
        solved.append(lambda: solver.rows(0, layout.count))

    with (
        untimed(Kernel, "compile"),
        untimed(OrderedPass, "_emit_lines"),
        patch.object(building, "_write_ordered", only_solve),
        patch.object(building, "write_rows", lambda rows, *_: solved.append(lambda: rows)),
        patch.object(building, "require_memory"),
    ):
        began = time.perf_counter()
        building.build_box(game, box, Draft(Path()), silent)
        seconds = time.perf_counter() - began - sum(compiling)
    rows: Rows = solved[0]()
    print(seconds, len(rows), rows.min_plies.clip(0).sum(dtype="int64"))


if __name__ == "__main__":
    main()
