"""The routes. Each piece of work is a job, whose reply holds a piece of HTML or a file's address."""

import mimetypes
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from fastapi import FastAPI, Form, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from heapbase.language.writing.players import players_of
from heapbase.teaching.plotting.legend import LOOKS
from heapbase.web import class_tab, first_release, handouts, marks, play_tab, see_tab, solve_tab, sql_tab
from heapbase.web.examples import examples_of
from heapbase.web.form.task import SAMPLE, TaskFields
from heapbase.web.guards import GRADE_PATH, MOST_TEXT_BYTES, MOST_UPLOAD_BYTES, UPLOAD_PATH, Guard
from heapbase.web.jobs import Jobs, Reply
from heapbase.web.rendering import error_html, render
from heapbase.web.workspace import NamedFile, Workspace
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.store.store import Store

Asked = TypeVar("Asked", bound=BaseModel)


def create_app(store: Store, jobs: Jobs, port: int) -> FastAPI:
    """The page's server, with all its routes, over one store."""
    # On Windows these come from the registry, where .js is often text/plain.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app, workspace = FastAPI(openapi_url=None), Workspace(store)
    app.add_middleware(Guard, port=port)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))

    def job(name: str, kind: type[Asked], work: Callable[[Workspace, Asked, Progress], Reply]) -> None:
        async def start(request: Any) -> Reply:
            return await jobs.start(partial(work, workspace, request))

        # FastAPI reads from the annotation what the request's body must be.
        start.__annotations__["request"] = kind
        app.post(f"/jobs/{name}")(start)

    job("open", solve_tab.SolveRequest, solve_tab.solve_tasks)
    job("solve", solve_tab.SolveRequest, solve_tab.solve_or_fail)
    job("show", solve_tab.ShowRequest, solve_tab.show_task)
    job("mend", solve_tab.MendRequest, solve_tab.mend_task)
    job("explain", handouts.ExplainRequest, handouts.worked_solution)
    job("review", handouts.TaskRequest, handouts.show_review)
    job("practice", handouts.TaskRequest, handouts.practice_file)
    job("sheet", handouts.SheetRequest, handouts.answer_sheet)
    job("strip", see_tab.StripRequest, see_tab.show_strip)
    job("chart", first_release.ChartRequest, first_release.show_chart)
    job("map", see_tab.MapRequest, see_tab.map_tile)
    job("position", see_tab.PositionRequest, see_tab.show_position)
    job("play", play_tab.PlayRequest, play_tab.play)
    job("variants", class_tab.ClassSetRequest, class_tab.make_set)
    job("marks", marks.MarksRequest, marks.mark_class)
    job("tables", sql_tab.TablesRequest, sql_tab.show_tables)
    job("query", sql_tab.QueryRequest, sql_tab.run)
    job("result", sql_tab.ResultRequest, sql_tab.show_result)
    app.get("/jobs/{token}")(jobs.poll)
    app.delete("/jobs/{token}")(jobs.cancel)

    @app.post(UPLOAD_PATH)
    async def upload(files: list[UploadFile]) -> Reply:
        return {"state": "done", "upload": workspace.uploads.put([await _received(file) for file in files])}

    @app.post(GRADE_PATH)
    async def grade(responses: UploadFile, key: UploadFile | None = None, made: Annotated[str, Form()] = "") -> Reply:
        own_key = await _received(key) if key and key.filename else None
        return await jobs.start(partial(first_release.mark_files, workspace, await _received(responses), own_key, made))

    @app.get("/", response_class=HTMLResponse)
    def page() -> str:
        return render(
            "page.html",
            session=workspace.session,
            form=TaskFields.of(SAMPLE),
            players=players_of(SAMPLE),
            demos=dict(reversed(examples_of("tasks", "demo-").items())),
            polyakov=examples_of("tasks", "kp-"),
            games=examples_of("games"),
            families=examples_of("families"),
            most_variants=class_tab.MOST_VARIANTS,
            most_bytes=(MOST_TEXT_BYTES, MOST_UPLOAD_BYTES),
            sql_limits=(sql_tab.SECONDS, sql_tab.MOST_ROWS),
        )

    @app.get("/looks.css")
    def looks() -> Response:
        return Response(render("looks.css", looks=LOOKS.values()), media_type="text/css")

    @app.get("/downloads/{token}")
    def download(token: str) -> Response:
        return _attachment(workspace.downloads.get(token))

    @app.get("/sets/{token}")
    def class_set(token: str) -> Response:
        return _attachment(workspace.sets.get(token))

    app.add_exception_handler(InputError, _refusal)
    app.add_exception_handler(RequestValidationError, _refusal)
    return app


async def _received(file: UploadFile) -> NamedFile:
    return NamedFile(file.filename or "", await file.read())


def _attachment(file: NamedFile) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(file.name)}"
    return Response(file.data, media_type="application/octet-stream", headers={"Content-Disposition": disposition})


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = InputError(Message("page.bad_request"))
    if request.url.path.startswith(("/jobs/", UPLOAD_PATH)):
        return JSONResponse({"state": "failed", "html": error_html(error)}, 400)
    return HTMLResponse(error_html(error), 404)
