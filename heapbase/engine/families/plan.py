"""How a family is cut into shards. The cut depends on the family alone, so any machine can resume or share the work."""

import hashlib
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from heapbase_builder.errors import InputError
from heapbase_builder.families.formulas import Members, box_around, run_starts
from heapbase_builder.families.grid import ParameterGrid
from heapbase_builder.families.starts import is_wide
from heapbase_builder.families.stored import shard_number
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.choices import branches_of, member_label, with_choices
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
    """How a branch's `members`, which lie within the ranges `parameters`, are swept: `games_each` games to a shard.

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
    def rule_columns(self) -> list[int]:
        """The places of the parameters that tell games apart."""
        return [place for place, name in enumerate(self.parameters) if name not in self.shared]


class SweepPlan(Struct, frozen=True):
    """A plan for each branch of a family that has members, by its number among all `branch_count` of them."""

    spec: TaskSpec
    answers_only: bool
    plans: dict[int, Plan]
    branch_count: int

    @property
    def key(self) -> str:
        """What an interrupted sweep is known by."""
        # Released sweeps had one branch, and are known by its plan alone.
        known_by = self.plans[0] if self.plans.keys() == {0} and self.plans[0].spec == self.spec else self
        return hashlib.sha256(msgspec.json.encode(known_by)).hexdigest()[:16]

    @property
    def members(self) -> int:
        return sum(plan.members for plan in self.plans.values())

    def shards(self) -> Iterator["Shard"]:
        for branch, plan in self.plans.items():
            for place, members in enumerate(_cut(plan)):
                yield Shard(shard_number(place, branch, self.branch_count), plan, members)


class Shard(NamedTuple):
    """Members of one branch that are solved, and stored, as one piece of work."""

    number: int
    plan: Plan
    members: Members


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


def plan_sweep(spec: TaskSpec, answers_only: bool, progress: Progress) -> SweepPlan:
    """Decide how each branch of a family is solved, and how its members are cut into shards."""
    branches, plans = branches_of(spec), {}
    for number, branch in enumerate(branches):
        try:
            if plan := _plan_branch(branch.spec, answers_only, progress):
                plans[number] = plan
                if branch.chosen:
                    # Here a choice is no number, so a formula that takes it for one is refused.
                    compile_task(with_choices(spec, branch.chosen), family=True)
        except InputError as error:
            if not branch.chosen:
                raise
            raise type(error)(Message("common.at", place=member_label(branch.chosen), problem=error)) from None
    if not plans:
        raise InputError(Message("families.no_combination"))
    return SweepPlan(spec, answers_only, plans, len(branches))


def _plan_branch(spec: TaskSpec, answers_only: bool, progress: Progress) -> Plan | None:
    """None if the constraint leaves it no member."""
    task = compile_family(spec)
    grid = ParameterGrid(task.model)
    count, parameters = 0, Box()
    for block in grid.blocks():
        count, seen = count + len(block), box_around(grid.names, block)
        parameters = merge([parameters or seen, seen])
        progress(Message("families.counting"), count, 0)
    if not count:
        return None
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


def _cut(plan: Plan) -> Iterator[Members]:
    """The members of `games_each` games at a time."""
    pending = np.zeros((0, len(plan.parameters)), np.int64)
    for block in ParameterGrid(compile_family(plan.spec).model).blocks(plan.shared):
        pending = np.concatenate([pending, block])
        *whole, pending = np.split(
            pending, run_starts(pending[:, plan.rule_columns])[plan.games_each :: plan.games_each]
        )
        yield from whole
    yield pending
