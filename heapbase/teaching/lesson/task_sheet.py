"""The answer sheet of the tasks and families that a teacher names."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from heapbase.results import Notice, Source
from heapbase.tasks import sources
from heapbase.tasks.sources import Entry, TaskArgument
from heapbase.teaching.lesson.members import SweptFamily, family_named_in, stored_family, swept_spec
from heapbase.teaching.lesson.own_tasks import KeyRows
from heapbase.teaching.sheets.answer_sheet import TASK_TITLE, AnswerSheet, Item, UnreadItem
from heapbase.teaching.sheets.formats import check_format, write_sheet
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.runs.listing import as_list
from heapbase_builder.store.store import Store

_MOST_MEMBERS = 100_000


@dataclass(frozen=True)
class Sheet:
    """The `file` that was written, and its `answers`: by task, then by question. A task that was not read has none."""

    file: Path
    answers: dict[str, dict[str, Sequence[int]]]
    warnings: tuple[Notice, ...]


def task_sheet(
    tasks: Sequence[TaskArgument],
    path: Path,
    *,
    where: str | None,
    sql: str | None,
    title: str,
    mark_inexact: bool,
    store: Store,
    progress: Progress,
) -> Sheet:
    """Solve the tasks and write their sheet. `where` or `sql` chooses among the members of a family."""
    _check_target(path, tasks, store)
    if where is not None and sql is not None:
        raise InputError(Message("sheet.where_and_sql"))
    if not tasks and sql is None:
        raise InputError(Message("sheet.no_task"))
    parts = [part for task in tasks for part in _parts(task, store, progress)] or [family_named_in(sql or "", store)]
    entries = [part for part in parts if isinstance(part, Entry)]
    key_rows = KeyRows(entries, mark_inexact=mark_inexact)
    if (where is not None or sql is not None) and len(entries) == len(parts):
        raise InputError(Message("sheet.no_family"))
    _check_target(path, [entry.label for entry in entries], store)
    rows: list[Item | UnreadItem] = []
    for part in parts:
        if isinstance(part, SweptFamily):
            rows += _members(part, where, sql)
        else:
            rows.append(key_rows.row(part, len(rows) + 1, store, progress))
    sheet = AnswerSheet(title, TASK_TITLE, rows)
    key_rows.check(sheet.items)
    write_sheet(sheet, path)
    return Sheet(path, _answers(sheet), tuple(key_rows.warnings))


def _answers(sheet: AnswerSheet) -> dict[str, dict[str, Sequence[int]]]:
    answers: dict[str, dict[str, Sequence[int]]] = {str(row.label): {} for row in sheet.rows}
    for item in sheet.items:
        answers[str(item.label)] = {name: as_list(answer) for name, answer in item.answers.items()}
    return answers


def _check_target(path: Path, tasks: Sequence[TaskArgument], store: Store) -> None:
    check_format(path)
    if store.owns(path):
        raise InputError(Message("sheet.inside_store", file=path))
    files = [os.fspath(task) for task in tasks if isinstance(task, str | os.PathLike)]
    for name in (spelling for file in files for spelling in (file, file.rpartition("#")[0])):
        if os.path.isfile(name) and path.is_file() and path.samefile(name):  # noqa: PTH113
            raise InputError(Message("sheet.would_replace", file=name))


def _parts(task: TaskArgument, store: Store, progress: Progress) -> Iterator[Entry | SweptFamily]:
    if stored := stored_family(task, store):
        yield stored
        return
    for entry in sources.load(task):
        if isinstance(entry.content, Source) and entry.content.spec.is_family:
            yield swept_spec(entry.content.spec, entry.name, store, progress)
        else:
            yield entry


def _members(family: SweptFamily, where: str | None, sql: str | None) -> list[Item]:
    members = family.matching(where) if sql is None else family.selected(sql)
    if not members:
        raise InputError(Message("sheet.no_member", family=family.name))
    if len(members) > _MOST_MEMBERS:
        raise LimitError(Message("sheet.too_many_members", count=len(members), limit=_MOST_MEMBERS))
    return family.items(members)
