"""A user's query: admitted only if it can do nothing but read, and run over checked files."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import TypeVar

import duckdb

from heapbase_builder.errors import HeapbaseError, InputError, LimitError, did_you_mean
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.names import derive_name
from heapbase_builder.store.store import Store
from heapbase_queries.pruning import files_needed, nodes_of
from heapbase_queries.relations import MACRO_NAMES
from heapbase_queries.session import Session, translated
from heapbase_queries.translate import literal, quote

Result = TypeVar("Result")

# A COPY can hide in a WITH clause, and some table functions write or run SQL from a string: so both have a list.
_READING_NODES = ("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE")
_GENERATORS = ("range", "generate_series", "unnest", "repeat", "json_each", "json_tree", *MACRO_NAMES)
_CATALOGUE = ("duckdb_tables", "duckdb_views", "duckdb_columns", "duckdb_schemas", "duckdb_functions", "duckdb_types")
_FILE_READERS = ("read_csv", "read_csv_auto", "read_parquet", "read_json", "read_json_auto")
_BUILT_IN_SCHEMAS = ("", "main", "temp", "memory", "system", "information_schema", "pg_catalog")
_WATCH_SECONDS = 0.05


@dataclass(frozen=True)
class Confinement:
    """Limits for a query that may see nothing but the store. `progress` may cancel it by raising."""

    seconds: float
    memory_bytes: int
    progress: Progress = silent


def run_query(
    store: Store,
    query: str,
    fetch: Callable[[duckdb.DuckDBPyConnection], Result],
    confinement: Confinement | None = None,
) -> Result:
    """What `fetch` takes from the connection on which the query was executed."""
    return run_admitted(store, query, lambda connection: fetch(connection.execute(query)), confinement)


def run_admitted(
    store: Store,
    query: str,
    run: Callable[[duckdb.DuckDBPyConnection], Result],
    confinement: Confinement | None = None,
) -> Result:
    """What `run` makes of a connection that is ready for the query."""
    spellings = {
        name: re.findall(rf'(?<![\w-])({re.escape(name)})(?:"?\s*(?:/\*.*?\*/\s*)*\.)', query, re.IGNORECASE)
        for name in store.names()
    }
    named = {name: found for name, found in spellings.items() if found}

    for hyphenated in re.findall(r"(?i)\b(?:from|join)\s+(\w+(?:-\w+)+)\.\w", query):
        if (table := derive_name(hyphenated)) in store:
            raise InputError(f"SQL: the table of '{hyphenated}' is called {table}")

    def read() -> Result:
        limits = {"memory_limit": f"{confinement.memory_bytes}B", "temp_directory": ""} if confinement else {}
        with Session(**limits) as session:
            tree = _admit(session, query, confined=confinement is not None)
            folders = _attach(session, store, tree, named, query)
            session.load_macros()
            if confinement:
                session.execute(f"SET allowed_directories = [{', '.join(map(literal, folders))}]")
                session.execute("SET enable_external_access = false; SET lock_configuration = true")
            with _time_limit(session, confinement), translated(InputError, "SQL"):
                return run(session.connection)

    return store.reading(named, read)


def _admit(session: Session, query: str, confined: bool) -> object:
    """The query's syntax tree."""
    if "\0" in query or re.search("[\ud800-\udfff]", query):
        raise InputError("SQL: the query holds a character that is not text")
    with translated(InputError, "SQL"):
        statements = session.connection.extract_statements(query)
        if len(statements) != 1:
            raise InputError(f"SQL: give exactly one statement, not {len(statements)}")
        ((text,),) = session.execute(f"SELECT json_serialize_sql({literal(query)})").fetchall()
    try:
        tree = json.loads(text)
    except RecursionError:
        raise LimitError("SQL: the query is nested too deeply") from None
    kinds = {kind for node in nodes_of(tree) if isinstance(kind := node.get("type"), str) and kind.endswith("_NODE")}
    if tree["error"] or statements[0].type != duckdb.StatementType.SELECT or kinds - set(_READING_NODES):
        hint = "list its values: ON x IN (1, 2)" if "pivot" in query.lower() else "to save a result, use --out"
        raise InputError(f"SQL: only queries that read (SELECT, DESCRIBE, SUMMARIZE, SHOW) are run; {hint}")
    known = [*_GENERATORS, *_CATALOGUE, *(() if confined else _FILE_READERS)]
    for node in nodes_of(tree):
        if (
            node.get("type") == "TABLE_FUNCTION"
            and (name := node["function"].get("function_name", "")).lower() not in known
        ):
            raise InputError(f"SQL: the table function '{name}' is not offered; {did_you_mean(name, known)}")
    return tree


def _attach(session: Session, store: Store, tree: object, named: dict[str, list[str]], query: str) -> list[str]:
    """Define the tables that the query names, or all sound ones if it lists tables. Returns their folders."""
    schemas = {node.get("schema_name", "").lower() for node in nodes_of(tree) if node.get("type") == "BASE_TABLE"}
    schemas |= {node.get("schema", "").lower() for node in nodes_of(tree) if node.get("function_name") in MACRO_NAMES}
    if unknown := schemas - {*_BUILT_IN_SCHEMAS, *named}:
        raise store.missing(min(unknown))
    folders = []
    listing = re.search(r"information_schema|duckdb_\w+|show\s+(all\s+)?tables", query, re.IGNORECASE)
    for name in store.names() if listing else named:
        with nullcontext() if name in named else suppress(HeapbaseError):
            manifest = store.manifest(name)
            if name in named:
                files = files_needed(tree, manifest, len(named[name]))
            else:
                files = list({file.relation: file for file in manifest.files}.values())
            relations = session.attach(
                store, manifest, files, derived=bool(listing) or len(files) == len(manifest.files)
            )
            folders.append(relations.folder.as_posix())
            # DuckDB ignores the case of Latin letters only.
            for spelling in {_lower_latin(spelling) for spelling in named.get(name, ())} - {name}:
                relations.schema = quote(spelling)
                session.define(relations, files)
    return folders


def _lower_latin(text: str) -> str:
    return text.encode().lower().decode()


@contextmanager
def _time_limit(session: Session, confinement: Confinement | None) -> Iterator[None]:
    if confinement is None:
        yield
        return
    done, deadline = threading.Event(), time.monotonic() + confinement.seconds
    reasons: list[Exception] = []

    def watch() -> None:
        while not done.wait(_WATCH_SECONDS):
            try:
                confinement.progress("running the query", 0, 0)
                if time.monotonic() > deadline:
                    raise LimitError(f"SQL: the query ran longer than the limit of {confinement.seconds:g} seconds")
            except Exception as reason:
                reasons.append(reason)
                # Again and again: an interrupt that comes between two fetches is lost.
                session.connection.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except Exception:
        if reasons:
            raise reasons[0] from None
        raise
    finally:
        done.set()
        watcher.join()
