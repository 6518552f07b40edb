"""`explain`: worked solutions."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, overload

from heapbase.api.arguments import gather, task_list, wants_list
from heapbase.engine.solving.batch import solve_entry
from heapbase.language.writing.titles import russian_title
from heapbase.tasks.flags import MovesArgument, RangesArgument
from heapbase.tasks.sources import Entry, TaskArgument
from heapbase.teaching.explaining.explanation import Explanation as Explanation
from heapbase.teaching.explaining.explanation import check_format, explanation_of, save
from heapbase.teaching.explaining.method import Detail
from heapbase.teaching.explaining.places import parse_position
from heapbase.teaching.explaining.program import ProgramStyle
from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store


@overload
def explain(task: TaskArgument | None = None, **options: Any) -> Explanation: ...
@overload
def explain(task: Sequence[TaskArgument], **options: Any) -> list[Explanation]: ...
@overload
def explain(task: TaskArgument, second: TaskArgument, /, *more: TaskArgument, **options: Any) -> list[Explanation]: ...
def explain(  # type: ignore[misc]
    task: TaskArgument | Sequence[TaskArgument] | None = None,
    *more: TaskArgument,
    text: str | None = None,
    moves: MovesArgument = None,
    end: str | None = None,
    winner: str | None = None,
    start: str | None = None,
    range: RangesArgument = None,
    question: str | int | None = None,
    at: str | int | Sequence[int] | None = None,
    compact: bool = False,
    short: bool = False,
    out: str | os.PathLike[str] | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Explanation | list[Explanation]:
    """How each answer of a task is derived, or only that of one `question`; in a few lines if `compact`.

    Tasks are given as to `solve`, and several give a list. With `at`, a position such as "7,31" or "S=31", it is that
    position that is explained, and why it fits each question or does not. `out` saves the solutions as .docx, .pdf or
    .txt; or one task's trees as .png or .svg, its spreadsheet as .xlsx, or its program (or the `short` one) as .py.

    >>> "S = 29 не подходит" in explain("demo-2021", at="S=29", question=21).text
    True
    """
    path, tables = None if out is None else Path(out), Store(store)
    given = task_list(task, more)
    entries = gather(given, text=text, moves=moves, end=end, winner=winner, start=start, ranges=range, name=None)
    if path:
        check_format(path, len(entries))
    is_one = len(entries) == 1 and not wants_list(task, more)
    detail = Detail.COMPACT if compact else Detail.FULL

    def explained(entry: Entry) -> Explanation:
        compiled = compile_task(entry.source.spec)
        position = None if at is None else parse_position(str(at), compiled)
        return explanation_of(
            compiled,
            solve_entry(entry, tables, progress),
            tables,
            progress,
            name=russian_title(compiled.spec.title or "") or (Path(entry.label).name if entries[1:] else None),
            question=None if question is None else str(question),
            position=position,
            detail=detail,
        )

    explanations = []
    for entry in entries:
        try:
            explanations.append(explained(entry))
        except InputError as error:
            if len(entries) == 1:
                raise
            raise entry.located(error) from None
    if path:
        save(explanations, path, style=ProgramStyle.SHORT if short else ProgramStyle.PLAIN, detail=detail)
    return explanations[0] if is_one else explanations
