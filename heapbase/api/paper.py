"""`paper`: a class set from a teacher's own tasks."""

import os
from collections.abc import Sequence
from pathlib import Path

from heapbase.api.arguments import task_list
from heapbase.tasks import sources
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.lesson.class_set import ClassSet
from heapbase.teaching.lesson.folder import NewFolder
from heapbase.teaching.lesson.handouts import PageLayout
from heapbase.teaching.lesson.own_tasks import own_set
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store


def paper(
    tasks: TaskArgument | Sequence[TaskArgument],
    *more: TaskArgument,
    out: str | os.PathLike[str],
    per_page: int = 1,
    compact: bool = False,
    mark_inexact: bool = False,
    force: bool = False,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> ClassSet:
    """Write the same class set as `variants` does, from tasks, files or folders: a variant for each task, in order.

    A statement keeps its own words. An answer that is not exact, and a task that is not read, are refused; with
    `mark_inexact` the answer is marked in the key and never scored, and the task is left out.
    """
    layout, target = PageLayout(per_page, compact), NewFolder(Path(out), Store(store), force=force)
    entries = [entry for task in task_list(tasks, more) for entry in sources.load(task)]
    return own_set(entries, target, layout=layout, mark_inexact=mark_inexact, progress=progress)
