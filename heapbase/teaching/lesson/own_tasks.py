"""A teacher's own tasks, as the rows of a key or as a class set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from heapbase.engine.scratch import scratch_store
from heapbase.engine.solving.solver import solve_source
from heapbase.results import Notice
from heapbase.tasks.sources import Entry
from heapbase.teaching.doubts import doubt_reasons
from heapbase.teaching.explaining.document import solution_blocks
from heapbase.teaching.lesson.class_set import ClassSet, SetOrigin, SetTask, solve_with_slips, write_set
from heapbase.teaching.lesson.folder import NewFolder
from heapbase.teaching.lesson.handouts import PageLayout
from heapbase.teaching.lesson.own_words import asks_for_digits_in_a_row, own_words
from heapbase.teaching.sheets.answer_sheet import TASK_TITLE, Item, UnreadItem
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Language, Message, joined, worded
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

_FLAWS_SHOWN = 5
_LONGEST_NOTE = 300


class KeyRows:
    """Solves tasks one by one into rows of a key, and gathers their `warnings`.

    With `mark_inexact`, a task that cannot be read or solved gives an UnreadItem; without, an error.
    """

    def __init__(self, entries: Sequence[Entry], *, mark_inexact: bool) -> None:
        self.warnings: list[Notice] = []
        self._mark_inexact = mark_inexact
        self._namesakes = Counter(Path(label).name for label in {entry.label for entry in entries})
        self._first_error: InputError | None = None
        if not mark_inexact:
            for entry in entries:
                if isinstance(entry.content, InputError):
                    raise entry.located(entry.content)

    def row(self, entry: Entry, number: int, store: Store, progress: Progress) -> Item | UnreadItem:
        """Solve a task for the key. The row's `number` names a task that has no name."""
        label = self._label(entry, number)
        try:
            solution = solve_source(entry.source, store, progress, label=entry.label, suggested_name=entry.name)
        except InputError as error:
            if not self._mark_inexact:
                raise entry.located(error) from None
            self._first_error = self._first_error or entry.located(error)
            self.warn("unread_task", label, error)
            return UnreadItem(label, _shortened(worded(error, Language.RUSSIAN)))
        for notice in solution.warnings:
            self.warn(notice.code, label, notice.message)
        reasons = dict.fromkeys(reason for name in solution.answers for reason in doubt_reasons(solution, name))
        return Item(
            label,
            entry.source.spec,
            solution.answers,
            solution.status,
            note="\n".join(map(_shortened, reasons)),
            own_words=own_words(entry.source),
        )

    def warn(self, code: str, label: object, problem: object) -> None:
        self.warnings.append(Notice(code, Message("common.at", place=label, problem=problem)))

    def check(self, items: Sequence[Item]) -> None:
        """Refuses a key with no task at all, and one that is not exact unless its flaws may be marked."""
        if not items and self._first_error:
            raise self._first_error
        lines: list[str] = [
            Message("sheet.flaw", task=item.label, question=name, flaw=Message(f"sheet.flaw_{flaw}"))
            for item in items
            for name in item.answers
            if (flaw := item.flaw(name))
        ]
        if self._mark_inexact or not lines:
            return
        if len(lines) > _FLAWS_SHOWN:
            lines[_FLAWS_SHOWN:] = [Message("sheet.more_flaws", count=len(lines) - _FLAWS_SHOWN)]
        lines += [notice.message for notice in self.warnings[:_FLAWS_SHOWN]]
        raise InputError(Message("sheet.not_exact", flaws=joined("\n  ", lines)))

    def _label(self, entry: Entry, number: int) -> str:
        """A file's name without its folders, unless they are all that tells it from another."""
        if entry.label.startswith("-"):
            return f"{TASK_TITLE} {number}"
        name = Path(entry.label).name
        return entry.label if self._namesakes[name] > 1 else name


def own_set(
    entries: Sequence[Entry], target: NewFolder, *, layout: PageLayout, mark_inexact: bool, progress: Progress
) -> ClassSet:
    """A variant for each task, in order. With `mark_inexact`, a task that was not read is left out."""
    rows = KeyRows(entries, mark_inexact=mark_inexact)
    for entry in entries:
        if isinstance(entry.content, InputError):
            continue
        if entry.source.spec.is_family:
            raise InputError(Message("lesson.paper_of_family", task=entry.label))
        if not entry.source.spec.questions:
            raise InputError(Message("lesson.task_without_questions", task=entry.label))
    tasks = []
    for number, entry in enumerate(entries, 1):
        progress(Message("lesson.solving"), number - 1, len(entries))
        with scratch_store() as store:
            item = rows.row(entry, number, store, silent)
            if isinstance(item, UnreadItem) or (mark_inexact and not any(item.answers.values())):
                rows.warn("left_out", item.label, Message("lesson.left_out"))
                continue
            if entry.source.understood and not item.own_words:
                rows.warn("reworded", item.label, Message("lesson.reworded"))
            solution, records = solve_with_slips(entry.source, store)
            if item.own_words and asks_for_digits_in_a_row(item.own_words):
                records = {name: structs.replace(record, in_a_row=True) for name, record in records.items()}
            blocks = solution_blocks(entry.source, store, compact=layout.compact, solution=solution)
            # The variant's number takes the label's place, so the note tells which task it was.
            tasks.append(SetTask(replace(item, note=f"{item.label}\n{item.note}".strip()), records, blocks))
    rows.check([task.item for task in tasks])
    if not tasks:
        raise InputError(Message("lesson.no_tasks"))
    return write_set(tasks, target, origin=SetOrigin(), layout=layout, warnings=rows.warnings, progress=progress)


def _shortened(note: str) -> str:
    return note if len(note) <= _LONGEST_NOTE else f"{note[:_LONGEST_NOTE]}…"
