"""`practice`: one HTML file on which a pupil trains."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from heapbase.api.arguments import task_list
from heapbase.files import write_file
from heapbase.results import Notice
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.practice.exercises import MOST_TASKS, PracticeTasks
from heapbase.teaching.practice.page import practice_page
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class Practice:
    """A practice file that was written, with `count` tasks. `seed` makes the same file again."""

    path: Path
    count: int
    seed: int | None
    warnings: tuple[Notice, ...]


def practice(
    tasks: TaskArgument | Sequence[TaskArgument],
    *more: TaskArgument,
    out: str | os.PathLike[str],
    count: int | None = None,
    seed: int | None = None,
    where: str | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Practice:
    """Write one HTML file that works offline: tasks, verdicts with the likely mistake, solutions, and games to play.

    A family gives `count` members (10 unless told), chosen by `seed` and `where` as in `variants`. One task is followed
    by others like it, up to that count. Several tasks are taken as they are. The file holds the keys.
    """
    path = Path(out)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(Message("practice.bad_format", file=path))
    if count is not None and (type(count) is not int or not 1 <= count <= MOST_TASKS):
        raise InputError(Message("practice.bad_count", most=MOST_TASKS, given=repr(count)))
    if seed is not None and type(seed) is not int:
        raise InputError(Message("lesson.bad_seed", given=repr(seed)))
    gathered = PracticeTasks(Store(store), progress, count=count, seed=seed, where=where)
    exercises = gathered.exercises(task_list(tasks, more))
    write_file(path, practice_page(exercises).encode())
    return Practice(path, len(exercises), gathered.seed, tuple(gathered.warnings))
