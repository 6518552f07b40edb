"""A user's script as statements, each admitted only if it can change nothing but the session's temporary objects.

DuckDB gives a syntax tree for a query alone. So a statement is admitted by its opening words and by the tree of the
query that follows them; whatever fits no known opening, or has no tree, is refused.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_queries.pruning import Node, integer_of, nodes_of
from heapbase_queries.relations import MACRO_NAMES
from heapbase_queries.session import Session
from heapbase_queries.tokens import SqlToken, outline, tokens_of, with_replacements
from heapbase_queries.translate import literal

# A COPY can hide in a WITH clause, and some table functions write or run SQL from a string: so both have a list.
_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
_GENERATORS = ("range", "generate_series", "unnest", "repeat", "json_each", "json_tree", *MACRO_NAMES)
_CATALOGUE = ("duckdb_tables", "duckdb_views", "duckdb_columns", "duckdb_schemas", "duckdb_functions", "duckdb_types")
_FILE_READERS = ("read_csv", "read_csv_auto", "read_parquet", "read_json", "read_json_auto")
_BUILT_IN_SCHEMAS = {"", "main", "temp", "memory", "system", "information_schema", "pg_catalog"}

# Patterns over an outline. A name has no schema, so it is never one of the store's relations.
_NAME = r'(?:TEMP \. )?[\w"]+ '
_LIST = r"\( [^()]*\) "
_CREATE, _TEMP, _IF = "CREATE (?:OR REPLACE )?", "TEMP(?:ORARY)? ", "(?:IF (?:NOT )?EXISTS )?"
_MACRO = f"{_CREATE}(?:{_TEMP})?(?:MACRO|FUNCTION) {_IF}{_NAME}{_LIST}AS "
_EXPLAIN = r"EXPLAIN (?:ANALY[SZ]E |\( (?:(?:ANALY[SZ]E|FORMAT [\w\']+) (?:, )?)+\) )?"
# Each opening, and the words that make a query of what follows it.
_OPENINGS = {
    f"{_CREATE}{_TEMP}(?:TABLE|VIEW) {_IF}{_NAME}(?:{_LIST})?AS ": "",
    rf"{_CREATE}{_TEMP}TABLE {_IF}{_NAME}\( (?:[^()]|{_LIST})*\) $": "SELECT 1",
    f"{_MACRO}TABLE ": "",
    _MACRO: "SELECT ",
    f"SET VARIABLE {_NAME}(?:= |TO )": "SELECT ",
    f"RESET VARIABLE {_NAME}$": "SELECT 1",
    rf'INSERT (?:OR (?:REPLACE|IGNORE) )?INTO {_NAME}(?:BY NAME |\( (?:[\w"]+ , )*[\w"]+ \) )?': "",
    f"UPDATE {_NAME}SET ": "SELECT ",
    f"DELETE FROM (?={_NAME}(?:WHERE |$))": "FROM ",
    f"DROP (?:TABLE|VIEW|(?:MACRO|FUNCTION)(?: TABLE)?) {_IF}{_NAME}$": "SELECT 1",
}


@dataclass(frozen=True)
class SqlStatement:
    """One statement of a user's SQL.

    `tree` is that of the query within it. `parameters` are the names of its $parameters; a ? has its number.
    """

    text: str
    tree: Node
    is_plain_query: bool
    gives_rows: bool
    parameters: frozenset[str]

    def references(self) -> Iterator[tuple[str, str]]:
        """The schema, which may be empty, and the name of each table and table function that it reads."""
        for node in nodes_of(self.tree):
            if node.get("type") == "BASE_TABLE":
                yield node["schema_name"], node["table_name"].lower()
            elif node.get("type") == "SHOW_REF" and node.get("schema_name"):
                yield node["schema_name"], ""
            elif node.get("type") == "TABLE_FUNCTION":
                yield node["function"].get("schema", ""), node["function"].get("function_name", "").lower()

    def macro_calls(self) -> Iterator[tuple[str, str, int]]:
        """The table, the macro and the depth of each call such as demo_2025.wins_in(2), whose depth is a number."""
        for node in nodes_of(self.tree):
            call = node["function"] if node.get("type") == "TABLE_FUNCTION" else {}
            if (macro := call.get("function_name", "").lower()) in MACRO_NAMES:
                inner = [part for part in nodes_of(call) if "class" in part and part is not call]
                if len(inner) == 1 and (depth := integer_of(inner[0])) is not None:
                    yield call.get("schema", "").lower(), macro, depth

    def schemas(self) -> set[str]:
        """The schemas that must be the store's, as they are spelled."""
        return {schema for schema, _ in self.references() if schema.lower() not in _BUILT_IN_SCHEMAS}

    @property
    def reads_catalogue(self) -> bool:
        """Whether it asks DuckDB's own lists what tables there are."""
        return any(
            schema.lower() in ("information_schema", "pg_catalog") or name in _CATALOGUE
            for schema, name in self.references()
        )


def parse_script(session: Session, script: str, *, may_read_files: bool) -> list[SqlStatement]:
    """All statements are admitted before any runs. A syntax error is raised as DuckDB's own."""
    if "\0" in script or re.search("[\ud800-\udfff]", script):
        raise InputError(Message("sql.not_text"))
    offered = [*_GENERATORS, *_CATALOGUE, *(_FILE_READERS if may_read_files else ())]
    statements = [_admit(session, text, offered) for text in _split(script)]
    if not statements:
        raise InputError(Message("sql.empty"))
    return statements


def is_finished(script: str) -> bool:
    """Whether the last statement has its semicolon."""
    return outline(tokens_of(script)).endswith("; ")


def _split(script: str) -> Iterator[str]:
    """Each statement keeps the line ends before it, so that an error names the script's line."""
    start = 0
    for end in [*(token.start for token in tokens_of(script) if token.word == ";"), len(script)]:
        if re.sub(r"(?s)--[^\n]*|/\*.*?\*/", "", script[start:end]).strip():
            yield "\n" * script.count("\n", 0, start) + script[start:end]
        start = end + 1


def _admit(session: Session, text: str, offered: list[str]) -> SqlStatement:
    parsed: list[Any] = session.connection.extract_statements(text)
    tokens = tokens_of(text)
    explained = re.match(_EXPLAIN, outline(tokens))
    if explained:
        tokens = tokens[explained[0].count(" ") :]
    query, is_query = text[tokens[0].start :] if explained else text, True
    for pattern, beginning in _OPENINGS.items():
        if opening := re.match(pattern, outline(tokens)):
            rest = tokens[opening[0].count(" ") :]
            query, is_query = beginning + (text[rest[0].start :] if rest else ""), False
            break
    tree = _tree(session, query) or _tree(session, _without_pivots(query))
    if tree is None:
        lacks_temp = re.match(f"{_CREATE}(TABLE|VIEW) ", outline(tokens))
        raise InputError(Message("sql.writes", hint=Message("sql.use_temp" if lacks_temp else "sql.use_out")))
    for node in nodes_of(tree):
        if node.get("type") == "TABLE_FUNCTION":
            _check_function(session, node["function"].get("function_name", "").lower(), offered)
    parameters = frozenset(name for part in parsed for name in part.named_parameters)
    return SqlStatement(
        text, tree, is_plain_query=is_query, gives_rows=is_query or bool(explained), parameters=parameters
    )


def _tree(session: Session, query: str) -> Node | None:
    """The syntax tree, if this is one query that only reads."""
    ((text,),) = session.connection.execute(f"SELECT json_serialize_sql({literal(query)})").fetchall()
    try:
        tree: Node = json.loads(text)
    except RecursionError:
        raise LimitError(Message("sql.too_deep")) from None
    kinds = {kind for node in nodes_of(tree) if isinstance(kind := node.get("type"), str) and kind.endswith("_NODE")}
    return tree if not tree["error"] and len(tree["statements"]) == 1 and kinds <= _READING_NODES else None


def _without_pivots(query: str) -> str:
    """A query with the same sources and expressions: PIVOT t ON x USING y, which has no tree, as FROM t SELECT x, y."""
    replacements: dict[SqlToken, str] = {}
    levels: list[list[SqlToken]] = [[]]  # for each open bracket, the keywords that wait for their ON or USING
    for token in tokens_of(query):
        waiting = levels[-1]
        if token.word == "(":
            levels.append([])
        elif token.word == ")" and len(levels) > 1:
            levels.pop()
        elif token.word in ("PIVOT", "PIVOT_WIDER", "JOIN"):
            waiting.append(token)
        elif token.word in ("ON", "USING") and waiting:
            opener = waiting.pop()
            if opener.word == "ON":
                replacements[token] = ","
            elif opener.word != "JOIN":
                replacements |= {opener: "FROM", token: "SELECT"}
                waiting.append(token)
    return with_replacements(query, replacements)


def _check_function(session: Session, name: str, offered: list[str]) -> None:
    """A name that is not DuckDB's own is a macro of the user's, whose query was admitted, or else a mistake."""
    if name in offered:
        return
    found = (
        f"FROM duckdb_functions() WHERE internal AND function_type LIKE 'table%' AND function_name = {literal(name)}"
    )
    if not name or session.connection.execute(found).fetchall():
        raise InputError(Message("sql.function_not_offered", name=name, hint=did_you_mean(name, offered)))
