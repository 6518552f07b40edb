"""The answers of some members of a family, swept in memory."""

from collections.abc import Collection, Iterator

import numpy as np

from heapbase.engine.families import runners
from heapbase.engine.families.plan import Plan, Shard, plan_sweep
from heapbase_builder.families.formulas import run_starts
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.arrow_files import read_arrow

Numbers = tuple[int, ...]


def answers_of(
    family: TaskSpec, members: Collection[Numbers], progress: Progress, *, most_values: int
) -> dict[Numbers, dict[str, Numbers]]:
    """The answers by member and question, in a family with no choices. A member that is no valid task is left out."""
    (plan,) = plan_sweep(family, answers_only=True, progress=silent).plans.values()
    found: dict[Numbers, dict[str, Numbers]] = {}
    with runners.threads() as runner:
        for _, files in runner.run(_shards(plan, members), progress, total=len(members)):
            for file in (file for file in files if file.relation == "answers"):
                table = read_arrow(file.data)
                columns = (table[name].to_pylist() for name in ("question", "answer", *plan.parameters))
                for question, answer, *values in zip(*columns, strict=True):
                    found.setdefault(tuple(values), {})[question] = tuple(answer[:most_values])
    return found


def _shards(plan: Plan, members: Collection[Numbers]) -> Iterator[Shard]:
    """The members of one game must be next to each other."""
    rows = np.array(sorted(members, key=lambda one: ([one[place] for place in plan.rule_columns], one)), np.int64)
    edges = run_starts(rows[:, plan.rule_columns])[plan.games_each :: plan.games_each]
    for number, own in enumerate(np.split(rows, edges)):
        yield Shard(number, plan, own)
