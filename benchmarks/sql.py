"""Users' SQL: listing a large store, a further query on a connection, and all_tasks, each against the slow way.

python -m benchmarks.sql
"""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from heapbase.api.connect import connect
from heapbase.api.solve import solve
from heapbase.api.sql import sql

TABLES = 300
ORIGINALS = ("demo-2021", "demo-2023", "demo-2025", "kp-050", "kp-095", "kp-102", "kp-103", "kp-110", "kp-129")
LOOKUP = "SELECT outcome FROM demo_2021.positions WHERE a = 7 AND b = 31"


def compare(title: str, quick: Callable[[], object], slow: Callable[[], object]) -> None:
    """The slow way runs first. Both must give the same."""
    seconds, results = [], []
    for run in (slow, quick):
        began = time.process_time()
        results.append(run())
        seconds.append(time.process_time() - began)
    assert results[0] == results[1], title
    print(f"| {title} | {seconds[1]:.3f} | {seconds[0]:.2f} | {seconds[0] / seconds[1]:.0f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        store, empty = Path(folder, "store"), Path(folder, "empty")
        names = [solution.table for solution in solve(ORIGINALS, store=store)]
        for number in range(len(names), TABLES):
            shutil.copytree(store / "tables" / names[number % len(names)], store / "tables" / f"copy_{number}")
        sql("SELECT 1", store=store)  # loads Polars
        listing = "SELECT schema, name, column_names FROM (SHOW ALL TABLES) WHERE schema != 'main' ORDER BY ALL"
        print("| what | CPU, s | the slow way, s | ratio |\n|---|---|---|---|")
        compare(
            f"`SHOW ALL TABLES` over {TABLES} tables, against defining each by `connect()`",
            lambda: sql(listing, store=store).rows(),
            lambda: connect(store=store).execute(listing).fetchall(),
        )
        connection = connect("demo-2021", store=store)
        compare(
            "a position on an open connection, against `heapbase.sql`",
            lambda: connection.execute(LOOKUP).fetchall(),
            lambda: sql(LOOKUP, store=store).rows(),
        )

        def all_tasks() -> object:
            return sql("FROM all_tasks", store=empty).rows()

        compare("`all_tasks` again, against the first time", all_tasks, all_tasks)


if __name__ == "__main__":
    main()
