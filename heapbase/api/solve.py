"""`solve`: the answers to tasks."""

import os
from collections.abc import Sequence
from typing import Any, overload

from heapbase.api.arguments import gather, task_list, wants_list
from heapbase.engine.solving.batch import TaskBatch, solve_entry
from heapbase.results import Solution
from heapbase.tasks import sources
from heapbase.tasks.flags import MovesArgument, RangesArgument, StartArgument
from heapbase.tasks.sources import TaskArgument
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store


@overload
def solve(task: TaskArgument | None = None, **options: Any) -> Solution: ...
@overload
def solve(task: Sequence[TaskArgument], **options: Any) -> list[Solution]: ...
@overload
def solve(task: TaskArgument, second: TaskArgument, /, *more: TaskArgument, **options: Any) -> list[Solution]: ...
def solve(  # type: ignore[misc]
    task: TaskArgument | Sequence[TaskArgument] | None = None,
    *more: TaskArgument,
    text: str | None = None,
    moves: MovesArgument = None,
    end: str | None = None,
    winner: str | None = None,
    start: StartArgument = None,
    range: RangesArgument = None,
    name: str | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Solution | list[Solution]:
    """Answer a task's questions, building and storing the table that they need.

    A task is a catalogue name or the path of a task file or statement; or give its `text`, or `moves`, `end`, `start`
    and `range`. Several tasks, a list, a folder or a pattern such as "kp-*" give a list. Trust an answer only where its
    status is "exact". A list of values that is too long to write out comes as `Runs`.

    >>> solve("demo-2021").answers
    {'19': [18], '20': [31, 34], '21': [30]}
    """
    given = task_list(task, more)
    entries = gather(given, text=text, moves=moves, end=end, winner=winner, start=start, ranges=range, name=name)
    if not wants_list(task, more):
        return solve_entry(sources.only(entries), Store(store), progress, name)
    with TaskBatch(entries, Store(store), name) as batch:
        return [batch.solution(place, progress) for place, _ in enumerate(entries)]
