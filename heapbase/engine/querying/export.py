"""Tables that travel: every relation written out in full, as one DuckDB file or a folder of Parquet files."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from heapbase.engine.querying.database import StoreDatabase
from heapbase.engine.querying.overview import OVERVIEW_RELATIONS, rules_in_words
from heapbase.engine.querying.ready import ensure_table
from heapbase.files import replacing
from heapbase.language.task_file import to_toml
from heapbase.results import Notice
from heapbase_builder import limits
from heapbase_builder.building import estimate
from heapbase_builder.capacity import size_text
from heapbase_builder.errors import HeapbaseError, InputError, LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.renaming import rename
from heapbase_builder.rules.choices import branches_of
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store
from heapbase_queries.listing import defined_relations
from heapbase_queries.session import Session, translated
from heapbase_queries.translate import literal, quote

_DATABASE_SUFFIXES = (".duckdb", ".ddb", ".db")
_QUERY_SUFFIXES = (".csv", ".parquet", ".xlsx", ".json")
# The list of a folder's files. By it a later export knows that the folder is its own to replace.
_CONTENTS = "heapbase-export.txt"
# The comment on each table of a DuckDB file, to the same end.
_OWN_COMMENT = "Exported by heapbase"
# Somewhat above what was measured. In a DuckDB file each relation takes a block of 256 kB, however few its rows.
_DATABASE_BYTES_A_VALUE, _DATABASE_BYTES_A_RELATION = 0.7, 290_000
_PARQUET_BYTES_A_VALUE, _PARQUET_BYTES_A_RELATION = 0.2, 3_000


@dataclass(frozen=True)
class _Relation:
    """One relation to write. `schema` is empty for all_tasks and all_answers, and `values` is an estimate."""

    schema: str
    name: str
    select: str
    values: float

    @property
    def label(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name


def export_tables(
    store: Store, names: Sequence[str], out: Path, progress: Progress, announce: Callable[[float], None]
) -> tuple[list[str], list[Notice]]:
    """Write whole or not at all, and return the relations and the warnings. `announce` first hears the likely bytes."""
    is_database = out.suffix.lower() in _DATABASE_SUFFIXES and not out.is_dir()
    _check_target(store, out, is_database)
    notices: list[Notice] = []
    with Session() as session, translated(InputError, "export"):
        database = StoreDatabase(store, session, progress, notices.append)
        relations = [relation for name in names for relation in _relations(database, name, notices)]
        needed = _estimate_bytes(relations, is_database)
        if needed > (free := shutil.disk_usage(out.parent).free):
            raise LimitError(Message("export.no_room", needed=size_text(needed), free=size_text(free)))
        announce(needed)
        with _database_writer(session, out) if is_database else _folder_writer(session, out) as write:
            for done, relation in enumerate(relations):
                progress(Message("export.writing", name=relation.label), done, len(relations))
                write(relation)
    if is_database and (stem := out.name.partition(".")[0].lower()) in names:
        notices.append(Notice("ambiguous_name", Message("export.same_name", name=stem)))
    return [relation.label for relation in relations], list(dict.fromkeys(notices))


def _check_target(store: Store, out: Path, is_database: bool) -> None:
    if store.owns(out) or store.root.is_relative_to(out.resolve()):
        raise InputError(Message("export.in_store", path=out))
    if not out.parent.is_dir():
        raise InputError(Message("files.no_target_folder", path=out))
    if is_database:
        # DuckDB would replay the old file's log onto the new one.
        if out.with_name(f"{out.name}.wal").exists():
            raise InputError(Message("export.in_use", path=out))
        if out.is_file() and _is_another_database(out):
            raise InputError(Message("export.database_taken", path=out))
    elif out.is_file() or (out.suffix.lower() in _QUERY_SUFFIXES and not out.is_dir()):
        raise InputError(Message("export.bad_out", path=out))
    elif out.is_dir() and (_has_other_files(out) or Path.cwd().is_relative_to(out.resolve())):
        raise InputError(Message("export.folder_taken", path=out))


def _has_other_files(folder: Path) -> bool:
    """Whether it holds anything that an earlier export did not list as its own."""
    contents = folder / _CONTENTS
    listed = contents.read_text("utf-8", "replace").splitlines() if contents.is_file() else []
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}
    return not present <= {*listed, _CONTENTS}


def _is_another_database(path: Path) -> bool:
    """Whether replacing the file would lose tables or views that no export made."""
    with _reporting_faults(path), Session() as session:
        with path.open("rb") as file:
            signature = file.read(16)
        if signature[8:12] != b"DUCK":
            return signature.startswith(b"SQLite")
        session.execute(f"ATTACH {literal(str(path.resolve()))} AS earlier (READ_ONLY)")
        lists = [f"SELECT database_name, comment FROM duckdb_{kind}()" for kind in ("tables", "views")]
        comments = session.execute(f"SELECT comment FROM ({' UNION '.join(lists)}) WHERE database_name = 'earlier'")
        return any(comment != _OWN_COMMENT for (comment,) in comments.fetchall())


def _relations(database: StoreDatabase, name: str, notices: list[Notice]) -> Iterator[_Relation]:
    """Those of one table, which is built if need be, with its rules."""
    if name in OVERVIEW_RELATIONS:
        database.define_overview()
        yield _Relation("", name, f"FROM {name}", values=len(database.refresh_overview()))
        return
    ensure_table(database.store, name, database.progress)
    manifest = database.define_whole(name)
    for relation, columns in defined_relations(database.session, manifest).items():
        rows = _estimate_rows(database.session, manifest, relation)
        if relation == "starts" and manifest.files_of("runs") and rows > limits.STARTS:
            notices.append(Notice("starts_as_runs", Message("export.starts_as_runs", name=name)))
            continue
        yield _Relation(name, relation, f"FROM {quote(name)}.{quote(relation)}", rows * len(columns))
    yield _Relation(name, "rules", _rules_sql(manifest, database.shortfall_of(name)), values=0)


def _estimate_bytes(relations: list[_Relation], is_database: bool) -> float:
    values = sum(relation.values for relation in relations)
    if is_database:
        return len(relations) * _DATABASE_BYTES_A_RELATION + values * _DATABASE_BYTES_A_VALUE
    return len(relations) * _PARQUET_BYTES_A_RELATION + values * _PARQUET_BYTES_A_VALUE


def _estimate_rows(session: Session, manifest: Manifest, relation: str) -> float:
    """Counting the moves, or the starts of long runs, would take as long as writing them."""
    if relation == "moves" and manifest.rules is not None:
        game = compile_task(branches_of(manifest.rules)[0].spec, family=manifest.kind == "family").game
        return _estimate_rows(session, manifest, "positions") * estimate(game, dict(manifest.ranges))[1]
    counting = f"SELECT count(*) FROM {quote(manifest.name)}.{quote(relation)}"
    if relation == "starts" and manifest.files_of("runs"):
        counting = f"SELECT coalesce(sum(count), 0) FROM {quote(manifest.name)}.runs WHERE start = 0"
    return int(session.execute(counting).fetchall()[0][0])


def _rules_sql(manifest: Manifest, shortfall: Notice | None) -> str:
    spec = manifest.rules
    texts = {
        "name": manifest.name,
        "title": spec.title if spec else None,
        "source": spec.source if spec else None,
        "rules": rules_in_words(spec, family=manifest.kind == "family") if spec else manifest.details.get("game"),
        "task_file": to_toml(spec) if spec else None,
        "warning": shortfall.message if shortfall else None,
    }
    columns = (f"{'NULL' if text is None else literal(text)}::VARCHAR AS {name}" for name, text in texts.items())
    return f"SELECT {', '.join(columns)}, {manifest.reachable_only} AS reachable_only"


@contextmanager
def _database_writer(session: Session, out: Path) -> Iterator[Callable[[_Relation], None]]:
    def write(relation: _Relation) -> None:
        schema = f"hb_export.{quote(relation.schema or 'main')}"
        session.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
        session.execute(f"CREATE TABLE {schema}.{quote(relation.name)} AS {relation.select}")
        session.execute(f"COMMENT ON TABLE {schema}.{quote(relation.name)} IS {literal(_OWN_COMMENT)}")

    with replacing(out) as partial, _reporting_faults(out):
        session.execute(f"ATTACH {literal(str(partial.resolve()))} AS hb_export (STORAGE_VERSION 'v1.0.0')")
        try:
            yield write
            session.execute("CHECKPOINT hb_export")
        finally:
            session.close()  # Windows can neither rename nor delete an open file
            partial.with_name(f"{partial.name}.wal").unlink(missing_ok=True)


@contextmanager
def _folder_writer(session: Session, out: Path) -> Iterator[Callable[[_Relation], None]]:
    target = out.resolve()
    draft, earlier = (target.with_name(f".{os.urandom(4).hex()}.{target.name}") for _ in range(2))
    written = []

    def write(relation: _Relation) -> None:
        path = draft / relation.schema / f"{relation.name}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        session.execute(
            f"COPY ({relation.select}) TO {literal(str(path))} (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v1)"
        )
        written.append(path.relative_to(draft).as_posix())

    try:
        with _reporting_faults(out):
            yield write
            (draft / _CONTENTS).write_text("\n".join(written) + "\n", encoding="utf-8")
            if target.exists():
                rename(target, earlier)
            rename(draft, target)
    finally:
        if earlier.exists() and not target.exists():
            rename(earlier, target)
        for folder in (draft, earlier):
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _reporting_faults(out: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
        raise HeapbaseError(Message("export.failed", path=out, problem=str(error))) from None
