"""Mistakes in a query, in our own words. DuckDB has no Russian, and guesses a name among its internal tables."""

import re
from collections.abc import Iterable

import duckdb

from heapbase.engine.querying.overview import OVERVIEW_RELATIONS
from heapbase.engine.querying.ready import ready_tables
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Language, Message, templates
from heapbase_builder.store.names import derive_name
from heapbase_builder.store.store import Store
from heapbase_queries.listing import relations_of, stored_relations
from heapbase_queries.relations import MACRO_NAMES
from heapbase_queries.statements import SqlStatement

# Where a relation of each name can be had, even in an empty store.
_READY_EXAMPLES = {
    **dict.fromkeys(("positions", "moves", "starts", "answers", *MACRO_NAMES), "demo_2025"),
    **dict.fromkeys(("tasks", "games", "invalid", "mistakes"), "two_heaps"),
}


def spelling_mistake(store: Store, script: str) -> InputError | None:
    """The error for a script that does not parse because of a table's name: demo-2025, or a word of SQL."""
    for written in re.findall(r"(?i)\b(?:from|join|describe|summarize|pivot)\s+(\w+(?:-\w+)*)", script):
        if _is_bare_name(written):
            continue
        if written.lower() in store:
            return InputError(Message("sql.hyphenated", written=written, name=f'"{written}"'))
        if (name := derive_name(written)) in store or name in ready_tables():
            return InputError(Message("sql.hyphenated", written=written, name=name))
    return None


def _is_bare_name(word: str) -> bool:
    """Whether SQL takes it for a name without quotation marks."""
    try:
        duckdb.extract_statements(f"FROM {word}.starts")
    except duckdb.ParserException:
        return False
    return True


def name_mistake(store: Store, statement: SqlStatement, complaint: str, temporary: Iterable[str]) -> InputError | None:
    """For DuckDB's `complaint` that a table or a table function does not exist."""
    if (scalar := re.search(r"Scalar Function with name (\w+) does not", complaint)) and scalar[1] in MACRO_NAMES:
        return InputError(Message("sql.macro_after_from", name=scalar[1]))
    missing = re.search(r'(?:Table|Table Function|View) with name "?(.+?)"? does not exist', complaint)
    if missing is None:
        return None
    name = missing[1].lower()
    for schema, relation in statement.references():
        if relation == name and schema in statement.schemas():
            known = list(relations_of(store, store.manifest(schema)))
            hint = did_you_mean(name, [*known, *MACRO_NAMES] if "moves" in known or "starts" in known else known)
            if name in MACRO_NAMES and hint.arguments.get("name") == name:
                hint = Message("sql.macro_needs_depth", name=f"{schema}.{name}")
            return InputError(Message("sql.no_relation", table=schema, name=name, hint=hint))
    return InputError(Message("sql.unknown_name", name=name, hint=_unqualified_hint(store, name, temporary)))


def common_mistake(complaint: str) -> InputError | None:
    """One of DuckDB's commonest complaints as a message of ours, so that it can be said in Russian."""
    pointer = re.search(r"(?s)\nLINE (\d+: .*)", complaint)
    for name, wordings in templates("duckdb").items():
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*?)", re.escape(wordings[Language.ENGLISH]))
        if found := re.match(rf"(?m)[\w ]+ Error: {pattern}$", complaint):
            problem = Message("duckdb." + name, **found.groupdict())
            if pointer:
                problem = Message("sql.at_line", problem=problem, line=pointer[1].rstrip())
            return InputError(Message("common.at", place="SQL", problem=problem))
    return None


def _unqualified_hint(store: Store, name: str, temporary: Iterable[str]) -> Message:
    table = name if name in store else derive_name(name)
    if table in store:
        relations = relations_of(store, store.manifest(table))
        return Message("sql.name_a_relation", examples=", ".join(f"{table}.{relation}" for relation in relations))
    if table in ready_tables():
        relation = "tasks" if table in ready_tables("families") else "starts"
        return Message("sql.name_a_relation", examples=f"{table}.{relation}, {table}.answers")
    relation = "starts" if name in MACRO_NAMES else name
    owners = [alike.names[0] for alike in stored_relations(store) if relation in alike.relations]
    if owner := next(iter(owners), _READY_EXAMPLES.get(name)):
        return Message("sql.name_the_table", example=f"{owner}.{name}(2)" if name in MACRO_NAMES else f"{owner}.{name}")
    hint = did_you_mean(name, [*temporary, *OVERVIEW_RELATIONS, *store.names(), *_READY_EXAMPLES, *ready_tables()])
    return hint if hint.code == "common.did_you_mean" else Message("sql.see_tables")
