"""SQL: the stored tables and the catalogue's, and queries that can only read them."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from heapbase.api.tables import list_catalogue, list_tables
from heapbase.documents.workbook import Worksheet, render_csv, render_xlsx
from heapbase.engine.querying.overview import OVERVIEW_RELATIONS
from heapbase.engine.querying.ready import ready_columns, ready_tables
from heapbase.engine.querying.scripts import PendingQuery, run_script
from heapbase.web.desk import Desk, QueryResult
from heapbase.web.jobs import Reply
from heapbase.web.rendering import render
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Language, worded
from heapbase_builder.progress import Progress
from heapbase_builder.store.store import Store
from heapbase_queries.confinement import Confinement
from heapbase_queries.listing import relations_of
from heapbase_queries.translate import quote

SECONDS, MEMORY_BYTES, MOST_ROWS, PAGE_ROWS = 15, 1_000_000_000, 50_000, 50
_MOST_CHARACTERS = 20_000_000
_BATCH_ROWS = 100
_LONGEST_CELL = 300
_FIRST_CHOICE = "demo_2026"
_CATALOGUE_EXAMPLES = {
    "Ключи ко всем задачам": "SELECT name, rules, q19, q20, q21\nFROM all_tasks",
    "Задачи Полякова с запретом повтора": (
        "SELECT name, rules, q19, q20, q21\nFROM all_tasks\nWHERE name LIKE 'kp%' AND 'no_repeat' IN features"
    ),
}


class TablesRequest(BaseModel):
    table: str = ""


class QueryRequest(BaseModel):
    query: str


class ResultRequest(BaseModel):
    """A `page` of a result, from 0, or the whole of it as a file."""

    result: str
    page: Annotated[int, Field(ge=0)] = 0
    format: Literal["html", "csv", "xlsx"] = "html"


def show_tables(desk: Desk, request: TablesRequest, progress: Progress) -> Reply:
    """The stored tables and the catalogue's by name, and the columns and examples of one."""
    stored = list_tables(desk.store)
    ready = [table for table in list_catalogue(desk.store) if not table["stored"]]
    by_name = {table["name"]: table for table in (*stored, *ready)}
    chosen = by_name.get(request.table) or (stored[0] if stored else by_name[_FIRST_CHOICE])
    relations, problem = {}, ""
    try:
        relations = _relations(desk.store, chosen["name"])
    except HeapbaseError as error:
        problem = worded(error, Language.RUSSIAN)
    examples = _examples(chosen["name"], relations) | _CATALOGUE_EXAMPLES
    html = render(
        "tables.html",
        stored=stored,
        ready=ready,
        chosen=chosen,
        relations=relations | OVERVIEW_RELATIONS,
        examples=examples,
        problem=problem,
    )
    return {"html": html, "example": next(iter(examples.values()))}


def _relations(store: Store, name: str) -> dict[str, list[str]]:
    if name not in store and name in ready_tables():
        return ready_columns(name)
    found = relations_of(store, store.manifest(name))
    return {relation: list(found[relation]) for relation in sorted(found, key=lambda relation: relation != "positions")}


def _examples(name: str, relations: dict[str, list[str]]) -> dict[str, str]:
    schema = name if name.isascii() and "_" in name else quote(name)
    examples = {
        ("starts", "Начальные позиции W2 (задание 20)"): "SELECT *\nFROM {}\nWHERE outcome = 'win' AND depth = 2",
        ("answers", "Ответы на вопросы"): "SELECT * FROM {}",
        ("positions", "Проигрышные позиции"): "SELECT *\nFROM {}\nWHERE outcome = 'loss'\nORDER BY plies\nLIMIT 500",
        ("positions", "Сколько позиций каждого вида"): (
            "SELECT outcome, depth, count(*) AS positions\nFROM {}\nGROUP BY ALL\nORDER BY depth, outcome"
        ),
        ("moves", "Выигрышные ходы из позиций W2"): (
            "SELECT *\nFROM {}\nWHERE outcome = 'win' AND depth = 2\n  AND to_outcome = 'loss'\nLIMIT 500"
        ),
    }
    found = {
        title: sql.format(f"{schema}.{relation}")
        for (relation, title), sql in examples.items()
        if relation in relations and ("outcome" not in sql or {"outcome", "depth"} <= set(relations[relation]))
    }
    return found or {f"Первые строки {one}": f"SELECT * FROM {schema}.{one} LIMIT 500" for one in relations}


def run(desk: Desk, request: QueryRequest, progress: Progress) -> Reply:
    """The rows are kept, so that pages and the download all come from one run."""
    confinement = Confinement(SECONDS, MEMORY_BYTES)
    ran = run_script(desk.store, request.query, _fetch, progress=progress, confinement=confinement)
    notices = tuple(worded(notice.message, Language.RUSSIAN) for notice in ran.notices)
    result = replace(ran.fetched or QueryResult([], [], is_cut=False), notices=notices)
    return show_result(desk, ResultRequest(result=desk.results.put(result)), progress)


def _fetch(query: PendingQuery) -> QueryResult:
    columns, cursor = query.start()
    rows: list[tuple[object, ...]] = []
    size = 0
    while batch := cursor.fetchmany(_BATCH_ROWS if rows else 1):
        for row in batch:
            size += len(str(row))
            if len(rows) == MOST_ROWS or size > _MOST_CHARACTERS:
                return QueryResult(columns, rows, is_cut=True)
            rows.append(row)
    return QueryResult(columns, rows, is_cut=False)


def show_result(desk: Desk, request: ResultRequest, progress: Progress) -> Reply:
    result = desk.results.get(request.result)
    name = f"Результат (первые {len(result.rows)} строк)" if result.is_cut else "Результат"
    if request.format == "csv":
        return desk.offer(f"{name}.csv", render_csv(result.columns, result.rows))
    if request.format == "xlsx":
        return desk.offer(f"{name}.xlsx", render_xlsx([Worksheet("result", result.columns, result.rows, ruled=False)]))
    first = request.page * PAGE_ROWS
    rows = [[_cell(value) for value in row] for row in result.rows[first : first + PAGE_ROWS]]
    return {
        "html": render("result.html", result=result, token=request.result, rows=rows, first=first, page=request.page)
    }


def _cell(value: object) -> tuple[str, str]:
    """The text, and its CSS class."""
    if value is None:
        return "NULL", "null"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + "…"
    return text, "number" if type(value) in (int, float) else ""
