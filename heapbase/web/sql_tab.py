"""SQL: the stored tables, and queries that can only read them."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, Field

from heapbase.api.tables import list_tables
from heapbase.documents.workbook import Worksheet, render_csv, render_xlsx
from heapbase.web.desk import Desk, QueryResult
from heapbase.web.jobs import Reply
from heapbase.web.rendering import render
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.progress import Progress
from heapbase_builder.store.store import Store
from heapbase_queries.session import Session
from heapbase_queries.translate import quote
from heapbase_queries.user_sql import Confinement, run_query

if TYPE_CHECKING:
    import duckdb

SECONDS, MEMORY_BYTES, MOST_ROWS, PAGE_ROWS = 15, 1_000_000_000, 50_000, 50
_MOST_CHARACTERS = 20_000_000
_BATCH_ROWS = 100
_LONGEST_CELL = 300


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
    """All tables by name, and the columns and examples of one."""
    tables = list_tables(desk.store)
    chosen = next((table for table in tables if table["name"] == request.table), tables[0] if tables else None)
    relations, problem = {}, ""
    try:
        relations = _relations(desk.store, chosen["name"]) if chosen else {}
    except HeapbaseError as error:
        problem = str(error)
    examples = _examples(chosen["name"], relations) if chosen else {}
    html = render("tables.html", tables=tables, chosen=chosen, relations=relations, examples=examples, problem=problem)
    return {"html": html, "example": next(iter(examples.values()), "")}


def _relations(store: Store, name: str) -> dict[str, list[str]]:
    manifest = store.manifest(name)
    with Session() as session:
        session.attach(store, manifest, list({file.relation: file for file in manifest.files}.values()))
        sql = "SELECT table_name, list(column_name ORDER BY column_index) FROM duckdb_columns() WHERE NOT internal"
        rows = session.rows(f"{sql} GROUP BY table_name ORDER BY table_name != 'positions', table_name", "tables")
    # A family that was swept for its answers alone has these two only to say so.
    return {name: own for name, own in rows if manifest.files_of("positions") or name not in ("positions", "moves")}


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
    result = run_query(desk.store, request.query, _fetch, Confinement(SECONDS, MEMORY_BYTES, progress))
    return show_result(desk, ResultRequest(result=desk.results.put(result)), progress)


def _fetch(connection: "duckdb.DuckDBPyConnection") -> QueryResult:
    columns = [column[0] for column in connection.description]
    rows: list[tuple[object, ...]] = []
    size = 0
    while batch := connection.fetchmany(_BATCH_ROWS if rows else 1):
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
    return text[:_LONGEST_CELL] + "…" * (len(text) > _LONGEST_CELL), "number" if type(value) in (int, float) else ""
