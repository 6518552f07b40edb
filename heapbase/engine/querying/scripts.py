"""Running users' SQL: the one way in for the command line, the shell, `heapbase.sql` and the page."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, Self, TypeVar

import duckdb

from heapbase.engine.querying import hints
from heapbase.engine.querying.database import StoreDatabase
from heapbase.engine.querying.overview import OVERVIEW_RELATIONS
from heapbase.engine.querying.ready import ensure_table
from heapbase.results import Notice
from heapbase_builder.errors import HeapbaseError, InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store
from heapbase_queries.confinement import Confinement
from heapbase_queries.listing import sample_files, with_listings
from heapbase_queries.pruning import files_needed
from heapbase_queries.session import Session, translated
from heapbase_queries.statements import SqlStatement, parse_script

Fetched = TypeVar("Fetched")
Parameters = Sequence[object] | Mapping[str, object]
_BATCH_ROWS = 10_000


@dataclass(frozen=True)
class PendingQuery:
    """A statement that is ready to run. It is run by one call of either method."""

    connection: duckdb.DuckDBPyConnection
    text: str
    values: Parameters

    def start(self) -> tuple[list[str], duckdb.DuckDBPyConnection]:
        """The columns, and a cursor from which to fetch the rows."""
        cursor = self.connection.execute(self.text, self.values or None)
        return [column[0] for column in cursor.description or ()], cursor

    def relation(self) -> duckdb.DuckDBPyRelation:
        """The result for Arrow, which a cursor would have to copy."""
        return self.connection.sql(self.text, params=self.values or None)


Fetch = Callable[[PendingQuery], Fetched]


def all_rows(query: PendingQuery) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The columns and the rows."""
    columns, cursor = query.start()
    return columns, cursor.fetchall()


@dataclass(frozen=True)
class ScriptResult(Generic[Fetched]):
    """What was fetched from the last statement that gives rows (None if none does), and what the user must know."""

    fetched: Fetched | None
    notices: list[Notice]


def run_script(
    store: Store,
    script: str,
    fetch: Fetch[Fetched],
    *,
    parameters: Parameters = (),
    progress: Progress = silent,
    confinement: Confinement | None = None,
) -> ScriptResult[Fetched]:
    """Run a script in a database of its own, and again if another process replaces one of its tables meanwhile."""

    def attempt() -> ScriptResult[Fetched]:
        with ScriptRunner(store, confinement) as runner:
            return runner.run(script, fetch, progress, parameters)

    lowered = script.lower()
    return store.reading([name for name in store.names() if name in lowered], attempt)


class ScriptRunner:
    """Runs scripts one after another; each finds the temporary objects of those before. A confined one runs one."""

    def __init__(self, store: Store, confinement: Confinement | None = None) -> None:
        self._store, self._confinement = store, confinement
        self._session = confinement.session() if confinement else Session()
        self._progress: Progress = silent
        self._notices: list[Notice] = []
        self._database = StoreDatabase(store, self._session, self._report, self._notices.append)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def run(
        self, script: str, fetch: Fetch[Fetched], progress: Progress = silent, parameters: Parameters = ()
    ) -> ScriptResult[Fetched]:
        """Run one script.

        `fetch` takes what it wants of the last result. The catalogue's tables that the script names are built.
        """
        self._progress, self._database.failure = progress, None
        self._notices.clear()
        statements = self._parse(script)
        values = _distribute(parameters, statements)
        for statement in statements:
            self._prepare(statement)
        texts = [with_listings(statement.text, self._store, list(OVERVIEW_RELATIONS)) for statement in statements]
        last = next((statement for statement in reversed(statements) if statement.gives_rows), None)
        limits, fetched = self._confinement, None
        with limits.enforced(self._session, self._database.folders, progress) if limits else nullcontext():
            for statement, text, own in zip(statements, texts, values, strict=True):
                for call in statement.macro_calls():
                    self._database.solve_ahead(*call)
                if statement is last:
                    fetched = self._execute(statement, text, own, fetch)
                else:
                    self._execute(statement, text, own, _drain)
        return ScriptResult(fetched, list(dict.fromkeys(self._notices)))

    def temporary_columns(self) -> dict[str, list[str]]:
        """The columns of the user's temporary tables and views, by name."""
        query = "SELECT name, column_names FROM (SHOW ALL TABLES) WHERE temporary"
        return dict(self._session.rows(query, "SQL"))

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._confinement:
            self._confinement.check_time()
        self._progress(stage, done, total)

    def _parse(self, script: str) -> list[SqlStatement]:
        with translated(InputError, "SQL"):
            try:
                return parse_script(self._session, script, may_read_files=self._confinement is None)
            except duckdb.ParserException as error:
                raise hints.spelling_mistake(self._store, script) or hints.common_mistake(str(error)) or error from None

    def _prepare(self, statement: SqlStatement) -> None:
        """Define all that the statement reads."""
        references = list(statement.references())
        for spelling in sorted(statement.schemas()):
            name = spelling.lower()
            ensure_table(self._store, name, self._progress)
            manifest = self._store.manifest(name)
            mentions = sum(1 for schema, _ in references if schema.lower() == name)
            # Only in a plain query is a name in WHERE sure to be a column.
            files = files_needed(statement.tree, manifest, mentions) if statement.is_plain_query else manifest.files
            self._database.define(manifest, files, spelling)
            if (spelling, "mistakes") in references:
                self._database.define_mistakes(name)
        if any(schema.lower() in ("", "main") and name in OVERVIEW_RELATIONS for schema, name in references):
            self._database.define_overview()
            self._database.refresh_overview()
        if statement.reads_catalogue:
            for name in self._store.names():
                with suppress(HeapbaseError):
                    manifest = self._store.manifest(name)
                    self._database.define(manifest, sample_files(manifest))

    def _execute(self, statement: SqlStatement, text: str, values: Parameters, fetch: Fetch[Fetched]) -> Fetched:
        with translated(InputError, "SQL"):
            try:
                return fetch(PendingQuery(self._session.connection, text, values))
            except duckdb.CatalogException as error:
                misnamed = hints.name_mistake(self._store, statement, str(error), self.temporary_columns())
                raise misnamed or hints.common_mistake(str(error)) or error from None
            except BaseException as error:
                self._session.connection.interrupt()  # after Ctrl-C, DuckDB's threads would work on
                raise self._database.failure or hints.common_mistake(str(error)) or error from None


def _drain(query: PendingQuery) -> None:
    """Run a statement whose rows are not wanted: it may still fail."""
    _, cursor = query.start()
    while cursor.fetchmany(_BATCH_ROWS):
        pass


def _distribute(parameters: Parameters, statements: list[SqlStatement]) -> list[Parameters]:
    """The values for each statement. Those of a dictionary are shared, and those of a list are dealt out in order."""
    if isinstance(parameters, Mapping):
        given = {str(name).lower(): value for name, value in parameters.items()}
        needed = {name.lower() for statement in statements for name in statement.parameters}
        if lacking := sorted(needed - given.keys()):
            raise InputError(Message("sql.parameter_lacking", name=lacking[0]))
        return [{name: given[name.lower()] for name in statement.parameters} for statement in statements]
    if not isinstance(parameters, list | tuple):
        raise InputError(Message("sql.parameters_type", type=type(parameters).__name__))
    counts = [len(statement.parameters) for statement in statements]
    if sum(counts) != len(parameters):
        raise InputError(Message("sql.parameter_count", needed=sum(counts), given=len(parameters)))
    remaining: Iterator[object] = iter(parameters)
    return [list(islice(remaining, count)) for count in counts]
