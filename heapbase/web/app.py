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

from heapbase.teaching.plotting.legend import LOOKS
from heapbase.web import class_tab, play_tab, see_tab, solve_tab, sql_tab, titles
from heapbase.web.desk import Desk, Download
from heapbase.web.guards import MOST_TEXT_BYTES, MOST_UPLOAD_BYTES, UPLOAD_PATH, Guard
from heapbase.web.jobs import Jobs, Reply
from heapbase.web.messages import PageError
from heapbase.web.rendering import error_html, render
from heapbase_builder.progress import Progress
from heapbase_builder.store.store import Store

Asked = TypeVar("Asked", bound=BaseModel)


def create_app(store: Store, jobs: Jobs, port: int) -> FastAPI:
    # On Windows these come from the registry, where .js is often text/plain.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app, desk = FastAPI(openapi_url=None), Desk(store)
    app.add_middleware(Guard, port=port)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))

    def job(name: str, kind: type[Asked], work: Callable[[Desk, Asked, Progress], Reply]) -> None:
        async def start(request: Any) -> Reply:
            return await jobs.start(partial(work, desk, request))

        start.__annotations__["request"] = kind
        app.post(f"/jobs/{name}")(start)

    job("solve", solve_tab.SolveRequest, solve_tab.solve_task)
    job("explain", solve_tab.ExplainRequest, solve_tab.explain_task)
    job("chart", see_tab.ChartRequest, see_tab.show_chart)
    job("position", see_tab.PositionRequest, see_tab.show_position)
    job("play", play_tab.PlayRequest, play_tab.play)
    job("variants", class_tab.VariantsRequest, class_tab.make_set)
    job("tables", sql_tab.TablesRequest, sql_tab.show_tables)
    job("query", sql_tab.QueryRequest, sql_tab.run)
    job("result", sql_tab.ResultRequest, sql_tab.show_result)

    @app.post(UPLOAD_PATH)
    async def grade(responses: UploadFile, key: UploadFile | None = None, made: Annotated[str, Form()] = "") -> Reply:
        given = Download(key.filename, await key.read()) if key and key.filename else None
        answers = Download(responses.filename or "", await responses.read())
        return await jobs.start(partial(class_tab.grade_class, desk, answers, given, made))

    app.get("/jobs/{token}")(jobs.poll)
    app.delete("/jobs/{token}")(jobs.cancel)

    @app.get("/", response_class=HTMLResponse)
    def page() -> str:
        return render(
            "page.html",
            demos=titles.demos(),
            games=titles.titled("games"),
            families=titles.titled("families"),
            most_variants=class_tab.MOST_VARIANTS,
            most_bytes=(MOST_TEXT_BYTES, MOST_UPLOAD_BYTES),
            sql_limits=(sql_tab.SECONDS, sql_tab.MOST_ROWS),
        )

    @app.get("/looks.css")
    def looks() -> Response:
        return Response(render("looks.css", looks=LOOKS.values()), media_type="text/css")

    @app.get("/downloads/{token}")
    def download(token: str) -> Response:
        return _attachment(desk.downloads.get(token))

    @app.get("/sets/{token}")
    def class_set(token: str) -> Response:
        return _attachment(desk.sets.get(token))

    app.add_exception_handler(PageError, _refusal)
    app.add_exception_handler(RequestValidationError, _refusal)
    return app


def _attachment(file: Download) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(file.name)}"
    return Response(file.data, media_type="application/octet-stream", headers={"Content-Disposition": disposition})


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]!a}: {fault['msg']}" for fault in error.errors())
        error = PageError("Какое-то поле не заполнено или заполнено неверно.", "; ".join(faults))
    if request.url.path.startswith("/jobs/"):
        return JSONResponse({"state": "failed", "html": error_html(error)}, 400)
    return HTMLResponse(error_html(error), 404)
