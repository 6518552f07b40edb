"""Solve: from statements, files, the form or the catalogue to a list of tasks; one of them shown, and mended."""

from pathlib import PurePath

from pydantic import BaseModel

from heapbase.api.arguments import tasks_in_text
from heapbase.language.writing.titles import russian_title
from heapbase.results import Source
from heapbase.tasks import catalogue, sources
from heapbase.tasks.sources import Entry
from heapbase.web.doubts import still_doubted
from heapbase.web.first_release import ExamForm
from heapbase.web.form.task import SAMPLE, TaskFields
from heapbase.web.jobs import Reply
from heapbase.web.open_task import OpenTask, mended, open_task
from heapbase.web.readings import with_readings
from heapbase.web.rendering import render
from heapbase.web.task_view import editor_of, listed_task, shown_solution, statement_of
from heapbase.web.workspace import Workspace
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import spec_of

MOST_TASKS = 200


class SolveRequest(BaseModel):
    """A `demo` from the catalogue, a `form`, the token of an `upload`, or a `text`: statements or a task file.

    Of several tasks, the one with this `number` is shown.
    """

    demo: str | None = None
    form: TaskFields | ExamForm | None = None
    upload: str | None = None
    text: str = ""
    number: int = 1


class ShowRequest(BaseModel):
    """A task by its `place`, from 0, in a list."""

    tasks: str
    place: int = 0


class MendRequest(ShowRequest):
    """The `task` as the `form` now says it, or else as `toml` does, and the doubts that are `settled`.

    The form's rows count in the task that filled it, which the list may no longer hold.
    """

    task: str
    form: TaskFields | None = None
    toml: str = ""
    settled: dict[int, int] = {}


def solve_tasks(workspace: Workspace, request: SolveRequest, progress: Progress) -> Reply:
    entries = _entries(workspace, request)
    if len(entries) > MOST_TASKS:
        raise LimitError(Message("page.too_many_tasks", count=len(entries), limit=MOST_TASKS))
    tokens = []
    for place, entry in enumerate(entries):
        progress(Message("page.solving"), place, len(entries))
        opened = open_task(_title(entry), entry, workspace.store, progress)
        if len(entries) == 1:
            _check_worth_showing(opened, request)
        tokens.append(workspace.tasks.put(opened))
    return show_task(workspace, ShowRequest(tasks=workspace.lists.put(tokens), place=request.number - 1), progress)


def solve_or_fail(workspace: Workspace, request: SolveRequest, progress: Progress) -> Reply:
    """For scripts, to which "done" means that there is a solved `task`. The page also shows one that needs mending."""
    reply = solve_tasks(workspace, request, progress)
    return reply if "task" in reply else reply | {"state": "failed"}


def _check_worth_showing(opened: OpenTask, request: SolveRequest) -> None:
    """A task with nothing to mend is only an error, so what was on the page stays."""
    if opened.is_no_game:
        raise InputError(Message("page.no_game"))
    if isinstance(opened.outcome, InputError) and (request.form or not opened.model):
        raise opened.outcome


def _entries(workspace: Workspace, request: SolveRequest) -> list[Entry]:
    if request.form:
        spec = request.form.spec() if isinstance(request.form, ExamForm) else spec_of(request.form.model(SAMPLE))
        return [Entry("-", None, Source(spec))]
    if request.upload:
        files = workspace.uploads.get(request.upload)
        return [entry for file in files for entry in sources.parse(file.data, file.name)]
    if request.demo is None:
        return tasks_in_text(request.text)
    # Only the catalogue: a name that came from a browser is never taken for a path.
    if (path := catalogue.find(request.demo)) is None:
        raise InputError(Message("page.no_such_example"))
    return sources.parse(path.read_bytes(), path.name)


def _title(entry: Entry) -> str:
    if isinstance(entry.content, Source) and entry.content.spec.title:
        return russian_title(entry.content.spec.title)
    file, _, number = entry.label.rpartition("#")
    if not number.isdecimal():
        return "Ваша задача" if entry.label == "-" else PurePath(entry.label).stem
    return f"Задача {number}" if file == "-" else f"{PurePath(file).stem}, задача {number}"


def mend_task(workspace: Workspace, request: MendRequest, progress: Progress) -> Reply:
    """Solve a task again as the user has corrected it, in the form or as TOML."""
    tokens, opened = _tokens(workspace, request), workspace.tasks.get(request.task)
    model = request.form.model(opened.model or SAMPLE) if request.form else compile_task(parse_spec(request.toml)).model
    model = with_readings(model, opened.read or model, opened.doubts, opened.settled, request.settled)
    source = still_doubted(spec_of(model), opened.doubts, request.settled)
    tokens[request.place] = workspace.tasks.put(mended(opened, source, request.settled, workspace.store, progress))
    return show_task(workspace, request, progress)


def _tokens(workspace: Workspace, request: ShowRequest) -> list[str]:
    """The list, which must have the place that is asked for."""
    tokens = workspace.lists.get(request.tasks)
    if not 0 <= request.place < len(tokens):
        raise InputError(Message("page.task_forgotten"))
    return tokens


def show_task(workspace: Workspace, request: ShowRequest, progress: Progress) -> Reply:
    """The reply has the `task`'s token only if it is solved, so that the other tabs keep the last one that was."""
    token, listed = _tokens(workspace, request)[request.place], workspace.listed(request.tasks)
    opened = listed[request.place]
    html = render(
        "solution.html",
        rows=[listed_task(each) for each in listed] if len(listed) > 1 else [],
        place=request.place,
        token=token,
        opened=opened,
        solved=shown_solution(opened),
        editor=editor_of(opened),
        statement=statement_of(opened),
    )
    reply = {"html": html, "tasks": request.tasks, "place": request.place, "count": len(listed)}
    if not opened.is_solved:
        return reply
    return reply | {"task": token, "title": opened.title, "table": opened.solution.table}
