"""`check`: read a draft of a task as a strict editor would."""

from heapbase.tasks import sources
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.checking.review import Review, review
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent


def check(task: TaskArgument | None = None, *, text: str | None = None, progress: Progress = silent) -> Review:
    """Find what would make a task's key disputable, or too easy to hit by a wrong method. Nothing is stored.

    `task` is a statement, a task file or a catalogue name; or give the `text`.

    >>> [finding.method for finding in check("demo-2024").findings]
    ['strict_end', 'not_sooner', 'guess_by_one', 'guess_by_step']
    """
    if task is not None and text is None:
        return review(sources.load_one(task), progress)
    if task is None and text is not None:
        return review(sources.only(sources.parse(text.encode(errors="replace"))), progress)
    raise InputError(Message("check.task_or_text"))
