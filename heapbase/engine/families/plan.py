"""How a family is cut into shards. The cut depends on the family alone, so any machine can resume or share the work."""

import hashlib
from collections.abc import Iterator
from math import prod

import msgspec
import numpy as np
from msgspec import Struct

from heapbase_builder.errors import InputError
from heapbase_builder.families.formulas import Members, box_around, run_starts
from heapbase_builder.families.grid import ParameterGrid
from heapbase_builder.families.starts import is_wide
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import names
from heapbase_builder.rules.intervals import Box, cells, is_finite
from heapbase_builder.rules.reach import enclose, may_fail, merge, start_box
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import Task, compile_task
from heapbase_builder.store.manifest import Ranges
from heapbase_queries.family_sql import TASK_FLAGS, answer_column

# Positions that are solved at once.
BATCH_CELLS = 4_000_000
SMALLEST_SHARD_CELLS = 600_000
_WANTED_SHARDS, _MOST_MEMBERS, _MOST_SHARING = 16, 16_384, 1_000
_UNBOUNDED_CELLS = 1_000


class Plan(Struct, frozen=True):
    """How a family's `members`, which lie within the ranges `parameters`, are swept: `games_each` games to a shard.

    Members that differ only in the `shared` parameters are one game, with one table. An interrupted sweep is found by
    the hash of these fields, so a change to them loses the work of an earlier release.
    """

    spec: TaskSpec
    answers_only: bool
    members: int
    parameters: Ranges
    shared: tuple[str, ...] = ()
    games_each: int = 1

    @property
    def key(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:16]

    @property
    def rule_columns(self) -> list[int]:
        """The places of the parameters that tell games apart."""
        return [place for place, name in enumerate(self.parameters) if name not in self.shared]


def compile_family(spec: TaskSpec) -> Task:
    """The task whose game has the parameters as fields, if it can be swept."""
    task = compile_task(spec, family=True)
    if not (parameters := task.game.named("parameter")):
        raise InputError(Message("families.no_family"))
    if not task.questions:
        raise InputError(Message("families.no_start_section"))
    taken = [*TASK_FLAGS, "reason", *(answer_column(question).lower() for question in task.questions)]
    for name in taken:
        if name in parameters:
            raise InputError(Message("families.column_taken", name=name))
        if taken.count(name) > 1:
            raise InputError(Message("families.column_twice", name=name))
    return task


def play_box(task: Task, parameters: Box) -> Box:
    """A box, perhaps infinite, that holds all of play in every member."""
    starts = dict.fromkeys(part.start for part in task.parts())
    boxes = [box for start in starts if (box := start_box(task.game, start, parameters | start.ranges(parameters)))]
    if not boxes:
        raise InputError(Message("families.no_starts_at_all", problem=Message("families.no_starts")))
    return enclose(task.game, merge(boxes)) | parameters


def plan_sweep(spec: TaskSpec, answers_only: bool, progress: Progress) -> Plan:
    task, grid = compile_family(spec), ParameterGrid(spec)
    count, parameters = 0, Box()
    for block in grid.blocks():
        count, seen = count + len(block), box_around(grid.names, block)
        parameters = merge([parameters or seen, seen])
        progress(Message("families.counting"), count, 0)
    if not count:
        raise InputError(Message("families.no_combination"))
    box = play_box(task, parameters)
    game_cells, shared = cells({name: ends for name, ends in box.items() if name not in parameters}), dict[str, int]()
    if game_cells <= BATCH_CELLS:
        shared = _shared_parameters(task, grid, parameters, box)
    else:
        game_cells = BATCH_CELLS // 4 if is_finite(box) else _UNBOUNDED_CELLS
    members_each = prod(shared.values())
    wanted = max(count // members_each // _WANTED_SHARDS, SMALLEST_SHARD_CELLS // game_cells)
    games_each = min(wanted, BATCH_CELLS // game_cells, _MOST_MEMBERS // members_each)
    return Plan(
        spec,
        answers_only=answers_only,
        members=count,
        parameters={name: (int(low), int(high)) for name, (low, high) in parameters.items()},
        shared=tuple(shared),
        games_each=max(1, int(games_each)),
    )


def _shared_parameters(task: Task, grid: ParameterGrid, parameters: Box, box: Box) -> dict[str, int]:
    """Parameters that the rules do not name, with how many values each has.

    There are none if one member could need a wider table than another, or meet a fault that another does not.
    """
    game = task.game
    if may_fail(game, box):
        return {}
    if any(is_wide(part.start.ranges(parameters)) for part in task.parts()):
        return {}
    needed, shared = names(*game.expressions()), dict[str, int]()
    for name, axis in reversed(grid.axes.items()):
        values = axis.count or int(cells({name: parameters[name]}))
        if name in needed or values * prod(shared.values()) > _MOST_SHARING:
            needed.update(axis.needs)
        else:
            shared = {name: values, **shared}
    return shared


def shards(plan: Plan) -> Iterator[Members]:
    """The members of `games_each` games at a time."""
    pending = np.zeros((0, len(plan.parameters)), np.int64)
    for block in ParameterGrid(plan.spec).blocks(plan.shared):
        pending = np.concatenate([pending, block])
        *whole, pending = np.split(
            pending, run_starts(pending[:, plan.rule_columns])[plan.games_each :: plan.games_each]
        )
        yield from whole
    yield pending
