import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from heapbase.api.solve import solve_entry
from heapbase.results import Notice
from heapbase.tasks import sources
from heapbase.tasks.sources import Entry, TaskArgument
from heapbase.teaching.lesson.members import SweptFamily, family_named_in, is_family, stored_family, swept
from heapbase.teaching.sheets.answer_sheet import AnswerSheet, Item, check_format, write_sheet
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

_MOST_MEMBERS = 100_000
_FLAWS_SHOWN = 5


@dataclass(frozen=True)
class Sheet:
    """The `file` that was written, and its `answers`: by task, then by question."""

    file: Path
    answers: dict[str, dict[str, list[int]]]
    warnings: tuple[Notice, ...]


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
    An answer that is not exact, or is empty, is refused unless `mark_inexact` is set.

    >>> sheet("demo-2021", out="key.xlsx").answers
    {'demo-2021': {'19': [18], '20': [31, 34], '21': [30]}}
    """
    given = [*tasks, *more] if isinstance(tasks, Sequence) and not isinstance(tasks, str) else [tasks, *more]
    path, tables = Path(out), Store(store)
    _check_target(path, given, tables)
    if where is not None and sql is not None:
        raise InputError("give either --where or --sql, not both")
    if not given and sql is None:
        raise InputError("name a task, as in `heapbase sheet demo-2026 --out key.xlsx`")
    chooses = where is not None or sql is not None
    parts = [part for task in given for part in _parts(task, tables, progress)] or [family_named_in(sql or "", tables)]
    if chooses and not any(isinstance(part, SweptFamily) for part in parts):
        raise InputError("--where and --sql choose members of a family, but no family is named")
    items: list[Item] = []
    warnings: list[Notice] = []
    for part in parts:
        if isinstance(part, SweptFamily):
            items += _members(part, where, sql)
            continue
        try:
            solution = solve_entry(part, tables, progress)
        except InputError as error:
            raise _labelled(error, part) from None
        label = f"Задача {len(items) + 1}" if part.label.startswith("-") else _short(part, parts)
        items.append(Item(label, part.source.spec, solution.answers, solution.status))
        warnings += [Notice(notice.code, f"{label}: {notice.message}") for notice in solution.warnings]
    if not mark_inexact:
        _refuse_flaws(items, warnings)
    write_sheet(AnswerSheet(title or "Ответы", "Задача", items), path)
    answers = {str(item.label): {name: list(answer) for name, answer in item.answers.items()} for item in items}
    return Sheet(path, answers, tuple(warnings))


def _check_target(path: Path, tasks: Sequence[TaskArgument], store: Store) -> None:
    check_format(path)
    if store.owns(path):
        raise InputError(f"--out: '{path}' is inside the store; choose another folder")
    files = [os.fspath(task) for task in tasks if isinstance(task, str | os.PathLike)]
    for name in (spelling for file in files for spelling in (file, file.rpartition("#")[0])):
        if os.path.isfile(name) and path.is_file() and path.samefile(name):  # noqa: PTH113
            raise InputError(f"--out: the sheet would replace '{name}', which holds the tasks; choose another file")


def _parts(task: TaskArgument, store: Store, progress: Progress) -> Iterator[Entry | SweptFamily]:
    if stored := stored_family(task, store):
        yield stored
        return
    for entry in sources.load(task):
        if isinstance(entry.content, InputError):
            raise _labelled(entry.content, entry)
        if is_family(entry.source.spec):
            yield swept(entry.source if entry.label == "-" else task, store, progress)
        else:
            yield entry


def _labelled(error: InputError, entry: Entry) -> InputError:
    named = entry.label in ("-", *str(error).split("'"))
    return error if named else InputError(Message("common.at", place=entry.label, problem=error))


def _short(entry: Entry, parts: Sequence[Entry | SweptFamily]) -> str:
    """Without its folders, unless they are all that tells it from another."""
    name = Path(entry.label).name
    others = (part.label for part in parts if isinstance(part, Entry) and part.label != entry.label)
    return entry.label if any(Path(label).name == name for label in others) else name


def _members(family: SweptFamily, where: str | None, sql: str | None) -> list[Item]:
    members = family.matching(where) if sql is None else family.selected(sql)
    if not members:
        raise InputError(f"no member of '{family.name}' is chosen, so there is nothing to write")
    if len(members) > _MOST_MEMBERS:
        raise LimitError(f"{len(members):,} members are more than a sheet's limit of {_MOST_MEMBERS:,}; add --where")
    return family.items(members)


def _refuse_flaws(items: Sequence[Item], warnings: Sequence[Notice]) -> None:
    flaws = [f"{i.label}: answer {name} is {flaw}" for i in items for name in i.answers if (flaw := i.flaw(name))]
    if flaws:
        lines = flaws[:_FLAWS_SHOWN] + [f"and {len(flaws) - _FLAWS_SHOWN:,} more"] * (len(flaws) > _FLAWS_SHOWN)
        lines += [notice.message for notice in warnings[:_FLAWS_SHOWN]]
        raise InputError(
            "the key is not exact, so no sheet was written:\n  "
            + "\n  ".join(lines)
            + "\nLeave these tasks out (of a family: --where well_formed), or add --mark-inexact"
        )
