"""What is made from solved tasks: a worked solution, files to hand out, the editor's check, and a sheet of answers."""

from typing import Literal

from pydantic import BaseModel

from heapbase.api.explain import explain
from heapbase.api.practice import practice
from heapbase.engine.solving.batch import solve_entry
from heapbase.teaching.checking.review import review
from heapbase.teaching.explaining.document import Solved
from heapbase.teaching.lesson.own_tasks import KeyRows
from heapbase.teaching.sheets.answer_sheet import TASK_TITLE, AnswerSheet
from heapbase.teaching.sheets.formats import write_sheet
from heapbase.web.jobs import Reply
from heapbase.web.rendering import render
from heapbase.web.workspace import Workspace
from heapbase_builder.progress import Progress


class TaskRequest(BaseModel):
    """Something to be made from one task, by its token."""

    task: str


class ExplainRequest(TaskRequest):
    """The worked solution. As "xlsx" it is the spreadsheet method."""

    format: Literal["html", "docx", "pdf", "xlsx"] = "html"


class SheetRequest(BaseModel):
    """The answers to a list of `tasks`, as a file."""

    tasks: str
    format: Literal["xlsx", "docx", "pdf"]


def worked_solution(workspace: Workspace, request: ExplainRequest, progress: Progress) -> Reply:
    """For the page, or as a file."""
    opened = workspace.tasks.get(request.task)
    if request.format != "html":
        source, store = opened.entry.source, workspace.store.root
        return workspace.offer_written(
            f"Решение.{request.format}", lambda path: explain(source, out=path, store=store, progress=progress)
        )
    solution = solve_entry(opened.entry, workspace.store, progress)
    with workspace.table_of(opened, progress) as (table, _):
        pieces = Solved(opened.task, solution, table).pieces(list(solution.answers))
    return {"html": render("explanation.html", pieces=pieces)}


def show_review(workspace: Workspace, request: TaskRequest, progress: Progress) -> Reply:
    return {"html": render("review.html", review=review(workspace.tasks.get(request.task).entry, progress))}


def practice_file(workspace: Workspace, request: TaskRequest, progress: Progress) -> Reply:
    source, store = workspace.tasks.get(request.task).entry.source, workspace.store.root
    return workspace.offer_written(
        "Тренажёр.html", lambda path: practice(source, out=path, store=store, progress=progress)
    )


def answer_sheet(workspace: Workspace, request: SheetRequest, progress: Progress) -> Reply:
    """Every task of the list has its row, and what is not exact is marked there."""
    entries = [opened.entry for opened in workspace.listed(request.tasks)]
    key = KeyRows(entries, mark_inexact=True)
    rows = [key.row(entry, number, workspace.store, progress) for number, entry in enumerate(entries, 1)]
    sheet = AnswerSheet("Ответы", TASK_TITLE, rows)
    key.check(sheet.items)
    return workspace.offer_written(f"Ответы.{request.format}", lambda path: write_sheet(sheet, path))
