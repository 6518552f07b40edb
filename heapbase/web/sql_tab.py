"""SQL: the stored tables and the catalogue's, and queries that can only read them."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from heapbase.api.tables import list_tables
from heapbase.documents.workbook import Worksheet, render_csv, render_xlsx
from heapbase.engine.querying.overview import OVERVIEW_RELATIONS
from heapbase.engine.querying.ready import ready_columns, ready_spec, ready_tables
from heapbase.engine.querying.scripts import PendingQuery, run_script
from heapbase.language.writing.brief import brief
from heapbase.language.writing.titles import russian_title
from heapbase.web.examples import example_title
from heapbase.web.jobs import Reply
from heapbase.web.rendering import render, thousands
from heapbase.web.wording import sentence
from heapbase.web.workspace import QueryResult, Workspace
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import model_of
from heapbase_builder.store.store import Store
from heapbase_queries.confinement import Confinement
from heapbase_queries.listing import relations_of
from heapbase_queries.translate import quote

SECONDS, MEMORY_BYTES, MOST_ROWS, PAGE_ROWS = 15, 1_000_000_000, 50_000, 50
_MOST_CHARACTERS = 20_000_000
_BATCH_ROWS = 100
_LONGEST_CELL = 300
_COUNTED = {"games": "игр", "positions": "позиций", "runs": "отрезков"}
_FIRST_CHOICE = "demo_2026"
_CATALOGUE_EXAMPLES = {
    "Ключи ко всем задачам": "SELECT name, rules, q19, q20, q21\nFROM all_tasks",
    "Задачи Полякова с запретом повтора": (
        "SELECT name, rules, q19, q20, q21\nFROM all_tasks\nWHERE name LIKE 'kp%' AND 'no_repeat' IN features"
    ),
}


class TablesRequest(BaseModel):
    """The list of tables, with one `table` chosen."""

    table: str = ""


class QueryRequest(BaseModel):
    """A script to run."""

    query: str


class ResultRequest(BaseModel):
    """A `page` of a result, from 0, or the whole of it as a file."""

    result: str
    page: Annotated[int, Field(ge=0)] = 0
    format: Literal["html", "csv", "xlsx"] = "html"


def show_tables(workspace: Workspace, request: TablesRequest, progress: Progress) -> Reply:
    """The stored tables and the catalogue's by name, and the columns and examples of one."""
    store = workspace.store
    stored = {table["name"]: _label(store, table["name"]) for table in list_tables(store)}
    ready = {name: example_title(name) for name in sorted(ready_tables()) if name not in stored}
    chosen = request.table if request.table in stored | ready else next(iter(stored), _FIRST_CHOICE)
    relations, about, problem = {}, "", ""
    try:
        relations, about = _relations(store, chosen), _about(store, chosen)
    except HeapbaseError as error:
        problem = sentence(error)
    examples = _examples(chosen, relations) | _CATALOGUE_EXAMPLES
    html = render(
        "tables.html", stored=stored, ready=ready, chosen=chosen, about=about, examples=examples, problem=problem
    )
    columns = render("relations.html", relations=relations | OVERVIEW_RELATIONS)
    first = next(iter(examples.values()))
    return {"html": html, "relations": columns, "table": chosen, "examples": examples, "example": first}


def _label(store: Store, name: str) -> str:
    """What tells a stored table from the others: its title, or else its rules."""
    with suppress(HeapbaseError):
        if spec := store.manifest(name).rules:
            return russian_title(spec.title) if spec.title else _rules(spec)
    return ""


def _rules(spec: TaskSpec) -> str:
    """A family's moves are only its parameters' names, so they are not told."""
    return "семейство задач" if spec.is_family else "; ".join(filter(None, brief(model_of(spec))))


def _about(store: Store, name: str) -> str:
    if name not in store:
        return _rules(ready_spec(name))
    manifest = store.manifest(name)
    rows = {words: manifest.rows_of(relation) for relation, words in _COUNTED.items()}
    sizes = [f"{words}: {thousands(count)}" for words, count in rows.items() if count]
    return " · ".join(filter(None, [_rules(manifest.rules) if manifest.rules else "", *sizes]))


def _relations(store: Store, name: str) -> dict[str, list[str]]:
    if name not in store and name in ready_tables():
        return ready_columns(name)
    found = relations_of(store, store.manifest(name))
    return {relation: list(found[relation]) for relation in sorted(found, key=lambda relation: relation != "positions")}


def _examples(name: str, relations: dict[str, list[str]]) -> dict[str, str]:
    schema = name if name.isascii() and "_" in name else quote(name)
    examples = {
        ("starts", "Начальные позиции W2 (задание 20)"): "SELECT *\nFROM {}\nWHERE outcome = 'win' AND depth = 2",
        ("tasks", "Задачи семейства и их ключи"): "SELECT *\nFROM {}\nLIMIT 500",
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


def run(workspace: Workspace, request: QueryRequest, progress: Progress) -> Reply:
    """The rows are kept, so that pages and the download all come from one run."""
    confinement = Confinement(SECONDS, MEMORY_BYTES)
    ran = run_script(workspace.store, request.query, _fetch, progress=progress, confinement=confinement)
    notices = tuple(sentence(notice.message) for notice in ran.notices)
    result = replace(ran.fetched or QueryResult([], [], is_cut=False), notices=notices)
    return show_result(workspace, ResultRequest(result=workspace.results.put(result)), progress)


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


def show_result(workspace: Workspace, request: ResultRequest, progress: Progress) -> Reply:
    """A query's kept result again: on the page, or as a file to download."""
    result = workspace.results.get(request.result)
    name = f"Результат (первые {len(result.rows)} строк)" if result.is_cut else "Результат"
    if request.format == "csv":
        return workspace.offer(f"{name}.csv", render_csv(result.columns, result.rows))
    if request.format == "xlsx":
        return workspace.offer(
            f"{name}.xlsx", render_xlsx([Worksheet("result", result.columns, result.rows, ruled=False)])
        )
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
    return text, "number" if type(value) in (int, float, Decimal) else ""
