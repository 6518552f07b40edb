"""The store as a DuckDB database: each table a schema, defined over checked files once something needs it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any

from heapbase.engine.querying.open_ranges import all_starts, may_solve_further, shortfall
from heapbase.engine.querying.overview import overview_json, overview_views
from heapbase.results import Notice
from heapbase_builder.progress import Progress
from heapbase_builder.store.manifest import DataFile, Manifest
from heapbase_builder.store.store import Store
from heapbase_queries.family_sql import with_choice_texts
from heapbase_queries.relations import MACRO_NAMES, Relations
from heapbase_queries.session import Session
from heapbase_queries.translate import literal, quote


@dataclass
class _DefinedTable:
    """A table as the database has it now: over these `files`, under these `schemas`."""

    manifest: Manifest
    files: dict[str, DataFile] = field(default_factory=dict)
    schemas: set[str] = field(default_factory=set)
    shortfall: Notice | None = None
    mistakes: str | None = None
    is_solved_further: bool = False  # for its macros, whose rows are then kept in `macro_results`
    macro_results: dict[tuple[str, int], tuple[list[list[int]], Notice | None]] = field(default_factory=dict)

    @property
    def is_partial(self) -> bool:
        """A table of runs knows no depth beyond its questions', as one of an open range knows no start beyond them."""
        has_runs = bool(self.manifest.starts and self.manifest.files_of("runs"))
        return has_runs or self.shortfall is not None


class StoreDatabase:
    """Defines the store's relations in a session.

    Some of them call back into Python as a query runs, so they behave alike however they are reached: directly, through
    a user's view, or on a bare connection. `warn` hears when a result is partial, and `progress` of any solving.
    """

    def __init__(self, store: Store, session: Session, progress: Progress, warn: Callable[[Notice], None]) -> None:
        self.store, self.session, self.progress = store, session, progress
        # What a callback last raised: DuckDB passes on only its text.
        self.failure: BaseException | None = None
        self._warn = warn
        self._tables: dict[str, _DefinedTable] = {}
        self._functions: set[str] = set()
        self._overview: str | None = None
        session.load_macros()

    @property
    def folders(self) -> list[Path]:
        return [self.store.folder(table.manifest) for table in self._tables.values()]

    def define(self, manifest: Manifest, files: Iterable[DataFile], spelling: str | None = None) -> None:
        """Make the table's relations, over these files and any that it had before. `spelling` is a query's for it."""
        table = self._tables.get(manifest.name)
        if table is None:
            table = _DefinedTable(manifest)
        elif table.manifest != manifest:  # it was replaced, and a user's earlier view may read any part of it
            table, files = _DefinedTable(manifest), manifest.files
        added = {file.name: file for file in files if file.name not in table.files}
        # DuckDB ignores the case of Latin letters only, so another spelling may need a schema of its own.
        schemas = {*table.schemas, manifest.name, (spelling or manifest.name).encode().lower().decode()}
        if not added and schemas == table.schemas:
            return
        self.store.check(manifest, added.values())
        table.files |= added
        self._define_relations(table, schemas)
        table.schemas = schemas
        self._tables[manifest.name] = table

    def _define_relations(self, table: _DefinedTable, schemas: set[str]) -> None:
        manifest = table.manifest
        checked = [file for file in manifest.files if file.name in table.files]
        present = {file.relation for file in checked}
        relations = Relations(manifest, self.store.folder(manifest))
        if len(checked) == len(manifest.files) or "runs" in present:
            table.shortfall = shortfall(self.session, relations)
        if table.shortfall:
            self._register("hb_warn_of_shortfall", self._warn_of_shortfall, ["VARCHAR"], "BOOLEAN")
            relations.on_reading_starts = f"hb_warn_of_shortfall({literal(manifest.name)})"
        has_each_relation = present == {file.relation for file in manifest.files}
        table.is_solved_further = table.is_partial and has_each_relation and may_solve_further(manifest)
        relations.with_macros = not table.is_solved_further
        for schema in schemas:
            relations.schema = quote(schema)
            self.session.define(relations, checked, derived=has_each_relation)
            if table.is_solved_further:
                self._define_complete_macros(relations)

    def define_whole(self, name: str) -> Manifest:
        """Make a stored table's relations over all its files."""

        def attempt() -> Manifest:
            manifest = self.store.manifest(name)
            self.define(manifest, manifest.files)
            return manifest

        return self.store.reading([name], attempt)

    def shortfall_of(self, name: str) -> Notice | None:
        """How far a defined table's starts go, if not through their whole range."""
        return self._tables[name].shortfall

    def define_mistakes(self, name: str) -> None:
        """Make the relation `mistakes`, if the defined table is a family. Its rows are found on first use."""
        table = self._tables[name]
        if table.manifest.kind != "family" or table.manifest.rules is None:
            return
        from heapbase.engine.mistakes.relation import mistakes_select

        self._register("hb_mistakes", self._mistakes_json, ["VARCHAR"], "VARCHAR", side_effects=True)
        select = mistakes_select(table.manifest.rules, f"hb_mistakes({literal(name)})")
        for schema in table.schemas:
            self.session.execute(f"CREATE OR REPLACE VIEW {quote(schema)}.mistakes AS {select}")

    def _mistakes_json(self, name: str) -> str:
        from heapbase.engine.mistakes.relation import mistakes_json

        table = self._tables[name]
        if table.mistakes is None:
            table.mistakes = mistakes_json(table.manifest, self.store.folder(table.manifest), self.progress)
        return table.mistakes

    def solve_ahead(self, name: str, macro: str, depth: int) -> None:
        """Solve now what a macro would solve in a thread of DuckDB's, where Ctrl-C cannot stop it."""
        table = self._tables.get(name)
        if table and table.is_solved_further and (macro, depth) not in table.macro_results:
            table.macro_results[macro, depth] = all_starts(table.manifest, macro, depth, self.progress)

    def define_overview(self) -> None:
        """Make all_tasks and all_answers. Their rows are found on first use, or by `refresh_overview`."""
        # DuckDB would call a function that has no side effects as soon as the views are made.
        self._register("hb_overview", self._overview_json, [], "VARCHAR", side_effects=True)
        for statement in overview_views("hb_overview()"):
            self.session.execute(statement)

    def refresh_overview(self) -> str:
        self._overview = overview_json(self.store, self.progress, self._warn)
        return self._overview

    def _overview_json(self) -> str:
        return self._overview or self.refresh_overview()

    def _warn_of_shortfall(self, name: str) -> bool:
        if notice := self.shortfall_of(name):
            self._warn(notice)
        return True

    def _define_complete_macros(self, relations: Relations) -> None:
        self._register("hb_all_starts", self._all_starts, ["VARCHAR", "VARCHAR", "BIGINT"], "BIGINT[][]")
        assert relations.task is not None and relations.task.start is not None
        assert relations.manifest.rules is not None
        names = enumerate([*relations.task.game.named("parameter"), *relations.task.start.names], 1)
        selected = ", ".join(f"hb_start[{place}] AS {quote(name)}" for place, name in names)
        selects = {}
        for macro in MACRO_NAMES:
            found = f"hb_all_starts({literal(relations.manifest.name)}, '{macro}', hb_depth::BIGINT)"
            selects[macro] = f"SELECT {selected} FROM (SELECT unnest({found}) AS hb_start)"
        for macro, select in with_choice_texts(relations.manifest.rules, selects).items():
            self.session.execute(
                f"CREATE OR REPLACE MACRO {relations.schema}.{macro}(hb_depth) AS TABLE {select} ORDER BY ALL"
            )

    def _all_starts(self, name: str, macro: str, depth: int) -> list[list[int]]:
        self.solve_ahead(name, macro, depth)
        rows, notice = self._tables[name].macro_results[macro, depth]
        if notice:
            self._warn(notice)
        return rows

    def _register(
        self,
        name: str,
        function: Callable[..., object],
        parameters: list[Any],
        result: Any,
        *,
        side_effects: bool = False,
    ) -> None:
        """Let SQL call the function. Most queries need none, and the first takes time to load NumPy."""

        @wraps(function)
        def remembering_failure(*arguments: object) -> object:
            try:
                return function(*arguments)
            except BaseException as error:
                self.failure = error
                raise

        if name not in self._functions:
            self.session.connection.create_function(
                name, remembering_failure, parameters, result, side_effects=side_effects
            )
            self._functions.add(name)
