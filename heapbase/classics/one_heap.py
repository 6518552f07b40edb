"""The Grundy values of a one-heap game in the task format, from the builder's table."""

import os
import tempfile
from contextlib import ExitStack

import numpy as np
from msgspec.structs import replace

from heapbase.classics.names import EXAMPLES
from heapbase.classics.tabled import read_rules
from heapbase.classics.words import Arguments
from heapbase.tasks import catalogue
from heapbase_builder.building import build_table
from heapbase_builder.classics.sequence import MOST_VALUES
from heapbase_builder.classics.tables import stored_tables
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store


def built_values(
    game: str,
    arguments: Arguments,
    upto: int,
    name: str | None,
    store: str | os.PathLike[str] | None,
    progress: Progress,
) -> tuple[int, ...]:
    """A heap at which the game is over has no row in the table, and is worth 0."""
    if game in EXAMPLES and not catalogue.find(game):
        raise InputError(f"{game} is no game of one heap; try: heapbase position {game} {EXAMPLES[game]}")
    spec = replace(read_rules(game, arguments, store), start={}, questions={})
    arguments.allow()
    if game in ("nim", "misere-nim"):
        spec = replace(spec, game=replace(spec.game, heaps=("s",)))
    fields = compile_task(spec).game.names
    if len(fields) > 1:
        raise InputError(
            f"{game} has the fields {', '.join(fields)}, not one heap; use: heapbase build {game} --grundy"
        )
    if upto >= MOST_VALUES:
        raise LimitError(f"a Grundy table holds at most {MOST_VALUES:,} values")
    with ExitStack() as stack:
        tables = Store(store if name else stack.enter_context(tempfile.TemporaryDirectory()))
        manifest = build_table(tables, name or "values", spec, {fields[0]: (0, upto)}, progress, grundy=True)
        values = np.zeros(upto + 1, np.int64)
        for table in stored_tables(manifest, tables.folder(manifest)):
            values[table[fields[0]].to_numpy()] = table["grundy"].to_numpy()
    return tuple(values.tolist())
