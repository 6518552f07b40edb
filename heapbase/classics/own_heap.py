"""What `grundy` lists for a game of one heap in the task format: values from the builder's table, and their period."""

import os
from contextlib import ExitStack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from heapbase.classics.names import EXAMPLES
from heapbase.classics.results import GrundyTable
from heapbase.classics.tabled import read_rules
from heapbase.classics.words import Arguments
from heapbase.engine.scratch import scratch_store
from heapbase.tasks import catalogue
from heapbase_builder.building import build_table, check_impartial
from heapbase_builder.classics.sequence import MOST_VALUES
from heapbase_builder.classics.tables import stored_tables
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.families.formulas import Formulas
from heapbase_builder.messages import Message
from heapbase_builder.periods.search import every_heap, periodic_line
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.solvers.outcomes import LOSS, OUTCOMES, WIN
from heapbase_builder.store.store import Store

_NO_ROW = -1


def own_rules(game: str, arguments: Arguments, store: str | os.PathLike[str] | None) -> TaskSpec:
    """The rules that a catalogue name, a file or a stored table gives, if they are of one heap and no memory."""
    if game in EXAMPLES and not catalogue.find(game):
        raise InputError(Message("classics.not_one_heap", game=game, example=EXAMPLES[game]))
    spec = replace(read_rules(game, arguments, store), start={}, questions={})
    arguments.allow()
    if game in ("nim", "misere-nim"):
        spec = replace(spec, game=replace(spec.game, heaps=("s",)))
    fields = compile_task(spec).game.names
    if len(fields) > 1:
        raise InputError(Message("classics.several_fields", game=game, fields=", ".join(fields)))
    return spec


def own_listing(
    spec: TaskSpec, upto: int, store: Store, progress: Progress, *, name: str | None, outcomes: bool
) -> GrundyTable:
    """The Grundy values or the outcomes of heaps 0 to `upto`. They stay in the store only under a `name`."""
    if upto >= MOST_VALUES:
        raise LimitError(Message("classics.values_limit", limit=MOST_VALUES))
    game = compile_task(spec).game
    (heap,) = game.names
    if not outcomes:
        _check_has_values(game)
    values = np.full(upto + 1, _NO_ROW, np.int64)
    with ExitStack() as stack:
        tables = store if name else stack.enter_context(scratch_store())
        manifest = build_table(tables, name or "values", spec, {heap: (0, upto)}, progress, grundy=not outcomes)
        for table in stored_tables(manifest, tables.folder(manifest)):
            column = pc.index_in(table["outcome"].cast("string"), pa.array(OUTCOMES)) if outcomes else table["grundy"]
            values[table[heap].to_numpy()] = column.to_numpy()
    # A heap at which the game is over has no row. It is lost, and so worth 0, unless the last mover loses.
    finished = np.flatnonzero(values == _NO_ROW)
    values[finished] = np.where(Formulas([heap], [game.last_mover_wins])(finished[:, None])[0][:, 0], LOSS, WIN)
    line = periodic_line(game, every_heap(game, heap, {}), progress, grundy=not outcomes)
    of_outcomes, of_values = line.own_periods(0) if line else (None, None)
    period = of_outcomes if outcomes else of_values
    if line is None or period is None:
        return GrundyTable(tuple(values.tolist()), None, None)
    return GrundyTable(tuple(values.tolist()), max(0, line.repetition.heap_at(period.start)), period.length)


def _check_has_values(game: Game) -> None:
    try:
        check_impartial(game)
    except InputError as refusal:
        raise InputError(Message("periods.try_outcomes", refusal=refusal)) from None
