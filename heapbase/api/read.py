"""`read`: a statement as a task file."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from heapbase.api.arguments import tasks_in_text
from heapbase.files import write_file
from heapbase.language.task_file import to_toml, with_comments
from heapbase.language.writing.summary import summarize
from heapbase.results import Notice, Source
from heapbase.tasks import sources
from heapbase.tasks.sources import Entry, TaskArgument
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.choices import described_by_branch
from heapbase_builder.rules.task import model_of


@dataclass(frozen=True)
class TaskFile:
    """A statement as a task file. Its comments say what was `understood`, and repeat the warnings.

    `doubts` marks the questions that are "ambiguous", and those that are "unread" and so not in the file.
    """

    task: str
    text: str = field(repr=False)
    understood: str = field(repr=False)
    doubts: dict[str, str]
    warnings: tuple[Notice, ...]


def read(
    task: TaskArgument | None = None, *, text: str | None = None, out: str | os.PathLike[str] | None = None
) -> TaskFile:
    """Turn a Russian statement into a task file, to check or to edit.

    `task` is the path of a statement's file, with `#2` for the second task in it; or give the `text`. `out` is a file
    to write. A statement that is not understood raises an InputError whose `draft` has the understood part.

    >>> rules = "За ход можно добавить 1 камень или удвоить кучу. Побеждает тот, кто первым получит 29 или больше."
    >>> read(text=rules).text.splitlines()[-5:-3]
    ['moves = ["+1", "*2"]', 'end = "s >= 29"']
    """
    if task is not None and text is None:
        entries = sources.load(task)
    elif task is None and text is not None:
        entries = tasks_in_text(text)
    else:
        raise InputError(Message("reading.file_or_text"))
    result = read_entry(sources.only(entries))
    if out is not None:
        write_file(Path(out), result.text)
    return result


def read_entry(entry: Entry) -> TaskFile:
    """An entry as the text of a task file, headed by comments that say how it was understood."""
    source = entry.source
    understood = source.understood or described_by_branch(source.spec, lambda spec: summarize(model_of(spec)).text)
    text = with_comments([understood, *_cautions(source)], to_toml(source.spec))
    return TaskFile(entry.label, text, understood, dict(source.doubts), source.warnings)


def _cautions(source: Source) -> list[str]:
    lines: list[str] = [Message(f"reading.note_{doubt}", question=name) for name, doubt in source.doubts.items()]
    return lines + [Message("reading.note_warning", problem=notice.message) for notice in source.warnings]
