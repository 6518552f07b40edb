"""`check`: read a draft of a task as a strict editor would."""

import os

from heapbase.api.arguments import tasks_in_text
from heapbase.tasks import sources
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.checking.review import Review, review
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store


def check(
    task: TaskArgument | None = None,
    *,
    text: str | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Review:
    """Find what would make a task's key disputable, or too easy to hit by a wrong method.

    `task` is a statement, a task file or a catalogue name; or give the `text`. Nothing is stored, unless a `store` is
    named to keep the draft's table.

    >>> [finding.method for finding in check("demo-2024").findings]
    ['strict_end', 'not_sooner', 'guess_by_one', 'guess_by_step']
    """
    if task is not None and text is None:
        entry = sources.load_one(task)
    elif task is None and text is not None:
        entry = sources.only(tasks_in_text(text))
    else:
        raise InputError(Message("check.task_or_text"))
    return review(entry, progress, Store(store) if store else None)
