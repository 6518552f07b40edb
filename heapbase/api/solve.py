"""Answering tasks."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, overload

from heapbase.engine.solving.batch import TaskBatch
from heapbase.engine.solving.batch import solve_entry as solve_entry
from heapbase.results import Solution, Source
from heapbase.tasks import flags, sources
from heapbase.tasks.flags import MovesArgument, RangesArgument, StartArgument
from heapbase.tasks.sources import Entry, TaskArgument
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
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
    several = isinstance(task, list | tuple) or sources.names_several(task)
    given: Any = [*task, *more] if isinstance(task, list | tuple) else [] if task is None else [task, *more]
    entries = gather(given, text=text, moves=moves, end=end, winner=winner, start=start, ranges=range, name=name)
    if not (several or more):
        return solve_entry(sources.only(entries), Store(store), progress, name)
    with TaskBatch(entries, Store(store), name) as batch:
        return [batch.solution(place, progress) for place, _ in enumerate(entries)]


def gather(
    tasks: Sequence[TaskArgument],
    *,
    text: str | None = None,
    moves: MovesArgument,
    end: str | None,
    winner: str | None,
    start: StartArgument,
    ranges: RangesArgument,
    name: str | None,
) -> list[Entry]:
    """The tasks that a call names, each read or refused."""
    parsed = flags.parse_ranges(ranges)
    if not tasks and text is None:
        if moves is None and end is None:
            raise InputError(Message("solve.no_task"))
        return [Entry("-", None, Source(flags.task_from_flags(moves, end, winner, start, parsed)))]
    if any(flag is not None for flag in (moves, end, winner, start)):
        raise InputError(Message("solve.task_and_flags"))
    entries = [entry for task in tasks for entry in sources.load(task)]
    entries += [] if text is None else sources.parse(text.encode(errors="replace"))
    if name is not None and len(entries) > 1:
        raise InputError(Message("solve.one_name", count=len(entries)))
    return list(_with_ranges(entries, parsed) if parsed else _with_own_names(entries))


def _with_own_names(entries: list[Entry]) -> Iterator[Entry]:
    """Different tasks from files of one name must not share a table."""
    owners: dict[str | None, object] = {}
    for entry in entries:
        yield entry if owners.setdefault(entry.name, entry.content) == entry.content else replace(entry, name=None)


def _with_ranges(entries: list[Entry], ranges: dict[str, str]) -> Iterator[Entry]:
    for entry in entries:
        try:
            spec = flags.with_ranges(entry.source.spec, ranges)
            yield replace(entry, name=None, content=replace(entry.source, spec=spec, understood=None))
        except InputError as error:
            yield replace(entry, content=error)
