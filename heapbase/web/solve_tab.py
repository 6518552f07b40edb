"""Solve: from a statement, a form or a demo to answers."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import BaseModel

from heapbase.api.explain import explain
from heapbase.api.solve import solve_entry
from heapbase.language.morphology import capital
from heapbase.language.reading.errors import TextNotice, UnreadStatementError
from heapbase.language.task_file import to_toml
from heapbase.language.writing.statement import word_task
from heapbase.language.writing.summary import question_text, question_title, summarize
from heapbase.results import Solution, Source
from heapbase.tasks import catalogue, flags, sources
from heapbase.tasks.sources import Entry
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.document import Solved
from heapbase.teaching.explaining.words import Narrator
from heapbase.web.desk import Desk, OpenTask
from heapbase.web.jobs import Reply
from heapbase.web.messages import STATUSES, PageError, error_text, warning_text
from heapbase.web.rendering import highlighted, render
from heapbase.web.titles import title_of
from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import QuestionSpec, StartSpec, TaskSpec
from heapbase_builder.rules.task import Task, compile_task

Picks = Literal["min", "max", "smallest(2)", "min, max", "count", "all"]


class TaskForm(BaseModel):
    """The usual shapes of the exam. With no `low` or `high`, that end of the range is open."""

    heaps: Literal["s", "a + b", "a * b"]
    moves: str
    sign: Literal[">=", "<="]
    goal: int
    winner: Literal["last", "other"]
    first: int | None = None
    low: int | None = None
    high: int | None = None
    where19: Literal["unlucky()", "loses_in(1)"]
    answer19: Picks
    answer20: Picks
    answer21: Picks

    def spec(self) -> TaskSpec:
        start: StartSpec = {"S": "..".join("" if end is None else str(end) for end in (self.low or 0, self.high))}
        if self.heaps != "s":
            if self.first is None:
                raise PageError("Укажите, сколько камней в первой куче.")
            start = {"position": f"{self.first}, S", **start}
        game = flags.game_from_flags(self.moves, f"{self.heaps} {self.sign} {self.goal}", self.winner, len(start))
        asked = {"19": (self.where19, self.answer19), "20": ("wins_in(2)", self.answer20)}
        asked["21"] = ("loses_in(2)", self.answer21)
        return TaskSpec(game=game, start=start, questions={name: QuestionSpec(*one) for name, one in asked.items()})


class SolveRequest(BaseModel):
    """A `demo`, a `form`, or a `text`: a statement or a task file. `number` picks one of the tasks in a text."""

    demo: str | None = None
    form: TaskForm | None = None
    text: str = ""
    number: int = 1


class ExplainRequest(BaseModel):
    task: str
    format: Literal["html", "docx", "pdf"]


def solve_task(desk: Desk, request: SolveRequest, progress: Progress) -> Reply:
    entries = _entries(request)
    if not 1 <= request.number <= len(entries):
        raise PageError(f"В тексте нет задачи с номером {request.number}.")
    entry, choice = entries[request.number - 1], {"count": len(entries), "number": request.number}
    try:
        solution = solve_entry(entry, desk.store, progress)
    except InputError as error:
        unread = error if isinstance(error, UnreadStatementError) else None
        marked = highlighted(entry.text, unread.spans) if unread and unread.spans else []
        text, detail = error_text(error)
        draft = unread.draft if unread else ""
        html = render("refusal.html", text=text, detail=detail, marked=marked, draft=draft, **choice)
        return {"state": "failed", "html": html}
    source, task = entry.source, compile_task(entry.source.spec)
    spans = [span for notice in solution.warnings if isinstance(notice, TextNotice) for span in notice.spans]
    title = title_of(request.demo) if request.demo else source.spec.title or "Ваша задача"
    html = render(
        "solution.html",
        title=title,
        solution=solution,
        answers=[_answer(task, solution, name) for name in solution.answers],
        rules=summarize(task.model).rules,
        warnings=[(warning_text(notice), notice.message) for notice in solution.warnings],
        marked=highlighted(entry.text, spans) if spans else [],
        statement=None if source.understood else _statement(source.spec),
        toml=to_toml(source.spec),
        **choice,
    )
    token = desk.tasks.put(OpenTask(entry, task, solution.table))
    return {"html": html, "task": token, "table": solution.table}


def _entries(request: SolveRequest) -> list[Entry]:
    if request.form:
        return [Entry("-", None, Source(request.form.spec()))]
    if request.demo is None:
        return sources.parse(request.text.encode(errors="replace"))
    # Only the catalogue: a name that came from a browser is never taken for a path.
    if (path := catalogue.find(request.demo)) is None:
        raise PageError("Такого примера нет.")
    return sources.parse(path.read_bytes(), path.name)


def _statement(spec: TaskSpec) -> str | None:
    with suppress(InputError):
        return word_task(spec).text
    return None


def _answer(task: Task, solution: Solution, name: str) -> dict[str, str]:
    answer, fits, parts = solution.answers[name], solution.fits[name], task.questions.get(name, ())
    status = solution.status[name]
    is_whole = [
        value for part in fits for fit in part for value in (fit if isinstance(fit, tuple) else (fit,))
    ] == answer
    return {
        "name": name,
        "title": question_title(name),
        "question": capital(question_text(task.model, name)) if parts else "",
        "value": Narrator(task).answer_text(parts, answer) or ("нет" if status == "exact" else "—"),
        "status": status,
        "status_text": STATUSES[status],
        "fits": "" if is_whole or not any(fits) else "; ".join(map(words.runs, fits)),
    }


def explain_task(desk: Desk, request: ExplainRequest, progress: Progress) -> Reply:
    opened = desk.tasks.get(request.task)
    if request.format == "html":
        solution = solve_entry(opened.entry, desk.store, progress)
        with desk.table_of(opened, progress) as (table, _):
            pieces = Solved(opened.task, solution, table).pieces(list(solution.answers))
        return {"html": render("explanation.html", pieces=pieces)}
    with TemporaryDirectory(prefix="heapbase-") as folder:
        path = Path(folder) / f"Решение.{request.format}"
        explain(opened.entry.source, out=path, store=desk.store.root, progress=progress)
        return desk.offer(path.name, path.read_bytes())
