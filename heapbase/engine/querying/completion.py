"""What may be typed next in the shell: tables, their relations and macros, columns and keywords."""

import re
from functools import cached_property

from heapbase.engine.querying.overview import OVERVIEW_RELATIONS
from heapbase.engine.querying.ready import ready_columns, ready_tables
from heapbase_builder.store.store import Store
from heapbase_queries.listing import stored_relations
from heapbase_queries.relations import MACRO_NAMES

_KEYWORDS = (
    *("SELECT", "FROM", "WHERE", "GROUP BY", "ORDER BY", "HAVING", "LIMIT", "JOIN", "USING", "DISTINCT", "BETWEEN"),
    *("DESCRIBE", "SUMMARIZE", "EXPLAIN", "PIVOT", "SHOW TABLES", "CREATE TEMP", "SET VARIABLE"),
)


class Vocabulary:
    """The names known at one prompt. The store is read only once something is to be completed."""

    def __init__(self, store: Store, temporary: dict[str, list[str]]) -> None:
        self._store = store
        self._unqualified = OVERVIEW_RELATIONS | temporary

    def completions(self, script: str, cursor: int) -> tuple[str, list[str]]:
        """The beginning of a word that stands before the cursor, and the words that it may become."""
        ((qualifier, typed),) = re.findall(r"(?:(\w+)\.)?(\w*)\Z", script[:cursor])[:1]
        if relations := self._relations(qualifier.lower()):
            words = [*relations, *(MACRO_NAMES if "moves" in relations or "starts" in relations else ())]
        elif qualifier:  # an alias
            words = self._columns_in(script)
        else:
            tables = sorted({*self._store.names(), *ready_tables()})
            words = [*self._columns_in(script), *self._unqualified, *tables, *_KEYWORDS]
        return typed, [word for word in dict.fromkeys(words) if word.lower().startswith(typed.lower())]

    def _columns_in(self, script: str) -> list[str]:
        """Those of the relations that the script names anywhere."""
        columns = []
        for table, relation in re.findall(r"(?:(\w+)\.)?(\w+)", script.lower()):
            relations = self._relations(table) if table else self._unqualified
            columns += relations.get("starts" if relation in MACRO_NAMES else relation, [])
        return columns

    def _relations(self, table: str) -> dict[str, list[str]]:
        if table and table in self._store:
            return self._stored.get(table, {})
        return ready_columns(table) if table in ready_tables() else {}

    @cached_property
    def _stored(self) -> dict[str, dict[str, list[str]]]:
        return {
            name: {relation: list(columns) for relation, columns in alike.relations.items()}
            for alike in stored_relations(self._store)
            for name in alike.names
        }
