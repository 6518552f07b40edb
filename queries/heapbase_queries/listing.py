"""What relations and columns the stored tables have, for SHOW TABLES, completion, export and the page."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from heapbase_builder.errors import HeapbaseError
from heapbase_builder.store.manifest import DataFile, Manifest
from heapbase_builder.store.store import Store
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session
from heapbase_queries.tokens import SqlToken, outline, tokens_of, with_replacements
from heapbase_queries.translate import literal

# The type of each column, by relation and name.
RelationColumns = dict[str, dict[str, str]]


@dataclass
class AlikeTables:
    """Tables that have the same relations and columns."""

    relations: RelationColumns
    names: list[str] = field(default_factory=list)


def sample_files(manifest: Manifest) -> list[DataFile]:
    """One file of each stored relation: enough to give every relation its columns."""
    return list({file.relation: file for file in manifest.files}.values())


def relations_of(store: Store, manifest: Manifest) -> RelationColumns:
    """The relations that can be read."""
    with Session() as session:
        return _described(session, store, manifest)


def stored_relations(store: Store) -> list[AlikeTables]:
    """Those of every readable table. Defining a table takes long, so one speaks for all of its shape."""
    found: dict[Hashable, AlikeTables] = {}
    with Session() as session:
        for name in store.names():
            with suppress(HeapbaseError):
                manifest = store.manifest(name)
                if (shape := _shape(manifest)) not in found:
                    found[shape] = AlikeTables(_described(session, store, manifest))
                found[shape].names.append(name)
    return list(found.values())


def _shape(manifest: Manifest) -> Hashable:
    """Everything that decides a table's relations and columns."""
    rules = manifest.rules
    if rules is None or manifest.kind == "family" or manifest.files_of("runs"):
        return manifest.name
    stored = frozenset(file.relation for file in manifest.files)
    fields = (tuple(manifest.ranges), rules.game.heaps, rules.game.numbers, manifest.grundy)
    return stored, fields, tuple(manifest.starts) or (tuple(rules.start), bool(rules.questions))


def _described(session: Session, store: Store, manifest: Manifest) -> RelationColumns:
    files, relations = sample_files(manifest), Relations(manifest, store.folder(manifest))
    relations.with_macros = False
    store.check(manifest, files)
    session.define(relations, files)
    return defined_relations(session, manifest)


def defined_relations(session: Session, manifest: Manifest) -> RelationColumns:
    """The relations that can be read, of a table that the session has."""
    columns = session.rows(
        "SELECT table_name, column_name, data_type FROM duckdb_columns()"
        f" WHERE schema_name = {literal(manifest.name)} ORDER BY table_name, column_index",
        manifest.name,
    )
    relations: RelationColumns = {}
    for relation, column, kind in columns:
        # A family that was swept for its answers alone has these two only to say so.
        if not (manifest.details.get("answers_only") and relation in ("positions", "moves")):
            relations.setdefault(relation, {})[column] = kind
    return relations


def with_listings(statement: str, store: Store, unqualified: Sequence[str]) -> str:
    """The statement with SHOW TABLES and SHOW ALL TABLES answered for the whole store, none of it being defined.

    `unqualified` are the relations that SHOW TABLES lists beside the store's and the temporary ones.
    """
    tokens = tokens_of(statement)
    words = outline(tokens)
    replacements: dict[SqlToken, str] = {}
    for shown in re.finditer(r"\bSHOW (?:ALL TABLES|ALL|TABLES) (?=\) |$)", words):
        first, *others = tokens[words.count(" ", 0, shown.start()) : words.count(" ", 0, shown.end())]
        listing = _all_tables_sql(stored_relations(store))
        if others[0].word == "TABLES":
            listing = (
                f"SELECT if(temporary, name, schema || '.' || name) AS name FROM ({listing})"
                f" UNION ALL SELECT unnest({_texts(unqualified)}) ORDER BY name"
            )
        replacements |= {first: f"FROM ({listing})", **dict.fromkeys(others, "")}
    return with_replacements(statement, replacements)


def _all_tables_sql(tables: list[AlikeTables]) -> str:
    rows = [
        f"({_texts(alike.names)}, {literal(relation)}, {_texts(list(columns))}, {_texts(list(columns.values()))})"
        for alike in tables
        for relation, columns in alike.relations.items()
    ]
    temporary = "FROM (SHOW ALL TABLES) WHERE temporary"
    if not rows:
        return temporary
    stored = f"(VALUES {', '.join(rows)}) AS alike(schemas, relation, names, types)"
    return (
        f"{temporary} UNION ALL SELECT 'memory', unnest(schemas), relation, names, types, false FROM {stored}"
        " ORDER BY 1, 2, 3"
    )


def _texts(texts: Sequence[str]) -> str:
    return f"[{', '.join(map(literal, texts))}]::VARCHAR[]"
