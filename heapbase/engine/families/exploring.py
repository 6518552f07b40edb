"""Solving the positions that a batch's starts can reach, all its games in one exploration."""

from dataclasses import dataclass
from math import inf

import numpy as np

from heapbase.engine.families.asking import start_positions
from heapbase.engine.families.batch import Batch
from heapbase_builder import table_policy
from heapbase_builder.errors import InputError
from heapbase_builder.families.formulas import run_starts
from heapbase_builder.progress import Progress
from heapbase_builder.solvers.reachable import FamilyExplorer
from heapbase_builder.solvers.rows import Rows
from heapbase_queries.session import Session

# The first fault of each game that has one, by the game's number.
Faults = dict[int, str]


@dataclass(frozen=True)
class Exploration:
    """The solved `rows`, which are `complete` if play can reach no more.

    The `near_faults` are so near a start that any question may meet them. The `faults` include them.
    """

    rows: Rows
    complete: bool
    near_faults: Faults
    faults: Faults


def explore(session: Session, batch: Batch, budget: float, progress: Progress) -> Exploration:
    """Take in the plies that the questions look at, and then about `budget` positions for each game."""
    explorer = batch.family.explorer().from_starts(start_positions(session, batch), progress)
    explorer.widen(table_policy.first_plies(batch.family.plies), table_policy.BOUNDED_BUDGETS[-1])
    near_faults = _faults(explorer, batch)
    explorer.widen(inf, budget * len(batch.games))
    return Exploration(explorer.solve(), explorer.complete, near_faults, _faults(explorer, batch))


def _faults(explorer: FamilyExplorer, batch: Batch) -> Faults:
    positions = explorer.faulty_positions()
    if not len(positions):
        return {}
    parameters = batch.members[:, batch.family.plan.rule_columns]
    numbers = dict(zip(map(tuple, parameters.tolist()), batch.game_numbers.tolist(), strict=True))
    faults, width = {}, parameters.shape[1]
    for position in positions[run_starts(positions[:, :width])].tolist():
        if (number := numbers[tuple(position[:width])]) not in faults:
            try:
                explorer.game.raise_fault(position)
            except InputError as error:
                faults[number] = str(error)
    return faults


def rows_of(batch: Batch, rows: Rows) -> Rows:
    """Those of the rows that belong to the batch's games."""
    wanted = set(map(tuple, batch.members[:, batch.family.plan.rule_columns].tolist()))
    parameters = [rows.fields[name] for name in batch.family.game.named("parameter")]
    keys = np.column_stack(parameters) if parameters else np.zeros((len(rows), 0), np.int64)
    firsts = run_starts(keys)
    chosen = np.array([tuple(key) in wanted for key in keys[firsts].tolist()], np.bool_)
    return rows if chosen.all() else rows[chosen.repeat(np.diff(firsts, append=len(rows)))]
