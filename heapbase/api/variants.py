"""`variants`: a class set from a task or a family."""

import os
from pathlib import Path

from heapbase.tasks.flags import RangesArgument, parse_ranges
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.lesson.class_set import ClassSet
from heapbase.teaching.lesson.family_set import family_set
from heapbase.teaching.lesson.folder import NewFolder
from heapbase.teaching.lesson.handouts import PageLayout
from heapbase.teaching.lesson.selection import SetRequest
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

_MOST_VARIANTS = 1000


def variants(
    family: TaskArgument,
    *,
    out: str | os.PathLike[str],
    count: int = 30,
    seed: int | None = None,
    where: str | None = None,
    range: RangesArgument = None,
    catch: bool | None = None,
    change_questions: bool = False,
    per_page: int = 1,
    compact: bool = False,
    force: bool = False,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> ClassSet:
    """Write a class set to the folder `out`: `count` tasks like a given one, no two with the same key.

    `family` is a task, a statement, a family or a sweep's name. `range` gives its parameters other ranges, and `where`
    is an SQL condition on its `tasks`. With `catch`, the default for a task, the variants are about equally hard and
    the usual wrong methods lose a point on them; `change_questions` may then ask for the largest value, a sum or a
    count instead. An earlier set in `out` is refused, or with `force` moved aside. Each key is found twice, by `sweep`
    and by `solve`. To save paper, put two variants `per_page`, and ask for `compact` solutions.
    """
    if type(count) is not int or not 1 <= count <= _MOST_VARIANTS:
        raise InputError(Message("lesson.bad_count", most=_MOST_VARIANTS, given=repr(count)))
    if seed is not None and type(seed) is not int:
        raise InputError(Message("lesson.bad_seed", given=repr(seed)))
    tables, layout = Store(store), PageLayout(per_page, compact)
    target = NewFolder(Path(out), tables, force=force)
    request = SetRequest(
        count=count, seed=seed, where=where, ranges=parse_ranges(range), catch=catch, change_questions=change_questions
    )
    return family_set(family, request, tables, target, layout, progress)
