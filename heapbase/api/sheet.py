"""`sheet`: the key to any tasks, as a file."""

import os
from collections.abc import Sequence
from pathlib import Path

from heapbase.api.arguments import task_list
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.lesson.task_sheet import Sheet, task_sheet
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store


def sheet(
    tasks: TaskArgument | Sequence[TaskArgument] = (),
    *more: TaskArgument,
    out: str | os.PathLike[str],
    where: str | None = None,
    sql: str | None = None,
    title: str | None = None,
    mark_inexact: bool = False,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Sheet:
    """Write the answers to `out`: an .xlsx, .csv, .docx or .pdf file, or .xml for Moodle.

    A family gives its members: those that meet the SQL condition `where`, or whose parameters the query `sql` returns.
    An answer that is not exact, or is empty, and a task that is not read, are refused unless `mark_inexact` is set.

    >>> sheet("demo-2021", out="key.xlsx").answers
    {'demo-2021': {'19': [18], '20': [31, 34], '21': [30]}}
    """
    return task_sheet(
        task_list(tasks, more),
        Path(out),
        where=where,
        sql=sql,
        title=title or "Ответы",
        mark_inexact=mark_inexact,
        store=Store(store),
        progress=progress,
    )
