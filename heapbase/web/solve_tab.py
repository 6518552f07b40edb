"""Solve: from statements, files, the form or the catalogue to a list of tasks; one of them shown, and mended."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

from pydantic import BaseModel

from heapbase.engine.solving.answers import worst
from heapbase.language.morphology import capital
from heapbase.language.task_file import to_toml
from heapbase.language.writing.brief import brief
from heapbase.language.writing.players import players_of
from heapbase.language.writing.statement import word_task
from heapbase.language.writing.summary import question_text, question_title, summarize
from heapbase.language.writing.titles import russian_title
from heapbase.results import Notice, Solution, Source
from heapbase.tasks import catalogue, sources
from heapbase.tasks.sources import Entry
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.spreadsheet.workbook import has_spreadsheet
from heapbase.teaching.explaining.words import Narrator
from heapbase.web.doubts import still_doubted, with_readings
from heapbase.web.form.task import SAMPLE, TaskFields
from heapbase.web.jobs import Reply
from heapbase.web.open_task import OpenTask, mended, open_task
from heapbase.web.rendering import render
from heapbase.web.wording import STATUSES
from heapbase.web.workspace import NamedFile, Workspace
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import Task, compile_task
from heapbase_builder.rules.written import spec_of

MOST_TASKS = 200


class SolveRequest(BaseModel):
    """A `demo` from the catalogue, a `form`, the token of an `upload`, or a `text`: statements or a task file."""

    demo: str | None = None
    form: TaskFields | None = None
    upload: str | None = None
    text: str = ""


class ShowRequest(BaseModel):
    """A task by its `place`, from 0, in a list."""

    tasks: str
    place: int = 0


class MendRequest(ShowRequest):
    """The task as the `form` now says it, or else as `toml` does, and the doubts that are `settled`."""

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
        # With nothing to mend, it is only an error, and what was on the page stays.
        if len(entries) == 1 and isinstance(opened.outcome, InputError) and (request.form or not opened.model):
            raise opened.outcome
        tokens.append(workspace.tasks.put(opened))
    return show_task(workspace, ShowRequest(tasks=workspace.lists.put(tokens)), progress)


def _entries(workspace: Workspace, request: SolveRequest) -> list[Entry]:
    if request.form:
        return [Entry("-", None, Source(spec_of(request.form.model(SAMPLE))))]
    if request.upload:
        return _entries_in(workspace.uploads.get(request.upload))
    if request.demo is None:
        return sources.parse(request.text.encode(errors="replace"))
    # Only the catalogue: a name that came from a browser is never taken for a path.
    if (path := catalogue.find(request.demo)) is None:
        raise InputError(Message("page.no_such_example"))
    return sources.parse(path.read_bytes(), path.name)


def _entries_in(files: Sequence[NamedFile]) -> list[Entry]:
    return [entry for file in files for entry in sources.parse(file.data, file.name)]


def _title(entry: Entry) -> str:
    if isinstance(entry.content, Source) and entry.content.spec.title:
        return russian_title(entry.content.spec.title)
    file, _, number = entry.label.rpartition("#")
    if not number.isdecimal():
        return "Ваша задача" if entry.label == "-" else PurePath(entry.label).stem
    return f"Задача {number}" if file == "-" else f"{PurePath(file).stem}, задача {number}"


def mend_task(workspace: Workspace, request: MendRequest, progress: Progress) -> Reply:
    opened = workspace.tasks.get(_token(workspace, request))
    model = request.form.model(opened.model or SAMPLE) if request.form else compile_task(parse_spec(request.toml)).model
    model = with_readings(model, opened.read or model, opened.doubts, opened.settled, request.settled)
    source = still_doubted(spec_of(model), opened.doubts, request.settled)
    token = workspace.tasks.put(mended(opened, source, request.settled, workspace.store, progress))
    workspace.lists.get(request.tasks)[request.place] = token
    return show_task(workspace, request, progress)


def _token(workspace: Workspace, request: ShowRequest) -> str:
    tokens = workspace.lists.get(request.tasks)
    if not 0 <= request.place < len(tokens):
        raise InputError(Message("page.task_forgotten"))
    return tokens[request.place]


def show_task(workspace: Workspace, request: ShowRequest, progress: Progress) -> Reply:
    """The reply has `task` only if it is solved, so that the other tabs keep the last one that was."""
    token, listed = _token(workspace, request), workspace.listed(request.tasks)
    opened = listed[request.place]
    html = render(
        "solution.html",
        rows=[_row(each) for each in listed] if len(listed) > 1 else [],
        place=request.place,
        token=token,
        opened=opened,
        solved=_solved(opened) if opened.is_solved else None,
        editor=_editor(opened),
        statement=_statement(opened),
    )
    reply = {"html": html, "tasks": request.tasks, "place": request.place, "count": len(listed)}
    if not opened.is_solved:
        return reply
    return reply | {"task": {"token": token, "title": opened.title, "table": opened.solution.table}}


def _row(opened: OpenTask) -> dict[str, object]:
    if not opened.is_solved:
        state = "не прочитана" if isinstance(opened.entry.content, InputError) else "не решена"
        return {"title": opened.title, "rules": "", "answers": {}, "status": "unread", "status_text": state}
    task, solution = opened.task, opened.solution
    cells, status = brief(task.model), worst(list(solution.status.values()))
    return {
        "title": opened.title,
        "rules": f"{cells.moves}; {cells.end}",
        "answers": {name: _answer_text(task, solution, name) for name in solution.answers},
        "status": status,
        "status_text": STATUSES[status],
    }


def _solved(opened: OpenTask) -> dict[str, object]:
    task, solution = opened.task, opened.solution
    in_the_form = [*(doubt.notice for doubt in opened.doubts), *_rival_keys(opened)]
    return {
        "answers": [_answer(task, solution, name) for name in solution.answers],
        "rules": summarize(task.model).rules,
        "warnings": [notice.message for notice in solution.warnings if notice not in in_the_form],
        "has_spreadsheet": has_spreadsheet(task),
        "sql": solution.sql,
    }


def _rival_keys(opened: OpenTask) -> list[Notice]:
    return [notice for notice in opened.solution.warnings if notice.code == "rival_key"] if opened.is_solved else []


def _answer(task: Task, solution: Solution, name: str) -> dict[str, str]:
    answer, fits, status = solution.answers[name], solution.fits[name], solution.status[name]
    return {
        "name": name,
        "title": question_title(name),
        "question": capital(question_text(task.model, name)) if name in task.questions else "",
        "value": _answer_text(task, solution, name),
        "status": status,
        "status_text": STATUSES[status],
        "fits": "" if fits == [answer] or not any(fits) else "; ".join(map(words.runs, fits)),
    }


def _answer_text(task: Task, solution: Solution, name: str) -> str:
    text = Narrator(task).answer_text(task.questions.get(name, ()), solution.answers[name])
    return text or ("нет" if solution.status[name] == "exact" else "—")


def _statement(opened: OpenTask) -> str:
    """Its own words, while they may be needed to settle a doubt; or else the task as it now is, put into words."""
    content = opened.entry.content
    if isinstance(content, Source) and content.statement:
        return content.statement
    if not isinstance(content, Source) or len(opened.settled) < len(opened.doubts):
        return opened.entry.text
    with suppress(InputError):
        return word_task(content.spec).text
    return ""


def _editor(opened: OpenTask) -> dict[str, object] | None:
    if opened.model is None:
        return None
    content = opened.entry.content
    unread = [doubt.notice.question for doubt in opened.doubts if doubt.notice.question]
    open_doubts = len(opened.doubts) - len(opened.settled)
    is_sure = opened.is_solved and set(opened.solution.status.values()) == {"exact"}
    return {
        "form": TaskFields.of(opened.model, unread),
        "players": players_of(opened.model),
        "toml": to_toml(content.spec if isinstance(content, Source) else spec_of(opened.model)),
        "rival_keys": [key.message.arguments for key in _rival_keys(opened) if isinstance(key.message, Message)],
        "open_doubts": 0 if is_sure else open_doubts,
    }
