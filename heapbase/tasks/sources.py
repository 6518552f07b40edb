"""From what the user names (a catalogue entry, a task file, a statement, a folder, a pattern, stdin) to tasks."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from heapbase.files import read_bytes
from heapbase.results import Source
from heapbase.tasks import catalogue, paths
from heapbase.tasks.documents import file_text
from heapbase.tasks.vocabulary import topics
from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.rules.spec import TaskSpec, parse_spec
from heapbase_builder.store.names import derive_name

TaskArgument = str | os.PathLike[str] | TaskSpec | Source
_DOCUMENT_BYTES = 50_000_000
_NUMBERED = r"(.+)#([1-9][0-9]{0,5})"


@dataclass(frozen=True)
class Entry:
    """One task, or why it cannot be read. `label` is the argument as given, and `name` suggests its table's.

    `text` is what the reader was given: the spans of its errors and warnings count in it.
    """

    label: str
    name: str | None
    content: Source | InputError
    text: str = field(default="", repr=False)

    @property
    def source(self) -> Source:
        if isinstance(self.content, InputError):
            raise self.content
        return self.content

    def located(self, error: InputError) -> InputError:
        """The error with the name of this task, unless it has that already."""
        is_named = self.label in ("-", *str(error).split("'"))
        return error if is_named else InputError(Message("common.at", place=self.label, problem=error))


def load(argument: TaskArgument) -> list[Entry]:
    """Every task that the argument names. FILE#2 is the second of a file."""
    if isinstance(argument, TaskSpec | Source):
        return [Entry("-", None, argument if isinstance(argument, Source) else Source(argument))]
    if not isinstance(argument, str | os.PathLike):
        raise InputError(Message("files.not_a_name", type=type(argument).__name__))
    label = os.fspath(argument)
    if (numbered := re.fullmatch(_NUMBERED, label)) and not os.path.exists(label):  # noqa: PTH110
        entries = load(numbered[1])
        if len(entries) == 1 and isinstance(entries[0].content, InputError):
            return [replace(entries[0], label=label)]
        if int(numbered[2]) > len(entries):
            return [Entry(label, None, InputError(Message("files.fewer_tasks", path=numbered[1], count=len(entries))))]
        return [replace(entries[int(numbered[2]) - 1], label=label)]
    try:
        if paths.is_folder(label):
            return _load_folder(label)
        if paths.is_pattern(label):
            return _load_each(paths.matches(label))
        data = read_bytes("-" if label == "-" else _locate(label), _DOCUMENT_BYTES)
    except InputError as error:
        return [Entry(label, None, error)]
    return parse(data, label)


def names_several(argument: object) -> bool:
    """Whether it is a folder or a pattern, however many tasks it turns out to name."""
    label = os.fspath(argument) if isinstance(argument, str | os.PathLike) else ""
    return paths.is_folder(label) or (paths.is_pattern(label) and not re.fullmatch(_NUMBERED, label))


def _load_folder(folder: str) -> list[Entry]:
    """Files that have nothing to do with games are passed over."""
    if entries := [entry for entry in _load_each(paths.files_in(folder)) if not _is_unrelated(entry)]:
        return entries
    raise InputError(Message("files.empty_folder", path=folder))


def _is_unrelated(entry: Entry) -> bool:
    if isinstance(entry.content, Source):
        return False
    return entry.content.code in ("documents.no_game", "files.empty_text") or bool(
        entry.text and not topics(entry.text)
    )


def _load_each(labels: list[str]) -> list[Entry]:
    # `**` names a folder and also its files.
    return list({entry.label: entry for label in labels for entry in load(label)}.values())


def _locate(label: str) -> Path:
    if os.path.isfile(label):  # noqa: PTH113  (unlike Path's, it does not raise on a name that is too long)
        return Path(label)
    if found := catalogue.find(label):
        return found
    if re.fullmatch(r"[\w-]{1,100}", label) and not Path(label).exists():
        hint = did_you_mean(label, catalogue.entries())
        raise InputError(Message("files.unknown_name", name=label, hint=hint))
    return Path(label)


def parse(data: bytes, label: str = "-") -> list[Entry]:
    """The tasks in a file's content."""
    try:
        tasks = _read(data, is_toml=label.lower().endswith(".toml"))
    except InputError as error:
        tasks = [("", error)]
    name = None if label == "-" else derive_name(Path(label).stem)
    entries = [Entry(label, name, content, text) for text, content in tasks]
    if len(entries) == 1:
        return entries
    return [replace(entry, label=f"{label}#{n}", name=name and f"{name}_{n}") for n, entry in enumerate(entries, 1)]


def _read(data: bytes, *, is_toml: bool) -> list[tuple[str, Source | InputError]]:
    file = file_text(data)
    if not file.text.strip():
        raise InputError(Message("files.empty_text"))
    if file.plain and (is_toml or re.search(r"^[ \t]*(\[ *game *\]|(game\.)?moves *=)", file.text, re.MULTILINE)):
        if len(data) > limits.TASK_FILE_BYTES:
            raise LimitError(Message("files.task_file_too_large", limit=limits.TASK_FILE_BYTES))
        return [(file.text, Source(parse_spec(file.text)))]
    from heapbase.tasks.statements import statements

    return list(statements(file))


def load_one(argument: TaskArgument) -> Entry:
    return only(load(argument))


def only(entries: list[Entry]) -> Entry:
    if len(entries) > 1:
        raise InputError(Message("files.several_tasks", count=len(entries), example=entries[1].label))
    return entries[0]
