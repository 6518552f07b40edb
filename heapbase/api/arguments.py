"""From the arguments that several public functions share to the tasks that they name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from heapbase.results import Source
from heapbase.tasks import flags, sources
from heapbase.tasks.flags import MovesArgument, RangesArgument, StartArgument
from heapbase.tasks.sources import Entry, TaskArgument
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message


def task_list(first: TaskArgument | Sequence[TaskArgument] | None, more: Sequence[TaskArgument]) -> list[TaskArgument]:
    """The tasks of a call that takes them one by one, or as a list."""
    if first is None:
        return []
    return [*first, *more] if isinstance(first, Sequence) and not isinstance(first, str) else [first, *more]


def wants_list(first: TaskArgument | Sequence[TaskArgument] | None, more: Sequence[TaskArgument]) -> bool:
    """Whether the call gives a list of results, even if there is but one task: as for a folder or a pattern."""
    return bool(more) or isinstance(first, list | tuple) or sources.names_several(first)


def tasks_in_text(text: str) -> list[Entry]:
    return sources.parse(text.encode(errors="replace"))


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
    entries += [] if text is None else tasks_in_text(text)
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
